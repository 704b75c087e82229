package jcl.ops;

import jcl.Atomics;
import jcl.Batch;
import jcl.Device;

/**
 * Filters for pictures. Beyond a picture's edge its nearest pixel repeats. Brightness is 0.299 R + 0.587 G + 0.114 B,
 * rounded.
 */
public final class Images {
    private static final int LEVELS = 256;
    private static final float MAX_SIGMA = 10_000;
    /** Bands of rows count into histograms of their own, so that fewer items contend for a bin. */
    private static final int BANDS = 64;

    private final Target target;

    Images(Target target) {
        this.target = target;
    }

    /**
     * {@return operations that run at once, and wait}
     *
     * @param device where they run
     */
    public static Images on(Device device) {
        return new Images(Target.on(device));
    }

    /**
     * {@return operations that add steps to a batch}
     *
     * @param batch the batch
     */
    public static Images in(Batch batch) {
        return new Images(Target.in(batch));
    }

    /**
     * Replaces each colour by its brightness, and keeps alpha.
     *
     * @param source any picture
     * @param result one of its size, possibly itself
     * @return these operations
     */
    public Images grayscale(Picture source, Picture result) {
        requireSameSize(source, result);
        int[] from = source.argb();
        int[] to = result.argb();
        target.perform(batch -> batch.forEach(from.length,
            i -> to[i] = Color.withAlphaOf(from[i], Color.gray(Color.luma(from[i])))));
        return this;
    }

    /**
     * Blurs with a Gaussian, cut off at three standard deviations. Colours count in proportion to their alpha.
     *
     * @param source any picture
     * @param sigma the standard deviation in pixels, from 0 to 10,000
     * @param result one of its size, possibly itself
     * @return these operations
     */
    public Images blur(Picture source, float sigma, Picture result) {
        requireSameSize(source, result);
        Sizes.require(sigma >= 0 && sigma <= MAX_SIGMA, "sigma is %s, not from 0 to %s", sigma, MAX_SIGMA);
        Taps across = Taps.gaussian(source.width(), sigma);
        Taps down = Taps.gaussian(source.height(), sigma);
        target.perform(batch -> Taps.record(batch, source, across, down, result));
        return this;
    }

    /**
     * Replaces each colour by a weighted sum of those around it, and keeps alpha. The weights are laid over the
     * picture as they are, not mirrored.
     *
     * @param source any picture
     * @param weights an odd number of rows and of columns
     * @param result another of its size
     * @return these operations
     */
    public Images convolve(Picture source, Matrix weights, Picture result) {
        requireSameSize(source, result);
        Sizes.requireDistinct(source.argb(), result.argb());
        int rows = weights.rows();
        int columns = weights.columns();
        Sizes.require(rows % 2 == 1 && columns % 2 == 1, "a %s of weights has no centre", weights);
        target.perform(batch -> batch.forEach(source.width(), source.height(), (x, y) -> {
            Color sum = new Color();
            for (int row = 0; row < rows; row++) {
                for (int column = 0; column < columns; column++) {
                    Color neighbour = Color.of(source.at(x + column - columns / 2, y + row - rows / 2));
                    sum = sum.plus(weights.values()[row * columns + column], neighbour);
                }
            }
            result.set(x, y, Color.withAlphaOf(source.at(x, y), sum.pixel()));
        }));
        return this;
    }

    /**
     * Finds edges: each colour becomes the length of the Sobel gradient of brightness, at most 255. Keeps alpha.
     *
     * @param source any picture
     * @param result another of its size
     * @return these operations
     */
    public Images sobel(Picture source, Picture result) {
        requireSameSize(source, result);
        Sizes.requireDistinct(source.argb(), result.argb());
        target.perform(batch -> batch.forEach(source.width(), source.height(), (x, y) -> {
            int across = 0;
            int down = 0;
            for (int dy = -1; dy <= 1; dy++) {
                for (int dx = -1; dx <= 1; dx++) {
                    int brightness = Color.luma(source.at(x + dx, y + dy));
                    across += dx * (2 - dy * dy) * brightness;
                    down += dy * (2 - dx * dx) * brightness;
                }
            }
            int level = Color.level((float) Math.sqrt((float) (across * across + down * down)));
            result.set(x, y, Color.withAlphaOf(source.at(x, y), Color.gray(level)));
        }));
        return this;
    }

    /**
     * Scales to the result's size: bilinear when enlarging, and averaging over all pixels when shrinking. Colours count
     * in proportion to their alpha.
     *
     * @param source a picture that is not empty, unless the result is
     * @param result a picture of any size
     * @return these operations
     */
    public Images resize(Picture source, Picture result) {
        if (result.argb().length > 0) {
            Sizes.require(source.argb().length > 0, "a %s cannot fill a %s", source, result);
            Taps across = Taps.triangle(source.width(), result.width());
            Taps down = Taps.triangle(source.height(), result.height());
            target.perform(batch -> Taps.record(batch, source, across, down, result));
        }
        return this;
    }

    /**
     * Counts the pixels of each brightness.
     *
     * @param source any picture
     * @param counts 256 elements
     * @return these operations
     */
    public Images histogram(Picture source, int[] counts) {
        Sizes.require(counts.length == LEVELS, "a histogram has %d counts, not %d", LEVELS, counts.length);
        int[] pixels = source.argb();
        int bandLength = Math.max(1, Sizes.partsOf(pixels.length, BANDS));
        int[] bands = new int[BANDS * LEVELS];
        target.perform(batch -> batch.scratch(bands)
            .forEach(bands.length, i -> bands[i] = 0)
            .forEach(pixels.length, i -> Atomics.add(bands, i / bandLength * LEVELS + Color.luma(pixels[i]), 1))
            .forEach(LEVELS, level -> {
                int count = 0;
                for (int band = 0; band < BANDS; band++) {
                    count += bands[band * LEVELS + level];
                }
                counts[level] = count;
            }));
        return this;
    }

    private static void requireSameSize(Picture source, Picture result) {
        Sizes.require(source.width() == result.width() && source.height() == result.height(),
            "the source is a %s and the result a %s", source, result);
    }
}
