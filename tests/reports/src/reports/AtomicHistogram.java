package reports;

import java.util.concurrent.atomic.AtomicInteger;

/** An AtomicInteger array can be handed to a method and counted into. */
final class AtomicHistogram implements Runnable {
    static final int N = 4096, BINS = 37;

    static class Subject extends Witness {
        final AtomicInteger[] bins = new AtomicInteger[BINS];

        void count(AtomicInteger[] into, int value) {
            atomicInc(into[value % BINS]);
        }

        @Override
        public void run() {
            noteRanInJava();
            int g = getGlobalId();
            count(bins, g * g);
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        for (int b = 0; b < BINS; b++) {
            k.bins[b] = new AtomicInteger();
        }
        int[] want = new int[BINS];
        for (int g = 0; g < N; g++) {
            want[g * g % BINS]++;
        }
        k.execute(N);
        for (int b = 0; b < BINS; b++) {
            if (k.bins[b].get() != want[b]) {
                throw new AssertionError("bin " + b + " is " + k.bins[b] + ", Java gives " + want[b]);
            }
        }
        k.expectDevice();
    }
}
