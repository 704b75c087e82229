package jcl.ops;

import jcl.Kernel;
import jcl.Local;
import jcl.Range;

/**
 * The matrix product for a GPU. A group computes a square tile of it, from slabs of the factors that it stages in
 * local memory. An item keeps 8 x 8 sums in registers; its rows and columns lie SIDE apart, so that neighbouring items
 * use neighbouring elements.
 */
final class TiledProduct extends Kernel {
    private static final int SIDE = 16;
    private static final int SUMS = 8;
    private static final int TILE = SIDE * SUMS;
    /** An odd pitch puts a column's elements in different banks of local memory. */
    private static final int LEFT_PITCH = SIDE + 1;

    private record Row(float a, float b, float c, float d, float e, float f, float g, float h) {
        Row() {
            this(0, 0, 0, 0, 0, 0, 0, 0);
        }

        static Row read(float[] slab, int at, int step) {
            return new Row(slab[at], slab[at + step], slab[at + 2 * step], slab[at + 3 * step], slab[at + 4 * step],
                slab[at + 5 * step], slab[at + 6 * step], slab[at + 7 * step]);
        }

        Row plus(float factor, Row terms) {
            return new Row(Math.fma(factor, terms.a, a), Math.fma(factor, terms.b, b), Math.fma(factor, terms.c, c),
                Math.fma(factor, terms.d, d), Math.fma(factor, terms.e, e), Math.fma(factor, terms.f, f),
                Math.fma(factor, terms.g, g), Math.fma(factor, terms.h, h));
        }
    }

    private record Block(Row a, Row b, Row c, Row d, Row e, Row f, Row g, Row h) {
        Block(Row each) {
            this(each, each, each, each, each, each, each, each);
        }

        Block plusOuterProduct(Row factors, Row terms) {
            return new Block(a.plus(factors.a, terms), b.plus(factors.b, terms), c.plus(factors.c, terms),
                d.plus(factors.d, terms), e.plus(factors.e, terms), f.plus(factors.f, terms), g.plus(factors.g, terms),
                h.plus(factors.h, terms));
        }
    }

    private final float[] left;
    private final float[] right;
    private final float[] product;
    private final int rows;
    private final int depth;
    private final int columns;
    @Local
    private final float[] leftSlab = new float[TILE * LEFT_PITCH];
    @Local
    private final float[] rightSlab = new float[SIDE * TILE];

    TiledProduct(Matrix left, Matrix right, Matrix product) {
        this.left = left.values();
        this.right = right.values();
        this.product = product.values();
        rows = left.rows();
        depth = left.columns();
        columns = right.columns();
    }

    static Range rangeFor(Matrix product) {
        return Range.of(Sizes.partsOf(product.columns(), TILE) * SIDE, Sizes.partsOf(product.rows(), TILE) * SIDE)
            .groupSize(SIDE, SIDE);
    }

    @Override
    public void run() {
        int x = getLocalId(0);
        int y = getLocalId(1);
        int column = getGroupId(0) * TILE + x;
        int row = getGroupId(1) * TILE + y;
        Block sums = new Block(new Row());
        for (int first = 0; first < depth; first += SIDE) {
            // Past the end the terms are -0 times +0, which changes no sum, not even -0.
            for (int i = 0; i < TILE; i += SIDE) {
                leftSlab[(y + i) * LEFT_PITCH + x] = element(left, row + i, rows, first + x, depth, -0f);
                rightSlab[y * TILE + x + i] = element(right, first + y, depth, column + i, columns, 0f);
            }
            barrier();
            for (int k = 0; k < SIDE; k++) {
                sums = sums.plusOuterProduct(Row.read(leftSlab, y * LEFT_PITCH + k, SIDE * LEFT_PITCH),
                    Row.read(rightSlab, k * TILE + x, SIDE));
            }
            barrier();
        }
        write(sums, row, column);
    }

    private static float element(float[] matrix, int row, int height, int column, int width, float outside) {
        return row < height && column < width ? matrix[row * width + column] : outside;
    }

    private void write(Block sums, int row, int column) {
        write(sums.a, row, column);
        write(sums.b, row + SIDE, column);
        write(sums.c, row + 2 * SIDE, column);
        write(sums.d, row + 3 * SIDE, column);
        write(sums.e, row + 4 * SIDE, column);
        write(sums.f, row + 5 * SIDE, column);
        write(sums.g, row + 6 * SIDE, column);
        write(sums.h, row + 7 * SIDE, column);
    }

    private void write(Row sums, int row, int column) {
        write(sums.a, row, column);
        write(sums.b, row, column + SIDE);
        write(sums.c, row, column + 2 * SIDE);
        write(sums.d, row, column + 3 * SIDE);
        write(sums.e, row, column + 4 * SIDE);
        write(sums.f, row, column + 5 * SIDE);
        write(sums.g, row, column + 6 * SIDE);
        write(sums.h, row, column + 7 * SIDE);
    }

    private void write(float sum, int row, int column) {
        if (row < rows && column < columns) {
            product[row * columns + column] = sum;
        }
    }
}
