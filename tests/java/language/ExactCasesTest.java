package language;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcl.Device;
import jcl.Launch;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import support.Sources;
import support.Strict;

/** What the approximate functions of Math must get exactly right, and that no item's result depends on another's. */
@ExtendWith(Strict.class)
public class ExactCasesTest {
    private static final double[] MIXED = {Double.MIN_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, 1e300, 1e-300, 0, 0.5, 3,
        Double.POSITIVE_INFINITY, Double.NaN, 0x1p-25, -0x1p-25, -1.5, 2, 1e10, 0.3, 0.9, 7.7, 14.2, 100.1, 1e5, -700};

    @TempDir
    private Path folder;

    /** Fills one output for each function, in one kernel. */
    public interface Functions {
        void apply(double[] x, double[] y, double[] out);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAIN", "LANES"})
    void powersOfIntegersAreExact(Forced forced) {
        Forced.set(forced);
        List<double[]> cases = new ArrayList<>();
        for (long base : Stream.concat(IntStream.rangeClosed(-40, 40).boxed(),
            Stream.of(1000, -4097, 208_063, 3 << 28)).mapToLong(Integer::longValue).toArray()) {
            BigInteger power = BigInteger.ONE;
            for (int n = 0; n <= 1074; n++, power = power.multiply(BigInteger.valueOf(base))) {
                BigInteger size = power.abs();
                if (size.bitLength() - size.getLowestSetBit() <= 53 && size.bitLength() <= 1024) {
                    cases.add(new double[] {base, n, power.doubleValue()});
                }
                if (size.bitCount() == 1 && size.bitLength() <= 1075) {
                    cases.add(new double[] {base, -n, Math.scalb((double) power.signum(), 1 - size.bitLength())});
                }
            }
        }
        cases.addAll(List.of(new double[] {-1, 0x1p53 - 1, -1}, new double[] {-1, 1e300, 1},
            new double[] {0.1, 1, 0.1}, new double[] {-Double.MAX_VALUE, 1, -Double.MAX_VALUE}));
        double[] x = column(cases, 0), y = column(cases, 1), wide = new double[x.length];
        float[] narrow = new float[x.length];
        Device.best().forEach(x.length, i -> {
            wide[i] = Math.pow(x[i], y[i]);
            narrow[i] = (float) Math.pow((float) x[i], (float) y[i]);
        });
        for (int i = 0; i < x.length; i++) {
            String call = "pow(" + x[i] + ", " + y[i] + ")";
            assertEquals(cases.get(i)[2], wide[i], call);
            if ((float) x[i] == x[i] && (float) y[i] == y[i]) {
                float nearest = (float) wide[i];
                boolean isHeld = nearest == wide[i] || Float.isInfinite(nearest);
                assertEquals(nearest, narrow[i], isHeld ? 0 : Math.ulp(nearest), call);
            }
        }
    }

    private static double[] column(List<double[]> rows, int index) {
        return rows.stream().mapToDouble(row -> row[index]).toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAIN", "LANES"})
    void logarithmsOfPowersOfTenAreExact(Forced forced) {
        Forced.set(forced);
        double[] x = IntStream.rangeClosed(-22, 22).mapToDouble(n -> Double.parseDouble("1e" + n)).toArray();
        double[] wide = new double[x.length];
        float[] narrow = new float[x.length];
        Device.best().forEach(x.length, i -> {
            wide[i] = Math.log10(x[i]);
            narrow[i] = (float) Math.log10((float) x[i]);
        });
        for (int n = -22; n <= 22; n++) {
            assertEquals(n, wide[n + 22]);
            if (Math.abs(n) <= 10) {
                assertEquals(n, narrow[n + 22]);
            }
        }
    }

    @Test
    void extremePowersDoNotSpoilOthers() {
        int n = 1 << 18;
        SplittableRandom random = new SplittableRandom(1);
        double[] x = mixed(random, n), y = mixed(random, n), out = new double[n];
        Device.best().forEach(n, i -> out[i] = Math.pow(x[i], y[i]));
        for (int i = 0; i < n; i++) {
            double expected = StrictMath.pow(x[i], y[i]);
            assertEquals(expected, out[i], Double.isFinite(expected) ? Math.ulp(expected) : 0);
        }
    }

    private static double[] mixed(SplittableRandom random, int count) {
        return random.ints(count, 0, MIXED.length).mapToDouble(k -> MIXED[k]).toArray();
    }

    /** A power of about 2^k √2 is where the reduction moves from one k to the next. */
    @Test
    void smallPowersAreMonotonic() {
        int runs = 2000, steps = 64;
        SplittableRandom random = new SplittableRandom(1);
        double[] y = random.doubles(runs, 0.1, 1).map(each -> (float) each).toArray();
        double[] x = Arrays.stream(y).map(each -> StrictMath.pow(2, (random.nextInt(-10, 10) + 0.5) / each)).toArray();
        double[] wide = new double[runs * steps];
        float[] narrow = new float[runs * steps];
        Device.best().forEach(runs * steps, i -> {
            int run = i / steps, step = i % steps - steps / 2;
            wide[i] = Math.pow(x[run] + step * Math.ulp(x[run]), y[run]);
            narrow[i] = (float) Math.pow((float) x[run] + step * Math.ulp((float) x[run]), (float) y[run]);
        });
        for (int i = 0; i < wide.length; i++) {
            int run = i / steps;
            assertTrue(i % steps == 0 || wide[i] >= wide[i - 1] && narrow[i] >= narrow[i - 1],
                () -> "near pow(" + x[run] + ", " + y[run] + ")");
        }
    }

    /** These are among the nearest of all doubles and floats to multiples of π / 2. */
    @Test
    void anglesThatNearlyCancelKeepTheirDigits() {
        double[] x = {Math.scalb(6381956970095103.0, 797), Math.scalb(6411027962775774.0, -47), Math.PI, 0x1.f37c8ap95,
            0x1.f9cbe2p7, Double.MAX_VALUE};
        double[] wide = new double[x.length];
        float[] narrow = new float[x.length];
        Device.best().forEach(x.length, i -> {
            wide[i] = Math.tan(x[i]);
            narrow[i] = (float) Math.tan((float) x[i]);
        });
        for (int i = 0; i < x.length; i++) {
            double expected = StrictMath.tan(x[i]);
            float rounded = (float) StrictMath.tan((float) x[i]);
            assertEquals(expected, wide[i], Math.ulp(expected));
            assertEquals(rounded, narrow[i], Float.isNaN(rounded) ? 0 : Math.ulp(rounded));
        }
    }

    /** The driver folds a call on constants, here once it has unrolled the loop, and jcl folds a square. */
    @Test
    void constantsGiveTheSameBitsAsVariables() {
        int n = 8;
        float[] x = new float[n], two = {2}, folded = new float[5 * n], computed = new float[5 * n];
        for (int k = 0; k < n; k++) {
            x[k] = 1.37f * (k + 1);
        }
        Device.best().forEach(1, i -> {
            for (int k = 0; k < 8; k++) {
                someFunctions(1.37f * (k + 1), 2, folded, 5 * k);
                someFunctions(x[k], two[0], computed, 5 * k);
            }
        });
        assertArrayEquals(computed, folded);
    }

    private static void someFunctions(float x, float exponent, float[] out, int at) {
        out[at] = (float) Math.sin(x);
        out[at + 1] = (float) Math.log(x);
        out[at + 2] = (float) Math.pow(x, x);
        out[at + 3] = (float) Math.pow(x, exponent);
        out[at + 4] = (float) Math.hypot(x, exponent);
    }

    @Test
    void anEvenFunctionIsComputedOnceForBothSigns() {
        float[] x = {0.7f, -3, 0, -0f}, bells = new float[4 * x.length];
        Device.best().forEach(x.length, i -> {
            bells[4 * i] = bell(x[i]);
            bells[4 * i + 1] = bell(-x[i]);
            bells[4 * i + 2] = (float) Math.exp(minusSquare(x[i]));
            bells[4 * i + 3] = (float) Math.exp(minusSquare(-x[i]));
        });
        String kernel = Launch.last().source().substring(Launch.last().source().indexOf("kernel void"));
        assertEquals(2, Pattern.compile("jcl_math_exp").matcher(kernel).results().count(), kernel);
        for (int k = 0; k < bells.length; k++) {
            float expected = k % 4 < 2 ? bell(x[k / 4]) : (float) Math.exp(minusSquare(x[k / 4]));
            assertEquals(expected, bells[k], Math.ulp(expected));
        }
    }

    private static float bell(float x) {
        return (float) Math.exp(-0.5f * x * x);
    }

    private static float minusSquare(float x) {
        return -x * x;
    }

    @Test
    void cancelledSignsLeaveProductsAsTheyWere() {
        float[] x = {0, -0f, 0.1f, -3, Float.MIN_VALUE, Float.MAX_VALUE, Float.NEGATIVE_INFINITY, Float.NaN};
        float[] expected = new float[4 * x.length * x.length], actual = expected.clone();
        Device.best().forEach(x.length * x.length, i -> products(x[i / x.length], x[i % x.length], actual, 4 * i));
        for (int i = 0; i < x.length * x.length; i++) {
            products(x[i / x.length], x[i % x.length], expected, 4 * i);
        }
        assertArrayEquals(expected, actual);
    }

    private static void products(float a, float b, float[] out, int at) {
        out[at] = -a * -b;
        out[at + 1] = 1.7f * -a * b * -b;
        out[at + 2] = -(-a * b) * (a * (0.3f * -b));
        out[at + 3] = -a * -b * -a;
    }

    @Test
    void functionsOfOneThatAreZeroAreExact() {
        double[] one = {1}, out = new double[4];
        Device.best().forEach(1, i -> {
            out[0] = Math.log(one[i]);
            out[1] = Math.acos(one[i]);
            out[2] = (float) Math.log((float) one[i]);
            out[3] = (float) Math.acos((float) one[i]);
        });
        assertEquals("[0.0, 0.0, 0.0, 0.0]", Arrays.toString(out));
    }

    @ParameterizedTest
    @CsvSource({"double, LANES", "float, LANES", "double, COPIES", "float, COPIES"})
    void noResultDependsOnANeighbour(String type, Forced forced) throws IOException, ReflectiveOperationException {
        // Forced lanes are four wide. A CPU's own choice is wider.
        Forced.set(forced);
        List<String> calls = Stream.concat(
            Stream.of("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "expm1", "log",
                "log10", "log1p", "cbrt").map(name -> name + "(a)"),
            Stream.of("pow", "atan2", "hypot").map(name -> name + "(a, b)")).toList();
        int n = 1 << 14;
        StringBuilder stores = new StringBuilder();
        for (int k = 0; k < calls.size(); k++) {
            stores.append("out[%d + i] = (%s) Math.%s;\n".formatted(k * n, type, calls.get(k)));
        }
        Functions functions = (Functions) Sources.instantiate(folder, "All", """
            public class All implements language.ExactCasesTest.Functions {
                public void apply(double[] x, double[] y, double[] out) {
                    jcl.Device.best().forEach(x.length, i -> {
                        %1$s a = (%1$s) x[i], b = (%1$s) y[i];
                        %2$s
                    });
                }
            }
            """.formatted(type, stores));
        SplittableRandom random = new SplittableRandom(1);
        double[] x = mixed(random, n), y = mixed(random, n), out = new double[calls.size() * n];
        functions.apply(x, y, out);
        assertTrue(forced != Forced.LANES || Launch.last().source().contains(type + "4"), "it has no lanes");
        assertAll(IntStream.range(0, calls.size()).mapToObj(k -> () -> {
            Map<List<Double>, Double> first = new HashMap<>();
            for (int i = 0; i < n; i++) {
                List<Double> arguments = List.of(x[i], y[i]);
                first.putIfAbsent(arguments, out[k * n + i]);
                assertEquals(first.get(arguments), out[k * n + i], () -> calls.get(k) + " of " + arguments);
            }
        }));
    }
}
