package language;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Parallel.Body;
import org.junit.jupiter.api.Test;
import support.Properties;
import support.Warnings;

/** Corners of the language in which a plausible shortcut gives a wrong answer. */
class CornersTest extends AgainstJava {
    private static final float[] FLOATS = {0f, -0f, Float.NaN, Float.POSITIVE_INFINITY, Float.MIN_VALUE, 1 / 3f, 0.1f,
        16_777_216f, Float.MAX_VALUE, -2.5f, 1e-20f};
    private static final int[] INTS = {0, -1, 1, Integer.MIN_VALUE, Integer.MAX_VALUE, -7, 16_777_217, 1 << 30, 255};

    static class Sheep implements Cloneable {
        int wool;
        final int[] lambs = new int[2];

        Sheep copy() {
            try {
                return (Sheep) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static class Loud extends RuntimeException {
        private static final long serialVersionUID = 1;

        Loud(long[] counts, int index) {
            counts[index] += 100;
        }
    }

    static final class Broken {
        static final int VALUE = Integer.parseInt("no number");

        private Broken() {
        }
    }

    record Mixed(float real, int[] array, Integer box, char letter) { }

    enum Size { SMALL, LARGE }

    private void digest(int i, double value) {
        out[i] = Long.rotateLeft(out[i], 7) ^ Double.doubleToLongBits(value);
    }

    @Test
    void identitiesThatHoldOnlyForRealNumbers() {
        agrees(i -> {
            float x = FLOATS[i % FLOATS.length];
            float y = FLOATS[i / FLOATS.length];
            digest(i, x + 0f);
            digest(i, 0f - x);
            digest(i, x * 0f);
            digest(i, x - x);
            digest(i, x / x);
            digest(i, x / 3f);
            digest(i, x / 0x1p-140f);
            digest(i, x + 1f + 2f);
            digest(i, -(x - y));
            digest(i, x < y ? x : y);
            digest(i, x >= 0 ? x : -x);
            digest(i, x == 0 ? 0f : x);
            digest(i, !(x > y) ? 1 : x <= y ? 2 : 3);
        });
    }

    @Test
    void floatsWidenedAndNarrowedAgain() {
        agrees(i -> {
            float x = FLOATS[i % FLOATS.length];
            float y = in[i] / 7f;
            int whole = INTS[i % INTS.length];
            digest(i, (float) (y * 0.1));
            digest(i, (float) ((double) x * y + x));
            digest(i, (float) Math.sqrt((double) y * y + 0.1));
            digest(i, (float) Math.floor(y * 0.7));
            digest(i, (float) Math.max(x, 0.1) - 0.1f);
            digest(i, (float) (whole + (double) y));
            digest(i, (float) (double) ((1L << 60) + (1L << 36) + i % 3));
            digest(i, (int) (float) whole);
            digest(i, x == 0.1 ? 1 : x > 0.1 ? 2 : 3);
            digest(i, Math.round((double) x));
        });
    }

    @Test
    void identitiesThatHoldOnlyWithoutOverflow() {
        agrees(i -> {
            int x = INTS[i % INTS.length];
            int y = INTS[i / INTS.length];
            digest(i, (x + 1 > x ? 1 : 0) + (x - y < 0 ? 2 : 0) + (Math.abs(x) >= 0 ? 4 : 0) + (-x == x ? 8 : 0));
            digest(i, x * 2 / 2);
            digest(i, x / 4 + x % 4 + x / -1 + x / Integer.MIN_VALUE);
            digest(i, x << 20 << 20 >> 3 >>> 32);
            digest(i, (long) (x + y) - (long) (x * y));
            digest(i, (char) (byte) x + (short) (char) y);
            digest(i, switch (x) {
                case Integer.MIN_VALUE -> 1;
                case Integer.MAX_VALUE - 1, Integer.MAX_VALUE -> 2;
                default -> 3;
            });
        });
    }

    @Test
    void typesOfArrays() {
        Object[] things = {new int[1][1], new Integer[0], in, new Size[] {Size.SMALL}, Size.LARGE, 1.5, null, "text"};
        agrees(i -> {
            Object thing = i % 10 == 8 ? new float[1][1] : i % 10 == 9 ? new Sheep[1] : things[i % 10];
            out[i] = (thing instanceof Object[] ? 1 : 0) + (thing instanceof Cloneable ? 2 : 0)
                + (thing instanceof Number[] ? 4 : 0) + (thing instanceof java.io.Serializable ? 8 : 0)
                + (thing instanceof Comparable<?>[] ? 16 : 0) + (thing instanceof Cloneable[] ? 32 : 0)
                + (thing instanceof Comparable<?> ? 64 : 0);
        });
    }

    @Test
    void boxesOfTheHost() {
        Integer[] boxes = {1, 1000, 1000, null};
        Double[] reals = {0.0, -0.0, Double.NaN};
        agrees(i -> out[i] = (boxes[i % 4] == boxes[i / 4 % 4] ? 1 : 0) + (Objects.equals(boxes[i % 4], 1000) ? 2 : 0)
            + (reals[i % 3].equals(i % 2 == 0 ? 0.0 : Double.NaN) ? 4 : 0));
    }

    @Test
    void largeBoxesAreDistinct() {
        agreesOrFallsBack(i -> {
            Object a = i * 9 - 300;
            Object b = i * 9 - 300;
            Object same = i % 2 == 0 ? a : b;
            Object real = 1.0;
            out[i] = (a == b ? 1 : 0) + (same == a ? 2 : 0) + (real == (Object) 1.0 ? 4 : 0);
        });
    }

    @Test
    void recordsCompareArraysByIdentity() {
        agreesOrFallsBack(i -> {
            Mixed mixed = new Mixed(FLOATS[i % 3], i % 2 == 0 ? in : new int[0], i % 5 == 0 ? null : 500, 'x');
            out[i] = (mixed.equals(new Mixed(FLOATS[i % 4], in, 500, 'x')) ? 1 : 0) + (mixed.equals(null) ? 2 : 0);
        });
    }

    @Test
    void aCloneIsShallow() {
        agreesOrFallsBack(i -> {
            Sheep sheep = new Sheep();
            Sheep dolly = sheep.copy();
            dolly.wool = i;
            dolly.lambs[1] = i + 1;
            out[i] = sheep.wool * 1000 + sheep.lambs[1];
        });
    }

    @Test
    void theConstructorOfAnExceptionRunsOnce() {
        agreesOrFallsBack(i -> {
            try {
                if (i % 2 == 0) {
                    throw new Loud(out, i);
                }
            } catch (Loud e) {
                out[i]++;
            }
        });
    }

    @Test
    void theConstructorOfAnEscapingExceptionHasItsEffectOnce() {
        Body body = i -> {
            if (i == 5) {
                throw new Loud(out, i);
            }
        };
        Properties.with("jcl.strict", "false",
            () -> Warnings.during(() -> assertThrows(Loud.class, () -> Device.best().forEach(ITEMS, body))));
        assertEquals(100, out[5]);
    }

    @Test
    void theMessageOfACaughtExceptionIsStillEvaluated() {
        agrees(i -> {
            int calls = 0;
            try {
                throw new IllegalStateException("call " + calls++ + " of " + 10 / (i % 3) + out[i]++);
            } catch (IllegalStateException e) {
                out[i] += 10 * calls;
            } catch (ArithmeticException e) {
                out[i] -= calls;
            }
        });
    }

    @Test
    void anExceptionInFinallyReplacesTheFirst() {
        agrees(i -> {
            try {
                try {
                    out[i] = in[i + 30];
                } finally {
                    real[i] = 6 / (i % 2);
                }
            } catch (ArithmeticException e) {
                out[i] = -1;
            } catch (IndexOutOfBoundsException e) {
                out[i] = -2;
            }
        });
    }

    @Test
    void aFailingInitialiserThatNoItemReaches() {
        agreesOrFallsBack(i -> out[i] = in[i] > 5000 ? Broken.VALUE : 1);
    }

    @Test
    void identityHashesAndNames() {
        Object token = new Object();
        agreesOrFallsBack(i -> out[i] = token.hashCode());
        agreesOrFallsBack(i -> out[i] = Size.values()[i & 1].hashCode());
        agreesOrFallsBack(i -> out[i] = Size.values()[i & 1].name().charAt(0));
        agreesOrFallsBack(i -> out[i] = System.identityHashCode(in));
    }

    @Test
    void valuesGivesAFreshArray() {
        agreesOrFallsBack(i -> {
            Size[] sizes = Size.values();
            sizes[i & 1] = Size.LARGE;
            out[i] = Size.values()[0].ordinal() + 2 * sizes[0].ordinal();
        });
        agreesOrFallsBack(i -> out[i] = Size.values() == Size.values() ? 1 : 0);
    }

    @Test
    void stringConstants() {
        String text = "kernel";
        String other = new String(text);
        agreesOrFallsBack(i -> out[i] = (i % 2 == 0 ? text : other) == (Object) "kernel" ? 1 : 0);
        agreesOrFallsBack(i -> out[i] = "0123456789abcdef\u20ac".charAt(i % 17));
        agreesOrFallsBack(i -> out[i] = switch (i % 2 == 0 ? "even" : "odd") {
            case "even" -> 1;
            default -> 2;
        });
    }

    @Test
    void classesOfTheJdk() {
        BitSet bits = BitSet.valueOf(new long[] {0x5555_1234_5678L});
        List<Integer> list = List.of(4, 5, 6);
        agreesOrFallsBack(i -> out[i] = bits.get(i) ? bits.nextClearBit(i) : -1);
        agreesOrFallsBack(i -> out[i] = list.get(i % 3));
        agreesOrFallsBack(i -> out[i] = Optional.of(i).filter(x -> x % 2 == 0).map(x -> x * 3).orElse(-1));
        agreesOrFallsBack(i -> real[i] = new SplittableRandom(i).nextDouble());
        agreesOrFallsBack(i -> out[i] = new Random(i).nextInt(100));
        agreesOrFallsBack(i -> out[i] = new AtomicInteger(i).addAndGet(3));
        agreesOrFallsBack(i -> out[i] = BigInteger.valueOf(i).pow(9).bitLength());
        agreesOrFallsBack(i -> out[i] = IntStream.range(0, i).sum());
        agreesOrFallsBack(i -> out[i] = Character.toUpperCase((char) (i * 5)) + Character.digit(i, 16));
        agreesOrFallsBack(i -> out[i] =
            Arrays.equals(new float[] {FLOATS[i % 3]}, new float[] {FLOATS[i % 4]}) ? 1 : 0);
    }

    @Test
    void sortingALocalArrayOfFloats() {
        agrees(i -> {
            float[] window = new float[5];
            for (int k = 0; k < window.length; k++) {
                window[k] = FLOATS[(i + k * k) % 5];
            }
            Arrays.sort(window);
            for (float value : window) {
                digest(i, value);
            }
        });
    }
}
