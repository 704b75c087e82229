package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertOnDevice;
import static aparapi.Kernels.countOn;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.aparapi.Kernel;
import com.aparapi.Range;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clones whose own arrays and objects are hard to tell from those that they share. */
class ClonedScratchTest {
    static final class Cell {
        int value;
    }

    /** Each entry gives item i the result i + 1000, in the place that {@link #results} names. */
    static final class Renewing extends Kernel {
        final int[] out = new int[N];
        final int[][] sharedRows = ragged(N);
        final Cell[] sharedCells = cells(N);
        final int[] order = ints(N, i -> N - 1 - i);
        int[][] ownRows = ragged(N);
        Cell[] ownCells = cells(N);
        IntBuffer ownBuffer = direct(2);
        IntBuffer duplicated = direct(N);
        int[][] rectangular = new int[2][2];
        int[] onlyInClones;

        @Override
        public void run() {
            out[getGlobalId()] = countOn(getGlobalId(), onlyInClones);
        }

        void throughAnotherShape() {
            out[getGlobalId()] = countOn(getGlobalId(), rectangular[getGlobalId() & 1]);
        }

        void throughABuffer() {
            ownBuffer.put(0, getGlobalId()).put(1, 0);
            for (int i = 0; i < 1000; i++) {
                ownBuffer.put(i & 1, ownBuffer.get(i & 1) + 1);
            }
            out[getGlobalId()] = ownBuffer.get(0) + ownBuffer.get(1);
        }

        void throughRows() {
            sharedRows[getGlobalId()][0] = countOn(getGlobalId(), ownRows[getGlobalId() & 1]);
        }

        void throughCells() {
            ownCells[0].value = getGlobalId();
            ownCells[1].value = 0;
            for (int i = 0; i < 1000; i++) {
                ownCells[i & 1].value++;
            }
            sharedCells[getGlobalId()].value = ownCells[0].value + ownCells[1].value;
        }

        void intoRows() {
            int i = order[getGlobalId()];
            ownRows[i][0] = sharedRows[i][1] + i + 1000;
        }

        void intoCells() {
            int i = order[getGlobalId()];
            ownCells[i].value = sharedCells[i].value + i + 1000;
        }

        void besideADuplicate() {
            int i = getGlobalId();
            duplicated.put(i, duplicated.get(i) + 1);
            out[i] = i + 1000;
        }

        IntUnaryOperator results(String entry) {
            return switch (entry) {
                case "throughRows" -> i -> sharedRows[i][0];
                case "throughCells" -> i -> sharedCells[i].value;
                case "intoRows" -> i -> ownRows[i][0];
                case "intoCells" -> i -> ownCells[i].value;
                default -> i -> out[i];
            };
        }

        @Override
        public Kernel clone() {
            Renewing copy = (Renewing) super.clone();
            copy.ownRows = ragged(N);
            copy.ownCells = cells(N);
            copy.ownBuffer = direct(2);
            copy.duplicated = duplicated.duplicate();
            copy.rectangular = ragged(2);
            copy.onlyInClones = new int[2];
            return copy;
        }
    }

    private static int[][] ragged(int count) {
        return IntStream.range(0, count).mapToObj(i -> new int[2 + i % 2]).toArray(int[][]::new);
    }

    private static Cell[] cells(int count) {
        return Stream.generate(Cell::new).limit(count).toArray(Cell[]::new);
    }

    private static IntBuffer direct(int count) {
        return ByteBuffer.allocateDirect(Integer.BYTES * count).asIntBuffer();
    }

    private static Kernel runAndCheck(String entry) {
        Renewing kernel = new Renewing();
        kernel.execute(entry, Range.create(N, 4));
        assertArrayEquals(ints(N, i -> i + 1000), ints(N, kernel.results(entry)));
        return kernel;
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "throughAnotherShape", "throughABuffer", "throughRows", "throughCells"})
    void scratchSpaceIsNotSharedByItems(String entry) {
        assertFalse(runAndCheck(entry).isRunningCL());
    }

    @ParameterizedTest
    @ValueSource(strings = {"intoRows", "intoCells", "besideADuplicate"})
    void otherCopiesKeepTheDevice(String entry) {
        assertOnDevice(runAndCheck(entry));
    }
}
