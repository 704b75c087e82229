package compare.workloads;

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

    @Override
    public void run() {
        item(getGlobalId());
    }
}
