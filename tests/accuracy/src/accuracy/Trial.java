package accuracy;

import accuracy.Reference.Value;
import java.util.Arrays;
import jcl.Device;
import jcl.Resident;

/**
 * Tries the functions in one precision. One device computes the results, and a judge, which may be the same one, makes
 * the arguments and the references. The reference for a float is the function in double precision.
 */
final class Trial {
    private static final Function[] FUNCTIONS = Function.values();
    private static final int PAIRS_PER_STRIP = 32;

    private final Device device;
    private final Device judge;
    private final boolean isFloat;
    private final long[] xs;
    private final long[] ys;
    private final long[] results;
    /** These have an element for each strip of the arrays above. */
    private final double[] errors;
    private final long[] worstXs;
    private final long[] worstYs;
    private final long[] disorders;
    private final long[] checksums;

    /** {@code disorders} counts the neighbours whose results are in the wrong order. */
    record Outcome(double error, double x, double y, long disorders, long checksum) { }

    Trial(Device device, Device judge, boolean isFloat, int size) {
        this.device = device;
        this.judge = judge;
        this.isFloat = isFloat;
        xs = new long[size];
        ys = new long[size];
        results = new long[size];
        errors = new double[size / 2 / PAIRS_PER_STRIP];
        worstXs = new long[errors.length];
        worstYs = new long[errors.length];
        disorders = new long[errors.length];
        checksums = new long[errors.length];
    }

    /** Tries one in {@code share} of the rounds. If {@code isEveryFloat}, each float is paired with the next. */
    Outcome run(Function function, long count, int share, boolean isEveryFloat) {
        Arrays.fill(errors, 0);
        Arrays.fill(disorders, 0);
        Arrays.fill(checksums, 0);
        // A number in place of the constant lets one kernel serve all functions.
        int which = function.ordinal();
        Resident kept = judge.keep(device == judge
            ? new Object[] {xs, ys, results, errors, worstXs, worstYs, disorders, checksums} : new Object[0]);
        try (kept) {
            for (long first = 0; first < count; first += (long) xs.length * share) {
                fill(which, first, isEveryFloat);
                compute(which);
                compare(which);
            }
        }
        int worst = 0;
        for (int strip = 0; strip < errors.length; strip++) {
            worst = errors[strip] > errors[worst] ? strip : worst;
        }
        return new Outcome(errors[worst], number(worstXs[worst]), number(worstYs[worst]),
            Arrays.stream(disorders).sum(), Arrays.stream(checksums).sum());
    }

    private double number(long bits) {
        return isFloat ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private void fill(int which, long first, boolean isEveryFloat) {
        if (isEveryFloat) {
            judge.forEach(xs.length, i -> {
                xs[i] = (first + i + 1) / 2;
                ys[i] = 0;
            });
        } else {
            judge.forEach(xs.length, i -> Arguments.put(FUNCTIONS[which], isFloat, first + i, xs, ys, i));
        }
    }

    private void compute(int which) {
        if (isFloat) {
            device.forEach(xs.length, i -> results[i] = Float.floatToIntBits(
                FUNCTIONS[which].of(Float.intBitsToFloat((int) xs[i]), Float.intBitsToFloat((int) ys[i]))));
        } else {
            device.forEach(xs.length, i -> results[i] = Double.doubleToLongBits(
                FUNCTIONS[which].of(Double.longBitsToDouble(xs[i]), Double.longBitsToDouble(ys[i]))));
        }
    }

    private interface Oracle {
        Value of(double x, double y);
    }

    private void compare(int which) {
        boolean isPeriodic = FUNCTIONS[which].isPeriodic();
        if (isFloat) {
            judge.forEach(errors.length,
                strip -> compare(strip, isPeriodic, (x, y) -> Value.of(Pair.of(FUNCTIONS[which].of(x, y)))));
        } else {
            judge.forEach(errors.length,
                strip -> compare(strip, isPeriodic, (x, y) -> Reference.of(FUNCTIONS[which], x, y)));
        }
    }

    private void compare(int strip, boolean isPeriodic, Oracle oracle) {
        Value previous = Value.of(Pair.of(0));
        for (int k = 0; k < 2 * PAIRS_PER_STRIP; k++) {
            int i = 2 * (strip + k / 2 * errors.length) + k % 2;
            Value exact = oracle.of(number(xs[i]), number(ys[i]));
            double error = error(number(results[i]), exact);
            if (error > errors[strip]) {
                errors[strip] = error;
                worstXs[strip] = xs[i];
                worstYs[strip] = ys[i];
            }
            // A periodic function may turn between neighbours that are far apart.
            if (k % 2 == 1 && !(isPeriodic && Math.abs(number(xs[i]) - number(xs[i - 1])) > 0x1p-4)) {
                Pair rise = exact.fraction().minus(previous.fraction().scaled(previous.exponent() - exact.exponent()));
                double step = number(results[i]) - number(results[i - 1]);
                disorders[strip] += Math.signum(rise.high()) * step < 0 ? 1 : 0;
            }
            previous = exact;
            checksums[strip] += Arguments.mix(Arguments.mix(Arguments.mix(xs[i]) + ys[i]) + results[i]);
        }
    }

    /** In ulps of the exact value. Infinity counts as the number after the greatest. */
    private double error(double result, Value exact) {
        double high = exact.fraction().high();
        if (high == 0 || !Double.isFinite(high)) {
            return Double.compare(result, high) == 0 ? 0 : Double.POSITIVE_INFINITY;
        }
        if (Double.isNaN(result) || Math.copySign(1, result) != Math.signum(high)) {
            return Double.POSITIVE_INFINITY;
        }
        int greatest = isFloat ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
        double inward = high * exact.fraction().low() < 0 ? Math.nextAfter(high, 0) : high;
        int exponent = Math.getExponent(inward) + exact.exponent();
        if (exponent > greatest && Double.isInfinite(result)) {
            return 0;
        }
        int unit = Math.max(exponent, 1 - greatest) - (isFloat ? 23 : 52);
        double units = Double.isInfinite(result) ? Math.scalb(Math.signum(result), greatest + 1 - unit)
            : Math.scalb(result, -unit);
        Pair wanted = exact.fraction().scaled(exact.exponent() - unit);
        return Math.abs(units - wanted.high() - wanted.low());
    }
}
