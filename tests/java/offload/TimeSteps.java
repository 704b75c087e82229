package offload;

import jcl.Offload;

/** Loops that must run in order, around loops that need not. */
public final class TimeSteps {
    private TimeSteps() {
    }

    @Offload
    public static void smooth(int[] from, int[] to, int steps) {
        for (int step = 0; step < steps; step++) {
            for (int i = 1; i < from.length; i++) {
                to[i] = (from[i - 1] + from[i]) / 2;
            }
            int[] spare = from;
            from = to;
            to = spare;
        }
    }

    @Offload
    public static void scanAgainAndAgain(int[] cells, int steps) {
        for (int step = 0; step < steps; step++) {
            for (int i = 1; i < cells.length; i++) {
                cells[i] += cells[i - 1];
            }
        }
    }

    @Offload
    public static void subtractThePivot(int[] cells, int steps) {
        for (int step = 0; step < steps; step++) {
            int pivot = 0;
            for (int i = 1; i < cells.length; i++) {
                pivot = cells[i] > cells[pivot] ? i : pivot;
            }
            int largest = cells[pivot];
            for (int i = 0; i < cells.length; i++) {
                cells[i] -= largest / 2;
            }
        }
    }
}
