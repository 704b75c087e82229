package jcl.rewriter;

import java.util.stream.IntStream;

/** The instructions from {@code first} up to but excluding {@code end}. */
record Stretch(int first, int end) {
    IntStream numbers() {
        return IntStream.range(first, end);
    }

    int size() {
        return end - first;
    }
}
