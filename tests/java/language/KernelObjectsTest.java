package language;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Objects and arrays made on the device keep Java's identity and aliasing. */
class KernelObjectsTest extends AgainstJava {
    record Complex(double re, double im) {
        Complex times(Complex other) {
            return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
        }

        Complex plus(Complex other) {
            return new Complex(re + other.re, im + other.im);
        }
    }

    record Interval(int low, int high) {
        Interval {
            if (low > high) {
                int swapped = low;
                low = high;
                high = swapped;
            }
        }
    }

    record Pair<A, B>(A first, B second) { }

    static final class Xorshift {
        private long state;

        Xorshift(long seed) {
            state = seed * 0x9E3779B97F4A7C15L + 1;
        }

        long next() {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            return state;
        }
    }

    static final class Cell {
        int value;
        Cell other;

        Cell(int value) {
            this.value = value;
        }
    }

    static final class IntStack {
        private final int[] slots = new int[16];
        private int size;

        void push(int value) {
            slots[size++] = value;
        }

        int pop() {
            return slots[--size];
        }
    }

    static class Base {
        int hidden = 1;
        final int seenEarly;

        Base() {
            seenEarly = peek();
        }

        int peek() {
            return -1;
        }
    }

    static final class Derived extends Base {
        int hidden = 2;
        private final int late;

        Derived(int late) {
            this.late = late;
        }

        @Override
        int peek() {
            return late + hidden;
        }
    }

    @Test
    void recordsInALoop() {
        agrees(i -> {
            Complex c = new Complex(i / 40.0 - 1.5, 0.3);
            Complex z = new Complex(0, 0);
            int steps = 0;
            while (steps < 50 && z.re() * z.re() + z.im() * z.im() < 4) {
                z = z.times(z).plus(c);
                steps++;
            }
            out[i] = steps;
            real[i] = z.im();
        });
    }

    @Test
    void compactAndGenericRecords() {
        agrees(i -> {
            Pair<Interval, Long> pair = new Pair<>(new Interval(in[i], i), 7L * i);
            out[i] = pair.first().high() * 31L + pair.first().low() + pair.second();
        });
    }

    @Test
    void recordsCompareAndHashByValue() {
        agrees(i -> {
            Complex a = new Complex(i % 2 == 0 ? 0.0 : -0.0, i % 3 == 0 ? Double.NaN : 1);
            out[i] = (a.equals(new Complex(0.0, Double.NaN)) ? 1 : 0) + 2L * new Interval(in[i], 3).hashCode();
        });
    }

    @Test
    void mutableHelpers() {
        agrees(i -> {
            Xorshift random = new Xorshift(i);
            IntStack stack = new IntStack();
            for (int k = 0; k < i % 16; k++) {
                stack.push((int) random.next());
            }
            while (stack.size > 0) {
                out[i] = out[i] * 3 + stack.pop();
            }
        });
    }

    @Test
    void constructorsRunInJavasOrder() {
        agrees(i -> {
            Derived derived = new Derived(i);
            Base base = derived;
            base.hidden += 10;
            out[i] = base.seenEarly + 100L * base.peek() + 100_000L * base.hidden;
        });
    }

    @Test
    void aWriteThroughOneAliasShowsThroughTheOther() {
        agrees(i -> {
            Cell a = new Cell(1);
            Cell b = new Cell(2);
            Cell chosen = in[i] > 0 ? a : b;
            chosen.value += 10;
            a.other = chosen;
            a.other.value *= 3;
            out[i] = a.value * 1000 + b.value * 10 + (chosen == a ? 1 : 0);
        });
    }

    @Test
    void objectsSwappedInALoop() {
        agrees(i -> {
            Cell first = new Cell(i);
            Cell front = first;
            Cell back = new Cell(1);
            for (int k = 0; k < i % 5; k++) {
                back.value += front.value;
                Cell swapped = front;
                front = back;
                back = swapped;
            }
            out[i] = first.value * 1000L + front.value * 2 + (front == first ? 1 : 0);
        });
    }

    @Test
    void anObjectFromAnEarlierRoundStaysDistinct() {
        agrees(i -> {
            Cell best = null;
            Cell previous = null;
            for (int k = 0; k < 1 + i % 6; k++) {
                Cell current = new Cell(in[(i + k) % in.length] & 63);
                if (best == null || current.value > best.value) {
                    best = current;
                }
                if (previous != null) {
                    previous.value += 2;
                }
                previous = current;
            }
            out[i] = best.value * 1000 + previous.value * 2 + (best == previous ? 1 : 0);
        });
    }

    @Test
    void boxesOfEveryType() {
        agrees(i -> {
            Integer count = i;
            Long total = 5L;
            Double mean = 0.5;
            Float scale = 1.5f;
            Boolean flag = in[i] > 0;
            Character letter = (char) ('a' + i % 26);
            Short small = (short) in[i];
            Byte tiny = (byte) in[i];
            for (int k = 0; k < 3; k++) {
                count++;
                total += count;
                mean *= scale;
            }
            out[i] = total + (flag ? letter : small + tiny) + count.compareTo(40) + total.hashCode();
            real[i] = mean + (count.equals(10) ? 1 : 0);
        });
    }

    @Test
    void smallBoxesAreShared() {
        agrees(i -> {
            Object a = i * 3 - 20;
            Object b = i * 3 - 20;
            out[i] = (a == b ? 1 : 0) + (a.equals(b) ? 2 : 0);
        });
    }

    @Test
    void aBoxKeepsItsClass() {
        agrees(i -> {
            Number number = i % 3 == 0 ? (Number) i : i % 3 == 1 ? (Number) (i * 0.5) : (Number) (long) in[i];
            out[i] = number.longValue() * 4 + (number instanceof Integer ? 1 : 0) + (number.equals(2L) ? 2 : 0);
        });
    }

    @Test
    void localArraysStartZeroedEachTime() {
        agrees(i -> {
            for (int round = 0; round < 3; round++) {
                int[] counts = new int[4];
                boolean[] seen = new boolean[4];
                counts[in[i] + round & 3] += round + 1;
                seen[round] = true;
                out[i] = out[i] * 100 + counts[0] + counts[1] * 4 + (seen[0] ? 50 : 0);
            }
        });
    }

    @Test
    void aLocalArrayFromAnEarlierRoundStaysDistinct() {
        agrees(i -> {
            int[] previous = {1, 0, 0, 0, 0, 0};
            for (int row = 0; row < i % 6; row++) {
                int[] next = new int[6];
                next[0] = 1;
                for (int k = 1; k < next.length; k++) {
                    next[k] = previous[k - 1] + previous[k];
                }
                previous = next;
            }
            out[i] = previous[i % 4];
        });
    }

    @Test
    void localArraysSizedAtLaunch() {
        for (int size : new int[] {3, 40}) {
            agrees(i -> {
                double[] window = new double[size];
                for (int k = 0; k < window.length; k++) {
                    window[k] = in[(i + k) % in.length];
                }
                real[i] = window[i % size] - window[size - 1];
            });
        }
    }

    @Test
    void localMatrices() {
        agrees(i -> {
            float[][] rotation = {{0, -1}, {1, i}};
            int[][] table = new int[3][4];
            table[i % 3][i % 4] = in[i];
            table[1][2]++;
            real[i] = rotation[i & 1][i >> 1 & 1] + table[1][i % 4];
        });
    }

    @Test
    void localArraysOfObjects() {
        agrees(i -> {
            Cell shared = new Cell(i);
            Cell[] cells = {shared, new Cell(2), shared};
            cells[i % 3].value += 100;
            for (Cell cell : cells) {
                out[i] = out[i] * 1000 + cell.value;
            }
        });
    }

    @Test
    void copyingFillingAndSortingLocalArrays() {
        agrees(i -> {
            int[] original = new int[6];
            Arrays.fill(original, i);
            System.arraycopy(in, i % 9, original, 1, 4);
            int[] copy = original.clone();
            System.arraycopy(copy, 0, copy, 1, 5);
            int[] longer = Arrays.copyOf(copy, 8);
            Arrays.sort(longer);
            out[i] = 3L * original[i % 6] + longer[i % 8];
        });
    }
}
