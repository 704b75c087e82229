package jcl.ops;

import jcl.Kernel;
import jcl.Local;
import jcl.Range;

/** A kernel in which each group walks through its own segment of an array, a tile at a time. */
abstract class SegmentKernel extends Kernel {
    static final int LANES = 128;
    /** The consecutive elements of a tile that one item handles. An odd number avoids bank conflicts. */
    static final int RUN = 15;
    static final int TILE = LANES * RUN;
    private static final int MAX_SEGMENTS = 2048;

    final int length;
    final int segmentLength;
    /** Two halves, which the rounds of a scan read and write by turns. */
    @Local
    private final int[] partialSums = new int[2 * LANES];

    SegmentKernel(int length) {
        this.length = length;
        segmentLength = TILE * Math.max(1, Sizes.partsOf(length, TILE * MAX_SEGMENTS));
    }

    final int segments() {
        return Sizes.partsOf(length, segmentLength);
    }

    final Range range() {
        return Range.of(segments() * LANES).groupSize(LANES);
    }

    final int segmentStart() {
        return getGroupId() * segmentLength;
    }

    final int segmentEnd() {
        return segmentStart() + Math.min(segmentLength, length - segmentStart());
    }

    /** Sums the terms of the items before this one. All items call it, and meet a barrier before the next call. */
    final int sumBefore(int term) {
        int lane = getLocalId();
        int sum = term;
        int half = 0;
        for (int distance = 1; distance < LANES; distance *= 2) {
            partialSums[(half & LANES) + lane] = sum;
            barrier();
            sum += lane >= distance ? partialSums[(half & LANES) + (lane - distance & LANES - 1)] : 0;
            half += LANES;
        }
        partialSums[(half & LANES) + lane] = sum;
        barrier();
        return sum - term;
    }

    /** The sum of all terms of the last {@link #sumBefore}. */
    final int total() {
        return partialSums[(Integer.numberOfTrailingZeros(LANES) & 1) * LANES + LANES - 1];
    }
}
