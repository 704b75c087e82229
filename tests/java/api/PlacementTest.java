package api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import jcl.Batch;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import jcl.internal.fallback.ParallelLoop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import support.FreshJvm;
import support.Properties;

class PlacementTest {
    static final class ShortCalls {
        public static void main(String[] arguments) throws IOException {
            int[] out = new int[1000];
            for (int call = 0; call < 1000; call++) {
                Launch launch = Parallel.forEach(out.length, i -> out[i] += i);
                assertSame(Device.java(), launch.device());
                assertTrue(launch.reason().matches("the (calling thread|fork/join pool) .* finish first.*"));
            }
            assertEquals(999_000, out[999]);
            assertFalse(Files.readString(Path.of("/proc/self/maps")).contains("libOpenCL"));
        }
    }

    @Test
    void shortCallsLoadNoDriverAndLogNothing() throws Exception {
        assertFalse(FreshJvm.run(ShortCalls.class, Map.of()).contains("Running"));
    }

    static final class LongCalls {
        public static void main(String[] arguments) {
            float[] out = new float[1 << 16];
            Launch launch;
            do {
                launch = Parallel.forEach(out.length, i -> {
                    float x = i;
                    for (int k = 0; k < 100; k++) {
                        x = x * 0.5f + 1;
                    }
                    out[i] = x;
                });
            } while (!launch.onDevice());
            assertEquals(2, out[7]);
            assertEquals(Duration.ZERO, launch.compileTime());
        }
    }

    @Test
    void aRunOfCallsGetsToTheDeviceWithoutWaitingForItsBuild() throws Exception {
        FreshJvm.run(LongCalls.class, Map.of());
    }

    @ParameterizedTest
    @CsvSource({"jcl.placement, device, true", "jcl.strict, true, true", "jcl.device, cpu, true",
        "jcl.device, Java, false"})
    void aSettingOverrulesPlacement(String name, String value, boolean onDevice) {
        int[] out = new int[1];
        Properties.with(name, value, () -> Parallel.forEach(1, i -> out[i] = 5));
        assertEquals(5, out[0]);
        assertEquals(onDevice, Launch.last().onDevice());
        assertEquals("the settings name it", Launch.last().reason());
    }

    @Test
    void anAutomaticBatchStartsOnTheDeviceAndTriesJava() {
        int[] out = new int[10];
        Batch batch = Device.automatic().batch().forEach(10, i -> out[i]++).forEach(10, i -> out[i] += i);
        assertTrue(batch.run().get(0).onDevice());
        List<Launch> later = Stream.generate(batch::run).limit(20).map(steps -> steps.get(0)).toList();
        assertTrue(later.stream().anyMatch(step -> !step.onDevice() && step.reason().contains("whole batch")));
        assertEquals(21 * 10, out[9]);
    }

    @Test
    void aCallThatTurnsOutLongIsHandedToThePool() {
        Thread caller = Thread.currentThread();
        CompletableFuture<Void> helped = new CompletableFuture<>();
        AtomicLong units = new AtomicLong();
        ParallelLoop.run(64, ParallelLoop.ALONE_IF_SHORT, () -> (first, end) -> {
            units.addAndGet(end - first);
            if (Thread.currentThread() != caller || ParallelLoop.THREADS == 1) {
                helped.complete(null);
            }
            helped.copy().completeOnTimeout(null, first == 0 ? 2 : 1000, TimeUnit.MILLISECONDS).join();
        });
        assertTrue(helped.isDone());
        assertEquals(64, units.get());
    }
}
