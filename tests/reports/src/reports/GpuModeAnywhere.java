package reports;

import com.aparapi.Kernel;
import com.aparapi.Range;

/** Asking for GPU mode gives the right result even on a machine without a GPU. */
final class GpuModeAnywhere implements Runnable {
    static class Subject extends Witness {
        final int[] out = new int[64];

        @Override
        public void run() {
            noteRanInJava();
            out[getGlobalId()] = 9 - getGlobalId();
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        k.setExecutionMode(Kernel.EXECUTION_MODE.GPU);
        k.execute(Range.create(64));
        for (int g = 0; g < 64; g++) {
            if (k.out[g] != 9 - g) {
                throw new AssertionError("item " + g + " is " + k.out[g]);
            }
        }
    }
}
