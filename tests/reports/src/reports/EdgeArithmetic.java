package reports;

/** Overflow, NaN, out-of-range casts, rounding and index arithmetic give exactly what Java gives. */
final class EdgeArithmetic implements Runnable {
    static final String[] WHAT = {"x+1>x at MAX_VALUE", "(int)NaN", "(int)3e10f", "round(-2.5f)", "abs(MIN_VALUE)",
        "!(NaN>=1)", "getGlobalId()-1<0", "0.1f*10-1==0"};

    static class Subject extends Witness {
        final int[] n = {Integer.MAX_VALUE, Integer.MIN_VALUE};
        final float[] x = {Float.NaN, 3e10f, -2.5f, 0.1f};
        final long[] out = new long[8];

        @Override
        public void run() {
            noteRanInJava();
            out[0] = n[0] + 1 > n[0] ? 1 : 0;
            out[1] = (int) x[0];
            out[2] = (int) x[1];
            out[3] = round(x[2]);
            out[4] = abs(n[1]);
            out[5] = !(x[0] >= 1f) ? 1 : 0;
            out[6] = getGlobalId() - 1 < 0 ? 1 : 0;
            out[7] = x[3] * 10f - 1f == 0f ? 1 : 0;
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        int[] n = k.n;
        float[] x = k.x;
        int id = 0;
        long[] want = {n[0] + 1 > n[0] ? 1 : 0, (int) x[0], (int) x[1], Math.round(x[2]), Math.abs(n[1]),
            !(x[0] >= 1f) ? 1 : 0, id - 1 < 0 ? 1 : 0, x[3] * 10f - 1f == 0f ? 1 : 0};
        k.execute(1);
        String bad = "";
        for (int i = 0; i < want.length; i++) {
            if (k.out[i] != want[i]) {
                bad += " " + WHAT[i] + " is " + k.out[i] + " not " + want[i] + ";";
            }
        }
        if (!bad.isEmpty()) {
            throw new AssertionError(bad);
        }
        k.expectDevice();
    }
}
