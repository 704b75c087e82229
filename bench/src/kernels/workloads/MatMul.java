package kernels.workloads;

/** The matrix product, an element to an item. */
public final class MatMul extends Workload {
    final int n;
    final float[] a;
    final float[] b;
    final float[] c;

    public MatMul(int n) {
        this.n = n;
        a = floats(n * n, -1, 1);
        b = floats(n * n, 0, 1);
        c = new float[n * n];
    }

    @Override
    public int width() {
        return c.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {a, b};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {c};
    }

    @Override
    public int[] sizes() {
        return new int[] {n};
    }

    @Override
    public void item(int i) {
        int row = i / n;
        int column = i % n;
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + column];
        }
        c[i] = sum;
    }

    /** Each row of b is added to all the chunk's rows while it is in the cache. */
    @Override
    public void chunk(int from, int to) {
        float[][] sums = new float[(to - from) / n][n];
        float[] row = new float[n];
        for (int k = 0; k < n; k++) {
            System.arraycopy(b, k * n, row, 0, n);
            for (int r = 0; r < sums.length; r++) {
                addScaled(sums[r], a[from + r * n + k], row);
            }
        }
        for (int r = 0; r < sums.length; r++) {
            System.arraycopy(sums[r], 0, c, from + r * n, n);
        }
    }

    @Override
    public int chunkSize() {
        return 16 * n;
    }

    @Override
    public int reach(Object array) {
        return array == b ? EVERYWHERE : 0;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
