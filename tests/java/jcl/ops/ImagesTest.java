package jcl.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import jcl.Batch;
import jcl.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import support.Strict;

/** The references work in doubles, a channel at a time, and filter in two dimensions at once. */
@ExtendWith(Strict.class)
class ImagesTest {
    private static final int ALPHA = 3;
    private static final List<Picture> PICTURES = List.of(random(0, 4), random(1, 1), random(7, 3), random(301, 203));

    private interface Reference {
        double channel(int x, int y, int channel);
    }

    private static Picture random(int width, int height) {
        return new Picture(new Random(width).ints(width * height).map(bits -> bits | 1 << 24).toArray(), width, height);
    }

    private static Picture blank(Picture like) {
        return new Picture(like.width(), like.height());
    }

    private static int channel(Picture picture, int x, int y, int channel) {
        int column = x < 0 ? 0 : x >= picture.width() ? picture.width() - 1 : x;
        int row = y < 0 ? 0 : y >= picture.height() ? picture.height() - 1 : y;
        return picture.argb()[row * picture.width() + column] >> 8 * channel & 0xff;
    }

    private static int brightness(Picture picture, int x, int y) {
        return (int) (0.299 * channel(picture, x, y, 2) + 0.587 * channel(picture, x, y, 1)
            + 0.114 * channel(picture, x, y, 0) + 0.500001);
    }

    /** The mean of a square of pixels around a point, weighted by position and, for a colour, by alpha. */
    private static double mean(Picture picture, int x, int y, int reach, int channel, DoubleBinaryOperator weights) {
        double sum = 0;
        double total = 0;
        for (int row = y - reach; row <= y + reach; row++) {
            for (int column = x - reach; column <= x + reach; column++) {
                double weight = weights.applyAsDouble(column, row)
                    * (channel == ALPHA ? 1 : channel(picture, column, row, ALPHA));
                sum += weight * channel(picture, column, row, channel);
                total += weight;
            }
        }
        return sum / total;
    }

    private static void assertRounded(Reference reference, Picture actual) {
        for (int i = 0; i < 4 * actual.argb().length; i++) {
            int x = i / 4 % actual.width();
            int y = i / 4 / actual.width();
            double expected = Math.min(255, Math.max(0, reference.channel(x, y, i % 4)));
            assertEquals(expected, channel(actual, x, y, i % 4), 0.501, () -> x + ", " + y + " of a " + actual);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JAVA", "DEVICE_IN_GROUPS"})
    void convertsToGrayAndCounts(Route route) {
        for (Picture source : PICTURES) {
            Picture result = blank(source);
            int[] counts = new Random(1).ints(256).toArray();
            new Images(route.target).grayscale(source, result).histogram(source, counts);
            assertRounded((x, y, c) -> c == ALPHA ? channel(source, x, y, c) : brightness(source, x, y), result);
            int[] expected = new int[256];
            for (int pixel : result.argb()) {
                expected[pixel & 0xff]++;
            }
            assertArrayEquals(expected, counts);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JAVA", "DEVICE_IN_GROUPS"})
    void blurs(Route route) {
        for (Picture source : PICTURES) {
            Picture result = blank(source);
            new Images(route.target).blur(source, 0.9f, result);
            assertRounded((x, y, c) -> mean(source, x, y, 3, c,
                (u, v) -> Math.exp(-((u - x) * (u - x) + (v - y) * (v - y)) / (2 * 0.81))), result);
            new Images(route.target).blur(source, 0, result);
            assertArrayEquals(source.argb(), result.argb());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JAVA", "DEVICE_IN_GROUPS"})
    void convolves(Route route) {
        Matrix weights = MatricesTest.random(3, 5);
        for (Picture source : PICTURES) {
            Picture result = blank(source);
            new Images(route.target).convolve(source, weights, result);
            assertRounded((x, y, c) -> {
                double sum = 0;
                for (int k = 0; k < 15; k++) {
                    sum += (double) weights.values()[k] * channel(source, x + k % 5 - 2, y + k / 5 - 1, c);
                }
                return c == ALPHA ? channel(source, x, y, c) : sum;
            }, result);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JAVA", "DEVICE_IN_GROUPS"})
    void findsEdges(Route route) {
        int[] smoothing = {1, 2, 1};
        for (Picture source : PICTURES) {
            Picture result = blank(source);
            new Images(route.target).sobel(source, result);
            assertRounded((x, y, c) -> {
                int across = 0;
                int down = 0;
                for (int k = -1; k <= 1; k++) {
                    across += smoothing[k + 1] * (brightness(source, x + 1, y + k) - brightness(source, x - 1, y + k));
                    down += smoothing[k + 1] * (brightness(source, x + k, y + 1) - brightness(source, x + k, y - 1));
                }
                return c == ALPHA ? channel(source, x, y, c) : Math.hypot(across, down);
            }, result);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JAVA", "DEVICE_IN_GROUPS"})
    void resizes(Route route) {
        for (Picture source : PICTURES.subList(1, PICTURES.size())) {
            for (Picture result : List.of(new Picture(0, 2), new Picture(1, 1), new Picture(40, 29), blank(source))) {
                new Images(route.target).resize(source, result);
                double across = (double) source.width() / result.width();
                double down = (double) source.height() / result.height();
                int reach = (int) Math.max(across, down) + 1;
                assertRounded((x, y, c) -> mean(source, (int) ((x + 0.5) * across), (int) ((y + 0.5) * down), reach, c,
                    (u, v) -> tent(u, x, across, source.width()) * tent(v, y, down, source.height())), result);
            }
        }
    }

    private static double tent(double input, int output, double scale, int inputs) {
        double distance = Math.abs(input + 0.5 - (output + 0.5) * scale) / Math.max(1, scale);
        return input < 0 || input >= inputs || distance > 1 ? 0 : 1 - distance;
    }

    @Test
    void aBatchGivesWhatSingleCallsInJavaGive() {
        Picture source = random(50, 41);
        Picture between = blank(source);
        Picture expected = blank(source);
        Picture actual = blank(source);
        Images.on(Device.java()).blur(source, 2, between).sobel(between, expected);
        Batch batch = Device.best().batch().scratch(between.argb());
        Images.in(batch).blur(source, 2, between).sobel(between, actual);
        batch.submit().join();
        assertArrayEquals(expected.argb(), actual.argb());
    }

    @Test
    void namesSizesThatDoNotFit() {
        Images images = Images.on(Device.best());
        Picture source = random(4, 3);
        assertEquals("the source is a 4 x 3 picture and the result a 3 x 4 picture",
            assertThrows(IllegalArgumentException.class, () -> images.sobel(source, random(3, 4))).getMessage());
        assertThrows(IllegalArgumentException.class, () -> images.sobel(source, source));
        assertThrows(IllegalArgumentException.class, () -> images.blur(source, Float.NaN, source));
        assertThrows(IllegalArgumentException.class, () -> images.convolve(source, new Matrix(2, 3), blank(source)));
        assertThrows(IllegalArgumentException.class, () -> images.resize(new Picture(0, 0), source));
        assertThrows(IllegalArgumentException.class, () -> images.histogram(source, new int[255]));
        assertThrows(IllegalArgumentException.class, () -> new Picture(new int[11], 4, 3));
        assertArrayEquals(random(4, 3).argb(), source.argb());
    }
}
