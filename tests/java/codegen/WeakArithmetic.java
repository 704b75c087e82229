package codegen;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Range;
import jcl.Resident;
import jcl.internal.runtime.Forced;

/**
 * Compares each operation of a device without doubles or denormals with the JVM's: on all triples of edge values, and
 * then on random operands that favour ties, cancellation, overflow and underflow.
 */
public abstract class WeakArithmetic extends Kernel {
    private static final int CHUNK = 1 << 22;

    int operation;
    private final String[] names;
    private final int width;
    private final int bias;
    private long[] first, second, third, results;

    static final class Doubles extends WeakArithmetic {
        Doubles() {
            super(52, 1023, "+ - * / % IEEEremainder sqrt fma min max abs copySign signum nextAfter ulp scalb floor"
                + " ceil rint round (long) (int) (float) from-long from-int comparisons");
        }

        @Override
        long compute(long a, long b, long c) {
            double x = Double.longBitsToDouble(a);
            double y = Double.longBitsToDouble(b);
            return switch (operation) {
                case 0 -> bits(x + y);
                case 1 -> bits(x - y);
                case 2 -> bits(x * y);
                case 3 -> bits(x / y);
                case 4 -> bits(x % y);
                case 5 -> bits(Math.IEEEremainder(x, y));
                case 6 -> bits(Math.sqrt(x));
                case 7 -> bits(Math.fma(x, y, Double.longBitsToDouble(c)));
                case 8 -> bits(Math.min(x, y));
                case 9 -> bits(Math.max(x, y));
                case 10 -> bits(-Math.abs(x));
                case 11 -> bits(Math.copySign(x, y != y ? 1 : y));
                case 12 -> bits(Math.signum(x));
                case 13 -> bits(Math.nextAfter(x, y));
                case 14 -> bits(Math.ulp(x));
                case 15 -> bits(Math.scalb(x, (int) (c >> 51)));
                case 16 -> bits(Math.floor(x));
                case 17 -> bits(Math.ceil(x));
                case 18 -> bits(Math.rint(x));
                case 19 -> Math.round(x);
                case 20 -> (long) x;
                case 21 -> (int) x;
                case 22 -> bits((float) x);
                case 23 -> bits((double) (a >> (b & 63)));
                case 24 -> bits((double) (int) a);
                default -> flags(x < y, x <= y, x == y, x != y, x >= y, x > y);
            };
        }

        @Override
        long negatedProduct(long a, long b) {
            return bits(-Double.longBitsToDouble(a) * Double.longBitsToDouble(b));
        }
    }

    static final class Floats extends WeakArithmetic {
        Floats() {
            super(23, 127, "+ - * / % IEEEremainder sqrt fma min max abs copySign signum nextAfter ulp scalb floor ceil"
                + " rint round (long) (int) (double) narrowed-* narrowed-/ narrowed-+ narrowed-floor constants"
                + " narrowed-comparisons chain zeros comparisons");
        }

        @Override
        long compute(long a, long b, long c) {
            float x = Float.intBitsToFloat((int) a);
            float y = Float.intBitsToFloat((int) b);
            float z = Float.intBitsToFloat((int) c);
            return switch (operation) {
                case 0 -> bits(x + y);
                case 1 -> bits(x - y);
                case 2 -> bits(x * y);
                case 3 -> bits(x / y);
                case 4 -> bits(x % y);
                case 5 -> bits((float) Math.IEEEremainder(x, y));
                case 6 -> bits((float) Math.sqrt(x));
                case 7 -> bits(Math.fma(x, y, z));
                case 8 -> bits(Math.min(x, y));
                case 9 -> bits(Math.max(x, y));
                case 10 -> bits(-Math.abs(x));
                case 11 -> bits(Math.copySign(x, y != y ? 1 : y));
                case 12 -> bits(Math.signum(x));
                case 13 -> bits(Math.nextAfter(x, y));
                case 14 -> bits(Math.ulp(x));
                case 15 -> bits(Math.scalb(x, (int) c >> 22));
                case 16 -> bits((float) Math.floor(x));
                case 17 -> bits((float) Math.ceil(x));
                case 18 -> bits((float) Math.rint(x));
                case 19 -> Math.round(x);
                case 20 -> (long) x;
                case 21 -> (int) x;
                case 22 -> bits((double) x);
                case 23 -> bits((float) (x * 0.375));
                case 24 -> bits((float) (x / (double) y));
                case 25 -> bits((float) (Math.abs((double) x) + Math.max(y, 1.0)));
                case 26 -> (long) Math.floor(x);
                case 27 -> bits(x * 0x1p-130f + y * 0x1p-70f + z * 3 + Float.MIN_VALUE);
                case 28 -> flags(x < 0x1.000001p0, x <= 1e-46, 0x1.ffffffp-1 < x, x >= -1e-40, x > -1e300, 1e-44 >= x);
                case 29 -> bits(Math.fma(x * y - z, x, y + z) * z + x);
                case 30 -> bits(x + 0f) ^ bits(y * 0f) << 1 ^ bits(0f - z) << 2;
                default -> flags(x < y, x <= y, x == y, x != y, x >= y, x > 0);
            };
        }

        @Override
        long negatedProduct(long a, long b) {
            return bits(-Float.intBitsToFloat((int) a) * Float.intBitsToFloat((int) b));
        }
    }

    WeakArithmetic(int width, int bias, String names) {
        this.width = width;
        this.bias = bias;
        this.names = names.split(" ");
    }

    /** The argument is the number of random operands for each operation. */
    public static void main(String[] arguments) {
        Forced.set(Forced.WEAK);
        long count = Long.parseLong(arguments[0]);
        for (WeakArithmetic check : new WeakArithmetic[] {new Doubles(), new Floats()}) {
            check.compare(count);
            System.out.printf("%s: %d operations equal the JVM's on edge values and %d random operands each, on %s%n",
                check.getClass().getSimpleName(), check.names.length, count, Device.best().name());
        }
    }

    abstract long compute(long a, long b, long c);

    abstract long negatedProduct(long a, long b);

    @Override
    public final void run() {
        int i = getGlobalId();
        results[i] = compute(first[i], second[i], third[i]);
    }

    /** Throws an AssertionError at the first difference. */
    final void compare(long count) {
        long[] edges = edges();
        int side = edges.length;
        allocate(side * side * side);
        Arrays.setAll(first, i -> edges[i % side]);
        Arrays.setAll(second, i -> edges[i / side % side]);
        Arrays.setAll(third, i -> edges[i / side / side]);
        compareOperations();
        for (long done = 0; done < count; done += CHUNK) {
            long seed = done;
            allocate((int) Math.min(CHUNK, count - done));
            IntStream.range(0, results.length).parallel().forEach(i -> draw(i, new SplittableRandom(seed + i)));
            compareOperations();
        }
    }

    private void allocate(int length) {
        first = new long[length];
        second = new long[length];
        third = new long[length];
        results = new long[length];
    }

    @SuppressWarnings("try")
    private void compareOperations() {
        try (Resident operands = Device.best().keep(first, second, third)) {
            for (operation = 0; operation < names.length; operation++) {
                Launch launch = Device.best().execute(this, Range.of(results.length));
                if (!launch.onDevice()) {
                    throw new AssertionError(launch.reason());
                }
                IntStream.range(0, results.length).parallel().forEach(this::compareItem);
            }
        }
    }

    private void compareItem(int i) {
        long expected = compute(first[i], second[i], third[i]);
        if (results[i] != expected) {
            throw new AssertionError("%s: %s of the bits %x, %x and %x gave %x, not %x".formatted(
                getClass().getSimpleName(), names[operation], first[i], second[i], third[i], results[i], expected));
        }
    }

    private long[] edges() {
        long unit = 1L << width;
        long one = bias * unit;
        long infinity = (2L * bias + 1) * unit;
        return LongStream.of(0, 1, 3, unit - 1, unit, unit + 1, width * unit, one - unit - 1, one - unit, one - 1, one,
                one + 1, one + unit / 2, one + unit + unit / 4, one + width * unit - 1, one + 31 * unit,
                one + 63 * unit, infinity - 1, infinity, infinity + unit / 2)
            .flatMap(bits -> LongStream.of(bits, bits | infinity + unit)).toArray();
    }

    private void draw(int i, SplittableRandom random) {
        int field = switch (random.nextInt(5)) {
            case 0 -> random.nextInt(2 * width);
            case 1 -> bias + random.nextInt(-width - 4, 66);
            case 2 -> bias + (random.nextBoolean() ? -125 - random.nextInt(28) : random.nextInt(126, 129));
            default -> random.nextInt(2 * bias + 2);
        };
        int near = random.nextInt(-width - 4, width + 5) >> random.nextInt(6);
        first[i] = number(field, random);
        second[i] = switch (random.nextInt(6)) {
            case 0 -> (first[i] ^ (number(0, random) & ~((1L << width) - 1))) + random.nextInt(-3, 4);
            case 1 -> number(bias - field + near, random);
            case 2 -> number(bias + field + near, random);
            case 3 -> number(random.nextInt(2 * bias + 2), random);
            default -> number(field + near, random);
        };
        long product = negatedProduct(first[i], second[i]);
        int productField = (int) (product >> width & 2 * bias + 1);
        third[i] = switch (random.nextInt(3)) {
            case 0 -> product + random.nextInt(-2, 3);
            case 1 -> number(productField + random.nextInt(-2 * width - 6, width + 6), random);
            default -> number(random.nextInt(2 * bias + 2), random);
        };
    }

    /** Few ones, or few zeros, make ties and long carries likely. */
    private long number(int field, SplittableRandom random) {
        long fraction = switch (random.nextInt(5)) {
            case 0 -> random.nextLong() << random.nextInt(width);
            case 1 -> (1L << random.nextInt(width + 1)) - (1L << random.nextInt(width + 1)) + random.nextInt(2);
            case 2 -> 1L << random.nextInt(width) | 1L << random.nextInt(width);
            default -> random.nextLong();
        };
        long signAndField = Math.max(0, Math.min(field, 2 * bias + 1)) + (random.nextBoolean() ? 2L * bias + 2 : 0);
        return signAndField << width | fraction & (1L << width) - 1;
    }

    static long bits(double number) {
        return Double.doubleToLongBits(number);
    }

    static long bits(float number) {
        return Float.floatToIntBits(number);
    }

    static long flags(boolean a, boolean b, boolean c, boolean d, boolean e, boolean f) {
        return (a ? 1 : 0) | (b ? 2 : 0) | (c ? 4 : 0) | (d ? 8 : 0) | (e ? 16 : 0) | (f ? 32 : 0);
    }
}
