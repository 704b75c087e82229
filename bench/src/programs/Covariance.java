package programs;

import jcl.Device;
import jcl.FastMath;

/** The covariances of the columns of a table that has a row for each sample. */
final class Covariance extends Program {
    final int samples = 4096 / SHRINK, n = 1000 / SHRINK;
    final float[] data = floats(samples * n, 24), mean = new float[n], covariance = new float[n * n];

    @Override
    Object[] arrays() {
        return new Object[] {covariance, data, mean};
    }

    @Override
    double tolerance() {
        return 1e-3;
    }

    @Override
    @FastMath
    void run(Device device) {
        device.forEach(n, j -> {
            float sum = 0;
            for (int s = 0; s < samples; s++) {
                sum += data[s * n + j];
            }
            mean[j] = sum / samples;
        });
        device.forEach(n, n, (i, j) -> {
            float sum = 0;
            for (int s = 0; s < samples; s++) {
                sum += (data[s * n + i] - mean[i]) * (data[s * n + j] - mean[j]);
            }
            covariance[i * n + j] = sum / (samples - 1);
        });
    }
}
