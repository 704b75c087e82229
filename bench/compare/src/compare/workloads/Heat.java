package compare.workloads;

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
