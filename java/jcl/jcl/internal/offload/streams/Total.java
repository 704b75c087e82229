package jcl.internal.offload.streams;

import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Predicate;
import jcl.Parallel;
import jcl.internal.kernels.Fold;

/**
 * An end whose answer is the same in any order and grouping, so that a device can find all of it. Each is the sum or
 * the greatest of some longs.
 */
record Total(Kind kind, Element element, Predicate<Object> test, boolean isFiltered) {
    enum Kind { SUM, AVERAGE, COUNT, MIN, MAX, ANY, ALL, NONE }

    /** Null for any other end. */
    static Total of(String call, Object function, boolean isFiltered) {
        Element element = Element.of(call);
        boolean isWhole = element == Element.INT || element == Element.LONG;
        Kind kind = switch (call.substring(call.indexOf('.') + 1)) {
            case "sum" -> isWhole ? Kind.SUM : null;
            case "average" -> isWhole && !isFiltered ? Kind.AVERAGE : null;
            case "count" -> Kind.COUNT;
            case "min" -> element == Element.OBJECT ? null : Kind.MIN;
            case "max" -> element == Element.OBJECT ? null : Kind.MAX;
            case "anyMatch" -> Kind.ANY;
            case "allMatch" -> Kind.ALL;
            case "noneMatch" -> Kind.NONE;
            default -> null;
        };
        return kind == null ? null
            : new Total(kind, element, function == null ? null : Sink.predicate(call, function), isFiltered);
    }

    boolean isMatch() {
        return test != null;
    }

    private boolean isExtreme() {
        return kind == Kind.MIN || kind == Kind.MAX;
    }

    /** The term of an element that is filtered out. */
    long none() {
        return isExtreme() ? Long.MIN_VALUE : 0;
    }

    Sink terms() {
        Predicate<Object> predicate = test;
        return switch (kind) {
            case SUM, AVERAGE -> (x, index) -> ((Number) x).longValue();
            case COUNT -> (x, index) -> 1;
            case MIN -> (x, index) -> rank(x, -1);
            case MAX -> (x, index) -> rank(x, 0);
            case ANY, NONE -> (x, index) -> predicate.test(x) ? 1 : 0;
            case ALL -> (x, index) -> predicate.test(x) ? 0 : 1;
        };
    }

    /** As with {@code Math.max} and {@code min}, NaN beats all, and the zeros differ. */
    private static long rank(Object number, long flip) {
        if (number instanceof Double real) {
            return real.isNaN() ? Long.MAX_VALUE : inOrder(Double.doubleToRawLongBits(real)) ^ flip;
        }
        return ((Number) number).longValue() ^ flip;
    }

    /** Makes the bits of doubles sort as longs do, and undoes that. */
    private static long inOrder(long bits) {
        return bits ^ bits >> 63 >>> 1;
    }

    Fold fold(int size, Parallel.LongTerm term) {
        return isExtreme() ? Fold.maxLong(size, term) : Fold.sumLong(size, term);
    }

    long combine(long left, long right) {
        return isExtreme() ? Math.max(left, right) : left + right;
    }

    /** Whether no further element can change the answer. */
    boolean isSettledBy(long folded) {
        return isMatch() && folded != 0;
    }

    /** Longs leave no rank over to stand for no element. */
    boolean isAmbiguous(long folded) {
        return isExtreme() && element == Element.LONG && isFiltered && folded == none();
    }

    Object answer(long folded, long elements) {
        return switch (kind) {
            case SUM -> element == Element.INT ? (Object) (int) folded : (Object) folded;
            case AVERAGE -> OptionalDouble.of((double) folded / elements);
            case COUNT -> folded;
            case MIN -> extreme(folded, ~folded);
            case MAX -> extreme(folded, folded);
            case ANY -> folded != 0;
            case ALL, NONE -> folded == 0;
        };
    }

    private Object extreme(long rank, long value) {
        return switch (element) {
            case INT -> rank == none() ? OptionalInt.empty() : OptionalInt.of((int) value);
            case LONG -> OptionalLong.of(value);
            default -> rank == none() ? OptionalDouble.empty()
                : OptionalDouble.of(rank == Long.MAX_VALUE ? Double.NaN : Double.longBitsToDouble(inOrder(value)));
        };
    }
}
