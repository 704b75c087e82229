package jcl.ops;

/**
 * A view of an array as a matrix, row after row.
 *
 * @param values the elements, which are not copied
 * @param rows the number of rows
 * @param columns the number of columns
 */
public record Matrix(float[] values, int rows, int columns) {
    /** Checks that the array has {@code rows * columns} elements. */
    public Matrix {
        Sizes.require(rows >= 0 && columns >= 0 && Sizes.length((long) rows * columns) == values.length,
            "%d values do not make a %d x %d matrix", values.length, rows, columns);
    }

    /**
     * Makes a matrix of zeros.
     *
     * @param rows the number of rows
     * @param columns the number of columns
     */
    public Matrix(int rows, int columns) {
        this(new float[Sizes.length(Math.max(0, (long) rows * columns))], rows, columns);
    }

    @Override
    public String toString() {
        return rows + " x " + columns + " matrix";
    }
}
