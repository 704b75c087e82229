package reports;

/** Reading past the end of an array throws, as in Java, and the next correct launch is on the device. */
final class IndexPastEnd implements Runnable {
    static class Subject extends Witness {
        final int[] in = new int[64];
        final int[] out = new int[64];
        int shift;

        @Override
        public void run() {
            noteRanInJava();
            out[getGlobalId()] = in[getGlobalId() + shift] + 1;
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        for (int i = 0; i < 64; i++) {
            k.in[i] = i * i;
        }
        k.shift = 1;
        try {
            k.execute(64);
            throw new AssertionError("index 64 of a 64-element array was read and nothing was thrown");
        } catch (RuntimeException e) {
            Throwable cause = e;
            while (cause != null && !(cause instanceof ArrayIndexOutOfBoundsException)) {
                cause = cause.getCause();
            }
            if (cause == null) {
                throw e;
            }
        }
        k.shift = 0;
        k.execute(64);
        for (int i = 0; i < 64; i++) {
            if (k.out[i] != i * i + 1) {
                throw new AssertionError("item " + i + " is " + k.out[i]);
            }
        }
        k.expectDevice();
    }
}
