package reports;

import com.aparapi.Kernel;
import com.aparapi.Range;

/** Thread-pool kernels that were disposed do not leave their threads behind. */
final class ThreadsAfterDispose implements Runnable {
    static class Subject extends Witness {
        final int[] out = new int[64];
        int scale;

        @Override
        public void run() {
            noteRanInJava();
            out[getGlobalId()] = getGlobalId() * scale;
        }
    }

    @Override
    public void run() {
        int before = Thread.activeCount();
        Subject k = null;
        for (int n = 0; n < 200; n++) {
            k = new Subject();
            k.scale = n;
            k.setExecutionMode(Kernel.EXECUTION_MODE.JTP);
            k.execute(Range.create(64, 4));
            k.dispose();
            for (int g = 0; g < 64; g++) {
                if (k.out[g] != g * n) {
                    throw new AssertionError("kernel " + n + ", item " + g);
                }
            }
        }
        int extra = Thread.activeCount() - before;
        if (extra > 16 + 2 * Runtime.getRuntime().availableProcessors()) {
            throw new AssertionError("" + extra + " more threads alive after 200 disposed kernels");
        }
        k.expectJava();
    }
}
