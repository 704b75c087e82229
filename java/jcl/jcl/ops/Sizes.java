package jcl.ops;

/** Checks of arguments, and the arithmetic of cutting work into parts. */
final class Sizes {
    /** Leaves room for an index to run a little past the end without overflow. */
    private static final int MAX_ELEMENTS = Integer.MAX_VALUE - (1 << 16);

    private Sizes() {
    }

    static void require(boolean condition, String format, Object... arguments) {
        if (!condition) {
            throw new IllegalArgumentException(String.format(format, arguments));
        }
    }

    static void requireDistinct(Object input, Object output) {
        require(input != output, "the result needs an array of its own, not an input's");
    }

    /** The length of an array of that many elements. */
    static int length(long elements) {
        require(elements <= MAX_ELEMENTS, "%d elements are needed in one array, and the limit is %d", elements,
            MAX_ELEMENTS);
        return (int) elements;
    }

    static int partsOf(int total, int partSize) {
        return (int) ((total + (long) partSize - 1) / partSize);
    }
}
