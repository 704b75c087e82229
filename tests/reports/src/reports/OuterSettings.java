package reports;

/** A kernel can read a constant and a plain field of the object that encloses it. */
final class OuterSettings implements Runnable {
    final int stride = 3;
    int offset = 40;

    class Subject extends Witness {
        final int[] out = new int[128];
        final int bias = 2;

        @Override
        public void run() {
            noteRanInJava();
            out[getGlobalId()] = getGlobalId() * stride + offset + this.bias;
        }
    }

    @Override
    public void run() {
        OuterSettings settings = new OuterSettings();
        Subject k = settings.new Subject();
        for (int round = 0; round < 2; round++) {
            settings.offset += 100;
            k.execute(128);
            for (int g = 0; g < 128; g++) {
                if (k.out[g] != g * 3 + settings.offset + 2) {
                    throw new AssertionError("round " + round + ", item " + g + " is " + k.out[g]);
                }
            }
        }
        k.expectDevice();
    }
}
