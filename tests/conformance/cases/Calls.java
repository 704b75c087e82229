package cases;

import static conformance.Inputs.floats;

import conformance.Case;
import conformance.IntCase;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Every way of calling a method. */
public final class Calls {
    public static class InstanceMethods extends IntCase {
        private int twice(int x) { return 2 * x; }
        int blend(int x, int y) { return twice(x) ^ y; }

        @Override protected void item(int i) {
            out[i] = blend(twice(a[i]), blend(b[i], i));
        }
    }

    static final class Hashing {
        static int scramble(int x) { return fold(x * 0x45D9F3B); }
        static int fold(int x) { return x ^ (x >> 16); }
    }

    public static class StaticMethods extends IntCase {
        static int triple(int x) { return 3 * x; }

        @Override protected void item(int i) {
            out[i] = Hashing.scramble(triple(a[i]));
        }
    }

    public static class Overloads extends IntCase {
        int kind(int x) { return 1; }
        int kind(long x) { return 2; }
        int kind(float x) { return 3; }
        int kind(int x, int y) { return 4; }

        @Override protected void item(int i) {
            out[i] = kind(i) + 10 * kind((long) i) + 100 * kind(i * 1f) + 1000 * kind(i, i);
        }
    }

    abstract static class Scaling extends IntCase {
        int scale(int x) { return x * 3 + offset(); }
        int offset() { return 1; }
    }

    public static class SuperAndOverride extends Scaling {
        @Override int scale(int x) { return super.scale(x) * 2; }
        @Override int offset() { return 50; }

        @Override protected void item(int i) {
            out[i] = scale(a[i]);
        }
    }

    interface Stepper {
        int stride();
        default int advance(int x) { return x + stride() * base(); }
        static int base() { return 10; }
    }

    public static class DefaultMethod extends IntCase implements Stepper {
        @Override public int stride() { return 4; }

        @Override protected void item(int i) {
            out[i] = advance(a[i]);
        }
    }

    abstract static class Shape {
        abstract int area(int size);
    }

    static class Square extends Shape {
        @Override int area(int size) { return size * size; }
    }

    static class Frame extends Square {
        final int border;
        Frame(int border) { this.border = border; }
        @Override int area(int size) { return super.area(size) - super.area(size - 2 * border); }
    }

    public static class VirtualCallOnField extends IntCase {
        final Shape first = new Square(), second = new Frame(3);

        @Override protected void item(int i) {
            out[i] = first.area(i);
            out[N + i] = second.area(i);
        }
    }

    public static class InterfaceCallOnField extends IntCase {
        final Stepper stepper = new Stepper() {
            @Override public int stride() { return 9; }
        };

        @Override protected void item(int i) {
            out[i] = stepper.advance(a[i]);
        }
    }

    public static class ArrayParameterRead extends IntCase {
        int pair(int[] values, int i) { return values[i] - values[N - 1 - i]; }

        @Override protected void item(int i) {
            out[i] = pair(a, i) ^ pair(b, i);
        }
    }

    public static class ArrayParameterWritten extends IntCase {
        void store(int[] target, int i, int value) { target[i] = value; }

        @Override protected void item(int i) {
            store(out, i, a[i] + 1);
        }
    }

    public static class ArrayReturned extends IntCase {
        int[] side(int i) { return i % 3 == 0 ? a : b; }

        @Override protected void item(int i) {
            int[] chosen = side(i);
            out[i] = chosen[i] + chosen.length;
        }
    }

    public static Case capturedVariables() {
        float[] x = floats(1, -5, 5);
        float[] out = new float[Case.N];
        float factor = x[0];
        long offset = (long) x[1] + 7;
        return new Case() {
            @Override protected void item(int i) {
                out[i] = x[i] * factor / offset;
            }
        };
    }

    public static class LambdaInField extends IntCase {
        final IntUnaryOperator function = adder(17);

        static IntUnaryOperator adder(int amount) { return x -> x * x + amount; }

        @Override protected void item(int i) {
            out[i] = function.applyAsInt(a[i]);
        }
    }

    public static class LambdaInBody extends IntCase {
        static int reduce(int x, int y, IntBinaryOperator operator) {
            return operator.applyAsInt(operator.applyAsInt(x, y), 5);
        }

        @Override protected void item(int i) {
            out[i] = reduce(a[i], b[i], (x, y) -> x * y + i);
            out[N + i] = reduce(a[i], b[i], Math::max);
        }
    }
}
