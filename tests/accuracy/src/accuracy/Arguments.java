package accuracy;

/**
 * Arguments that are the same on every device and JVM. They come in twos that differ by one ulp in one argument, for
 * the test of monotonicity, and they crowd round the places where an implementation changes its method.
 */
record Arguments(double x, double y) {
    private static final double[] LANDMARKS = {0.5, 1, 2, Math.sqrt(2), Math.sqrt(0.5), Math.sqrt(2) - 1,
        1 - Math.sqrt(0.5), 0x1p-12, 0x1p-26, 0x1p17, 0x1p36, 88.72283905206835, 709.782712893384};
    private static final double HALF_LN2 = 0.34657359027997264;

    /** A bijection that scrambles the bits. */
    static long mix(long bits) {
        long mixed = (bits ^ bits >>> 31) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ mixed >>> 29) * 0xd1342543de82ef95L;
        return mixed ^ mixed >>> 32;
    }

    /** From -1 to 1. */
    private static double uniform(long seed) {
        return (mix(seed) >> 10) * 0x1p-53;
    }

    private static int below(int limit, long seed) {
        return (int) ((mix(seed) >>> 33) * limit >>> 31);
    }

    private static double number(boolean isFloat, long seed) {
        double sign = uniform(seed + 1) < 0 ? -1 : 1;
        double nearOne = 1 + Math.scalb(uniform(seed + 2), -below(isFloat ? 26 : 55, seed + 3));
        double fraction = 1 + Math.abs(uniform(seed + 2));
        return sign * switch (below(8, seed)) {
            case 0 -> Math.scalb(fraction, isFloat ? below(276, seed + 3) - 149 : below(2097, seed + 3) - 1074);
            case 1 -> Math.scalb(fraction, below(100, seed + 3) - 60);
            case 2 -> Math.scalb(fraction, below(14, seed + 3) - 4);
            case 3 -> nearOne * LANDMARKS[below(LANDMARKS.length, seed + 4)];
            case 4 -> nearOne * (1 + below(1 << below(31, seed + 5), seed + 4)) * (Math.PI / 4);
            case 5 -> nearOne * (1 + below(1 << below(13, seed + 5), seed + 4)) * HALF_LN2;
            default -> 2 * (fraction - 1);
        };
    }

    /** Most exponents give a power that is in range, and some one that is near its ends. */
    private static Arguments ofPower(double base, boolean isFloat, long seed) {
        double size = Math.abs(base);
        double roughLogarithm = size > 0.5 && size < 2 ? 2.9 * (size - 1) / (size + 1) : Math.getExponent(size) + 0.5;
        double logarithm = uniform(seed + 1) * (isFloat ? 160 : 1100);
        double exponent = roughLogarithm == 0 ? logarithm : logarithm / roughLogarithm;
        return switch (below(4, seed)) {
            case 0 -> new Arguments(base, Math.copySign(Math.ceil(Math.abs(exponent)), exponent));
            case 1 -> new Arguments(size, number(isFloat, seed + 1));
            default -> new Arguments(size, exponent);
        };
    }

    private static Arguments drawn(Function function, boolean isFloat, long seed) {
        double x = number(isFloat, seed);
        double other = number(isFloat, seed + 9);
        boolean isRatio = below(2, seed + 8) == 0 && Math.abs(x) < 1e18 && Math.abs(other) < 1e18;
        return switch (function) {
            case ASIN, ACOS -> new Arguments(Math.abs(x) > 1 ? 1 / x : x, 1);
            case LOG, LOG10 -> new Arguments(Math.abs(x), 1);
            case LOG1P -> new Arguments(x <= -1 ? -x : x, 1);
            case POW -> ofPower(x, isFloat, seed + 8);
            case ATAN2, HYPOT -> new Arguments(x, isRatio ? x * other : other);
            default -> new Arguments(x, 1);
        };
    }

    /** The bits are those of floats or doubles. A step is towards zero, so that it stays in the domain. */
    static void put(Function function, boolean isFloat, long index, long[] xs, long[] ys, int at) {
        long seed = mix(index / 2 + 1);
        Arguments drawn = drawn(function, isFloat, seed);
        boolean movesY = function.takesTwo() && (seed & 1) != 0 && (function != Function.POW || drawn.x > 0);
        xs[at] = bits(drawn.x, isFloat, index % 2 == 1 && !movesY);
        ys[at] = bits(drawn.y, isFloat, index % 2 == 1 && movesY);
    }

    /** It gives no zero. */
    private static long bits(double number, boolean isFloat, boolean steps) {
        double size = Math.max(Math.abs(number), isFloat ? 2 * Float.MIN_VALUE : 2 * Double.MIN_VALUE);
        double safe = Math.copySign(size, number);
        return (isFloat ? Float.floatToRawIntBits((float) safe) : Double.doubleToRawLongBits(safe)) - (steps ? 1 : 0);
    }
}
