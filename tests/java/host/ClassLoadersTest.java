package host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.Parallel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import support.Sources;
import support.Strict;

/** Kernels, their data and jcl itself may come from any loader, and a launch keeps none of them alive. */
@ExtendWith(Strict.class)
class ClassLoadersTest {
    private static final ClassLoader APPLICATION = ClassLoadersTest.class.getClassLoader();
    private static final URL JCL = Kernel.class.getProtectionDomain().getCodeSource().getLocation();
    private static final int MAX_COLLECTIONS = 20;

    @TempDir
    Path folder;

    /** A folder with a class Plugin, which multiplies by the factor, on a device if it is asked to launch. */
    private URL plugin(int factor, boolean launches) throws IOException {
        Path classes = Files.createTempDirectory(folder, "plugin");
        Path source = Files.writeString(classes.resolve("Plugin.java"), """
            public class Plugin implements java.util.function.IntUnaryOperator {
                public int applyAsInt(int value) {
                    if (%b) {
                        int[] out = new int[1];
                        return jcl.Parallel.forEach(1, i -> out[i] = Helper.scale(value)).onDevice() ? out[0] : -1;
                    }
                    return Helper.scale(value);
                }
            }
            class Helper {
                static int scale(int value) { return %d * value; }
            }
            """.formatted(launches, factor));
        Sources.javac(classes, source);
        return classes.toUri().toURL();
    }

    private static IntUnaryOperator instantiate(ClassLoader loader) throws ReflectiveOperationException {
        return (IntUnaryOperator) loader.loadClass("Plugin").getConstructor().newInstance();
    }

    private static int applyOnDevice(IntUnaryOperator first, IntUnaryOperator second) {
        int[] out = new int[1];
        Parallel.forEach(1, i -> out[i] = second.applyAsInt(first.applyAsInt(i + 1)));
        return out[0];
    }

    private static URLClassLoader loader(ClassLoader parent, URL... urls) {
        return new URLClassLoader(urls, parent);
    }

    @Test
    void classesOfOneNameInSeveralLoadersAreKeptApart() throws Exception {
        IntUnaryOperator twice = instantiate(loader(APPLICATION, plugin(2, false)));
        IntUnaryOperator thrice = instantiate(loader(APPLICATION, plugin(3, false)));
        assertEquals(4, applyOnDevice(twice, twice));
        assertEquals(9, applyOnDevice(thrice, thrice));
        String message = assertThrows(FallbackException.class, () -> applyOnDevice(twice, thrice)).getMessage();
        assertTrue(message.contains("two classes named Plugin"), message);
        assertEquals(4, applyOnDevice(twice, twice));
    }

    @Test
    void aLoaderThatPrefersItsOwnClassesSuppliesTheirBytes() throws Exception {
        ClassLoader parent = loader(APPLICATION, plugin(2, true));
        ClassLoader child = new URLClassLoader(new URL[] {plugin(5, true)}, parent) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : name.contains(".") ? super.loadClass(name, resolve) : findClass(name);
            }
        };
        assertEquals(20, instantiate(parent).applyAsInt(10));
        assertEquals(50, instantiate(child).applyAsInt(10));
    }

    @Test
    void twoLoadersEachLoadJclAndRunKernels() throws Exception {
        ClassLoader first = loader(ClassLoader.getPlatformClassLoader(), JCL, plugin(2, true));
        ClassLoader second = loader(ClassLoader.getPlatformClassLoader(), JCL, plugin(3, true));
        assertNotSame(first.loadClass("jcl.Kernel"), second.loadClass("jcl.Kernel"));
        for (int value = 1; value < 4; value++) {
            assertEquals(2 * value, instantiate(first).applyAsInt(value));
            assertEquals(3 * value, instantiate(second).applyAsInt(value));
        }
    }

    @Test
    void theLoaderOfAKernelIsNotKeptAlive() throws Exception {
        ClassLoader loader = loader(APPLICATION, plugin(2, true));
        assertEquals(14, instantiate(loader).applyAsInt(7));
        Reference<?> reference = new WeakReference<>(loader);
        loader = null;
        assertCollected(reference);
    }

    @Test
    void theLoaderOfAKernelsDataIsNotKeptAlive() throws Exception {
        IntUnaryOperator data = instantiate(loader(APPLICATION, plugin(7, false)));
        assertEquals(49, applyOnDevice(data, data));
        Reference<?> reference = new WeakReference<>(data.getClass().getClassLoader());
        data = null;
        assertCollected(reference);
    }

    @Test
    void aKernelAndItsObjectsAreNotKeptAlive() {
        HostObjectsTest.Bodies kernel = new HostObjectsTest.Bodies();
        kernel.execute(World.ITEMS);
        Reference<?> reference = new WeakReference<>(kernel.bodies[0]);
        kernel = null;
        assertCollected(reference);
    }

    private static void assertCollected(Reference<?> reference) {
        for (int i = 0; i < MAX_COLLECTIONS && !reference.refersTo(null); i++) {
            System.gc();
        }
        assertNull(reference.get());
    }
}
