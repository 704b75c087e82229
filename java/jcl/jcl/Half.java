package jcl;

/**
 * Conversions for 16-bit floats (IEEE 754 binary16) stored in a {@code short[]}, which halve the bytes to move.
 *
 * <p>They give the same bits as {@code Float.float16ToFloat} and {@code Float.floatToFloat16} of Java 20 and later, in
 * Java and on a device. A NaN stays a NaN.
 */
public final class Half {
    private static final int SIGN = 0x8000;
    private static final int INFINITY = 0x7c00;
    private static final int QUIET_NAN = 0x7e00;
    private static final int FRACTION = 0x03ff;
    private static final int SMALLEST_NORMAL = 0x0400;
    /** The fraction bits that a float has and a half lacks. */
    private static final int EXTRA_BITS = 13;
    /** The difference between the exponent biases, in a float's exponent field. */
    private static final int REBIAS = (127 - 15) << 23;

    private Half() {
    }

    /**
     * {@return the value of a half, which is always exact}
     *
     * @param half its bits
     */
    public static float toFloat(short half) {
        int sign = (half & SIGN) << 16;
        int magnitude = half & (SIGN - 1);
        if (magnitude < SMALLEST_NORMAL) {
            return Float.intBitsToFloat(sign | Float.floatToRawIntBits(magnitude * 0x1p-24f));
        }
        if (magnitude > INFINITY) {
            magnitude |= QUIET_NAN;
        }
        int rebias = magnitude >= INFINITY ? 2 * REBIAS : REBIAS;
        return Float.intBitsToFloat(sign | (magnitude << EXTRA_BITS) + rebias);
    }

    /**
     * {@return the bits of the nearest half; of the even one, if two are as near} From 65520 on that is infinity.
     *
     * @param value any float
     */
    public static short fromFloat(float value) {
        int sign = Float.floatToRawIntBits(value) >>> 16 & SIGN;
        float magnitude = Math.abs(value);
        int bits = Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
        if (Float.isNaN(value)) {
            return (short) (sign | QUIET_NAN | bits >> EXTRA_BITS & FRACTION);
        }
        if (magnitude >= 65520f) {
            return (short) (sign | INFINITY);
        }
        if (magnitude < 0x1p-14f) {
            return (short) (sign | (int) Math.rint(magnitude * 0x1p24f));
        }
        int justUnderHalf = (1 << EXTRA_BITS - 1) - 1;
        int lastKeptBit = bits >> EXTRA_BITS & 1;
        return (short) (sign | bits - REBIAS + justUnderHalf + lastKeptBit >> EXTRA_BITS);
    }
}
