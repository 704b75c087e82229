package compare.workloads;

import jcl.FastMath;

/** Every item reads all the bodies, in the same order. */
public class NBody extends Workload {
    final int n;
    final float[] position;
    final float[] acceleration;

    public NBody(int n) {
        this.n = n;
        position = floats(3 * n, -100, 100);
        acceleration = new float[3 * n];
    }

    @Override
    public int width() {
        return n;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {position};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {acceleration};
    }

    @Override
    public double tolerance() {
        return 1e-3;
    }

    @Override
    public void item(int i) {
        float x = position[3 * i];
        float y = position[3 * i + 1];
        float z = position[3 * i + 2];
        float ax = 0;
        float ay = 0;
        float az = 0;
        for (int j = 0; j < n; j++) {
            float dx = position[3 * j] - x;
            float dy = position[3 * j + 1] - y;
            float dz = position[3 * j + 2] - z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 1f);
            float pull = inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        acceleration[3 * i] = ax;
        acceleration[3 * i + 1] = ay;
        acceleration[3 * i + 2] = az;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }

    /** The same, with inexact floating point allowed. */
    @FastMath
    public static final class Fast extends NBody {
        public Fast(int n) {
            super(n);
        }

        @Override
        public void run() {
            item(getGlobalId());
        }
    }
}
