package codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jcl.Device;
import jcl.Kernel;
import jcl.Range;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** Loops that first run without their checks. The audit turns that on for a CPU too. */
@ExtendWith(Strict.class)
class DeferredChecksTest {
    private static final int ROWS = 200;
    private static final int BAD_ROW = 77;

    static class Gather extends Kernel {
        final int[] starts = Twins.ints(ROWS + 1, 9);
        final int[] places;
        final int[] table = Twins.ints(ROWS, 1000);
        final long[] sums = new long[ROWS];

        Gather() {
            starts[BAD_ROW + 1] = 5;
            Arrays.parallelPrefix(starts, Integer::sum);
            places = Twins.ints(starts[ROWS], ROWS);
            Arrays.setAll(table, i -> table[i] + 1);
        }

        @Override
        public void run() {
            int row = getGlobalId();
            long sum = row;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                sum = 31 * sum + 100_000 / table[places[k]];
            }
            sums[row] = sum;
        }
    }

    /** Its index falls by a stride that may wrap, and its counter is used after the loop. */
    static class Stride extends Gather {
        int stride = -3;
        int rounds = 3;

        @Override
        public void run() {
            int row = getGlobalId();
            int most = 0;
            int k = 0;
            for (; k < rounds; k++) {
                most = Math.max(most, table[places[row] / 2 + 10 + k * (row == BAD_ROW ? stride : 1)]);
            }
            sums[row] = most + k;
        }
    }

    static class Chase extends Gather {
        @Override
        public void run() {
            int at = getGlobalId();
            for (int k = 0; k < starts[3]; k++) {
                at = places[at];
            }
            sums[getGlobalId()] = at;
        }
    }

    /** No item gets as far as the rows in Java, but a runner does in its second round. */
    static class RowsBehindFault extends Gather {
        final int[][] rows = new int[ROWS][4];

        @Override
        public void run() {
            int sum = 0;
            for (int k = 0; k < 4; k++) {
                sum += 100 / k + (rows[getGlobalId()][k] << k & table[1 << k]);
            }
            sums[getGlobalId()] = sum;
        }
    }

    @BeforeEach
    void audit() {
        Forced.set(Forced.AUDIT, Forced.PLAIN);
    }

    @AfterEach
    void forceNothing() {
        Forced.set();
    }

    @Test
    void theAnswersAreTheSame() {
        assertTrue(hasRunner(Gather::new));
        assertTrue(hasRunner(Stride::new));
    }

    @Test
    void aLoopTooLongForARunnerStillRuns() {
        assertTrue(hasRunner(() -> new Gather() {
            @Override
            public void run() {
                long sum = 0;
                for (int k = 0; k < (getGlobalId() == BAD_ROW ? 70_000 : 2); k++) {
                    sum += table[places[k % ROWS]];
                }
                sums[getGlobalId()] = sum;
            }
        }));
    }

    @Test
    void anIndexFromAnEarlierRoundGetsNoRunner() {
        assertFalse(hasRunner(Chase::new));
    }

    @Test
    void theFirstFaultOfTheItemIsReported() {
        throwsAsJava(Gather::new, kernel -> kernel.places[kernel.starts[BAD_ROW] + 2] = Integer.MAX_VALUE);
        throwsAsJava(Gather::new, kernel -> {
            kernel.places[kernel.starts[BAD_ROW] + 1] = -7;
            kernel.places[kernel.starts[BAD_ROW] + 3] = ROWS;
        });
        throwsAsJava(Gather::new, kernel -> kernel.table[kernel.places[kernel.starts[BAD_ROW]]] = 0);
    }

    @Test
    void aRunnerFollowsOnlyRealReferences() {
        throwsAsJava(RowsBehindFault::new, kernel -> { });
    }

    @Test
    void wildBoundsFaultAtOnce() {
        throwsAsJava(Gather::new, kernel -> kernel.starts[ROWS] = Integer.MAX_VALUE);
        throwsAsJava(Gather::new, kernel -> kernel.starts[ROWS]++);
        throwsAsJava(Gather::new, kernel -> kernel.starts[0] = Integer.MIN_VALUE);
        throwsAsJava(Gather::new, kernel -> kernel.starts[0] = -1);
    }

    /** With the first stride, the first and the last index are the same. */
    @Test
    void anIndexThatLeavesItsArrayFaults() {
        for (int stride : new int[] {Integer.MIN_VALUE, -ROWS / 2, ROWS / 2}) {
            throwsAsJava(Stride::new, kernel -> kernel.stride = stride);
        }
    }

    private static boolean hasRunner(Supplier<? extends Kernel> maker) {
        return Twins.agree(maker, Range.of(ROWS)).source().contains("passed");
    }

    private static <K extends Kernel> void throwsAsJava(Supplier<K> maker, Consumer<K> spoiler) {
        K kernel = maker.get();
        spoiler.accept(kernel);
        Range range = Range.of(ROWS);
        RuntimeException expected = assertThrows(RuntimeException.class, () -> Device.java().execute(kernel, range));
        assertEquals(expected.toString(),
            assertThrows(RuntimeException.class, () -> Device.best().execute(kernel, range)).toString());
    }
}
