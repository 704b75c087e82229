package programs;

import jcl.Device;
import jcl.FastMath;

/** Gives each row a mean of 0 and a variance of 1, then a gain and a bias for each column. */
final class LayerNorm extends Program {
    final int rows = 32_768 / SHRINK, width = 2048 / SHRINK;
    final float[] in = floats(rows * width, 15), gain = floats(width, 16), bias = floats(width, 17);
    final float[] out = new float[rows * width];

    @Override
    Object[] arrays() {
        return new Object[] {out, in, gain, bias};
    }

    @Override
    double tolerance() {
        return 1e-4;
    }

    @Override
    @FastMath
    void run(Device device) {
        device.forEach(rows, row -> {
            int start = row * width;
            float mean = 0, variance = 0;
            for (int j = 0; j < width; j++) {
                mean += in[start + j];
            }
            mean /= width;
            for (int j = 0; j < width; j++) {
                float deviation = in[start + j] - mean;
                variance += deviation * deviation;
            }
            float scale = 1 / (float) Math.sqrt(variance / width + 1e-5f);
            for (int j = 0; j < width; j++) {
                out[start + j] = (in[start + j] - mean) * scale * gain[j] + bias[j];
            }
        });
    }
}
