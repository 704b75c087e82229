package cases;

import static conformance.Inputs.floats;
import static conformance.Inputs.leftFloats;
import static conformance.Inputs.leftLongs;
import static conformance.Inputs.rightFloats;
import static conformance.Inputs.rightInts;

import conformance.Case;
import conformance.DoubleCase;
import conformance.FloatCase;
import conformance.IntCase;
import conformance.LongCase;

/** Operators and conversions of every primitive type at their edges. */
public final class Arithmetic {
    public static class IntWraparound extends IntCase {
        @Override protected void item(int i) {
            out[i] = a[i] + b[i];
            out[N + i] = a[i] - b[i];
            out[2 * N + i] = a[i] * b[i];
            out[3 * N + i] = -a[i];
            out[4 * N + i] = (a[i] & b[i]) ^ (~a[i] | 0x0F0F);
        }
    }

    public static class LongWraparound extends LongCase {
        @Override protected void item(int i) {
            out[i] = a[i] + b[i];
            out[N + i] = a[i] - b[i];
            out[2 * N + i] = a[i] * b[i];
            out[3 * N + i] = -a[i];
            out[4 * N + i] = (a[i] & b[i]) ^ (~a[i] | 0xF0F0F0F0F0L);
        }
    }

    /** A C compiler may assume that signed arithmetic never overflows and fold these tests away. */
    public static class OverflowIsObservable extends IntCase {
        @Override protected void item(int i) {
            int x = a[i];
            out[i] = x + 1 > x ? 1 : 0;
            out[N + i] = x * 2 / 2;
            out[2 * N + i] = x * x >= 0 ? 1 : 0;
        }
    }

    public static class IntDivision extends IntCase {
        @Override protected void item(int i) {
            if (b[i] != 0 && b[i] != -1) {
                out[i] = a[i] / b[i];
                out[N + i] = a[i] % b[i];
            }
            out[2 * N + i] = a[i] / 8;
            out[3 * N + i] = a[i] % -7;
        }
    }

    public static class IntMinOverMinusOne extends IntCase {
        @Override protected void item(int i) {
            if (b[i] != 0) {
                out[i] = a[i] / b[i];
                out[N + i] = a[i] % b[i];
            }
        }
    }

    public static class LongMinOverMinusOne extends LongCase {
        @Override protected void item(int i) {
            if (b[i] != 0) {
                out[i] = a[i] / b[i];
                out[N + i] = a[i] % b[i];
            }
        }
    }

    public static class IntShifts extends IntCase {
        @Override protected void item(int i) {
            out[i] = a[i] << b[i];
            out[N + i] = a[i] >> b[i];
            out[2 * N + i] = a[i] >>> b[i];
            out[3 * N + i] = a[i] << 33;
        }
    }

    public static class LongShifts extends LongCase {
        final int[] distance = rightInts();

        @Override protected void item(int i) {
            out[i] = a[i] << distance[i];
            out[N + i] = a[i] >> distance[i];
            out[2 * N + i] = a[i] >>> distance[i];
            out[3 * N + i] = 1L << distance[i];
        }
    }

    public static class LongComparisons extends LongCase {
        @Override protected void item(int i) {
            out[i] = a[i] < b[i] ? 1 : 0;
            out[N + i] = a[i] >= b[i] ? 1 : 0;
            out[2 * N + i] = a[i] == b[i] ? 1 : 0;
        }
    }

    public static class IntegerCasts extends LongCase {
        @Override protected void item(int i) {
            int x = (int) a[i];
            out[i] = x;
            out[N + i] = (byte) x;
            out[2 * N + i] = (short) x;
            out[3 * N + i] = (char) x;
            out[4 * N + i] = x & 0xFFFFFFFFL;
            out[5 * N + i] = (long) x * x;
        }
    }

    public static class FloatCastsSaturate extends FloatCase {
        final int[] asInt = new int[N];
        final long[] asLong = new long[N];

        @Override protected void item(int i) {
            asInt[i] = (int) a[i];
            asLong[i] = (long) a[i];
        }
    }

    public static class DoubleCastsSaturate extends DoubleCase {
        final int[] asInt = new int[N];
        final long[] asLong = new long[N];
        final byte[] asByte = new byte[N];

        @Override protected void item(int i) {
            asInt[i] = (int) a[i];
            asLong[i] = (long) a[i];
            asByte[i] = (byte) a[i];
        }
    }

    public static class CastsRoundToNearest extends DoubleCase {
        final long[] whole = leftLongs();
        final float[] narrow = new float[3 * N];

        @Override protected void item(int i) {
            out[i] = whole[i];
            narrow[i] = whole[i];
            narrow[N + i] = (int) whole[i];
            narrow[2 * N + i] = (float) a[i];
        }
    }

    public static class CompoundAssignmentNarrows extends IntCase {
        @Override protected void item(int i) {
            byte tiny = (byte) a[i];
            tiny += b[i];
            short small = (short) a[i];
            small >>>= 3;
            char letter = (char) a[i];
            letter -= 70;
            int scaled = a[i] % 1000;
            scaled *= 1.5f;
            out[i] = tiny;
            out[N + i] = small;
            out[2 * N + i] = letter;
            out[3 * N + i] = scaled;
        }
    }

    /** Covers denormals, signed zeros, infinities and correctly rounded division, as does the next. */
    public static class FloatOperators extends FloatCase {
        @Override protected void item(int i) {
            out[i] = a[i] + b[i];
            out[N + i] = a[i] - b[i];
            out[2 * N + i] = a[i] * b[i];
            out[3 * N + i] = a[i] / b[i];
            out[4 * N + i] = -a[i];
        }
    }

    public static class DoubleOperators extends DoubleCase {
        @Override protected void item(int i) {
            out[i] = a[i] + b[i];
            out[N + i] = a[i] - b[i];
            out[2 * N + i] = a[i] * b[i];
            out[3 * N + i] = a[i] / b[i];
            out[4 * N + i] = -a[i];
        }
    }

    public static class FloatingRemainder extends DoubleCase {
        final float[] x = leftFloats(), y = rightFloats(), rest = new float[N];

        @Override protected void item(int i) {
            out[i] = a[i] % b[i];
            rest[i] = x[i] % y[i];
        }
    }

    public static class NoFusedMultiplyAdd extends Case {
        final float[] x = floats(1, -9, 9), y = floats(2, -9, 9), z = floats(3, -9, 9), out = new float[N];

        @Override protected void item(int i) {
            out[i] = x[i] * y[i] + z[i];
        }
    }

    public static class NanComparisons extends FloatCase {
        @Override protected void item(int i) {
            out[i] = a[i] < b[i] ? 1 : 0;
            out[N + i] = a[i] >= b[i] ? 1 : 0;
            out[2 * N + i] = !(a[i] > b[i]) ? 1 : 0;
            out[3 * N + i] = a[i] == b[i] ? 1 : 0;
            out[4 * N + i] = a[i] != a[i] ? 1 : 0;
        }
    }

    public static class SignedZero extends FloatCase {
        @Override protected void item(int i) {
            out[i] = a[i] + 0f;
            out[N + i] = 0f - a[i];
            out[2 * N + i] = a[i] * 0f;
            out[3 * N + i] = 1f / (a[i] * -0f);
        }
    }

    public static class ExtremeConstants extends DoubleCase {
        final long[] whole = new long[2 * N];

        @Override protected void item(int i) {
            out[i] = a[i] + Double.MIN_VALUE;
            out[N + i] = Double.NEGATIVE_INFINITY;
            out[2 * N + i] = Double.NaN;
            out[3 * N + i] = i * Float.MIN_VALUE;
            whole[i] = Long.MIN_VALUE + i;
            whole[N + i] = Integer.MIN_VALUE - i;
        }
    }
}
