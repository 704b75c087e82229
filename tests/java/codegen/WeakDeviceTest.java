package codegen;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import jcl.Atomics;
import jcl.Device;
import jcl.FallbackException;
import jcl.FastMath;
import jcl.Kernel;
import jcl.Range;
import jcl.internal.runtime.Build;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import support.Strict;

/** A device without denormals, doubles, exact division or atomics on long still gives Java's answers. */
@ExtendWith(Strict.class)
class WeakDeviceTest {
    private static final int SIDE = 36;

    /** Rows and columns have scales of their own, so some items meet denormals and their neighbours do not. */
    static class Product extends Kernel {
        final int side = SIDE;
        final float[] left = scaled(SIDE, 1);
        final float[] right = scaled(1, SIDE);
        final float[] result = new float[SIDE * SIDE];

        @Override
        public void run() {
            int column = getGlobalId(0);
            int row = getGlobalId(1);
            float sum = 0;
            for (int k = 0; k < side; k++) {
                sum += left[row * side + k] * right[k * side + column];
            }
            result[row * side + column] = sum / 3;
        }
    }

    /** With flushed floats, its loop would never end, and its index would be out of bounds. */
    static class Steered extends Kernel {
        final float[] values = scaled(1, SIDE);
        final int[] table = {5, 7};
        final int[] result = new int[values.length];

        @Override
        public void run() {
            int i = getGlobalId();
            float x = Math.abs(values[i]) + Float.MIN_VALUE;
            int doublings = 0;
            for (; x < 1; doublings++) {
                x += x;
            }
            float least = Math.abs(values[i]) * 0x1p-20f + Float.MIN_VALUE * (i + 1);
            result[i] = doublings + table[least + least + least > 0 ? i & 1 : -1];
        }
    }

    static class Totals extends Kernel {
        final float[] sums = new float[3];
        final float[] extremes = new float[2];
        final long[] wide = {-5, 1L << 32, 0};

        @Override
        public void run() {
            int i = getGlobalId();
            Atomics.add(sums, i % 3, (i % 9 - 3) * Float.MIN_VALUE);
            Atomics.min(extremes, 0, (500 - i) * Float.MIN_VALUE);
            Atomics.max(extremes, 1, (500 - i) * Float.MIN_VALUE);
            Atomics.add(wide, i % 3, i * 0x9e3779b97f4a7c15L >> i % 40);
        }
    }

    /** A compiler may make one instruction of each choice, which flushes what it chooses. */
    static class Clamped extends Kernel {
        final float[] values = scaled(1, SIDE);
        final float[] upper = new float[values.length];
        final float[] lower = new float[values.length];

        @Override
        public void run() {
            int i = getGlobalId();
            upper[i] = values[i] < 1 ? values[i] : 1;
            lower[i] = values[i] < -2 ? -2 : values[i];
        }
    }

    /** It has no guards. Each result is 0 only if an operand, or the result itself, is flushed. */
    @FastMath
    static class Fast extends Kernel {
        final float[] values = {Float.MIN_NORMAL, 1.5f * Float.MIN_NORMAL, 0x1p-130f, 0.5f, 0x1p100f};
        final float[] results = new float[8];

        @Override
        public void run() {
            results[0] = values[0] * values[3];
            results[1] = values[2] * values[4];
            results[2] = values[1] - values[0];
            results[3] = values[2] + values[2];
            results[4] = Math.fma(values[0], values[3], values[2]);
            results[5] = values[2] / values[0];
            results[6] = (float) Math.sqrt(values[2]);
            results[7] = values[2] > 0 ? 1 : 0;
        }
    }

    @BeforeEach
    void weaken() {
        Forced.set(Forced.COPIES, Forced.WEAK);
    }

    private static float[] scaled(int run, int period) {
        int[] powers = {0, -30, -64, -75, -120, 0, -140, 60, 0};
        Random random = new Random(run);
        float[] values = new float[SIDE * SIDE];
        for (int i = 0; i < values.length; i++) {
            int line = period > 1 ? i % period : i / run;
            values[i] = i % 7 == 0 ? 0 : Math.scalb(2 * random.nextFloat() - 1, powers[line / 4]);
        }
        return values;
    }

    /** An untested driver is not asked to flush, so the code must do it. */
    @ParameterizedTest
    @CsvSource({"WEAK", "UNTESTED"})
    void theDeviceReallyFlushes(Forced driver) {
        Forced.set(Forced.COPIES, Forced.WEAK, driver);
        Fast kernel = new Fast();
        Device.best().execute(kernel, Range.of(1));
        assertArrayEquals(new float[kernel.results.length], kernel.results);
    }

    @Test
    void lanesStayExactWhereTheCodeFlushes() {
        Forced.set(Forced.COPIES, Forced.WEAK, Forced.UNTESTED, Forced.LANES);
        Build build = Twins.agree(Product::new, Range.of(SIDE, SIDE));
        assertTrue(build.rewrites().contains("lanes"), build.rewrites());
    }

    @Test
    void aChoiceByAComparisonKeepsADenormal() {
        Twins.agree(Clamped::new, Range.of(SIDE * SIDE));
    }

    @Test
    void doublesEqualTheJvms() {
        new WeakArithmetic.Doubles().compare(100_000);
    }

    @Test
    void floatsEqualTheJvms() {
        new WeakArithmetic.Floats().compare(100_000);
    }

    @ParameterizedTest
    @CsvSource({"LANES, lanes", "PRODUCTS, product", "TEAMS, teams"})
    void rewritesStayExact(Forced rewrite, String name) {
        Forced.set(Forced.COPIES, Forced.WEAK, rewrite);
        Build build = Twins.agree(Product::new, Range.of(SIDE, SIDE));
        assertTrue(build.rewrites().contains(name), build.rewrites());
    }

    @Test
    void aFlushedFloatSteersNothing() {
        Twins.agree(Steered::new, Range.of(SIDE * SIDE));
    }

    @Test
    void atomicsKeepDenormalsAndCarries() {
        Twins.agree(Totals::new, Range.of(5000));
    }

    @Test
    void whatFloatsCanDoNeedsNoSoftwareDoubles() {
        float[] in = Twins.floats(64);
        int[] out = new int[in.length];
        String source = Device.best()
            .forEach(in.length, i -> out[i] = in[i] < 0.1 ? (int) Math.floor(in[i]) : 1).source();
        assertFalse(source.contains("jcl_widen"), source);
    }

    @Test
    void otherWideAtomicsAreRefusedEachTime() {
        double[] total = new double[1];
        for (int launch = 0; launch < 2; launch++) {
            String message = assertThrows(FallbackException.class,
                () -> Device.best().forEach(8, i -> Atomics.add(total, 0, 1.5))).getMessage();
            assertTrue(message.contains("no atomics on long or double"), message);
        }
    }
}
