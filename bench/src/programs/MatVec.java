package programs;

import jcl.Device;

/** An item a row: neighbours read far apart. */
class MatVec extends Program {
    final int n = 16_384 / SHRINK;
    final float[] a = floats(n * n, 1), x = floats(n, 2), y = new float[n];

    @Override
    Object[] arrays() {
        return new Object[] {y, a, x};
    }

    @Override
    void run(Device device) {
        device.forEach(n, row -> {
            float sum = 0;
            for (int j = 0; j < n; j++) {
                sum += a[row * n + j] * x[j];
            }
            y[row] = sum;
        });
    }
}
