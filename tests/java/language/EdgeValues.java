package language;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Arguments for a {@link MethodTable}: every pair of edge values, then random ones of every magnitude. */
final class EdgeValues {
    private static final long[] INTEGERS = LongStream.of(0, 1, 2, 3, 7, 31, 32, 33, 63, 64, 127, 149, 1023, 1074, 2100,
        0x3c00, 0x7c00, 46_341, 1 << 24, Integer.MAX_VALUE, 1L << 31, 3_037_000_500L, 1L << 32, (1L << 53) + 1,
        Long.MAX_VALUE, Long.MIN_VALUE).flatMap(value -> LongStream.of(value, -value)).toArray();
    private static final double[] REALS = DoubleStream.of(0, Double.MIN_VALUE, Double.MIN_NORMAL, Float.MIN_VALUE,
        Float.MIN_NORMAL, 0x1p-25, 0.49999997f, 0.49999999999999994, 0.5, 1, 1.5, Math.PI / 2, 2, 2.5, 3, Math.PI,
        10, 89, 710, 1000, 65_520, 0x1p23 + 1, 0x1p31, 0x1p52 + 1, 0x1p63, 1e22, Float.MAX_VALUE, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY).flatMap(value -> DoubleStream.of(value, -value)).toArray();

    private EdgeValues() {
    }

    /** Three columns, of which the first {@code types.size()} matter. */
    static long[][] forParameters(List<Class<?>> types, int randomCount) {
        SplittableRandom random = new SplittableRandom(5);
        int side = REALS.length + 1;
        long[][] columns = new long[3][side * side + randomCount];
        for (int k = 0; k < types.size(); k++) {
            for (int i = 0; i < columns[k].length; i++) {
                int edge = k == 0 ? i % side : k == 1 ? i / side : random.nextInt(side);
                columns[k][i] = i < side * side ? edge(types.get(k), edge) : any(types.get(k), random);
            }
        }
        return columns;
    }

    private static long edge(Class<?> type, int index) {
        return isReal(type) ? encode(type, index < REALS.length ? REALS[index] : Double.NaN)
            : INTEGERS[index % INTEGERS.length];
    }

    private static long any(Class<?> type, SplittableRandom random) {
        if (!isReal(type)) {
            return random.nextLong() >> random.nextInt(Long.SIZE);
        }
        int[] spreads = {1, 4, 10, type == float.class ? 140 : 1060};
        int spread = spreads[random.nextInt(spreads.length)];
        return encode(type, Math.scalb(random.nextDouble(-1, 1), random.nextInt(-spread, spread + 1)));
    }

    private static boolean isReal(Class<?> type) {
        return type == float.class || type == double.class;
    }

    private static long encode(Class<?> type, double value) {
        return type == float.class ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    }

    static Number decode(Class<?> type, long bits) {
        if (type == float.class) {
            return Float.intBitsToFloat((int) bits);
        }
        return type == double.class ? (Number) Double.longBitsToDouble(bits) : (Number) bits;
    }

    static String describe(List<Class<?>> types, long[][] columns, int item) {
        Object[] values = new Object[types.size()];
        Arrays.setAll(values, k -> decode(types.get(k), columns[k][item]));
        return Arrays.toString(values);
    }
}
