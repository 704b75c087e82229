package reports;

import com.aparapi.Range;

/** A work-group size that the library chose itself is always one it can launch. */
final class DerivedGroupSize implements Runnable {
    static class Subject extends Witness {
        int[] visits;

        @Override
        public void run() {
            noteRanInJava();
            int cell = (getGlobalId(2) * getGlobalSize(1) + getGlobalId(1)) * getGlobalSize(0) + getGlobalId(0);
            visits[cell] += cell + 1;
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        int[][] shapes = {{16, 16, 16}, {30, 20, 10}, {12, 50, 7}};
        for (int[] s : shapes) {
            Range range = Range.create3D(s[0], s[1], s[2]);
            k.visits = new int[s[0] * s[1] * s[2]];
            k.execute(range);
            for (int cell = 0; cell < k.visits.length; cell++) {
                if (k.visits[cell] != cell + 1) {
                    throw new AssertionError("cell " + cell + " is " + k.visits[cell] + " for " + range);
                }
            }
        }
        k.expectDevice();
    }
}
