package jcl.ops;

/**
 * A view of an array as an image, row after row. A pixel is {@code 0xAARRGGBB}, not premultiplied.
 *
 * @param argb the pixels, which are not copied
 * @param width the pixels in a row
 * @param height the number of rows
 */
public record Picture(int[] argb, int width, int height) {
    /** Checks that the array has {@code width * height} elements. */
    public Picture {
        Sizes.require(width >= 0 && height >= 0 && Sizes.length((long) width * height) == argb.length,
            "%d pixels do not make a %d x %d picture", argb.length, width, height);
    }

    /**
     * Makes a transparent picture.
     *
     * @param width the pixels in a row
     * @param height the number of rows
     */
    public Picture(int width, int height) {
        this(new int[Sizes.length(Math.max(0, (long) width * height))], width, height);
    }

    /** The pixel nearest to a point, which may lie outside. */
    int at(int x, int y) {
        return argb[clamp(y, height) * width + clamp(x, width)];
    }

    void set(int x, int y, int pixel) {
        argb[y * width + x] = pixel;
    }

    static int clamp(int index, int size) {
        return Math.max(0, Math.min(index, size - 1));
    }

    @Override
    public String toString() {
        return width + " x " + height + " picture";
    }
}
