package reports;

import com.aparapi.Kernel;
import com.aparapi.Range;

/** SEQ mode runs a barrier-free kernel over any range, each item exactly once. */
final class SequentialMode implements Runnable {
    static class Subject extends Witness {
        final int[] visits = new int[120];

        @Override
        public void run() {
            noteRanInJava();
            visits[getGlobalId(0) + 6 * getGlobalId(1) + 30 * getGlobalId(2)] += 1;
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        k.setExecutionMode(Kernel.EXECUTION_MODE.SEQ);
        Range[] ranges = {Range.create3D(6, 5, 4, 1, 1, 1), Range.create(120)};
        for (int r = 0; r < ranges.length; r++) {
            k.execute(ranges[r]);
            for (int i = 0; i < 120; i++) {
                if (k.visits[i] != r + 1) {
                    throw new AssertionError("item " + i + " ran " + (k.visits[i] - r) + " times for " + ranges[r]);
                }
            }
        }
        k.expectJava();
    }
}
