package language;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import jcl.Device;
import jcl.FastMath;
import jcl.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import support.Sources;
import support.Strict;

/** What {@code @FastMath} may change in a result. */
@ExtendWith(Strict.class)
class FastMathTest {
    /** OpenCL allows its reciprocal root two, and Java's two operations round twice. */
    private static final int ULPS = 4;
    private static final float[] EDGES = {0f, -0f, -1, 1, 4, Float.MIN_NORMAL, Float.MAX_VALUE, Float.NaN,
        Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY};

    @FastMath
    private static Launch reciprocalRoots(float[] x, float[] inFloat, float[] narrowed, double[] inDouble) {
        return Device.best().forEach(x.length, i -> {
            inFloat[i] = 1f / (float) Math.sqrt(x[i]);
            narrowed[i] = (float) (1 / Math.sqrt(x[i]));
            inDouble[i] = 1 / Math.sqrt(x[i]);
        });
    }

    @Test
    void reciprocalRootsDifferOnlyInTheirLastBits() {
        SplittableRandom random = new SplittableRandom(1);
        float[] x = new float[4096];
        for (int i = 0; i < x.length; i++) {
            x[i] = i < EDGES.length ? EDGES[i] : (float) Math.scalb(random.nextDouble(1, 2), random.nextInt(-126, 127));
        }
        float[] inFloat = new float[x.length], narrowed = new float[x.length];
        double[] inDouble = new double[x.length];
        String source = reciprocalRoots(x, inFloat, narrowed, inDouble).source();
        assertTrue(source.contains("rsqrt("), source);
        assertFalse(source.matches("(?s).*[^r]sqrt\\(.*"), source);
        for (int i = 0; i < x.length; i++) {
            double exact = 1 / Math.sqrt(x[i]);
            double finite = Double.isFinite(exact) ? exact : 0;
            assertEquals((float) exact, inFloat[i], ULPS * Math.ulp((float) finite));
            assertEquals((float) exact, narrowed[i], ULPS * Math.ulp((float) finite));
            assertEquals(exact, inDouble[i], ULPS * Math.ulp(finite));
        }
    }

    @FastMath
    private static void subtractNegatedProducts(float[] a, float[] sums, float[] terms) {
        Device.best().forEach(sums.length, i -> {
            float term = -(a[i] * a[i + 1]);
            sums[i] = a[i + 2] * a[i + 3] - term + 100;
            terms[i] = term;
        });
    }

    @Test
    void fusingASumLeavesItsTermsAlone() {
        float[] sums = new float[2], terms = new float[2];
        subtractNegatedProducts(new float[] {1, 2, 3, 4, 5}, sums, terms);
        assertArrayEquals(new float[] {114, 126}, sums);
        assertArrayEquals(new float[] {-2, -6}, terms);
    }

    /** Without debug information, javac gives the first two lambdas one body. */
    @Test
    void anEqualLambdaElsewhereStaysExact(@TempDir Path folder) throws IOException, ReflectiveOperationException {
        Sources.javac(folder, Files.writeString(folder.resolve("Clamps.java"), """
            import java.util.function.DoubleUnaryOperator;
            public class Clamps {
                @jcl.FastMath public static DoubleUnaryOperator fast() { return x -> Math.max(x, -1); }
                public static DoubleUnaryOperator exact() { return x -> Math.max(x, -1); }
                @jcl.FastMath public static DoubleUnaryOperator alone() { return x -> Math.max(x, -2); }
            }
            """), "-g:none");
        try (URLClassLoader loader = Sources.loaderOf(folder)) {
            Class<?> clamps = loader.loadClass("Clamps");
            double[] numbers = {Double.NaN};
            apply((DoubleUnaryOperator) clamps.getMethod("exact").invoke(null), numbers);
            assertEquals(Double.NaN, numbers[0]);
            String source = apply((DoubleUnaryOperator) clamps.getMethod("alone").invoke(null), numbers).source();
            assertTrue(source.contains("fmax("), source);
        }
    }

    private static Launch apply(DoubleUnaryOperator function, double[] numbers) {
        return Device.best().forEach(numbers.length, i -> numbers[i] = function.applyAsDouble(numbers[i]));
    }
}
