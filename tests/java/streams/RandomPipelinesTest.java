package streams;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.tools.ToolProvider;
import jcl.Launch;
import jcl.internal.offload.BuildStep;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import support.Strict;

/** Compares random pipelines as they are compiled with what the build step makes of them. */
@ExtendWith(Strict.class)
final class RandomPipelinesTest {
    private static final int COUNT = Integer.getInteger("streams.pipelines", 12);
    private static final long SEED = Long.getLong("streams.seed", 0);
    private static final int BATCH = 100;

    private final PipelineGenerator generator = new PipelineGenerator();
    private int onDevice;

    @Test
    void agree(@TempDir Path folder) throws Exception {
        for (int done = 0; done < COUNT; done += BATCH) {
            compare(Files.createDirectory(folder.resolve("Batch" + done)), SEED + done, Math.min(BATCH, COUNT - done));
        }
        System.out.println(COUNT + " pipelines agree, of which " + onDevice + " ran on the device");
        assertTrue(onDevice > COUNT / 2);
    }

    private void compare(Path folder, long firstSeed, int count) throws Exception {
        String name = folder.getFileName().toString();
        Path source = Files.writeString(folder.resolve(name + ".java"), generator.source(name, firstSeed, count));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()));
        URL[] path = {folder.toUri().toURL()};
        try (URLClassLoader plainLoader = new URLClassLoader(path); URLClassLoader loader = new URLClassLoader(path)) {
            Class<?> plain = plainLoader.loadClass(name);
            String[] arguments = {"streams=" + name, folder.toString()};
            BuildStep.main(arguments);
            byte[] once = Files.readAllBytes(folder.resolve(name + ".class"));
            BuildStep.main(arguments);
            assertArrayEquals(once, Files.readAllBytes(folder.resolve(name + ".class")));
            for (int i = 0; i < count; i++) {
                String pipeline = "seed " + (firstSeed + i) + ":\n" + generator.body(firstSeed + i);
                Launch earlier = Launch.last();
                String outcome = run(loader.loadClass(name), i);
                assertTrue(run(plain, i).equals(outcome), pipeline);
                Launch launch = Launch.last();
                if (launch != earlier) {
                    onDevice += launch.onDevice() ? 1 : 0;
                    assertTrue(launch.onDevice() || launch.reason().matches("an item throws|.*most extreme long"),
                        () -> pipeline + launch);
                }
            }
        }
    }

    private static String run(Class<?> pipelines, int number) throws ReflectiveOperationException {
        try {
            Object result = pipelines.getMethod("p" + number).invoke(null);
            return result.getClass().getName() + Arrays.deepToString(new Object[] {result});
        } catch (InvocationTargetException thrown) {
            return thrown.getCause().getClass().getName();
        }
    }
}
