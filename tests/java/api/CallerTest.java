package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Parallel;
import jcl.Range;
import org.junit.jupiter.api.Test;
import support.FreshJvm;

/** Calls from odd places, and with odd ranges. */
class CallerTest {
    private static final int SIZE = 64;

    static final class AwkwardCaller {
        private static final int[] SLOW = new int[SIZE];
        private static final int[] FAST = new int[SIZE];

        static {
            Device.java().forEach(SIZE, i -> {
                LockSupport.parkNanos(2_000_000);
                SLOW[i] = i;
            });
            Thread.currentThread().interrupt();
            assertTrue(Device.best().forEach(SIZE, i -> FAST[i] = i).onDevice());
            assertTrue(Thread.interrupted());
        }

        public static void main(String[] arguments) {
            assertArrayEquals(IntStream.range(0, SIZE).toArray(), SLOW);
            assertArrayEquals(SLOW, FAST);
        }
    }

    static final class LateBarrier extends Kernel {
        final int[] out = new int[10];

        @Override
        public void run() {
            out[getGlobalId()] = 1;
            barrier();
        }
    }

    @Test
    void aStaticInitialiserMayCallAndSoMayAnInterruptedThread() throws Exception {
        assertEquals("", FreshJvm.run(AwkwardCaller.class, Map.of()).replaceAll("WARNING: .*", "").strip());
    }

    @Test
    void aBodyMayCallAgain() {
        long[] sums = new long[SIZE];
        int[][] rows = new int[SIZE][SIZE];
        Device.java().forEach(SIZE, y -> {
            Parallel.forEach(SIZE, x -> rows[y][x] = x * y);
            sums[y] = Parallel.sumLong(SIZE, x -> rows[y][x]);
        });
        assertArrayEquals(IntStream.range(0, SIZE).mapToLong(y -> y * SIZE * (SIZE - 1) / 2).toArray(), sums);
    }

    @OnDeviceAndInJava
    void unevenGroupsAreRefusedBeforeAnyItemRuns(Device device) {
        LateBarrier kernel = new LateBarrier();
        assertThrows(IllegalArgumentException.class, () -> device.execute(kernel, Range.of(10).groupSize(4)));
        assertArrayEquals(new int[10], kernel.out);
    }
}
