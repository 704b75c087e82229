package programs;

import jcl.Device;

/** An item a column, with Java's order and bits: neighbours read side by side, but there are few of them. */
final class ColumnSums extends Program {
    final int rows = 32_768 / SHRINK, width = 4096 / SHRINK;
    final float[] a = floats(rows * width, 29), sums = new float[width];

    @Override
    Object[] arrays() {
        return new Object[] {sums, a};
    }

    @Override
    void run(Device device) {
        device.forEach(width, column -> {
            float sum = 0;
            for (int row = 0; row < rows; row++) {
                sum += a[row * width + column];
            }
            sums[column] = sum;
        });
    }
}
