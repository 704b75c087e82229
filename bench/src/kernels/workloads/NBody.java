package kernels.workloads;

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

    /** The inner loops run over the chunk's bodies, so they vectorise and each sum keeps its order. */
    @Override
    public void chunk(int from, int to) {
        float[][] own = new float[3][to - from];
        float[][] offsets = new float[3][to - from];
        float[][] sums = new float[3][to - from];
        float[] pulls = new float[to - from];
        for (int k = 0; k < 3 * (to - from); k++) {
            own[k % 3][k / 3] = position[3 * from + k];
        }
        for (int j = 0; j < n; j++) {
            for (int axis = 0; axis < 3; axis++) {
                subtract(offsets[axis], position[3 * j + axis], own[axis]);
            }
            findPulls(pulls, offsets[0], offsets[1], offsets[2]);
            for (int axis = 0; axis < 3; axis++) {
                addProducts(sums[axis], pulls, offsets[axis]);
            }
        }
        for (int k = 0; k < 3 * (to - from); k++) {
            acceleration[3 * from + k] = sums[k % 3][k / 3];
        }
    }

    private static void subtract(float[] offsets, float other, float[] own) {
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = other - own[i];
        }
    }

    private static void findPulls(float[] pulls, float[] dx, float[] dy, float[] dz) {
        for (int i = 0; i < pulls.length; i++) {
            float inverse = 1 / (float) Math.sqrt(dx[i] * dx[i] + dy[i] * dy[i] + dz[i] * dz[i] + 1f);
            pulls[i] = inverse * inverse * inverse;
        }
    }

    private static void addProducts(float[] sums, float[] pulls, float[] offsets) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += pulls[i] * offsets[i];
        }
    }

    @Override
    public int chunkSize() {
        return 1024;
    }

    @Override
    public int reach(Object array) {
        return array == position ? EVERYWHERE : 0;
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
