package programs;

import jcl.Device;

/** The work of {@link RowsMatMul} on flat arrays. */
final class FlatMatMul extends Program {
    final int n = 1536 / SHRINK;
    final double[] a = doubles(n * n, 13), b = doubles(n * n, 14), c = new double[n * n];

    @Override
    Object[] arrays() {
        return new Object[] {c, a, b};
    }

    @Override
    void run(Device device) {
        device.forEach(n, n, (j, i) -> {
            double sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        });
    }
}
