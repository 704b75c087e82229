package reports;

import com.aparapi.Range;

/** A kernel with a two-dimensional array can be disposed, run again and disposed again. */
final class DisposeAndReuse implements Runnable {
    static class Subject extends Witness {
        final float[][] field = new float[16][8];

        @Override
        public void run() {
            noteRanInJava();
            field[getGlobalId(0)][getGlobalId(1)] += getGlobalId(0) - 0.5f * getGlobalId(1);
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        for (int life = 1; life <= 4; life++) {
            k.execute(Range.create2D(16, 8));
            k.execute(Range.create2D(16, 8));
            k.dispose();
            System.gc();
            for (int x = 0; x < 16; x++) {
                for (int y = 0; y < 8; y++) {
                    if (k.field[x][y] != 2 * life * (x - 0.5f * y)) {
                        throw new AssertionError("life " + life + ", cell " + x + "," + y);
                    }
                }
            }
        }
        k.dispose();
        k.expectDevice();
    }
}
