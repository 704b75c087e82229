package language;

import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Faults that random programs found, shrunk. */
class RegressionsTest extends AgainstJava {
    static final class Link {
        Link next;
    }

    private static int twice(IntUnaryOperator step, int value) {
        return step.applyAsInt(step.applyAsInt(value));
    }

    @Test
    void aLinkLoadedOnTheDeviceIsComparedWithOneInAField() {
        Link[] links = {new Link(), new Link(), new Link()};
        for (int i = 0; i < links.length; i++) {
            links[i].next = links[(i + 1) % links.length];
        }
        Link ring = links[0];
        agrees(i -> {
            Link element = links[0];
            out[i] = (in[i] > 0 ? ring.next.next : element).next == ring ? 1 : 0;
        });
    }

    @Test
    void aMethodUsedInsideALambdaThatItCallsIsNotRecursion() {
        agrees(i -> out[i] = twice(x -> twice(y -> y * 3 + i, x), in[i]));
    }

    /** NVIDIA's assembler fused these once it had unrolled the loop and found the factors to be constants. */
    @Test
    void aProductOfLateConstantsIsRoundedBeforeItIsAdded() {
        agrees(i -> {
            float value = in[i];
            for (int factor : new int[] {i, 1, 4, 5, -6, 7}) {
                for (int k = Integer.MAX_VALUE - 5; k > 0; k += 2) {
                    value = -60.761948f;
                }
                if (in[i] % 9 == 3) {
                    break;
                }
                value += value * factor + value * value;
            }
            real[i] = value;
        });
    }

    /** NVIDIA's compiler made a product of the quotient, and fused that, which shows in a denormal. */
    @Test
    void aQuotientByAPowerOfTwoIsRoundedBeforeItIsAdded() {
        agrees(i -> {
            float tiny = Float.intBitsToFloat(in[i] & 255);
            float value = tiny / 2 + tiny;
            for (int shift = 1; shift < 3; shift++) {
                value = value / (1 << shift) + tiny;
            }
            real[i] = value;
        });
    }

    /** A scalb ends in a product, of constants once the loop is unrolled. Its rounding shows in a denormal. */
    @Test
    void aScaledNumberIsRoundedBeforeItIsAdded() {
        agrees(i -> {
            float tiny = Float.intBitsToFloat(in[i] & 255);
            double tinier = Double.longBitsToDouble(in[i] & 255);
            long floats = Float.floatToRawIntBits(Math.scalb(tiny, -1) + tiny);
            long doubles = Double.doubleToRawLongBits(Math.scalb(tinier, -1) + tinier);
            for (int odd = 1; odd < 6; odd += 2) {
                floats = floats * 512 + Float.floatToRawIntBits(Math.scalb(Float.intBitsToFloat(odd), -1) + tiny);
                doubles = doubles * 512
                    + Double.doubleToRawLongBits(Math.scalb(Double.longBitsToDouble(odd), -1) + tinier);
            }
            out[i] = floats;
            real[i] = doubles;
        });
    }

    /** Each first term is infinite, but would give a finite sum if it were fused into it as a product. */
    @Test
    void whatCouldBeAProductOverflowsBeforeItIsAdded() {
        agrees(i -> {
            float huge = Float.intBitsToFloat(0x7f7fff00 | in[i] & 255);
            double huger = Double.longBitsToDouble(0x7fefffffffffff00L | in[i] & 255);
            long infinite = infinity(huge + huge - huge) | infinity(huger + huger - huger) << 1
                | infinity(huge - -huge - huge) << 2 | infinity(huge / 0.5f - huge) << 3
                | infinity(huger / 0.5 - huger) << 4 | infinity(Math.fma(huge, 2, -0f) - huge) << 5
                | infinity(Math.scalb(huge, 1) - huge) << 6 | infinity(Math.scalb(huger, 1) - huger) << 7;
            for (int power = 0; power < 2; power++) {
                infinite = infinite << 2 | infinity(Math.scalb(0x1p127f, power) - huge)
                    | infinity(Math.scalb(0x1p1023, power) - huger) << 1;
            }
            out[i] = infinite;
        });
    }

    private static int infinity(double value) {
        return value == Double.POSITIVE_INFINITY ? 1 : 0;
    }

    /** Intel's CPU runtime regrouped this sum for the items left over from its vectors. */
    @Test
    void aLongSumIsAddedInOrder() {
        int[] terms = new Random(1).ints(300).toArray();
        agrees(i -> {
            float sum = 0;
            for (int term : terms) {
                sum += (term * 0.3f - in[i]) * 0.7f + term;
            }
            real[i] = sum;
        });
    }
}
