package programs;

import java.util.Arrays;
import jcl.Device;

/** The textbook's product, on arrays of rows. */
final class RowsMatMul extends Program {
    final int n = 1536 / SHRINK;
    final double[][] a = new double[n][], b = new double[n][], c = new double[n][n];

    RowsMatMul() {
        Arrays.setAll(a, i -> doubles(n, i));
        Arrays.setAll(b, i -> doubles(n, n + i));
    }

    @Override
    Object[] arrays() {
        return new Object[] {c, a, b};
    }

    @Override
    void run(Device device) {
        device.forEach(n, n, (j, i) -> {
            double sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[i][k] * b[k][j];
            }
            c[i][j] = sum;
        });
    }
}
