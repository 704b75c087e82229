package programs;

import jcl.Device;
import jcl.FastMath;

/** The same, free to reorder its sums. */
final class FastMatVec extends MatVec {
    @Override
    double tolerance() {
        return 1e-4;
    }

    @Override
    @FastMath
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
