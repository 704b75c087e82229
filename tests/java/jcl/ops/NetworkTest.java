package jcl.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import jcl.Batch;
import jcl.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import support.Strict;

/** The references take one sample at a time, as a nested array of doubles. */
@ExtendWith(Strict.class)
class NetworkTest {
    private static final int CHANNELS = 2;
    private static final int HEIGHT = 13;
    private static final int WIDTH = 10;
    private static final Network INPUT = Network.input(CHANNELS, HEIGHT, WIDTH);
    private static final float[] FILTERS = random(4 * CHANNELS * 3 * 3);
    private static final float[] BIASES = random(4);

    private static float[] random(int length) {
        return MatricesTest.random(1, length).values();
    }

    private static void assertComputes(Route route, Network network, Function<double[][][], double[]> reference) {
        for (int samples : new int[] {0, 1, 333}) {
            float[] inputs = random(samples * CHANNELS * HEIGHT * WIDTH);
            float[] outputs = random(samples * network.outputSize());
            network.perform(route.target, inputs, outputs);
            int nextInput = 0;
            int nextOutput = 0;
            for (int i = 0; i < samples; i++) {
                double[][][] sample = new double[CHANNELS][HEIGHT][WIDTH];
                for (double[] row : Arrays.stream(sample).flatMap(Arrays::stream).toList()) {
                    for (int x = 0; x < WIDTH; x++) {
                        row[x] = inputs[nextInput++];
                    }
                }
                for (double expected : reference.apply(sample)) {
                    assertEquals(expected, outputs[nextOutput++], 5e-5);
                }
            }
            assertEquals(outputs.length, nextOutput);
        }
    }

    private static double[] flat(double[][][] sample) {
        return Arrays.stream(sample).flatMap(Arrays::stream).flatMapToDouble(Arrays::stream).toArray();
    }

    private static double[][][] convolved(double[][][] sample, int stride, int padding) {
        double[][][] result =
            new double[4][(HEIGHT + 2 * padding - 3) / stride + 1][(WIDTH + 2 * padding - 3) / stride + 1];
        for (int filter = 0; filter < 4; filter++) {
            for (int y = 0; y < result[0].length; y++) {
                for (int x = 0; x < result[0][0].length; x++) {
                    result[filter][y][x] = BIASES[filter];
                    for (int k = 0; k < CHANNELS * 9; k++) {
                        int row = y * stride - padding + k / 3 % 3;
                        int column = x * stride - padding + k % 3;
                        boolean isInside = row >= 0 && row < HEIGHT && column >= 0 && column < WIDTH;
                        result[filter][y][x] +=
                            isInside ? FILTERS[filter * CHANNELS * 9 + k] * sample[k / 9][row][column] : 0;
                    }
                }
            }
        }
        return result;
    }

    private static double[][][] pooled(double[][][] sample, int size,
        ToDoubleFunction<DoubleSummaryStatistics> summary) {
        double[][][] result =
            new double[sample.length][(sample[0].length - size) / 2 + 1][(sample[0][0].length - size) / 2 + 1];
        for (int channel = 0; channel < sample.length; channel++) {
            for (int y = 0; y < result[0].length; y++) {
                for (int x = 0; x < result[0][0].length; x++) {
                    int left = 2 * x;
                    result[channel][y][x] = summary.applyAsDouble(Arrays.stream(sample[channel], 2 * y, 2 * y + size)
                        .flatMapToDouble(row -> Arrays.stream(row, left, left + size)).summaryStatistics());
                }
            }
        }
        return result;
    }

    private static double[] weighted(double[] values, Matrix weights) {
        double[] result = new double[4];
        Arrays.setAll(result, output -> BIASES[output]);
        for (int i = 0; i < weights.values().length; i++) {
            result[i % 4] += values[i / 4] * weights.values()[i];
        }
        return result;
    }

    private static double[] rectified(double[] values) {
        return Arrays.stream(values).map(value -> value < 0 ? 0 : value).toArray();
    }

    private static double[] probabilities(double[] values) {
        double total = Arrays.stream(values).map(Math::exp).sum();
        return Arrays.stream(values).map(value -> Math.exp(value) / total).toArray();
    }

    @ParameterizedTest
    @EnumSource
    void eachLayerAlone(Route route) {
        Matrix weights = MatricesTest.random(INPUT.outputSize(), 4);
        assertComputes(route, INPUT.dense(weights, BIASES), sample -> weighted(flat(sample), weights));
        assertComputes(route, INPUT.convolution(3, 1, 0, FILTERS, BIASES), sample -> flat(convolved(sample, 1, 0)));
        assertComputes(route, INPUT.convolution(3, 2, 1, FILTERS, BIASES), sample -> flat(convolved(sample, 2, 1)));
        assertComputes(route, INPUT.maxPool(2, 2), sample -> flat(pooled(sample, 2, DoubleSummaryStatistics::getMax)));
        assertComputes(route, INPUT.averagePool(3, 2),
            sample -> flat(pooled(sample, 3, DoubleSummaryStatistics::getAverage)));
        assertComputes(route, INPUT.relu(), sample -> rectified(flat(sample)));
        assertComputes(route, INPUT.softmax(), sample -> probabilities(flat(sample)));
    }

    @ParameterizedTest
    @EnumSource
    void layersChained(Route route) {
        Matrix weights = MatricesTest.random(4 * 6 * 5, 4);
        Network network =
            INPUT.convolution(3, 1, 1, FILTERS, BIASES).maxPool(2, 2).relu().dense(weights, BIASES).softmax();
        assertComputes(route, network, sample -> probabilities(weighted(
            rectified(flat(pooled(convolved(sample, 1, 1), 2, DoubleSummaryStatistics::getMax))), weights)));
    }

    @Test
    void softmaxOfLargeValuesAsAStepOfABatch() {
        float[] outputs = new float[3];
        Batch batch = Device.best().batch();
        Network.input(3, 1, 1).softmax().addTo(batch, new float[] {1000, -1000, 1000}, outputs);
        batch.submit().join();
        assertArrayEquals(new float[] {0.5f, 0, 0.5f}, outputs);
    }

    @Test
    void checksShapesWhenBuiltAndWhenRun() {
        assertEquals("samples of 2 x 6 x 5 and 4 biases need a 60 x 4 matrix, not a 61 x 4 matrix",
            assertThrows(IllegalArgumentException.class, () -> INPUT.maxPool(2, 2).dense(new Matrix(61, 4), BIASES))
                .getMessage());
        assertThrows(IllegalArgumentException.class, () -> INPUT.convolution(5, 1, 0, FILTERS, BIASES));
        assertThrows(IllegalArgumentException.class, () -> INPUT.maxPool(11, 1));
        assertThrows(IllegalArgumentException.class, () -> INPUT.maxPool(2, 0));
        assertThrows(IllegalArgumentException.class, () ->
            INPUT.relu().run(Device.best(), new float[261], new float[260]));
        assertThrows(IllegalArgumentException.class, () ->
            INPUT.relu().run(Device.best(), new float[260], new float[259]));
    }
}
