package programs;

import jcl.Device;

/** Four steps of heat flow in a cube, on arrays of arrays of rows. */
final class Stencil extends Program {
    final int n = 256 / SHRINK;
    final float[][][] even = cube(), odd = cube();

    float[][][] cube() {
        float[][][] cube = new float[n][n][];
        for (int i = 0; i < n * n; i++) {
            cube[i / n][i % n] = floats(n, 100 + i);
        }
        return cube;
    }

    @Override
    Object[] arrays() {
        return new Object[] {even, odd};
    }

    @Override
    void run(Device device) {
        for (int step = 0; step < 4; step++) {
            float[][][] from = step % 2 == 0 ? even : odd, to = step % 2 == 0 ? odd : even;
            device.forEach(n - 2, n - 2, n - 2, (a, b, c) -> {
                int i = a + 1, j = b + 1, k = c + 1;
                to[i][j][k] = 0.4f * from[i][j][k] + 0.1f * (from[i - 1][j][k] + from[i + 1][j][k]
                    + from[i][j - 1][k] + from[i][j + 1][k] + from[i][j][k - 1] + from[i][j][k + 1]);
            });
        }
    }
}
