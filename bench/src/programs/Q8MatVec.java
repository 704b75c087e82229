package programs;

import java.util.SplittableRandom;
import jcl.Device;
import jcl.FastMath;

/** A matrix of bytes times a vector. Each block of 32 weights has its own scale. */
final class Q8MatVec extends Program {
    static final int BLOCK = 32;

    final int rows = 32_768 / SHRINK, blocks = 512 / SHRINK, width = blocks * BLOCK;
    final byte[] weights = new byte[rows * width];
    final float[] scales = floats(rows * blocks, 18), x = floats(width, 19), y = new float[rows];

    Q8MatVec() {
        new SplittableRandom(20).nextBytes(weights);
    }

    @Override
    Object[] arrays() {
        return new Object[] {y, weights, scales, x};
    }

    @Override
    double tolerance() {
        return 1e-4;
    }

    @Override
    @FastMath
    void run(Device device) {
        device.forEach(rows, row -> {
            float sum = 0;
            for (int block = 0; block < blocks; block++) {
                float part = 0;
                for (int k = 0; k < BLOCK; k++) {
                    part += weights[row * width + block * BLOCK + k] * x[block * BLOCK + k];
                }
                sum += part * scales[row * blocks + block];
            }
            y[row] = sum;
        });
    }
}
