package jcl.ops;

import jcl.Batch;
import jcl.Device;

/** Products and transposes of float matrices of any shape. A result may not share its array with an input. */
public final class Matrices {
    /** A row's dot product is this many interleaved sums, so that neighbouring items read neighbouring elements. */
    private static final int STRANDS = 32;
    /** The columns of a product that one item computes, where there are no groups. */
    private static final int STRIP = 256;

    private final Target target;

    Matrices(Target target) {
        this.target = target;
    }

    /**
     * {@return operations that run at once, and wait}
     *
     * @param device where they run
     */
    public static Matrices on(Device device) {
        return new Matrices(Target.on(device));
    }

    /**
     * {@return operations that add steps to a batch}
     *
     * @param batch the batch
     */
    public static Matrices in(Batch batch) {
        return new Matrices(Target.in(batch));
    }

    /**
     * Multiplies two matrices. Each element is summed in order, with {@link Math#fma}.
     *
     * @param left an m x k matrix
     * @param right a k x n matrix
     * @param product an m x n matrix
     * @return these operations
     */
    public Matrices multiply(Matrix left, Matrix right, Matrix product) {
        Sizes.require(left.columns() == right.rows() && product.rows() == left.rows()
            && product.columns() == right.columns(), "a %s times a %s does not give a %s", left, right, product);
        Sizes.requireDistinct(left.values(), product.values());
        Sizes.requireDistinct(right.values(), product.values());
        target.perform(batch -> {
            if (target.favoursGroups()) {
                batch.execute(new TiledProduct(left, right, product), TiledProduct.rangeFor(product));
            } else {
                batch.forEach(Sizes.partsOf(product.columns(), STRIP), product.rows(),
                    (strip, row) -> multiplyStrip(left, right, product, row, strip * STRIP));
            }
        });
        return this;
    }

    /**
     * Multiplies a matrix by a vector.
     *
     * @param matrix an m x n matrix
     * @param vector n elements
     * @param product m elements
     * @return these operations
     */
    public Matrices multiply(Matrix matrix, float[] vector, float[] product) {
        Sizes.require(matrix.columns() == vector.length && matrix.rows() == product.length,
            "a %s times a vector of %d does not give a vector of %d", matrix, vector.length, product.length);
        Sizes.requireDistinct(matrix.values(), product);
        Sizes.requireDistinct(vector, product);
        int rows = matrix.rows();
        int strands = Math.max(1, Math.min(STRANDS, vector.length / STRANDS));
        float[] sums = new float[rows * strands];
        target.perform(batch -> batch.scratch(sums)
            .forEach(strands, rows, (strand, row) -> {
                float sum = 0;
                for (int k = strand; k < vector.length; k += strands) {
                    sum = Math.fma(matrix.values()[row * vector.length + k], vector[k], sum);
                }
                sums[row * strands + strand] = sum;
            })
            .forEach(rows, row -> {
                float sum = 0;
                for (int strand = 0; strand < strands; strand++) {
                    sum += sums[row * strands + strand];
                }
                product[row] = sum;
            }));
        return this;
    }

    /**
     * Exchanges rows and columns.
     *
     * @param matrix an m x n matrix
     * @param transposed an n x m matrix
     * @return these operations
     */
    public Matrices transpose(Matrix matrix, Matrix transposed) {
        int rows = matrix.rows();
        int columns = matrix.columns();
        Sizes.require(transposed.rows() == columns && transposed.columns() == rows,
            "the transpose of a %s is not a %s", matrix, transposed);
        Sizes.requireDistinct(matrix.values(), transposed.values());
        target.perform(batch -> batch.forEach(rows, columns,
            (row, column) -> transposed.values()[column * rows + row] = matrix.values()[row * columns + column]));
        return this;
    }

    /** Walks along rows only, which a CPU's caches and vector units like. */
    private static void multiplyStrip(Matrix left, Matrix right, Matrix product, int row, int first) {
        float[] sums = product.values();
        float[] terms = right.values();
        int columns = product.columns();
        int end = Math.min(first + STRIP, columns);
        for (int column = first; column < end; column++) {
            sums[row * columns + column] = 0;
        }
        for (int k = 0; k < left.columns(); k++) {
            float factor = left.values()[row * left.columns() + k];
            for (int column = first; column < end; column++) {
                sums[row * columns + column] =
                    Math.fma(factor, terms[k * columns + column], sums[row * columns + column]);
            }
        }
    }
}
