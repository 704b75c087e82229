package jcl.internal.fallback;

import jcl.Range;

/** The items that a device has handed back, in the form of {@code MEMORY_HANDED_BACK} in signature.h. */
public final class ItemSet {
    private final int[] marks;
    private final Range range;

    public ItemSet(int[] marks, Range range) {
        this.marks = marks;
        this.range = range;
    }

    /** The index of the refusal that one of them met. */
    public int refusal() {
        return marks[0] - 1;
    }

    /** Items are counted row by row. */
    public boolean has(int item) {
        return (marks[1 + item / Integer.SIZE] >>> item & 1) != 0;
    }

    public long count() {
        long count = 0;
        for (int word = 1; word < marks.length; word++) {
            count += Integer.bitCount(marks[word]);
        }
        return count;
    }

    /** A runner that skips all other items. It keeps to the groups, since an item may reach a barrier in Java. */
    public Runner filter(Runner runner, Item item) {
        return new Runner() {
            @Override
            public void run(int first, int end) {
                long row = ((long) item.globalId(2) * range.globalSize(1) + item.globalId(1)) * range.globalSize(0);
                for (long at = next(row + first, row + end); at < row + end && !item.hasGroupThreads();
                        at = next(at + 1, row + end)) {
                    runner.run((int) (at - row), (int) (at - row) + 1);
                }
            }

            @Override
            public Runner forOtherThread(Item other) {
                return filter(runner.forOtherThread(other), other);
            }
        };
    }

    /** The first member from {@code first} on, or else any number that is not below {@code end}. */
    private long next(long first, long end) {
        for (long at = first; at < end; at = (at | Integer.SIZE - 1) + 1) {
            int later = marks[1 + (int) (at / Integer.SIZE)] >>> at;
            if (later != 0) {
                return at + Integer.numberOfTrailingZeros(later);
            }
        }
        return end;
    }
}
