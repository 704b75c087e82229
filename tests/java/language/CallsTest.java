package language;

import java.util.Comparator;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;

/** Every form of call reaches the method that Java picks. */
class CallsTest extends AgainstJava {
    interface Shape {
        int area();

        default int cost() {
            return markUp(area());
        }

        private int markUp(int price) {
            return price + unit();
        }

        static int unit() {
            return 3;
        }
    }

    interface Gilded extends Shape {
        @Override
        default int cost() {
            return 10 * Shape.super.cost();
        }
    }

    static class Square implements Shape {
        final int side;

        Square(int side) {
            this.side = side;
        }

        @Override
        public int area() {
            return side * side + secret();
        }

        private int secret() {
            return 1;
        }
    }

    static final class Frame extends Square implements Gilded {
        Frame(int side) {
            super(side);
        }

        @Override
        public int area() {
            return super.area() - secret();
        }

        int secret() {
            return 20;
        }
    }

    record Strip(int area) implements Shape, Comparable<Strip> {
        @Override
        public int compareTo(Strip other) {
            return Integer.compare(area, other.area);
        }
    }

    enum Operation implements IntBinaryOperator {
        ADD {
            @Override
            public int applyAsInt(int a, int b) {
                return a + b;
            }
        },
        SHIFT {
            @Override
            public int applyAsInt(int a, int b) {
                return a << b;
            }
        }
    }

    final class Cursor {
        private int position;

        int next() {
            return in[position++];
        }
    }

    private static Shape shapeOf(int i) {
        return i % 3 == 0 ? new Square(i) : i % 3 == 1 ? new Frame(i) : new Strip(i);
    }

    private static <T extends Comparable<T>> T larger(T a, T b) {
        return a.compareTo(b) >= 0 ? a : b;
    }

    private static long weigh(int scale, long... terms) {
        long sum = terms.length;
        for (long term : terms) {
            sum = sum * scale + term;
        }
        return sum;
    }

    private static int[] sorted(int a, int b) {
        return a < b ? new int[] {a, b} : new int[] {b, a};
    }

    private static void addTo(long[] target, int index, int[] terms) {
        target[index] += terms[0] - 2L * terms[1];
    }

    private int offset(int value) {
        return value + in[0];
    }

    @Test
    void virtualDefaultPrivateAndSuperCalls() {
        agrees(i -> out[i] = shapeOf(i).cost() * 10_000L + shapeOf(in[i] & 7).area());
    }

    @Test
    void objectsOfTheHostAndOfTheKernelMeet() {
        Shape[] shapes = {new Square(2), new Frame(9), new Strip(4)};
        agrees(i -> {
            Shape shape = i % 2 == 0 ? shapes[i % 3] : shapeOf(i);
            out[i] = shape.cost() * 2L + (shape == shapes[0] ? 1 : 0);
        });
    }

    @Test
    void typeTestsAndPatterns() {
        agrees(i -> {
            Object thing = i % 5 == 0 ? null : i % 5 == 1 ? in : shapeOf(i);
            if (thing instanceof Square square && square.side > 9) {
                out[i] = square instanceof Gilded ? -square.side : square.side;
            } else if (thing instanceof int[] numbers) {
                out[i] = numbers[i];
            } else {
                out[i] = (thing instanceof Comparable<?> ? 1 : 0) + (thing instanceof Shape ? 2 : 0)
                    + (thing != null && thing.getClass() == Square.class ? 4 : 0);
            }
        });
    }

    @Test
    void enumsWithBodies() {
        agrees(i -> {
            Operation operation = Operation.values()[i & 1];
            out[i] = operation.applyAsInt(in[i], i) + operation.compareTo(Operation.SHIFT) + switch (operation) {
                case ADD -> 100;
                case SHIFT -> 200;
            };
        });
    }

    @Test
    void genericBridges() {
        agrees(i -> out[i] = larger(new Strip(in[i]), new Strip(i)).area() + larger(i, 30) + larger(2L, (long) in[i]));
    }

    @Test
    void innerLocalAndAnonymousClasses() {
        agrees(i -> {
            class Skipper {
                int after(Cursor cursor) {
                    cursor.position += i / 2;
                    return cursor.next();
                }
            }
            Cursor cursor = new Cursor();
            IntSupplier supplier = new IntSupplier() {
                @Override
                public int getAsInt() {
                    return new Skipper().after(cursor) + i;
                }
            };
            out[i] = supplier.getAsInt() - 3L * cursor.next();
        });
    }

    @Test
    void arraysAsParametersAndResults() {
        agrees(i -> {
            addTo(out, i, sorted(in[i], i));
            addTo(out, i, in);
            out[i] += weigh(3) + weigh(5, i) + weigh(7, in[i], 2, i);
        });
    }

    @Test
    void lambdasMadeInTheKernel() {
        agrees(i -> {
            int[] calls = {0};
            IntUnaryOperator counted = x -> x + i + calls[0]++;
            IntFunction<IntUnaryOperator> scaler = factor -> x -> x * factor;
            IntUnaryOperator chosen = in[i] > 0 ? counted : scaler.apply(i);
            out[i] = chosen.applyAsInt(counted.applyAsInt(5)) * 10L + calls[0];
        });
    }

    @Test
    void methodReferencesOfEveryKind() {
        agrees(i -> {
            IntFunction<Shape> make = Frame::new;
            IntFunction<int[]> makeArray = int[]::new;
            ToIntFunction<Shape> unbound = Shape::cost;
            IntSupplier bound = make.apply(i)::area;
            IntUnaryOperator own = this::offset;
            BiFunction<Integer, Integer, Integer> boxing = Math::max;
            IntToDoubleFunction widening = Math::sqrt;
            out[i] = unbound.applyAsInt(shapeOf(i)) + own.applyAsInt(bound.getAsInt()) + boxing.apply(i, in[i])
                + makeArray.apply(3).length;
            real[i] = widening.applyAsDouble(i);
        });
    }

    @Test
    void lambdasCapturedFromTheHost() {
        double slope = in[3];
        DoubleUnaryOperator line = x -> slope * x + 1;
        DoubleUnaryOperator curve = line.andThen(Math::abs).compose(x -> x * x);
        LongUnaryOperator[] steps = {x -> x + 1, x -> x * in[2], Long::reverse};
        agrees(i -> {
            real[i] = curve.applyAsDouble(i);
            out[i] = steps[i % 3].applyAsLong(in[i]);
        });
    }

    @Test
    void combinatorsOfTheJdk() {
        agrees(i -> {
            IntPredicate even = x -> x % 2 == 0;
            Function<Integer, Integer> twice = x -> 2 * x;
            Comparator<Shape> order = Comparator.comparingInt(Shape::area);
            out[i] = (even.negate().or(x -> x > 50).test(i) ? 1 : 0) + twice.andThen(twice).apply(i)
                + 1000L * order.thenComparingInt(Shape::cost).compare(shapeOf(i), new Strip(100));
        });
    }

    @Test
    void smallMethodsOfTheJdk() {
        agrees(i -> out[i] = Objects.checkIndex(i, in.length) + Objects.hash(i, in[i])
            + Objects.requireNonNull(in, "in")[i] + Byte.toUnsignedInt((byte) in[i]) + Short.reverseBytes((short) i)
            + Boolean.hashCode(i > 3) + Character.compare((char) in[i], 'x')
            + java.util.Arrays.hashCode(sorted(i, 7)) + java.util.Arrays.binarySearch(sorted(3, 9), i));
    }

    @Test
    void argumentsAreEvaluatedLeftToRight() {
        agrees(i -> {
            int k = i & 1;
            int[] slots = {1, 2, 3, 4};
            slots[k++] += slots[k++] * k;
            slots[k] = k-- - k;
            out[i] = weigh(10, k++, slots[0], k *= 2, slots[1], slots[2], slots[3], k);
        });
    }

    @Test
    void aFieldThatLaterHoldsOtherClasses() {
        for (Shape shape : new Shape[] {new Square(3), new Frame(8), new Strip(5), new Square(4), null}) {
            agrees(i -> out[i] = shape == null ? -1 : shape.cost() + i);
        }
    }
}
