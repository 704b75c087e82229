package programs;

import jcl.Device;

final class Transpose extends Program {
    final int n = 8192 / SHRINK;
    final float[] in = floats(n * n, 4), out = new float[n * n];

    @Override
    Object[] arrays() {
        return new Object[] {out, in};
    }

    @Override
    void run(Device device) {
        device.forEach(n, n, (x, y) -> out[x * n + y] = in[y * n + x]);
    }
}
