package kernels.workloads;

import java.util.Arrays;

/** A filter of 7 by 7 weights over a padded image. */
public final class Convolution extends Workload {
    final int side;
    final int span;
    final float[] image;
    final float[] weights;
    final float[] out;

    public Convolution(int side) {
        this.side = side;
        span = 7;
        image = floats((side + span - 1) * (side + span - 1), 0, 1);
        weights = floats(span * span, -1, 1);
        out = new float[side * side];
    }

    @Override
    public int width() {
        return out.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {image, weights};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {out};
    }

    @Override
    public int[] sizes() {
        return new int[] {side, span};
    }

    @Override
    public void item(int i) {
        int stride = side + span - 1;
        int corner = i / side * stride + i % side;
        float sum = 0;
        for (int y = 0; y < span; y++) {
            for (int x = 0; x < span; x++) {
                sum += weights[y * span + x] * image[corner + y * stride + x];
            }
        }
        out[i] = sum;
    }

    @Override
    public void chunk(int from, int to) {
        float[] sums = new float[side];
        float[] shifted = new float[side];
        for (int row = from / side; row < to / side; row++) {
            Arrays.fill(sums, 0);
            for (int k = 0; k < span * span; k++) {
                System.arraycopy(image, (row + k / span) * (side + span - 1) + k % span, shifted, 0, side);
                addScaled(sums, weights[k], shifted);
            }
            System.arraycopy(sums, 0, out, row * side, side);
        }
    }

    @Override
    public int chunkSize() {
        return 16 * side;
    }

    @Override
    public int reach(Object array) {
        return array == weights ? EVERYWHERE : array == image ? span * (side + span) : 0;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
