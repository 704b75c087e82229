package offload;

import jcl.Offload;

/** Fills a table while it is initialised. */
public final class Squares {
    public static final int[] TABLE = make();

    private Squares() {
    }

    @Offload
    public static int[] make() {
        int[] squares = new int[1 << 20];
        for (int i = 0; i < squares.length; i++) {
            squares[i] = i * i;
        }
        return squares;
    }
}
