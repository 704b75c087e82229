import java.util.function.IntToLongFunction;

/** Pattern switches: types, guards, nested records, null, constants and enums. */
public class Java21 implements IntToLongFunction {
    private sealed interface Shape permits Circle, Frame, Mark { }

    private record Circle(int radius) implements Shape { }

    private record Frame(Shape inner, int border) implements Shape { }

    private enum Mark implements Shape { DOT, CROSS }

    private final Shape[] shapes = {new Circle(4), Mark.CROSS, new Frame(new Circle(2), 1), null, Mark.DOT};

    @Override
    public long applyAsLong(int i) {
        Shape made = i % 3 == 0 ? new Circle(i) : new Frame(i % 3 == 1 ? new Circle(i) : Mark.DOT, i);
        Object boxed = i % 2 == 0 ? (Object) i : (Object) (i / 2.0);
        return ((size(made) * 1000L + size(shapes[i % 5])) * 1000 + numbers(boxed, i % 4)) * 1000
            + marks(i % 4 == 0 ? Mark.DOT : Mark.CROSS, i);
    }

    private static int size(Shape shape) {
        return switch (shape) {
            case null -> -1;
            case Circle circle when circle.radius() > 30 -> 30;
            case Circle(int radius) -> radius;
            case Frame(Circle(int radius), int border) -> radius + border;
            case Frame frame -> -frame.border();
            case Mark.DOT -> 0;
            case Mark.CROSS -> 5;
        };
    }

    private static int numbers(Object boxed, Integer small) {
        int first = switch (boxed) {
            case Integer whole -> whole;
            case Double real -> (int) (real * 4);
            default -> 0;
        };
        return first + switch (small) {
            case 1, 2 -> 300;
            case Integer other when other > 2 -> 400;
            default -> 500;
        };
    }

    private static int marks(Mark mark, int i) {
        return switch (mark) {
            case DOT -> 1;
            case Mark other when i > 20 -> other.ordinal() + 10;
            case CROSS -> 2;
        };
    }
}
