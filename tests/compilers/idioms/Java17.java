import java.util.function.IntToLongFunction;

/** Records, sealed types, patterns of instanceof and switch expressions. */
public class Java17 implements IntToLongFunction {
    private sealed interface Token permits Digit, Sign { }

    private record Digit(int value) implements Token { }

    private enum Sign implements Token { PLUS, MINUS }

    @Override
    public long applyAsLong(int i) {
        Token token = i % 3 == 0 ? new Digit(i % 10) : i % 3 == 1 ? Sign.PLUS : Sign.MINUS;
        if (token instanceof Digit digit) {
            return digit.equals(new Digit(3)) ? -1 : digit.value();
        }
        return switch ((Sign) token) {
            case PLUS -> 1;
            case MINUS -> {
                int divisor = i % 4;
                yield divisor == 0 ? -2 : 60 / divisor;
            }
        };
    }
}
