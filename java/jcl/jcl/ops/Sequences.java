package jcl.ops;

import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import jcl.Batch;
import jcl.Device;
import jcl.Parallel.Body2D;

/**
 * Prefix sums, filters and sorts. An instance keeps the work arrays of its last call for the next one of the same
 * length, so it pays to reuse it, and only one thread at a time may.
 */
public final class Sequences {
    private static final int NEGATIVE_BITS = Integer.MAX_VALUE;

    private final Target target;
    private final int[][] workArrays = new int[2][0];

    Sequences(Target target) {
        this.target = target;
    }

    /**
     * {@return operations that run at once, and wait}
     *
     * @param device where they run
     */
    public static Sequences on(Device device) {
        return new Sequences(Target.on(device));
    }

    /**
     * {@return operations that add steps to a batch}
     *
     * @param batch the batch
     */
    public static Sequences in(Batch batch) {
        return new Sequences(Target.in(batch));
    }

    /**
     * Sets {@code sums[i]} to {@code terms[0] + ... + terms[i]}, which wraps on overflow.
     *
     * @param terms the numbers to add
     * @param sums as long as {@code terms}, and possibly the same array
     * @return these operations
     */
    public Sequences prefixSum(int[] terms, int[] sums) {
        Sizes.require(Sizes.length(terms.length) == sums.length, "%d terms do not give %d sums", terms.length,
            sums.length);
        target.perform(batch -> PrefixSum.record(batch, target.favoursGroups(), terms, sums));
        return this;
    }

    /**
     * Copies the values that pass a test to the start of {@code kept}, in order, and leaves the rest of it alone.
     *
     * @param values the candidates
     * @param test runs once for each value, on the device
     * @param kept another array, as long as {@code values}
     * @param count one element, which receives the number kept; an array, so that later steps can use it
     * @return these operations
     */
    public Sequences filter(int[] values, IntPredicate test, int[] kept, int[] count) {
        Sizes.requireDistinct(values, kept);
        Sizes.requireDistinct(values, count);
        Sizes.requireDistinct(kept, count);
        return select(values.length, i -> test.test(values[i]), kept.length, (from, to) -> kept[to] = values[from],
            count);
    }

    /**
     * Does for floats what {@link #filter(int[], IntPredicate, int[], int[])} does for ints.
     *
     * @param values the candidates
     * @param test runs once for each value, on the device
     * @param kept another array, as long as {@code values}
     * @param count one element, which receives the number kept
     * @return these operations
     */
    public Sequences filter(float[] values, DoublePredicate test, float[] kept, int[] count) {
        Sizes.requireDistinct(values, kept);
        return select(values.length, i -> test.test(values[i]), kept.length, (from, to) -> kept[to] = values[from],
            count);
    }

    /**
     * Sorts in place, in ascending order.
     *
     * @param keys the numbers
     * @return these operations
     */
    public Sequences sort(int[] keys) {
        int[] spare = workArray(0, keys.length);
        target.perform(batch -> RadixSort.record(batch.scratch(spare), target.favoursGroups(), keys, spare));
        return this;
    }

    /**
     * Sorts in place, in the order of {@link Float#compare}: -0 before 0, and every NaN last, as {@link Float#NaN}.
     *
     * @param values the numbers
     * @return these operations
     */
    public Sequences sort(float[] values) {
        int[] spare = workArray(0, values.length);
        int[] keys = workArray(1, values.length);
        target.perform(batch -> {
            batch.scratch(keys, spare).forEach(keys.length, i -> keys[i] = ordered(Float.floatToIntBits(values[i])));
            RadixSort.record(batch, target.favoursGroups(), keys, spare);
            batch.forEach(keys.length, i -> values[i] = Float.intBitsToFloat(ordered(keys[i])));
        });
        return this;
    }

    /** Maps a float's bits to an int of the same rank, and back. */
    private static int ordered(int bits) {
        return bits < 0 ? bits ^ NEGATIVE_BITS : bits;
    }

    /** Ranks the indices that pass, and has each moved to its rank. */
    private Sequences select(int length, IntPredicate passes, int room, Body2D move, int[] count) {
        Sizes.require(length == room, "filtering %d values needs room for as many, not for %d", length, room);
        Sizes.require(count.length == 1, "the count needs an array of 1 element, not of %d", count.length);
        int[] ranks = workArray(0, length);
        target.perform(batch -> {
            batch.scratch(ranks).forEach(length, i -> ranks[i] = passes.test(i) ? 1 : 0);
            PrefixSum.record(batch, target.favoursGroups(), ranks, ranks);
            batch.forEach(1, i -> count[0] = length > 0 ? ranks[length - 1] : 0);
            batch.forEach(length, i -> {
                if (ranks[i] > (i > 0 ? ranks[i - 1] : 0)) {
                    move.run(i, ranks[i] - 1);
                }
            });
        });
        return this;
    }

    private int[] workArray(int which, int length) {
        if (workArrays[which].length != length) {
            workArrays[which] = new int[Sizes.length(length)];
        }
        return workArrays[which];
    }
}
