package jcl.internal.kernels;

import java.util.Objects;
import jcl.Parallel.DoubleCombiner;
import jcl.Parallel.FloatCombiner;
import jcl.Parallel.LongCombiner;

/**
 * How a reduction joins its {@link Terms}. A partial result is a <em>slot</em> of {@link #width} longs in an array, and
 * the last of them is the answer.
 */
public interface Combiner {
    int width();

    /**
     * Fills a slot from every {@code step}th term of a range. Its first and last term are given a step early, so that
     * the loop cannot overflow.
     */
    void fold(Terms terms, long identity, int beforeFirst, int beforeLast, int step, long[] into, int slot);

    /** Joins two slots, and leaves the result in the left one. */
    void merge(long[] slots, int left, int right);

    default void copy(long[] from, int slot, long[] to, int toSlot) {
        to[width() * toSlot] = from[width() * slot];
        if (width() == 2) {
            to[2 * toSlot + 1] = from[2 * slot + 1];
        }
    }

    /** A function of two values. */
    interface OfValues extends Combiner {
        long combine(long left, long right);

        @Override
        default int width() {
            return 1;
        }

        @Override
        default void fold(Terms terms, long identity, int beforeFirst, int beforeLast, int step, long[] into,
            int slot) {
            long value = identity;
            for (int before = beforeFirst; before <= beforeLast; before += step) {
                value = combine(value, terms.at(before + step));
            }
            into[slot] = value;
        }

        @Override
        default void merge(long[] slots, int left, int right) {
            slots[left] = combine(slots[left], slots[right]);
        }
    }

    record OfLongs(LongCombiner function) implements OfValues {
        public OfLongs {
            Objects.requireNonNull(function, "combiner");
        }

        @Override
        public long combine(long left, long right) {
            return function.combine(left, right);
        }
    }

    record OfDoubles(DoubleCombiner function) implements OfValues {
        public OfDoubles {
            Objects.requireNonNull(function, "combiner");
        }

        @Override
        public long combine(long left, long right) {
            return Double.doubleToRawLongBits(
                function.combine(Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
        }
    }

    record OfFloats(FloatCombiner function) implements OfValues {
        public OfFloats {
            Objects.requireNonNull(function, "combiner");
        }

        @Override
        public long combine(long left, long right) {
            return Float.floatToRawIntBits(
                function.combine(Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right)));
        }
    }

    /** Finds the first of the highest {@link Terms.Ranks}. A slot is a rank and its index, or the identity and -1. */
    record Highest() implements Combiner {
        @Override
        public int width() {
            return 2;
        }

        @Override
        public void fold(Terms terms, long identity, int beforeFirst, int beforeLast, int step, long[] into,
            int slot) {
            long highest = identity;
            int index = -1;
            for (int before = beforeFirst; before <= beforeLast; before += step) {
                long rank = terms.at(before + step);
                index = rank > highest ? before + step : index;
                highest = Math.max(rank, highest);
            }
            into[2 * slot] = highest;
            into[2 * slot + 1] = index;
        }

        @Override
        public void merge(long[] slots, int left, int right) {
            long lead = Long.compare(slots[2 * right], slots[2 * left]);
            if (lead > 0 || lead == 0 && slots[2 * right + 1] < slots[2 * left + 1]) {
                copy(slots, right, slots, left);
            }
        }
    }
}
