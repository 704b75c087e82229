package accuracy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;

/**
 * Math's functions to about 90 bits, in Java that a device can run. They share no method or constant with jcl's own:
 * they sum Taylor's series, and an inverse function corrects a first guess with a step of Newton's method.
 */
final class Reference {
    private static final int TERMS = 26;
    private static final int BITS = 1400;
    private static final int DIGIT_BITS = 24;
    private static final int DIGITS = 11;
    private static final BigInteger PI_BITS = series(5, -1).shiftLeft(4).subtract(series(239, -1).shiftLeft(2));
    private static final Pair HALF_PI = pair(PI_BITS.shiftRight(1));
    private static final Pair LN2 = pair(series(3, 1).shiftLeft(1));
    private static final Pair LN10 = pair(series(3, 1).multiply(BigInteger.valueOf(6)).add(series(9, 1).shiftLeft(1)));
    private static final Pair[] INVERSE_FACTORIALS = new Pair[TERMS + 2];
    /** The digits of 2 / pi in base 2^24, after three zeros. */
    private static final long[] QUARTERS = new long[BITS / DIGIT_BITS];

    static {
        INVERSE_FACTORIALS[0] = Pair.of(1);
        for (int k = 1; k < INVERSE_FACTORIALS.length; k++) {
            INVERSE_FACTORIALS[k] = INVERSE_FACTORIALS[k - 1].over(Pair.of(k));
        }
        BigInteger quarters = BigInteger.TWO.shiftLeft(2 * BITS).divide(PI_BITS);
        for (int k = 0; k < QUARTERS.length; k++) {
            QUARTERS[k] = quarters.shiftRight(BITS - DIGIT_BITS * (k - 2)).longValue() & (1 << DIGIT_BITS) - 1;
        }
    }

    /** The number {@code fraction * 2^exponent}, which may be outside the range of a double. */
    record Value(Pair fraction, int exponent) {
        static Value of(Pair number) {
            return new Value(number, 0);
        }

        Value withSignOf(double x) {
            return x < 0 ? new Value(fraction.negated(), exponent) : this;
        }
    }

    private Reference() {
    }

    /** Gives atanh(1 / n) if the sign is 1, and atan(1 / n) if it is -1, times 2^BITS. */
    private static BigInteger series(int n, int sign) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(BITS).divide(BigInteger.valueOf(n));
        for (int k = 1; power.signum() != 0; k += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(k)));
            power = power.divide(BigInteger.valueOf((long) sign * n * n));
        }
        return sum;
    }

    private static Pair pair(BigInteger bits) {
        return Pair.of(new BigDecimal(bits).divide(BigDecimal.valueOf(2).pow(BITS), new MathContext(60)));
    }

    /** The arguments are finite, not zero, and in the function's domain. */
    static Value of(Function function, double x, double y) {
        boolean isTiny = Math.abs(x) < 0x1p-200;
        return switch (function) {
            case SIN, COS, TAN -> isTiny ? Value.of(Pair.of(function == Function.COS ? 1 : x)) : circular(function, x);
            case ASIN, ACOS, ATAN, ATAN2 -> inverseCircular(function, x, y);
            case SINH, COSH, TANH -> isTiny ? Value.of(Pair.of(function == Function.COSH ? 1 : x))
                : hyperbolic(function, x);
            case EXP -> exp(Pair.of(x));
            case EXPM1 -> x > 200 ? exp(Pair.of(x)) : Value.of(isTiny ? Pair.of(x) : expm1(Pair.of(x)));
            case LOG, LOG10, LOG1P, POW -> logarithmic(function, x, y);
            case CBRT -> cbrt(Math.abs(x)).withSignOf(x);
            case HYPOT -> hypot(x, y);
        };
    }

    /** Sums x^k / (first + step k)! over k. */
    private static Pair taylor(Pair x, int first, int step) {
        Pair sum = Pair.of(0);
        for (int k = TERMS / step; k >= 0; k--) {
            sum = sum.times(x).plus(INVERSE_FACTORIALS[first + step * k]);
        }
        return sum;
    }

    /** Gives e^x / 2^k - 1, with k as the exponent. */
    private static Value reducedExp(Pair x) {
        Pair bounded = Math.abs(x.high()) < 1000 ? x : Pair.of(Math.copySign(1000, x.high()));
        double k = Math.rint(bounded.high() / LN2.high());
        Pair r = bounded.minus(LN2.times(k));
        return new Value(r.times(taylor(r, 1, 1)), (int) k);
    }

    private static Value exp(Pair x) {
        Value reduced = reducedExp(x);
        return new Value(reduced.fraction.plus(1), reduced.exponent);
    }

    private static Pair expm1(Pair x) {
        Value reduced = reducedExp(x);
        return reduced.exponent == 0 ? reduced.fraction : reduced.fraction.plus(1).scaled(reduced.exponent).plus(-1);
    }

    private static Value hyperbolic(Function function, double x) {
        double size = Math.abs(x);
        double sign = function == Function.COSH ? 1 : x;
        Value power = reducedExp(Pair.of(size));
        if (size > 50) {
            return (function == Function.TANH ? Value.of(Pair.of(1))
                : new Value(power.fraction.plus(1), power.exponent - 1)).withSignOf(sign);
        }
        Pair less = power.fraction.scaled(power.exponent).plus(Pair.sum(Math.scalb(1.0, power.exponent), -1));
        Pair sinh = less.plus(less.over(less.plus(1))).scaled(-1);
        Pair cosh = less.plus(1).minus(sinh);
        return Value.of(function == Function.SINH ? sinh : function == Function.COSH ? cosh : sinh.over(cosh))
            .withSignOf(sign);
    }

    /** It is also right for a denormal. */
    private static int exponentOf(double x) {
        return Math.abs(x) < Double.MIN_NORMAL ? Math.getExponent(x * 0x1p60) - 60 : Math.getExponent(x);
    }

    /** With a guess g at ln(1 + f), the rest is ln(1 + d), where d = (1 + f) e^-g - 1. */
    private static Pair smallLog1p(Pair f) {
        double guess = Math.log1p(f.high());
        Pair d = f.plus(f.plus(1).times(expm1(Pair.of(-guess))));
        return d.plus(-d.high() * d.high() / 2).plus(guess);
    }

    private static Value logarithmic(Function function, double x, double y) {
        boolean isSmall = function == Function.LOG1P && Math.abs(x) < 0.25;
        if (isSmall && Math.abs(x) < 0x1p-200) {
            return Value.of(Pair.of(x));
        }
        Pair number = function == Function.LOG1P ? Pair.sum(1, x) : Pair.of(Math.abs(x));
        int k = isSmall ? 0 : exponentOf(number.high() * (number.high() < 2 ? 1.5 : 1));
        Pair log = smallLog1p(isSmall ? Pair.of(x) : number.scaled(-k).plus(-1)).plus(LN2.times(k));
        if (function == Function.POW) {
            return exp(log.times(Math.max(-0x1p100, Math.min(y, 0x1p100)))).withSignOf(y % 2 == 0 ? 1 : x);
        }
        return Value.of(function == Function.LOG10 ? log.over(LN10) : log);
    }

    private record Direction(Pair cos, Pair sin) {
        Direction turned(long quarters) {
            Direction half = (quarters & 1) == 0 ? this : new Direction(sin.negated(), cos);
            return (quarters & 2) == 0 ? half : new Direction(half.cos.negated(), half.sin.negated());
        }
    }

    /** Multiplies x by 2 / pi as one does on paper, from the last digit that matters to the units. */
    private static Direction direction(double size) {
        long quarters = 0;
        Pair r = Pair.of(size);
        if (size > 0.78) {
            int place = Math.floorDiv(Math.getExponent(size) - 52, DIGIT_BITS);
            double whole = Math.scalb(size, -DIGIT_BITS * place);
            long[] digits = new long[DIGITS];
            for (int part = 3; part >= 0; part--) {
                long digit = (long) Math.scalb(whole, -DIGIT_BITS * part);
                whole -= Math.scalb((double) digit, DIGIT_BITS * part);
                for (int k = 0; k < DIGITS; k++) {
                    digits[k] += digit * QUARTERS[Math.max(place + part + k + 2, 0)];
                }
            }
            Pair fraction = Pair.of(0);
            for (int k = DIGITS - 1; k > 0; k--) {
                long carry = digits[k] + (1 << DIGIT_BITS - 1) >> DIGIT_BITS;
                digits[k - 1] += carry;
                fraction = fraction.plus(digits[k] - (carry << DIGIT_BITS)).times(0x1p-24);
            }
            quarters = digits[0];
            r = fraction.times(HALF_PI);
        }
        Pair negatedSquare = r.times(r).negated();
        return new Direction(taylor(negatedSquare, 0, 2), r.times(taylor(negatedSquare, 1, 2))).turned(quarters);
    }

    private static Value circular(Function function, double x) {
        Direction direction = direction(Math.abs(x));
        return function == Function.COS ? Value.of(direction.cos)
            : Value.of(function == Function.SIN ? direction.sin : direction.sin.over(direction.cos)).withSignOf(x);
    }

    /** Each is the angle of a point. Turning that back by a guess leaves an angle that equals its tangent. */
    private static Value inverseCircular(Function function, double x, double y) {
        boolean isOnCircle = function == Function.ASIN || function == Function.ACOS;
        Pair other = isOnCircle ? Pair.sum(1, x).times(Pair.sum(1, -x)).root()
            : Pair.of(function == Function.ATAN ? 1 : y);
        Pair rise = function == Function.ACOS ? other : Pair.of(Math.abs(x));
        Pair run = function == Function.ACOS ? Pair.of(x) : other;
        double sign = function == Function.ACOS ? 1 : x;
        int riseExponent = exponentOf(rise.high());
        int runExponent = exponentOf(run.high());
        if (run.high() > 0 && riseExponent < runExponent - 200) {
            Pair slope = rise.scaled(-riseExponent).over(run.scaled(-runExponent));
            return new Value(slope, riseExponent - runExponent).withSignOf(sign);
        }
        rise = rise.scaled(-Math.max(riseExponent, runExponent));
        run = run.scaled(-Math.max(riseExponent, runExponent));
        double guess = Math.atan2(rise.high(), run.high());
        Direction direction = direction(guess);
        Pair across = rise.times(direction.cos).minus(run.times(direction.sin));
        Pair along = run.times(direction.cos).plus(rise.times(direction.sin));
        return Value.of(across.over(along).plus(guess)).withSignOf(sign);
    }

    private static Value cbrt(double size) {
        int exponent = Math.floorDiv(exponentOf(size), 3);
        double number = Math.scalb(size, -3 * exponent);
        double guess = Math.cbrt(number);
        Pair square = Pair.product(guess, guess);
        return new Value(Pair.of(number).minus(square.times(guess)).over(square.times(3)).plus(guess), exponent);
    }

    private static Value hypot(double x, double y) {
        int exponent = Math.max(exponentOf(x), exponentOf(y));
        double a = Math.scalb(x, -exponent);
        double b = Math.scalb(y, -exponent);
        return new Value(Pair.product(a, a).plus(Pair.product(b, b)).root(), exponent);
    }
}
