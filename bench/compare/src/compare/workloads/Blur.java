package compare.workloads;

/** The mean of 5 by 5 pixels, clamped at the edges. */
public final class Blur extends Workload {
    final int side;
    final float[] in;
    final float[] out;

    public Blur(int side) {
        this.side = side;
        in = floats(side * side, 0, 1);
        out = new float[side * side];
    }

    @Override
    public int width() {
        return out.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {in};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {out};
    }

    @Override
    public int[] sizes() {
        return new int[] {side};
    }

    @Override
    public void item(int i) {
        int x = i % side;
        int y = i / side;
        float sum = 0;
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -2; dx <= 2; dx++) {
                sum += in[min(max(y + dy, 0), side - 1) * side + min(max(x + dx, 0), side - 1)];
            }
        }
        out[i] = sum / 25f;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
