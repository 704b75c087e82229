package kernels.workloads;

import java.util.Arrays;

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
    public void chunk(int from, int to) {
        float[] sums = new float[side];
        float[] shifted = new float[side];
        for (int y = from / side; y < to / side; y++) {
            Arrays.fill(sums, 0);
            for (int dy = -2; dy <= 2; dy++) {
                for (int dx = -2; dx <= 2; dx++) {
                    copyShifted(min(max(y + dy, 0), side - 1) * side, dx, shifted);
                    addScaled(sums, 1, shifted);
                }
            }
            for (int x = 0; x < sums.length; x++) {
                sums[x] /= 25f;
            }
            System.arraycopy(sums, 0, out, y * side, side);
        }
    }

    private void copyShifted(int row, int dx, float[] shifted) {
        Arrays.fill(shifted, 0, 2, in[row]);
        Arrays.fill(shifted, side - 2, side, in[row + side - 1]);
        System.arraycopy(in, row + max(dx, 0), shifted, max(-dx, 0), side - abs(dx));
    }

    @Override
    public int chunkSize() {
        return 16 * side;
    }

    @Override
    public int reach(Object array) {
        return array == in ? 3 * side : 0;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
