package reports;

/** A small array made inside the kernel starts at zero each time and can be given to a method. */
final class ScratchArray implements Runnable {
    static final int N = 512;

    static void tally(int[] digits, int v) {
        for (int i = 0; i < 4; i++) {
            digits[v % 10] += 1;
            v = v / 10;
        }
    }

    static int f(int g) {
        int score = 0;
        for (int round = 1; round <= 3; round++) {
            int[] digits = new int[10];
            tally(digits, g * round);
            for (int d = 0; d < 10; d++) {
                score += digits[d] * digits[d] * (d + round);
            }
        }
        return score;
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
