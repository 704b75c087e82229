package reports;

/** A loop that is left by break runs on the device. */
final class LoopBreak implements Runnable {
    static final int N = 512;

    static int f(int g) {
        int v = g + 1;
        int steps = 0;
        while (steps < 200) {
            if (v == 1) {
                break;
            }
            v = (v & 1) == 0 ? v / 2 : 3 * v + 1;
            steps++;
            if (v > 5000) {
                break;
            }
        }
        return steps * 10000 + v % 10000;
    }

    static class Subject extends Witness {
        final int[] out = new int[N];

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
