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
