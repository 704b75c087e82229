package codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.function.Supplier;
import jcl.Atomics;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Range;
import jcl.internal.runtime.Build;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

@ExtendWith(Strict.class)
class LanesTest {
    private static final int ITEMS = 203;

    abstract static class Items extends Kernel {
        final int[] in = Twins.ints(ITEMS, 50);
        final int[] out = new int[ITEMS];
    }

    static class PartingLoops extends Items {
        @Override
        public void run() {
            int i = getGlobalId();
            int a = i;
            int b = in[i];
            int round = 0;
            outer:
            while (round++ < 9) {
                for (int k = 0; k < in[i] % 7; k++) {
                    if (in[k + round] == i % 50) {
                        continue outer;
                    } else if (a + k > 220) {
                        break outer;
                    } else if (b == 13) {
                        return;
                    }
                    a += k;
                }
                int swapped = a;
                a = b;
                b = swapped;
            }
            out[i] = a * 1000 + b * 10 + round;
        }
    }

    /** The outer loop's only way round starts inside the inner one, which lanes leave at different times. */
    static class RoundFromInnerLoop extends Items {
        @Override
        public void run() {
            int i = getGlobalId();
            int steps = 0;
            while (steps < 40) {
                do {
                    steps++;
                } while ((steps + i) % 7 != 0);
            }
            out[i] = steps;
        }
    }

    /** Half of the lanes hold an index or a divisor that must never be used. */
    static class LanesThatAreOff extends Items {
        @Override
        public void run() {
            int i = getGlobalId();
            int index = in[i] % 2 == 0 ? in[i] : Integer.MAX_VALUE - i;
            if (index < ITEMS) {
                out[i] = in[index] + 1000 / (1 - in[i] % 2);
            }
        }
    }

    static class InPlaceWithOwnArrays extends Items {
        final int[] total = new int[3];

        @Override
        public void run() {
            int i = getGlobalId();
            int[] counts = new int[4];
            for (int k = 0; k < 6; k++) {
                counts[(in[i] >> k) & 3] += k;
            }
            in[i] += counts[i & 3];
            if (counts[0] > 5) {
                Atomics.add(total, i % 3, counts[0]);
            }
        }
    }

    static class Product extends Kernel {
        final int side;
        final float[] a;
        final float[] b;
        final float[] c;

        Product(int side) {
            this.side = side;
            a = Twins.floats(side * side);
            b = Twins.floats(side * side + 1);
            c = Twins.floats(side * side + 2);
        }

        float dot(int row, int column) {
            float sum = 0;
            for (int k = 0; k < side; k++) {
                sum += a[row * side + k] * b[k * side + column];
            }
            return sum;
        }

        @Override
        public void run() {
            c[getGlobalId()] = dot(getGlobalId() / side, getGlobalId() % side);
        }
    }

    static class GuardedSumInPlace extends Product {
        GuardedSumInPlace() {
            super(23);
        }

        @Override
        public void run() {
            int x = getGlobalId(0);
            int y = getGlobalId(1);
            if (x < side && y < side) {
                c[y * side + x] += dot(y, Math.max(x - 1, 0));
            }
        }
    }

    static class EveryType extends Kernel {
        static final int COUNT = 16;
        final double[] reals = {0, -0.0, 0.5, -0.5, 2.5, -1, 1, 1e-42, 3e9, -3e9, 1e19, 0.49999997, Double.NaN,
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
        final long[] wholes = {0, 1, -1, 2, -7, 33, 64, 255, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE,
            Long.MAX_VALUE, Long.MIN_VALUE, 1L << 32, 0x123456789abcdefL, -1234567890123L};
        final long[][] integers = new long[26][COUNT * COUNT];
        final double[][] floating = new double[14][COUNT * COUNT];
        final byte[] bytes = new byte[COUNT * COUNT];
        final char[] chars = new char[COUNT * COUNT];
        final boolean[] truths = new boolean[COUNT * COUNT];

        @Override
        public void run() {
            int i = getGlobalId();
            long a = wholes[i * 7 % COUNT];
            long b = wholes[(i + i / COUNT) % COUNT];
            double x = reals[i * 7 % COUNT];
            double y = reals[(i + i / COUNT) % COUNT];
            long divisor = b == 0 ? 1 : b;
            int small = (int) b == 0 ? 1 : (int) b;
            long[] results = {a / divisor, a % divisor, (int) a / small, (int) a % small, Math.floorDiv(a, divisor),
                Math.floorMod((int) a, small), Long.divideUnsigned(a, divisor), a << b, a >> b, (int) a >>> b,
                Long.rotateLeft(a, (int) b), Long.bitCount(a), Long.numberOfLeadingZeros(a), Long.reverse(a),
                Integer.numberOfTrailingZeros((int) a), Math.abs((int) a), Math.multiplyHigh(a, b), (short) a * -b,
                (int) x, (long) (float) x, Math.round(x), Math.round((float) x), Long.compare(a, b),
                Double.compare(x, y), Math.min(a, b), Integer.reverseBytes((int) a)};
            for (int k = 0; k < results.length; k++) {
                integers[k][i] = results[k];
            }
            double[] outcomes = {x / y, (float) x / (float) y, x % y, Math.min(x, y), Math.max((float) x, (float) y),
                Math.signum(x), Math.sqrt(x), Math.rint(x), Math.fma(x, y, a), Math.copySign(x, (double) b),
                Math.ulp((float) x), Math.scalb(x, (int) b), Math.nextAfter(x, y), x < y ? (int) a : -x};
            for (int k = 0; k < outcomes.length; k++) {
                floating[k][i] = outcomes[k];
            }
            bytes[i] = (byte) x;
            chars[i] += (char) a;
            truths[i] = x >= y ^ a < b;
        }
    }

    static class Gather extends Items {
        @Override
        public void run() {
            int i = getGlobalId();
            if (i % 3 != 0) {
                out[i] = out.length / in[in[i]];
            }
        }
    }

    /** The sum wraps in the items that the first test turns away, and only in those. */
    static class WrapsWhereOff extends Items {
        int least = Integer.MIN_VALUE;

        @Override
        public void run() {
            int i = getGlobalId();
            int sum;
            if (i >= 2 && (long) (sum = i + least - 2) < 0L) {
                out[i] = in[sum - least];
            }
        }
    }

    /** The sum never wraps, and is an index that needs no check, but its first term wraps at item 2. */
    static class WrapsInShift extends Items {
        int offset;

        int highWord(int term) {
            int position = term + offset;
            int high = (int) ((long) position >> 32);
            return position >= 2 && position < 7 ? in[position] : high;
        }

        @Override
        public void run() {
            out[getGlobalId()] = highWord(getGlobalId() + 2046 << 20);
        }
    }

    static class WrapsBeforeLoop extends WrapsInShift {
        @Override
        public void run() {
            int term = getGlobalId() + Integer.MAX_VALUE - 1;
            for (int k = 0; k < 99; k++) {
                out[getGlobalId()] += highWord(term);
                term += k;
            }
        }
    }

    @BeforeEach
    void force() {
        Forced.set(Forced.COPIES, Forced.LANES);
    }

    private static Build agreeInLanes(Supplier<? extends Kernel> maker, Range range) {
        Build build = Twins.agree(maker, range);
        assertTrue(build.rewrites().contains("lanes"), build.source());
        return build;
    }

    @Test
    void lanesLeaveLoopsAtDifferentTimes() {
        agreeInLanes(PartingLoops::new, Range.of(ITEMS));
        agreeInLanes(RoundFromInnerLoop::new, Range.of(ITEMS));
    }

    @Test
    void lanesThatAreOffNeitherLoadNorDivide() {
        agreeInLanes(LanesThatAreOff::new, Range.of(ITEMS));
    }

    @Test
    void laneThatIsOffMayWrapInJoinedTests() {
        agreeInLanes(WrapsWhereOff::new, Range.of(ITEMS));
    }

    @Test
    void intThatWrapsBetweenLanesWidensAsInJava() {
        agreeInLanes(WrapsInShift::new, Range.of(ITEMS));
        agreeInLanes(WrapsBeforeLoop::new, Range.of(ITEMS));
    }

    @Test
    void eachItemRunsOnceAndKeepsItsOwnArrays() {
        agreeInLanes(InPlaceWithOwnArrays::new, Range.of(ITEMS));
    }

    @Test
    void flatIdBecomesGridOfAnySide() {
        for (int side : new int[] {4, 12, 13}) {
            Build build = agreeInLanes(() -> new Product(side), Range.of(side * side));
            assertTrue(side % 4 != 0 || build.rewrites().contains("grid"), build.source());
            assertEquals(!build.rewrites().contains("grid"), build.source().contains("jcl_div"), build.source());
        }
        agreeInLanes(() -> new Product(12), Range.of(12 * 7 + 5));
    }

    @Test
    void gridKeepsGuardOnSecondId() {
        for (int height : new int[] {1, 0}) {
            int side = 8;
            int[] out = new int[side * side];
            Launch launch = Device.best().forEach(out.length, 1, (x, y) -> {
                out[x] = -1;
                if (y < height) {
                    out[x] = x / side;
                }
            });
            assertTrue(launch.onDevice(), launch.reason());
            assertTrue(height == 0 || launch.toString().contains("grid"), launch.source());
            assertEquals(height == 0 ? -1 : 2, out[2 * side], launch.source());
        }
    }

    @Test
    void itemsOutsideGuardDoNothing() {
        agreeInLanes(GuardedSumInPlace::new, Range.of(32, 27));
    }

    @Test
    void vectorsKeepJavasEdgeCases() {
        agreeInLanes(EveryType::new, Range.of(EveryType.COUNT * EveryType.COUNT));
    }

    @Test
    void faultNamesItsOwnLane() {
        Gather kernel = new Gather();
        Arrays.fill(kernel.in, 1);
        kernel.in[99] = -5;
        kernel.in[101] = 777;
        Throwable thrown =
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> Device.best().execute(kernel, ITEMS));
        assertEquals("Index 777 out of bounds for length " + ITEMS, thrown.getMessage());
        assertTrue(thrown.getSuppressed()[0].getMessage().contains("101"), thrown.getSuppressed()[0].getMessage());
    }

    @Test
    void largeLaunchGetsLanesUnasked() {
        Forced.set(Forced.COPIES);
        int side = Device.best().isGpu() ? 1024 : 131;
        agreeInLanes(() -> new Product(side), Range.of(side * side));
    }
}
