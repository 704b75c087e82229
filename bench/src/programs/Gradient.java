package programs;

import jcl.Device;

/** 100 rounds of conjugate gradients on a five-point Laplacian: sums feed the next launches. */
final class Gradient extends Program {
    final int side = 1024 / SHRINK, n = side * side;
    final double[] b = doubles(n, 9), x = new double[n], r = new double[n], p = new double[n], q = new double[n];

    @Override
    Object[] arrays() {
        return new Object[] {x, b, r, p, q};
    }

    @Override
    void run(Device device) {
        device.forEach(n, i -> {
            x[i] = 0;
            r[i] = p[i] = b[i];
        });
        double norm = device.sumDouble(n, i -> r[i] * r[i]);
        for (int round = 0; round < 100; round++) {
            device.forEach(n, i -> {
                int column = i % side;
                q[i] = 4 * p[i] - (column > 0 ? p[i - 1] : 0) - (column < side - 1 ? p[i + 1] : 0)
                    - (i >= side ? p[i - side] : 0) - (i < n - side ? p[i + side] : 0);
            });
            double alpha = norm / device.sumDouble(n, i -> p[i] * q[i]);
            device.forEach(n, i -> {
                x[i] += alpha * p[i];
                r[i] -= alpha * q[i];
            });
            double next = device.sumDouble(n, i -> r[i] * r[i]), beta = next / norm;
            device.forEach(n, i -> p[i] = r[i] + beta * p[i]);
            norm = next;
        }
    }
}
