package programs;

import jcl.Device;
import jcl.FastMath;

final class Softmax extends Program {
    final int rows = 16_384 / SHRINK, width = 4096 / SHRINK;
    final float[] in = floats(rows * width, 3), out = new float[rows * width];

    @Override
    Object[] arrays() {
        return new Object[] {out, in};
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
            float top = Float.NEGATIVE_INFINITY, sum = 0;
            for (int j = 0; j < width; j++) {
                top = Math.max(top, in[start + j]);
            }
            for (int j = 0; j < width; j++) {
                sum += out[start + j] = (float) Math.exp(in[start + j] - top);
            }
            for (int j = 0; j < width; j++) {
                out[start + j] /= sum;
            }
        });
    }
}
