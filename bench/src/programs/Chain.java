package programs;

import jcl.Device;

/** Five element-wise steps of one batch, with scratch between them. */
final class Chain extends Program {
    final int n = (1 << 26) / SHRINK / SHRINK;
    final float[] x = floats(n, 8), out = new float[n], s = new float[n], t = new float[n];

    @Override
    Object[] arrays() {
        return new Object[] {out, x};
    }

    @Override
    void run(Device device) {
        device.batch().scratch(s, t)
            .forEach(n, i -> s[i] = x[i] * 3 + 1)
            .forEach(n, i -> t[i] = Math.max(s[i], 0))
            .forEach(n, i -> s[i] = t[i] * t[i] + x[i])
            .forEach(n, i -> t[i] = Math.min(s[i], 4))
            .forEach(n, i -> out[i] = t[i] - x[i])
            .run();
    }
}
