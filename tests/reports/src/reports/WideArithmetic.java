package reports;

/** Widening, wrap-around and shifts of int and long give exactly what Java gives. */
final class WideArithmetic implements Runnable {
    static final int N = 512;

    static long f(int g) {
        int seconds = 2000000000 + g * 1000;
        long millis = (long) seconds * 1000;
        long bit = 1L << (g & 63);
        int wrapped = seconds + seconds;
        return (millis ^ bit) + (wrapped >>> 3) + (millis >>> 7);
    }

    static class Subject extends Witness {
        final long[] out = new long[N];

        @Override
        public void run() {
            noteRanInJava();
            int g = getGlobalId();
            out[g] = f(g);
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        k.execute(N);
        for (int g = 0; g < N; g++) {
            if (k.out[g] != f(g)) {
                throw new AssertionError("item " + g + " is " + k.out[g] + ", Java gives " + f(g));
            }
        }
        k.expectDevice();
    }
}
