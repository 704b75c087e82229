package codegen;

import static codegen.InTurn.floats;
import static codegen.InTurn.ints;

import java.util.function.Function;
import jcl.Device;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** Products go through tiles, and lanes follow the id that runs along memory, with Java's results at any size. */
@ExtendWith(Strict.class)
class ProductsTest {
    private int rows = 139;
    private int columns = 133;
    private int depth = 77;

    private static void agree(Function<Device, Object[]> program, String... names) {
        InTurn.agree(Forced.PRODUCTS, program, names);
    }

    @Test
    void idsInTheOrderOfTheLoops() {
        agree(device -> {
            float[] a = floats(rows * depth, 1), b = floats(depth * columns, 2), c = new float[rows * columns];
            device.forEach(rows, columns, (i, j) -> {
                float sum = 0;
                for (int k = 0; k < depth; k++) {
                    sum += a[i * depth + k] * b[k * columns + j];
                }
                c[i * columns + j] = sum;
            });
            return new Object[] {c};
        }, "product tiles", "ids swapped");
    }

    @Test
    void aFlatIdAndASumInTheResult() {
        agree(device -> {
            int[] a = ints(rows * depth, 9, 1), b = ints(depth * 136, 9, 2), c = ints(rows * 136, 9, 3);
            device.forEach(rows * 136, id -> {
                int i = id / 136, j = id % 136;
                for (int k = 0; k < depth; k++) {
                    c[id] += a[i * depth + k] * b[j * depth + k];
                }
            });
            return new Object[] {c};
        }, "product tiles", "grid");
    }

    @Test
    void aCovarianceTilesItsDifferences() {
        agree(device -> {
            float[] x = floats(depth * rows, 1), mean = floats(rows, 2);
            double[] c = new double[rows * rows];
            device.forEach(rows, rows, (j, i) -> {
                double sum = 0;
                for (int k = depth - 1; k >= 0; k--) {
                    sum += (double) (x[k * rows + i] - mean[i]) * (x[k * rows + j] - mean[j]);
                }
                c[i * rows + j] = sum / depth;
            });
            return new Object[] {c};
        }, "product tiles");
    }

    @Test
    void aSymmetricProductSkipsOneSideOfTheDiagonal() {
        agree(device -> {
            float[] a = floats(rows * depth, 1), c = new float[rows * rows];
            device.forEach(rows, rows, (i, j) -> {
                if (j < i) {
                    return;
                }
                float sum = 0;
                for (int k = 0; k < depth; k++) {
                    sum += a[i * depth + k] * a[j * depth + k];
                }
                c[i * rows + j] = c[j * rows + i] = sum;
            });
            return new Object[] {c};
        }, "product tiles");
        agree(device -> {
            int[] a = ints((rows - 1) * depth, 9, 1), b = ints(rows * depth, 9, 2), c = new int[rows * rows];
            device.forEach(rows, rows, (i, j) -> {
                if (j < i) {
                    int sum = 0;
                    for (int k = 0; k < depth; k++) {
                        sum += Math.abs(b[i * depth + k] - b[j * depth + k]) + a[k];
                    }
                    c[i * rows + j] = sum;
                }
            });
            return new Object[] {c};
        }, "product tiles");
    }

    /** Only the diagonal keeps {@code i} below {@code height}, and so inside the array. */
    private Object[] triangle(Device device, int width, int height) {
        float[] a = floats(height * depth, 1), c = new float[rows * rows];
        device.forEach(rows, rows, (j, i) -> {
            if (i >= width) {
                return;
            }
            if (j >= height) {
                return;
            }
            if (j < i) {
                return;
            }
            float sum = 0;
            for (int k = 0; k < depth; k++) {
                sum += a[i * depth + k] * a[j * depth + k];
            }
            c[i * rows + j] = sum;
        });
        return new Object[] {c};
    }

    @Test
    void theGuardsNeedNotLeaveASquare() {
        agree(device -> triangle(device, 101, 101), "product tiles");
        agree(device -> triangle(device, rows, 101), "product tiles");
        agree(device -> triangle(device, 70, 101), "product tiles");
    }

    /** Only the diagonal makes {@code j} the last column where {@code i} is the last row. */
    @Test
    void noItemLoadsWhatOnlyTheDiagonalKeepsInBounds() {
        int step = 1 << 29;
        InTurn.run(Forced.PRODUCTS, device -> {
            int[] a = ints(rows * depth, 9, 1), last = ints(depth, 9, 2), c = new int[rows * rows];
            device.forEach(rows, rows, (j, i) -> {
                if (j < i) {
                    return;
                }
                int sum = 0;
                for (int k = 0; k < depth; k++) {
                    sum += a[i * depth + k] * a[j * depth + k];
                    if (i >= rows - 1) {
                        sum += last[(j - (rows - 1)) * step + k];
                    }
                }
                c[i * rows + j] = sum;
            });
            return new Object[] {c};
        });
    }

    @Test
    void aRoundMayUseWhatItComputedBeforeTheLoopsTest() {
        InTurn.run(Forced.PRODUCTS, device -> {
            float[] a = floats(rows * depth, 1), c = new float[rows * rows];
            device.forEach(rows, rows, (i, j) -> {
                float sum = 0;
                for (int k = 0;; k++) {
                    boolean isLate = k > 9;
                    if (k >= depth) {
                        break;
                    }
                    float term = a[i * depth + k] * a[j * depth + k];
                    sum += isLate ? term : -term;
                }
                c[i * rows + j] = sum;
            });
            return new Object[] {c};
        });
    }

    @Test
    void someOfTheRowsOfAnArrayMayBeTheSums() {
        agree(device -> {
            double[][] a = new double[rows][depth], b = new double[depth][columns];
            double[][] c = new double[rows + 9][columns + 9];
            for (double[][] matrix : new double[][][] {a, b, c}) {
                for (int i = 0; i < matrix.length; i++) {
                    matrix[i] = new java.util.Random(i).doubles(matrix[i].length).toArray();
                }
            }
            device.forEach(rows, columns, (i, j) -> {
                for (int k = 0; k < depth; k++) {
                    c[i][j] += a[i][k] * b[k][j];
                }
            });
            return c;
        }, "product tiles");
    }

    @Test
    void shortestPathsKeepTheirMiddleStop() {
        agree(device -> {
            byte[] a = new byte[rows * rows];
            new java.util.Random(1).nextBytes(a);
            int[] via = new int[rows * rows];
            device.forEach(rows, rows, (i, j) -> {
                int best = 1000, stop = -1;
                for (int k = 0; k < rows; k++) {
                    int length = a[i * rows + k] + a[k * rows + j];
                    if (length < best) {
                        best = length;
                        stop = k;
                    }
                }
                via[i * rows + j] = 1000 * best + stop;
            });
            return new Object[] {via};
        }, "product tiles");
    }

    @Test
    void theLastOfThreeIdsMayRunAlongMemory() {
        agree(device -> {
            int[] in = ints(5 * 6 * columns, 99, 1), out = new int[in.length];
            device.forEach(5, 6, columns, (i, j, k) -> out[(i * 6 + j) * columns + k] = in[i * columns + k] + j);
            return new Object[] {out};
        }, "ids swapped");
    }

    @Test
    void aFaultNamesItsItemWhenIdsAreSwapped() {
        agree(device -> {
            int[] in = ints(rows * columns, 99, 1), out = new int[in.length];
            in[17 * columns + 5] = -1;
            device.forEach(rows, columns, (i, j) -> {
                if (in[i * columns + j] < 0) {
                    throw new IllegalStateException(i + ", " + j);
                }
                out[i * columns + j] = 1;
            });
            return new Object[] {out};
        }, "ids swapped");
    }
}
