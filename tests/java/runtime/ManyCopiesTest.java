package runtime;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import support.FreshJvm;

/** The copies of jcl in several class loaders share one driver, and none of each other's state. */
class ManyCopiesTest {
    /** {@link Overlap} with a copy of jcl for each thread. All look for devices at the same moment. */
    public static final class Crowd {
        private static final int COPIES = 5;

        private Crowd() {
        }

        public static void main(String[] arguments) {
            Phaser together = new Phaser(COPIES);
            IntStream.range(0, COPIES).mapToObj(copy -> OnDevice.onNewThread(() -> launch(copy == 0, together)))
                .toList().forEach(CompletableFuture::join);
        }

        private static void launch(boolean isWide, Phaser together) {
            try (URLClassLoader loader = newCopy()) {
                Method spin = loader.loadClass(Overlap.class.getName()).getDeclaredMethod("spin", int.class, int.class);
                spin.setAccessible(true);
                together.arriveAndAwaitAdvance();
                spin.invoke(null, 1, 1);
                together.arriveAndAwaitAdvance();
                Thread.sleep(isWide ? 100 : 0);
                spin.invoke(null, isWide ? 7 : 1, isWide ? 1 : 150_000_001);
            } catch (IOException | ReflectiveOperationException | InterruptedException failure) {
                together.forceTermination();
                throw new AssertionError(failure);
            }
        }
    }

    /** A loader with its own jcl and its own tests. */
    static URLClassLoader newCopy() throws IOException {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        return new URLClassLoader(path.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
    }

    @Test
    void theyStartTogetherAndRunOneKernelAtOnce() throws Exception {
        FreshJvm.run(Crowd.class, Map.of("POCL_MAX_PTHREAD_COUNT", "8"), "-Djcl.internal.force=plain");
    }
}
