package jcl.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Random;
import jcl.Device;
import jcl.Launch;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import support.Strict;

@ExtendWith(Strict.class)
class MatricesTest {
    private static final int[][] SHAPES = {{0, 0, 0}, {0, 3, 2}, {3, 0, 2}, {1, 1, 1}, {7, 17, 3}, {257, 1100, 261}};

    static Matrix random(int rows, int columns) {
        Random random = new Random(31L * rows + columns);
        Matrix matrix = new Matrix(rows, columns);
        for (int i = 0; i < matrix.values().length; i++) {
            matrix.values()[i] = random.nextFloat(-1, 1);
        }
        return matrix;
    }

    private static float[] product(Matrix left, Matrix right) {
        float[] product = new float[left.rows() * right.columns()];
        for (int i = 0; i < product.length; i++) {
            for (int k = 0; k < left.columns(); k++) {
                product[i] = Math.fma(left.values()[i / right.columns() * left.columns() + k],
                    right.values()[k * right.columns() + i % right.columns()], product[i]);
            }
        }
        return product;
    }

    @ParameterizedTest
    @EnumSource
    void multipliesMatrices(Route route) {
        for (int[] shape : SHAPES) {
            Matrix left = random(shape[0], shape[1]);
            Matrix right = random(shape[1], shape[2]);
            Matrix result = random(shape[0], shape[2]);
            new Matrices(route.target).multiply(left, right, result);
            assertArrayEquals(product(left, right), result.values(), left + " times " + right);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInfinityReachesOnlyItsOwnRow(Route route) {
        Matrix left = random(7, 17);
        Matrix right = random(17, 3);
        Matrix result = new Matrix(7, 3);
        left.values()[17] = Float.POSITIVE_INFINITY;
        new Matrices(route.target).multiply(left, right, result);
        assertArrayEquals(product(left, right), result.values());
    }

    @ParameterizedTest
    @EnumSource
    void multipliesByAVector(Route route) {
        for (int[] shape : SHAPES) {
            Matrix matrix = random(shape[0], shape[1]);
            Matrix vector = random(shape[1], 1);
            float[] result = random(shape[0], 1).values();
            new Matrices(route.target).multiply(matrix, vector.values(), result);
            assertArrayEquals(product(matrix, vector), result, 1e-4f, matrix::toString);
        }
    }

    @ParameterizedTest
    @EnumSource
    void transposes(Route route) {
        for (int[] shape : SHAPES) {
            Matrix matrix = random(shape[0], shape[1]);
            Matrix result = new Matrix(shape[1], shape[0]);
            new Matrices(route.target).transpose(matrix, result);
            for (int i = 0; i < matrix.values().length; i++) {
                assertEquals(matrix.values()[i], result.values()[i % shape[1] * shape[0] + i / shape[1]]);
            }
        }
    }

    @Test
    void leavesResidentDataOnTheDevice() {
        Device device = Device.best();
        Matrix base = random(20, 20);
        Matrix square = new Matrix(20, 20);
        Matrix cube = new Matrix(20, 20);
        try (Resident data = device.keep(base.values(), square.values(), cube.values())) {
            Matrices.on(device).multiply(base, base, square).multiply(square, base, cube);
            assertEquals(0, Launch.last().bytesDown());
            assertArrayEquals(new float[400], cube.values());
            data.pull(square.values());
            assertArrayEquals(product(base, base), square.values());
        }
        assertArrayEquals(product(new Matrix(product(base, base), 20, 20), base), cube.values());
    }

    @Test
    void namesSizesThatDoNotFitAndWritesNothing() {
        Matrices matrices = Matrices.on(Device.best());
        Matrix result = random(2, 5);
        assertEquals("a 2 x 3 matrix times a 4 x 5 matrix does not give a 2 x 5 matrix",
            assertThrows(IllegalArgumentException.class, () -> matrices.multiply(random(2, 3), random(4, 5), result))
                .getMessage());
        assertThrows(IllegalArgumentException.class, () -> matrices.multiply(random(2, 2), result, result));
        assertThrows(IllegalArgumentException.class, () -> matrices.transpose(random(2, 5), result));
        assertThrows(IllegalArgumentException.class, () ->
            matrices.multiply(random(9, 2), new float[2], result.values()));
        assertThrows(IllegalArgumentException.class, () -> new Matrix(new float[0], 1 << 16, 1 << 16));
        assertThrows(IllegalArgumentException.class, () -> new Matrix(-1, -1));
        assertArrayEquals(random(2, 5).values(), result.values());
    }
}
