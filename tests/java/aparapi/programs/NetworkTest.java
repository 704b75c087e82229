package aparapi.programs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A neural network whose layers are kernels: a hierarchy of classes with getters, nested arrays, a switch between
 * phases, arrays that kernels share, and a random generator in a field.
 */
class NetworkTest {
    private static final int BATCH = 16;

    enum Phase { FORWARD, UPDATE }

    abstract static class Layer extends Kernel {
        private static final double RATE = 0.05;

        final double[][] input;
        final double[][] output;
        final double[][] weights;
        private Phase phase;
        private long seed;

        Layer(double[][] input, int width) {
            this.input = input;
            output = new double[BATCH][width];
            weights = matrix(width, input[0].length);
        }

        abstract double activate(double sum);

        Phase getPhase() {
            return phase;
        }

        Layer launch(Phase next) {
            phase = next;
            execute(next == Phase.FORWARD ? Range.create2D(weights.length, BATCH)
                    : Range.create2D(weights.length, weights[0].length));
            return this;
        }

        private boolean isDropped() {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            return seed >>> 61 == 0;
        }

        private void forward(int unit, int sample) {
            double sum = 0;
            int k = 0;
            for (double weight : weights[unit]) {
                sum += isDropped() ? 0 : weight * input[sample][k];
                k++;
            }
            output[sample][unit] = activate(sum);
        }

        private void update(int unit, int k) {
            for (int sample = 0; sample < BATCH; sample++) {
                weights[unit][k] += RATE * (0.5 - output[sample][unit]) * input[sample][k];
            }
        }

        @Override
        public final void run() {
            seed = getGlobalId(0) * 31L + getGlobalId(1);
            switch (getPhase()) {
                case FORWARD -> forward(getGlobalId(0), getGlobalId(1));
                default -> update(getGlobalId(0), getGlobalId(1));
            }
        }
    }

    private static double[][] matrix(int rows, int columns) {
        Random random = new Random(rows);
        return Stream.generate(() -> random.doubles(columns, -1, 1).toArray()).limit(rows).toArray(double[][]::new);
    }

    private static double[][] train(EXECUTION_MODE mode) {
        double leak = 0.01;
        Layer hidden = new Layer(matrix(BATCH, 7), 13) {
            @Override
            double activate(double sum) {
                return max(sum, leak * sum);
            }
        };
        Layer last = new Layer(hidden.output, 3) {
            @Override
            double activate(double sum) {
                return sum / sqrt(1 + sum * sum);
            }
        };
        hidden.setExecutionMode(mode);
        last.setExecutionMode(mode);
        for (int epoch = 0; epoch < 5; epoch++) {
            for (Phase phase : Phase.values()) {
                assertEquals(mode == EXECUTION_MODE.AUTO, hidden.launch(phase).isRunningCL());
                assertEquals(mode == EXECUTION_MODE.AUTO, last.launch(phase).isRunningCL());
            }
        }
        return last.output;
    }

    @Test
    void learnsOnTheDeviceExactlyAsInJava() {
        assertArrayEquals(train(EXECUTION_MODE.SEQ), train(EXECUTION_MODE.AUTO));
    }
}
