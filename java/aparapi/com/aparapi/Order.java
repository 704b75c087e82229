package com.aparapi;

/**
 * What a call of {@code execute} asks for.
 *
 * @param entry the name of the method to run; null for a {@link Kernel.Entry}
 * @param loop runs that method in Java; null for {@code run}, whose loop is made only if it is needed
 * @param range the items
 * @param passes how often they are run
 * @param isAnyShape whether the program gave only a size, and so can expect nothing of the groups
 */
record Order(String entry, ItemLoop loop, Range range, int passes, boolean isAnyShape) {
    Order {
        if (range.getGlobalSize(0) < 0 || range.getGlobalSize(1) < 0 || range.getGlobalSize(2) < 0) {
            throw new IllegalArgumentException("a range cannot be negative, as this is: " + range);
        }
    }

    boolean isEmpty() {
        return passes <= 0 || range.getGlobalSize(0) == 0 || range.getGlobalSize(1) == 0 || range.getGlobalSize(2) == 0;
    }

    /** The range in the engine's terms, with its groups or with groups of one. */
    jcl.Range items(boolean withGroups) {
        jcl.Range items = jcl.Range.of(range.getGlobalSize(0), range.getGlobalSize(1), range.getGlobalSize(2));
        return withGroups ? items.groupSize(range.getLocalSize(0), range.getLocalSize(1), range.getLocalSize(2))
                : items.groupSize(1, 1, 1);
    }
}
