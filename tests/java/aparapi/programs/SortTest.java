package aparapi.programs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.device.Device;
import com.aparapi.internal.kernel.KernelManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A sorting network that runs as passes, with its short steps in local memory, on a range of the chosen device. */
class SortTest {
    private static final int LENGTH = 1024;
    private static final int GROUP = 32;

    /** Each pass is one step with a stride of a group or more, or all the shorter steps of a stage. */
    static final class BitonicSort extends Kernel {
        private final long[] keys;
        private final int[][] steps;
        @Local
        private final long[] tile = new long[GROUP];

        BitonicSort(long[] keys) {
            this.keys = keys;
            List<int[]> list = new ArrayList<>();
            for (int stage = 2; stage <= keys.length; stage *= 2) {
                int stride = stage / 2;
                for (; stride >= GROUP; stride /= 2) {
                    list.add(new int[] {stage, stride});
                }
                list.add(new int[] {stage, stride});
            }
            steps = list.toArray(int[][]::new);
        }

        private void order(long[] values, int at, int stride, boolean isAscending) {
            int other = at ^ stride;
            if (other < at || values[at] > values[other] != isAscending) {
                return;
            }
            long swapped = values[at];
            values[at] = values[other];
            values[other] = swapped;
        }

        @Override
        public void run() {
            int[] step = steps[getPassId()];
            boolean isAscending = (getGlobalId() & step[0]) == 0;
            if (step[1] >= getLocalSize()) {
                order(keys, getGlobalId(), step[1], isAscending);
                return;
            }
            tile[getLocalId()] = keys[getGlobalId()];
            for (int stride = step[1]; stride > 0; stride >>= 1) {
                localBarrier();
                order(tile, getLocalId(), stride, isAscending);
            }
            localBarrier();
            keys[getGlobalId()] = tile[getLocalId()];
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP"})
    void sortsAsArraysDoes(EXECUTION_MODE mode) {
        long[] keys = new Random(1).longs(LENGTH).toArray();
        long[] sorted = Arrays.stream(keys).sorted().toArray();
        BitonicSort sort = new BitonicSort(keys);
        sort.setExecutionMode(mode);
        sort.setExplicit(true);
        Device device = KernelManager.instance().bestDevice();
        sort.put(keys).execute(device.createRange(LENGTH, GROUP), sort.steps.length).get(keys);
        assertArrayEquals(sorted, keys);
        assertEquals(mode == EXECUTION_MODE.AUTO, sort.isRunningCL());
        sort.dispose();
    }
}
