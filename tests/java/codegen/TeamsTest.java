package codegen;

import static codegen.InTurn.floats;
import static codegen.InTurn.ints;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.Function;
import jcl.Atomics;
import jcl.Device;
import jcl.FastMath;
import jcl.Launch;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** An item whose loops are dealt among a team gives Java's results and Java's exceptions. */
@ExtendWith(Strict.class)
class TeamsTest {
    private int items = 37;
    private int n = 2180;

    private static void agree(Function<Device, Object[]> program, String... names) {
        InTurn.agree(Forced.TEAMS, program, names);
    }

    private static void agreeWithoutTeams(Function<Device, Object[]> program) {
        String ran = InTurn.run(Forced.TEAMS, program);
        assertFalse(ran.contains("teams"), ran);
    }

    /** Rows of 0 to 5 entries, and a few of up to 3,000. */
    private int[] rowStarts() {
        int[] start = new int[items + 1];
        for (int row = 0; row < items; row++) {
            start[row + 1] = start[row] + (row % 9 == 4 ? 3000 * row / items : row % 7 == 0 ? 90 : row % 6);
        }
        return start;
    }

    @Test
    void exactSumsKeepJavasOrder() {
        agree(device -> {
            float[] a = floats(items * n, 1), x = floats(n, 2), y = new float[items];
            device.forEach(items, row -> {
                float sum = 0;
                for (int j = 0; j < n; j++) {
                    sum += a[row * n + j] * x[j];
                }
                y[row] = sum;
            });
            return new Object[] {y};
        }, "teams of", "folded together", "side by side", "long items");
    }

    @Test
    void foldsOfOneKernelTakeTurnsInLocalMemory() {
        agree(device -> {
            float[] a = floats(items * n, 1), b = floats(items * n, 2), y = new float[items];
            device.forEach(items, row -> {
                float first = 0, second = 0, third = 0;
                for (int j = 0; j < n; j++) {
                    first += a[row * n + j];
                }
                for (int j = 0; j < n; j++) {
                    second += b[row * n + j] * first;
                    third += b[row * n + j] - first;
                }
                y[row] = second / third;
            });
            return new Object[] {y};
        }, "teams of", "folded together", "side by side");
    }

    @Test
    void aFolderGetsEachItemsOwnStartAndFactors() {
        agree(device -> {
            float[] a = floats(items * n, 1), decay = floats(items, 2), y = floats(2 * items, 3);
            device.forEach(items, row -> {
                float kept = decay[row], level = row, last = -row;
                for (int pass = 0; pass < n % 3; pass++) {
                    for (int j = 0; j < n; j++) {
                        last = level;
                        level = level * kept + a[row * n + j];
                    }
                }
                y[2 * row] = level;
                y[2 * row + 1] = last;
            });
            return new Object[] {y};
        }, "folded together");
    }

    @Test
    void integersCombineInAnyOrder() {
        agree(device -> {
            int[] a = ints(items * n, 1000, 1);
            long[] out = new long[4 * items];
            device.forEach(items, column -> {
                long sum = 7;
                int product = 3, bits = 0, least = 500, count = 0;
                for (int j = n - 1; j >= 0; j--) {
                    int value = a[j * items + column];
                    sum -= value;
                    product *= 2 * value + 1;
                    bits ^= value;
                    least = value < least ? value : least;
                    count += value > 500 ? 1 : 0;
                }
                out[4 * column] = sum;
                out[4 * column + 1] = product;
                out[4 * column + 2] = bits;
                out[4 * column + 3] = least * 10_000 + count;
            });
            return new Object[] {out};
        }, "teams of", "several groups");
    }

    @Test
    void aTieGoesToTheRoundThatJavaGivesItTo() {
        agree(device -> {
            int[] a = ints(items * n, 40, 1), first = new int[items], last = new int[items];
            float[] b = floats(n, 2), best = new float[items];
            b[5] = Float.NaN;
            device.forEach(items, row -> {
                int top = -1, at = -1, lastAt = -1;
                float least = 100;
                for (int j = 0; j < n; j += 3) {
                    int value = a[row * n + j];
                    if (value > top) {
                        top = value;
                        at = j;
                    }
                    float cost = Math.round(4 * b[j]) * (value % 2 == 0 ? 0f : -0f) + b[j + 1] * 0;
                    if (cost <= least) {
                        least = cost;
                        lastAt = j;
                    }
                }
                first[row] = at;
                last[row] = lastAt;
                best[row] = least;
            });
            return new Object[] {first, last, best};
        }, "teams of", "several groups");
    }

    @Test
    void theElementAtTheBestIndexIsCarried() {
        agree(device -> {
            float[] a = floats(items * n, 1);
            int[] out = new int[items];
            device.forEach(items, row -> {
                int best = 0;
                for (int j = 1; j < n; j++) {
                    if (a[row * n + j] > a[row * n + best]) {
                        best = j;
                    }
                }
                out[row] = best;
            });
            return new Object[] {out};
        }, "teams of");
    }

    @Test
    void laterLoopsSeeWhatEarlierOnesStored() {
        agree(device -> {
            int[] in = ints(items * n, 99, 1), out = new int[items * n], totals = ints(items, 9, 2);
            device.forEach(items, row -> {
                int start = row * n, top = totals[row], sum = 0;
                for (int j = start; j < start + n; j++) {
                    top = Math.max(top, in[j]);
                }
                for (int j = 0; j < n; j++) {
                    sum += out[start + j] = top - in[start + j];
                }
                out[start] += out[start + n - 1];
                for (int j = 0; j < n; j++) {
                    out[start + n - 1 - j] *= sum;
                }
                totals[row] += sum;
            });
            return new Object[] {out, totals};
        }, "teams of");
    }

    @Test
    void aFewLongColumnsSpanGroupsForEachLoop() {
        agree(device -> {
            int[] in = ints(3 * n, 99, 1), out = new int[3 * n], means = new int[3];
            device.forEach(3, column -> {
                int sum = 0, spread = 1;
                for (int j = 0; j < n; j++) {
                    sum += in[3 * j + column];
                }
                int mean = means[column] = sum / 100;
                for (int j = 0; j < n; j++) {
                    spread = Math.max(spread, in[3 * j + column] - mean);
                }
                for (int j = 0; j < n; j++) {
                    out[3 * j + column] = in[3 * j + column] * spread + mean;
                }
            });
            return new Object[] {out, means};
        }, "several groups");
    }

    /** Whole numbers add up to the same bits in any order. */
    @Test
    @FastMath
    void fastSumsOfBlocksShareTheirInnerLoops() {
        agree(device -> {
            int blocks = n / 32;
            byte[] q = new byte[items * n];
            new java.util.Random(1).nextBytes(q);
            int[] x = ints(n, 3, 2), scales = ints(items * blocks, 3, 3);
            float[] y = new float[items];
            device.forEach(items, row -> {
                float sum = 0;
                for (int b = 0; b < blocks; b++) {
                    float part = 0;
                    for (int k = b * 32; k < (b + 1) * 32; k++) {
                        part += q[row * n + k] * (float) x[k];
                    }
                    sum += part * scales[row * blocks + b];
                }
                y[row] = sum + 0.5f;
            });
            return new Object[] {y};
        }, "teams of", "several groups");
    }

    @Test
    void recurrencesAndConditionalSumsAreFolded() {
        agree(device -> {
            float[] a = floats(items * n, 1), w = floats(n, 2);
            double[] out = new double[items];
            device.forEach(items, row -> {
                double smooth = 1, sum = 0;
                int hash = 1;
                for (int j = 0, k = row * n; j <= row * 50; j++, k++) {
                    smooth = 0.9 * smooth + a[k];
                    hash = 31 * hash + j;
                    if (a[k] > 0) {
                        sum -= w[j];
                    }
                }
                out[row] = smooth + sum + hash;
            });
            return new Object[] {out};
        }, "teams of");
    }

    @Test
    void anElementMayBeTheAccumulator() {
        agree(device -> {
            float[] a = floats(items * n, 1), y = floats(items, 2), z = floats(items, 3);
            device.forEach(items, row -> {
                z[row] = 0;
                for (int j = 0; j < n; j++) {
                    y[row] += a[row * n + j];
                    z[row] += a[j];
                }
            });
            return new Object[] {y, z};
        }, "teams of");
    }

    private Object[] tallyInBatches(Device device, int batch) {
        int[] a = ints(items * 40, 999, 1), out = new int[items];
        device.forEach(items, row -> {
            int[] tally = null;
            int sum = 0;
            for (int j = 0; j < 40; j++) {
                if (j % batch == 0) {
                    // With the old array gone by the next branch, the new one takes its place.
                    tally = null;
                    sum += a[row] > 500 ? 1 : 2;
                    tally = new int[4];
                }
                tally[j & 3] += a[row * 40 + j];
                sum += tally[j & 3];
            }
            out[row] = sum;
        });
        return new Object[] {out};
    }

    @Test
    void anArrayThatOneRoundMakesMayServeLaterOnes() {
        agreeWithoutTeams(device -> tallyInBatches(device, 5));
    }

    @Test
    void eachRoundMayMakeAnArrayOfItsOwn() {
        agree(device -> {
            int[] a = ints(items * n, 999, 1), out = new int[items];
            device.forEach(items, row -> {
                int sum = 0;
                for (int j = 0; j < n; j++) {
                    int x = a[row * n + j];
                    int[] tally = new int[4];
                    if (x > 500) {
                        tally[x & 3] = x;
                    }
                    sum += tally[j & 3];
                }
                out[row] = sum;
            });
            return new Object[] {out};
        }, "teams of");
    }

    @Test
    void anArrayOfTheItemBecomesTheTeams() {
        agree(device -> {
            int[] a = ints(items * n, 50, 1), out = new int[items], counts = new int[50];
            device.forEach(items, row -> {
                int[] scores = new int[100];
                for (int j = 0; j < 90; j++) {
                    scores[j] = a[row * n + j] + j;
                    Atomics.add(counts, a[j] & 31, 1);
                }
                scores[3] = scores[89];
                int sum = 0;
                for (int j = 0; j < 100; j++) {
                    sum += scores[99 - j] * j;
                }
                out[row] = sum;
            });
            return new Object[] {out, counts};
        }, "teams of");
    }

    private Object[] sparse(Device device, int... badEntries) {
        int[] start = rowStarts(), column = ints(start[items], 500, 1), copy = new int[column.length];
        float[] x = floats(500, 2), y = new float[items];
        for (int bad : badEntries) {
            column[start[31] + bad] = 1000 + bad;
        }
        device.forEach(items, row -> {
            float sum = 0;
            for (int e = start[row]; e < start[row + 1]; e++) {
                sum += x[column[e]];
            }
            y[row] = sum;
            for (int e = start[row]; e < start[row + 1]; e++) {
                copy[e] = 5000 / (column[e] + 1);
            }
        });
        return new Object[] {y, copy};
    }

    @Test
    void longRowsOfASparseMatrixAreShared() {
        agree(this::sparse, "teams of", "long items");
    }

    @Test
    void theFaultIsTheOneThatJavaMeetsFirst() {
        agree(device -> sparse(device, 2400, 700, 701, 1500), "teams of", "long items");
    }

    @Test
    void noRoundAfterAFaultStores() {
        agree(device -> {
            int[] divisor = ints(n, 9, 1), out = new int[n];
            java.util.Arrays.setAll(divisor, j -> j == 1000 || j == 1300 ? 0 : 1 + j % 5);
            try {
                device.forEach(1, item -> {
                    for (int j = 0; j < n; j++) {
                        out[j] += 100 / divisor[j];
                    }
                });
            } catch (ArithmeticException expected) {
                return new Object[] {out};
            }
            return new Object[0];
        }, "teams of");
    }

    @Test
    void aLoopThatFaultsEarlyEndsWhateverItsBound() {
        agree(device -> {
            float[] a = floats(100, 1), out = new float[1];
            int[] count = {Integer.MAX_VALUE};
            device.forEach(1, item -> {
                float sum = 0;
                for (int j = 0; j <= count[0]; j++) {
                    sum += a[j];
                }
                out[0] = sum;
            });
            return new Object[] {out};
        }, "teams of");
    }

    /** From 0 the sequence never reaches 1, but Java stops at the bad index just before. */
    @Test
    void aRoundAfterAFaultCannotRunForEver() {
        agreeWithoutTeams(device -> {
            int[] seeds = {0, 27, 97}, picks = new int[n], out = new int[1];
            java.util.Arrays.setAll(picks, j -> j == 1001 ? 3 : j == 1002 ? 0 : 1 + j % 2);
            device.forEach(1, item -> {
                int steps = 0;
                for (int j = 0; j < n; j++) {
                    for (int x = seeds[picks[j]]; x != 1; x = x % 2 == 0 ? x / 2 : 3 * x + 1) {
                        steps++;
                    }
                }
                out[0] = steps;
            });
            return new Object[] {out};
        });
    }

    /** The round after the bad index would count up to and including the last int. */
    @Test
    void anInnerLoopAfterAFaultCannotMissABoundFromMemory() {
        InTurn.run(Forced.TEAMS, device -> {
            int[] lasts = {Integer.MAX_VALUE, 2, 5}, picks = new int[n], out = new int[1];
            java.util.Arrays.setAll(picks, j -> j == 1001 ? 3 : j == 1002 ? 0 : 1 + j % 2);
            device.forEach(1, item -> {
                int sum = 0;
                for (int j = 0; j < n; j++) {
                    int x = j;
                    for (int k = 0, last = lasts[picks[j]]; k <= last && x != -1; k++) {
                        x = picks[x & 7];
                    }
                    sum += x;
                }
                out[0] = sum;
            });
            return new Object[] {out};
        });
    }

    /** From an odd start, steps of 2 land on the last int. Only the round after the bad index has an even one. */
    private Object[] countInTwos(Device device, int end) {
        int[] starts = {end - 5, end - 4, end - 8}, picks = new int[n], out = new int[1];
        java.util.Arrays.setAll(picks, j -> j == 1001 ? 3 : j == 1002 ? 0 : 1 + j % 2);
        device.forEach(1, item -> {
            int sum = 0;
            for (int j = 0; j < n; j++) {
                int x = 0;
                for (int k = starts[picks[j]]; k < end && x != -1; k += 2) {
                    x = picks[x & 7];
                }
                sum += x;
            }
            out[0] = sum;
        });
        return new Object[] {out};
    }

    @Test
    void anInnerLoopAfterAFaultCannotStepOverItsBound() {
        agree(device -> countInTwos(device, 100), "teams of");
        agreeWithoutTeams(device -> countInTwos(device, Integer.MAX_VALUE));
    }

    private int boundedSteps(Device device) {
        int[] seeds = {0, 27, 97}, picks = ints(n, 3, 1), out = new int[1];
        device.forEach(1, item -> {
            int steps = 0;
            for (int j = 0; j < n; j++) {
                int x = seeds[picks[j]], step = 0;
                for (; step < 115 && x != 1; step++) {
                    x = x % 2 == 0 ? x / 2 : 3 * x + 1;
                }
                for (int k = j - 2; k <= j; k++) {
                    step ^= k;
                }
                steps += step;
            }
            out[0] = steps;
        });
        return out[0];
    }

    @Test
    void roundsThatMayFaultCanHoldASearchWithABound() {
        Forced.set(Forced.TEAMS);
        assertEquals(boundedSteps(Device.java()), boundedSteps(Device.best()));
        assertTrue(Launch.last().toString().contains("teams"), Launch.last().toString());
    }

    @Test
    void aBoundThatWrapsLeavesNoRound() {
        int first = Integer.MAX_VALUE - 7;
        agree(device -> {
            int[] a = ints(64, 9, 1), out = new int[items];
            device.forEach(items, i -> {
                int sum = 1;
                for (int j = first; j < first + 64; j++) {
                    sum += a[j - first] + 1;
                }
                out[i] = sum;
            });
            return new Object[] {out};
        }, "teams of");
    }

    @Test
    void roundsThatDependOnEachOtherStayInOrder() {
        agreeWithoutTeams(device -> {
            int[] a = ints(items * n, 99, 1), b = ints(items * n, 99, 2);
            device.forEach(items, row -> {
                for (int j = 1; j < n; j++) {
                    a[row * n + j] += a[row * n + j - 1];
                }
                int sum = 0;
                for (int j = 0; j < n; j++) {
                    b[row * n + j] = sum += b[row * n + j];
                }
                for (int j = 0; j < n; j++) {
                    b[row * n + j / 2] += j;
                }
            });
            return new Object[] {a, b};
        });
    }
}
