package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertRanIn;
import static aparapi.Kernels.inMode;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import aparapi.Kernels.Accumulator;
import com.aparapi.Kernel.EXECUTION_MODE;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcl.internal.runtime.ComputeDevice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import support.FreshJvm;

/** Kernels that are dropped without {@code dispose}. For a longer run, set {@code leak.kernels} to their number. */
class LeakTest {
    private static final int KERNELS = Integer.getInteger("leak.kernels", 5000);
    private static final int LENGTH = 4096;
    private static final long MIB = 1 << 20;

    private record Usage(int threads, long residentBytes, long deviceBytes) {
    }

    /** The heap is fixed and touched beforehand, so that any growth of the process is native memory. */
    static final class Churn {
        private Churn() {
        }

        public static void main(String[] args) throws Exception {
            churn(Math.max(KERNELS / 5, 3000));
            Usage before = usage();
            churn(KERNELS);
            Usage after = usage();
            System.out.println(KERNELS + " kernels: " + before + " -> " + after);
            assertTrue(after.threads() <= before.threads() + 2);
            assertTrue(after.residentBytes() <= before.residentBytes() + 24 * MIB);
            assertTrue(after.deviceBytes() <= before.deviceBytes() + MIB);
        }

        private static void churn(int count) {
            for (int i = 0; i < count; i++) {
                EXECUTION_MODE mode = i % 10 == 9 ? EXECUTION_MODE.JTP : EXECUTION_MODE.AUTO;
                Accumulator kernel = inMode(new Accumulator(), mode);
                kernel.total = new int[LENGTH];
                kernel.factor = i;
                kernel.setExplicit(i % 2 == 0);
                kernel.execute(N).get(kernel.total);
                assertEquals(i, kernel.total[1]);
                assertRanIn(mode, kernel);
            }
        }

        /** Once the cleaner has caught up. */
        private static Usage usage() throws IOException, InterruptedException {
            long deviceBytes = -1;
            for (long last = 0; deviceBytes != last;) {
                last = deviceBytes;
                System.gc();
                Thread.sleep(200);
                deviceBytes = ComputeDevice.all().stream().mapToLong(ComputeDevice::allocatedBytes).sum();
            }
            return new Usage((int) status("Threads:"), status("VmRSS:") * 1024, deviceBytes);
        }

        private static long status(String key) throws IOException {
            return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith(key))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("[^0-9]", ""))).sum();
        }
    }

    @Test
    void threadsNativeMemoryAndDeviceMemoryStayFlat() throws Exception {
        System.out.print(FreshJvm.run(Churn.class, Map.of(), "-Xms48m", "-Xmx48m", "-XX:+AlwaysPreTouch",
                "-XX:+UseSerialGC", "-Dleak.kernels=" + KERNELS));
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void aDroppedKernelKeepsNoArrayAlive(EXECUTION_MODE mode) throws InterruptedException {
        List<WeakReference<int[]>> arrays = List.of(runAndDrop(mode, false), runAndDrop(mode, true));
        // A thread of the pool may not yet have found that the launch left it nothing to do.
        for (int tries = 0; tries < 100 && arrays.stream().anyMatch(array -> !array.refersTo(null)); tries++) {
            Thread.sleep(20);
            System.gc();
        }
        arrays.forEach(array -> assertNull(array.get()));
    }

    private static WeakReference<int[]> runAndDrop(EXECUTION_MODE mode, boolean isExplicit) {
        Accumulator kernel = inMode(new Accumulator(), mode);
        kernel.setExplicit(isExplicit);
        assertRanIn(mode, kernel.execute(N));
        return new WeakReference<>(kernel.total);
    }
}
