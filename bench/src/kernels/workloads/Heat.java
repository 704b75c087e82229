package kernels.workloads;

/** One step of the heat equation, over a range of two dimensions with a fixed border. */
public final class Heat extends Workload {
    final int side;
    final float[] before;
    final float[] after;

    public Heat(int side) {
        this.side = side;
        before = floats(side * side, 0, 100);
        after = new float[side * side];
    }

    @Override
    public int width() {
        return side;
    }

    @Override
    public int height() {
        return side;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {before};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {after};
    }

    @Override
    public void item(int i) {
        cell(i % side, i / side);
    }

    @Override
    public void chunk(int from, int to) {
        float[] in = before;
        float[] out = after;
        int n = side;
        for (int row = from; row < to; row += n) {
            if (row == 0 || row == n * n - n) {
                System.arraycopy(in, row, out, row, n);
                continue;
            }
            out[row] = in[row];
            for (int at = row + 1; at < row + n - 1; at++) {
                out[at] = in[at] + 0.2f * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] - 4f * in[at]);
            }
            out[row + n - 1] = in[row + n - 1];
        }
    }

    @Override
    public int chunkSize() {
        return 16 * side;
    }

    @Override
    public int reach(Object array) {
        return array == before ? side : 0;
    }

    @Override
    public void run() {
        cell(getGlobalId(0), getGlobalId(1));
    }

    void cell(int x, int y) {
        int at = y * side + x;
        float value = before[at];
        if (x > 0 && y > 0 && x < side - 1 && y < side - 1) {
            value += 0.2f * (before[at - 1] + before[at + 1] + before[at - side] + before[at + side] - 4f * value);
        }
        after[at] = value;
    }
}
