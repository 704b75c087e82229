package reports;

/** Small pure methods of java.lang (sign, unsigned byte, rotation, floorMod) run on the device. */
final class LibraryCalls implements Runnable {
    static final int N = 512;

    static int f(int g) {
        int sign = (int) Math.signum(g - 200f);
        int unsigned = Byte.toUnsignedInt((byte) (g * 7));
        return sign + unsigned + Integer.rotateLeft(g, 27) + Math.floorMod(g - 300, 7);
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
