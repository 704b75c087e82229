package codegen;

import static codegen.InTurn.agree;
import static codegen.InTurn.ints;

import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** Bringing loops into one form, as every rewrite does first, keeps Java's results. */
@ExtendWith(Strict.class)
class LoopFormsTest {
    private int items = 37;
    private int n = 40;
    private int top = Integer.MAX_VALUE;

    @Test
    void theBestIndexMayBeAPositionInTheWholeArray() {
        agree(Forced.LANES, device -> {
            int[] a = ints(items * n, 999, 1), out = new int[items], before = new int[items];
            device.forEach(items, row -> {
                int best = row * n;
                for (int j = row * n + 1; j < (row + 1) * n; j++) {
                    if (a[j] > a[best]) {
                        best = j;
                    }
                }
                out[row] = best;
                int least = 0, previous = 0;
                for (int j = 1; j < n; j++) {
                    int value = a[row * n + least];
                    if (a[row * n + j] < value) {
                        least = j;
                    }
                    before[row] += previous;
                    previous = value;
                }
            });
            return new Object[] {out, before};
        }, "lanes");
    }

    @Test
    void aVariableThatStepsAlongMayBeUsedAfterADealtLoop() {
        agree(Forced.TEAMS, device -> {
            int[] a = ints(items * n, 999, 1), out = new int[items];
            device.forEach(items, row -> {
                int sum = 0, steps = row;
                if (a[row] % 3 != 0) {
                    for (int j = 0; j < n; j++) {
                        sum += a[row * n + j];
                        steps += 3;
                    }
                }
                out[row] = 1000 * sum + steps;
            });
            return new Object[] {out};
        }, "teams");
    }

    /** Only items 0 and 1 would wrap, and they have no round. */
    @Test
    void whatLeavesALoopMayWrapForAnItemWithNoRound() {
        agree(Forced.LANES, device -> {
            int[] a = ints(64, 999, 1);
            long[] out = new long[items];
            device.forEach(items, i -> {
                long sum = 0;
                for (int j = 1; j < i; j++) {
                    int large = top - i + 2;
                    sum += a[large - (top - 50)] + (long) large * j;
                }
                out[i] = sum;
            });
            return new Object[] {out};
        }, "lanes");
    }

    @Test
    void anInnerBoundMayOutliveTheOuterLoop() {
        agree(Forced.LANES, device -> {
            int[] rounds = ints(items, 9, 1), out = new int[items];
            device.forEach(items, i -> {
                int bound, round = 0, sum = 0;
                do {
                    for (int j = 0; j < (bound = 3 * round + 2); j++) {
                        sum += j ^ i;
                    }
                } while (++round < rounds[i]);
                out[i] = 1000 * bound + sum;
            });
            return new Object[] {out};
        }, "lanes");
    }

    @Test
    void aBoundThatWrapsLeavesNoRound() {
        agree(Forced.LANES, device -> {
            int[] from = ints(items, 99, 1), set = new int[items], last = ints(items, 9, 2), sum = ints(items, 9, 3);
            from[3] = from[20] = Integer.MAX_VALUE - 7;
            device.forEach(items, i -> {
                int first = from[i];
                sum[i] = 1;
                for (int j = first; j < first + n; j++) {
                    set[i] = 5;
                    last[i] = j;
                    sum[i] += j;
                }
            });
            return new Object[] {set, last, sum};
        }, "lanes");
    }

    @Test
    void aBoundFarBelowTheStartLeavesNoRound() {
        for (int[] ends : new int[][] {{2, 5}, {Integer.MAX_VALUE, Integer.MIN_VALUE}}) {
            int low = ends[0], high = ends[1];
            InTurn.run(Forced.LANES, device -> {
                int[] out = ints(2 * items, 9, 1);
                device.forEach(items, i -> {
                    out[2 * i + 1]++;
                    for (int j = low; j < high; j++) {
                        out[2 * i] = 50;
                    }
                });
                return new Object[] {out};
            });
        }
    }
}
