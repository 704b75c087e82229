package kernels.workloads;

import java.util.Arrays;

/** A sparse matrix in compressed rows, of 4 to 27 elements each, times a vector. Its indices come from memory. */
public final class SparseProduct extends Workload {
    final int[] rowStarts;
    final int[] columns;
    final float[] elements;
    final float[] vector;
    final float[] product;

    public SparseProduct(int rows) {
        rowStarts = ints(rows + 1, 4, 28);
        rowStarts[0] = 0;
        Arrays.parallelPrefix(rowStarts, Integer::sum);
        columns = ints(rowStarts[rows], 0, rows);
        elements = floats(columns.length, -1, 1);
        vector = floats(rows, -1, 1);
        product = new float[rows];
    }

    @Override
    public int width() {
        return product.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {elements, vector};
    }

    @Override
    public Object[] tables() {
        return new Object[] {rowStarts, columns};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {product};
    }

    @Override
    public void item(int i) {
        float sum = 0;
        int end = rowStarts[i + 1];
        for (int k = rowStarts[i]; k < end; k++) {
            sum += elements[k] * vector[columns[k]];
        }
        product[i] = sum;
    }

    @Override
    public int chunkSize() {
        return 1 << 10;
    }

    /** The rows' lengths are random, so a row starts within a few times the root of their number from its share. */
    @Override
    public int reach(Object array) {
        return array == vector ? EVERYWHERE : array == product ? 0 : 32 * (int) Math.sqrt(product.length);
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
