package programs;

import java.util.Arrays;
import jcl.Device;
import jcl.FastMath;

/** The mean, variance, least and greatest of each of a few long columns. */
final class Statistics extends Program {
    final int count = 12, length = 8_000_000 / SHRINK / SHRINK;
    final float[][] columns = new float[count][];
    final double[] summary = new double[4 * count];

    Statistics() {
        Arrays.setAll(columns, c -> floats(length, 30 + c));
    }

    @Override
    Object[] arrays() {
        return new Object[] {summary, columns};
    }

    @Override
    double tolerance() {
        return 1e-9;
    }

    @Override
    @FastMath
    void run(Device device) {
        device.forEach(count, c -> {
            double sum = 0, squares = 0;
            float least = Float.POSITIVE_INFINITY, greatest = Float.NEGATIVE_INFINITY;
            for (float value : columns[c]) {
                sum += value;
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
            double mean = sum / length;
            for (float value : columns[c]) {
                squares += (value - mean) * (value - mean);
            }
            summary[4 * c] = mean;
            summary[4 * c + 1] = squares / (length - 1);
            summary[4 * c + 2] = least;
            summary[4 * c + 3] = greatest;
        });
    }
}
