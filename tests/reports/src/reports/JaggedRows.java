package reports;

/** Rows of unequal length give Java's answer, never a wrong one or a crash. */
final class JaggedRows implements Runnable {
    static class Subject extends Witness {
        final int[][] triangle = new int[32][];
        final int[] sums = new int[32];

        @Override
        public void run() {
            noteRanInJava();
            int g = getGlobalId();
            int s = 0;
            for (int c = 0; c <= g; c++) {
                s += triangle[g][c];
            }
            sums[g] = s;
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        int[] want = new int[32];
        for (int r = 0; r < 32; r++) {
            k.triangle[r] = new int[r + 1];
            for (int c = 0; c <= r; c++) {
                want[r] += k.triangle[r][c] = r * 100 + c;
            }
        }
        k.execute(32);
        for (int r = 0; r < 32; r++) {
            if (k.sums[r] != want[r]) {
                throw new AssertionError("row " + r + " sums to " + k.sums[r] + ", Java gives " + want[r]);
            }
        }
        k.expectDevice();
    }
}
