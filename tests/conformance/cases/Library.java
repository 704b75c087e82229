package cases;

import static conformance.Inputs.floats;
import static conformance.Inputs.leftFloats;

import conformance.Case;
import conformance.DoubleCase;
import conformance.FloatCase;
import conformance.IntCase;
import conformance.LongCase;

/** java.lang's numeric methods and Kernel's built-ins. */
public final class Library {
    public static class MathOnInts extends IntCase {
        @Override protected void item(int i) {
            out[i] = Math.abs(a[i]);
            out[N + i] = Math.min(a[i], b[i]);
            out[2 * N + i] = Math.max(a[i], b[i]);
            out[3 * N + i] = Math.abs(a[i]) / 2;
        }
    }

    public static class MathFloorDivision extends IntCase {
        @Override protected void item(int i) {
            if (b[i] != 0) {
                out[i] = Math.floorDiv(a[i], b[i]);
                out[N + i] = Math.floorMod(a[i], b[i]);
            }
        }
    }

    public static class MathMinMaxNan extends FloatCase {
        @Override protected void item(int i) {
            out[i] = Math.min(a[i], b[i]);
            out[N + i] = Math.max(a[i], b[i]);
            out[2 * N + i] = Math.abs(a[i]);
        }
    }

    public static class MathRound extends DoubleCase {
        final float[] x = leftFloats();
        final long[] rounded = new long[2 * N];

        @Override protected void item(int i) {
            rounded[i] = Math.round(a[i]);
            rounded[N + i] = Math.round(x[i]);
        }
    }

    public static class MathExactFunctions extends DoubleCase {
        @Override protected void item(int i) {
            out[i] = Math.sqrt(a[i]);
            out[N + i] = Math.floor(a[i]);
            out[2 * N + i] = Math.ceil(a[i]);
            out[3 * N + i] = Math.rint(a[i]);
        }
    }

    public static class MathSignumAndFma extends DoubleCase {
        @Override protected void item(int i) {
            out[i] = Math.signum(a[i]);
            out[N + i] = Math.fma(a[i], b[i], 0.1);
            out[2 * N + i] = Math.copySign(a[i], i % 2 == 0 ? -0.0 : 1);
            out[3 * N + i] = Math.toRadians(a[i]);
        }
    }

    public static class MathTranscendentals extends DoubleCase {
        @Override protected int ulps() { return 8; }

        @Override protected void item(int i) {
            out[i] = Math.sin(a[i]);
            out[N + i] = Math.cos(a[i]);
            out[2 * N + i] = Math.tan(a[i]);
            out[3 * N + i] = Math.exp(a[i]);
            out[4 * N + i] = Math.log(a[i]);
            out[5 * N + i] = Math.atan2(a[i], b[i]);
        }
    }

    /** Java and C disagree on some special cases, such as pow(1, NaN). */
    public static class MathPow extends DoubleCase {
        @Override protected int ulps() { return 18; }

        @Override protected void item(int i) {
            out[i] = Math.pow(a[i], b[i]);
        }
    }

    public static class IntegerBits extends IntCase {
        @Override protected void item(int i) {
            out[i] = Integer.bitCount(a[i]);
            out[N + i] = Integer.numberOfLeadingZeros(a[i]);
            out[2 * N + i] = Integer.numberOfTrailingZeros(a[i]);
            out[3 * N + i] = Integer.rotateLeft(a[i], b[i]);
            out[4 * N + i] = Integer.reverse(a[i]);
            out[5 * N + i] = Integer.highestOneBit(a[i]);
            out[6 * N + i] = Integer.compare(a[i], b[i]);
        }
    }

    public static class LongBits extends LongCase {
        @Override protected void item(int i) {
            out[i] = Long.bitCount(a[i]);
            out[N + i] = Long.numberOfLeadingZeros(a[i]);
            out[2 * N + i] = Long.numberOfTrailingZeros(a[i]);
            out[3 * N + i] = Long.rotateRight(a[i], (int) b[i]);
            out[4 * N + i] = Long.reverseBytes(a[i]);
            out[5 * N + i] = Long.signum(a[i]);
            out[6 * N + i] = Long.compareUnsigned(a[i], b[i]);
        }
    }

    public static class FloatAndDoubleBits extends DoubleCase {
        final long[] bits = new long[4 * N];

        @Override protected void item(int i) {
            float narrow = (float) a[i];
            bits[i] = Double.doubleToLongBits(a[i] * b[i]);
            bits[N + i] = Float.floatToIntBits(narrow - narrow);
            bits[2 * N + i] = Double.compare(a[i], b[i]);
            bits[3 * N + i] = (Float.isNaN(narrow) ? 1 : 0) + (Double.isInfinite(a[i]) ? 2 : 0);
            out[i] = Float.intBitsToFloat(i * 0x00400801);
            out[N + i] = Double.longBitsToDouble(i * 0x0040080100200401L);
        }
    }

    public static class KernelIntBuiltIns extends IntCase {
        @Override protected void item(int i) {
            out[i] = abs(a[i]);
            out[N + i] = min(a[i], b[i]);
            out[2 * N + i] = max(a[i], b[i]);
            out[3 * N + i] = popcount(a[i]);
            out[4 * N + i] = clz(a[i]);
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[i] = Math.abs(a[i]);
                out[N + i] = Math.min(a[i], b[i]);
                out[2 * N + i] = Math.max(a[i], b[i]);
                out[3 * N + i] = Integer.bitCount(a[i]);
                out[4 * N + i] = Integer.numberOfLeadingZeros(a[i]);
            }
        }
    }

    public static class KernelFloatBuiltIns extends FloatCase {
        @Override protected void item(int i) {
            out[i] = sqrt(a[i]);
            out[N + i] = floor(a[i]);
            out[2 * N + i] = abs(a[i]);
            out[3 * N + i] = max(a[i], b[i]);
            out[4 * N + i] = round(a[i]);
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[i] = (float) Math.sqrt(a[i]);
                out[N + i] = (float) Math.floor(a[i]);
                out[2 * N + i] = Math.abs(a[i]);
                out[3 * N + i] = Math.max(a[i], b[i]);
                out[4 * N + i] = Math.round(a[i]);
            }
        }
    }

    public static class KernelTranscendentals extends Case {
        final float[] x = floats(1, 0.01f, 20), out = new float[4 * N];

        @Override protected int ulps() { return 8; }

        @Override protected void item(int i) {
            out[i] = sin(x[i]);
            out[N + i] = exp(x[i]);
            out[2 * N + i] = log(x[i]);
            out[3 * N + i] = atan(x[i]);
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[i] = (float) Math.sin(x[i]);
                out[N + i] = (float) Math.exp(x[i]);
                out[2 * N + i] = (float) Math.log(x[i]);
                out[3 * N + i] = (float) Math.atan(x[i]);
            }
        }
    }
}
