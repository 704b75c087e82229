import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/** Constructs whose bytecode depends on the compiler and the target. */
public class Java8 implements IntToLongFunction {
    private static final TimeUnit[] UNITS = {TimeUnit.SECONDS, TimeUnit.DAYS, TimeUnit.HOURS};

    private enum Turn { LEFT, RIGHT, BACK }

    private final int[] table = {3, 1, 4, 1, 5, 9, 2, 6};

    private final class Walker implements AutoCloseable {
        private int position;

        private Walker(int position) {
            this.position = position;
        }

        private int step() {
            return table[position++ & 7];
        }

        @Override
        public void close() {
            position = -position;
        }
    }

    @Override
    public long applyAsLong(int i) {
        assert i >= 0 : "negative: " + i;
        return ((loops(i) * 31L + switches(i)) * 31 + nestmates(i)) * 31 + handlers(i);
    }

    private int loops(int i) {
        int sum = 0;
        rows:
        for (int row = 0; row < i % 7; row++) {
            for (int value : table) {
                if (value == row && i > 20 || value > 8 && !(i < 40)) {
                    continue rows;
                }
                if (sum > 90) {
                    break rows;
                }
                sum += value;
            }
        }
        while (sum > 10 && (sum & 1) == 0) {
            sum >>= 1;
        }
        do {
            sum += 1000;
        } while (sum < i * 50);
        return sum;
    }

    private static int switches(int i) {
        int result;
        switch (Turn.values()[i % 3]) {
            case LEFT:
                result = 1;
                break;
            case BACK:
                result = 2;
                break;
            default:
                result = 3;
        }
        switch (UNITS[i / 3 % 3]) {
            case DAYS: return result + 10;
            case SECONDS: return result + 20;
            default: return result;
        }
    }

    private int nestmates(int i) {
        Walker walker = new Walker(i);
        walker.position += 2;
        IntSupplier bound = walker::step;
        IntUnaryOperator usingThis = x -> x * table[i & 7];
        return usingThis.applyAsInt(bound.getAsInt()) + walker.position++;
    }

    private int handlers(int i) {
        Walker walker = new Walker(i);
        int result = 0;
        try (Walker resource = walker) {
            result = resource.step() / (i % 4);
        } catch (ArithmeticException | IllegalStateException e) {
            result = -7;
        } finally {
            result += walker.position;
        }
        return result;
    }
}
