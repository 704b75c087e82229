package programs;

import jcl.Device;
import jcl.FastMath;

/** The ids come in the order of the loops that they replace: row, then column. */
final class MatMul extends Program {
    final int n = 2048 / SHRINK;
    final float[] a = floats(n * n, 5), b = floats(n * n, 6), c = new float[n * n];

    @Override
    Object[] arrays() {
        return new Object[] {c, a, b};
    }

    @Override
    double tolerance() {
        return 1e-4;
    }

    @Override
    @FastMath
    void run(Device device) {
        device.forEach(n, n, (i, j) -> {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        });
    }
}
