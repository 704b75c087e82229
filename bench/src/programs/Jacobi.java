package programs;

import jcl.Device;

/** 200 short steps over two grids. */
final class Jacobi extends Program {
    final int n = 1024 / SHRINK;
    final float[] even = floats(n * n, 7), odd = even.clone();

    @Override
    Object[] arrays() {
        return new Object[] {even, odd};
    }

    @Override
    void run(Device device) {
        for (int step = 0; step < 200; step++) {
            float[] from = step % 2 == 0 ? even : odd, to = step % 2 == 0 ? odd : even;
            device.forEach(n - 2, n - 2, (x, y) -> {
                int at = (y + 1) * n + x + 1;
                to[at] = 0.25f * (from[at - 1] + from[at + 1] + from[at - n] + from[at + n]);
            });
        }
    }
}
