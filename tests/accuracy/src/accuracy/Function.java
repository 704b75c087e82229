package accuracy;

import java.util.Locale;

/** The inexact functions of Math, with what their Javadoc promises. */
enum Function {
    SIN(1, true), COS(1, true), TAN(1, true), ASIN(1, true), ACOS(1, true), ATAN(1, true), ATAN2(2, true),
    SINH(2.5, false), COSH(2.5, false), TANH(2.5, false), EXP(1, true), EXPM1(1, true), LOG(1, true), LOG10(1, true),
    LOG1P(1, true), POW(1, true), CBRT(1, false), HYPOT(1, true);

    /** In ulps of a double. Every float result is within one ulp of a float. */
    final double bound;
    final boolean isMonotonic;

    Function(double bound, boolean isMonotonic) {
        this.bound = bound;
        this.isMonotonic = isMonotonic;
    }

    boolean takesTwo() {
        return this == ATAN2 || this == POW || this == HYPOT;
    }

    boolean isPeriodic() {
        return this == SIN || this == COS || this == TAN;
    }

    double of(double x, double y) {
        return switch (this) {
            case SIN -> Math.sin(x);
            case COS -> Math.cos(x);
            case TAN -> Math.tan(x);
            case ASIN -> Math.asin(x);
            case ACOS -> Math.acos(x);
            case ATAN -> Math.atan(x);
            case ATAN2 -> Math.atan2(x, y);
            case SINH -> Math.sinh(x);
            case COSH -> Math.cosh(x);
            case TANH -> Math.tanh(x);
            case EXP -> Math.exp(x);
            case EXPM1 -> Math.expm1(x);
            case LOG -> Math.log(x);
            case LOG10 -> Math.log10(x);
            case LOG1P -> Math.log1p(x);
            case POW -> Math.pow(x, y);
            case CBRT -> Math.cbrt(x);
            case HYPOT -> Math.hypot(x, y);
        };
    }

    /** Each call has its own cast, so that a device computes it in single precision. */
    float of(float x, float y) {
        return switch (this) {
            case SIN -> (float) Math.sin(x);
            case COS -> (float) Math.cos(x);
            case TAN -> (float) Math.tan(x);
            case ASIN -> (float) Math.asin(x);
            case ACOS -> (float) Math.acos(x);
            case ATAN -> (float) Math.atan(x);
            case ATAN2 -> (float) Math.atan2(x, y);
            case SINH -> (float) Math.sinh(x);
            case COSH -> (float) Math.cosh(x);
            case TANH -> (float) Math.tanh(x);
            case EXP -> (float) Math.exp(x);
            case EXPM1 -> (float) Math.expm1(x);
            case LOG -> (float) Math.log(x);
            case LOG10 -> (float) Math.log10(x);
            case LOG1P -> (float) Math.log1p(x);
            case POW -> (float) Math.pow(x, y);
            case CBRT -> (float) Math.cbrt(x);
            case HYPOT -> (float) Math.hypot(x, y);
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
