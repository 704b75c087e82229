package samples;

import java.awt.geom.Line2D;
import java.util.Random;

/**
 * Digits drawn from strokes, each with its own slant, size, place, pen and trembling.
 *
 * @param pixels the pictures, end to end, from 0 for paper to 1 for ink
 * @param digits what each shows
 */
record Handwriting(float[] pixels, int[] digits) {
    static final int SIDE = 16;

    /** For each digit, the points that the pen passes: x from 0 to 4, then y from 0 to 8. */
    private static final String[] STROKES = {
        "20 02 06 28 46 42 20", "12 20 28", "02 10 30 42 08 48", "01 20 42 24 46 28 07", "38 30 05 45",
        "40 00 04 34 46 38 08", "30 03 07 28 47 35 05", "00 40 18", "24 02 20 42 06 28 46 24", "43 24 02 20 42 38",
    };

    static Handwriting draw(int count, Random random) {
        Handwriting page = new Handwriting(new float[count * SIDE * SIDE], random.ints(count, 0, 10).toArray());
        for (int i = 0; i < count; i++) {
            double[][] points = scrawl(STROKES[page.digits[i]], random);
            double pen = random.nextDouble(0.9, 1.5);
            for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
                double ink =
                    pen - distance(points, pixel % SIDE + 0.5, pixel / SIDE + 0.5) + 0.15 * random.nextGaussian();
                page.pixels[i * SIDE * SIDE + pixel] = (float) Math.max(0, Math.min(1, ink));
            }
        }
        return page;
    }

    private static double[][] scrawl(String stroke, Random random) {
        double width = random.nextDouble(1.2, 2.2);
        double height = random.nextDouble(1.1, 1.5);
        double slant = random.nextDouble(-0.4, 0.4);
        double centerX = SIDE / 2.0 + random.nextDouble(-1.5, 1.5);
        double centerY = SIDE / 2.0 + random.nextDouble(-1.5, 1.5);
        String[] names = stroke.split(" ");
        double[][] points = new double[names.length][];
        for (int i = 0; i < names.length; i++) {
            double x = names[i].charAt(0) - '2' + 0.3 * random.nextGaussian();
            double y = names[i].charAt(1) - '4' + 0.3 * random.nextGaussian();
            points[i] = new double[] {centerX + x * width + y * slant, centerY + y * height};
        }
        return points;
    }

    private static double distance(double[][] points, double x, double y) {
        double nearest = Double.MAX_VALUE;
        for (int i = 1; i < points.length; i++) {
            nearest = Math.min(nearest,
                Line2D.ptSegDistSq(points[i - 1][0], points[i - 1][1], points[i][0], points[i][1], x, y));
        }
        return Math.sqrt(nearest);
    }
}
