package jcl.ops;

import jcl.Batch;
import jcl.Local;

/** Running sums in two steps: total each segment, then go through each again, from the totals before it. */
final class PrefixSum {
    private static final int MIN_CHUNK = 4096;
    private static final int MAX_CHUNKS = 256;

    private PrefixSum() {
    }

    /** The two arrays may be the same. */
    static void record(Batch batch, boolean inGroups, int[] terms, int[] sums) {
        if (inGroups) {
            SumSegments first = new SumSegments(terms);
            batch.scratch(first.totals).execute(first, first.range())
                .execute(new ScanSegments(terms, first.totals, sums), first.range());
        } else {
            recordChunks(batch, terms, sums);
        }
    }

    /** The elements that one item handles where there are no groups. */
    static int chunkLength(int length) {
        return Math.max(MIN_CHUNK, Sizes.partsOf(length, MAX_CHUNKS));
    }

    static int chunkEnd(int chunk, int chunkLength, int length) {
        return (int) Math.min((chunk + 1L) * chunkLength, length);
    }

    private static void recordChunks(Batch batch, int[] terms, int[] sums) {
        int size = chunkLength(terms.length);
        int[] totals = new int[Sizes.partsOf(terms.length, size)];
        batch.scratch(totals)
            .forEach(totals.length,
                chunk -> totals[chunk] = sum(terms, chunk * size, chunkEnd(chunk, size, terms.length)))
            .forEach(totals.length, chunk -> {
                int sum = sum(totals, 0, chunk);
                int end = chunkEnd(chunk, size, terms.length);
                for (int i = chunk * size; i < end; i++) {
                    sum += terms[i];
                    sums[i] = sum;
                }
            });
    }

    private static int sum(int[] terms, int first, int end) {
        int sum = 0;
        for (int i = first; i < end; i++) {
            sum += terms[i];
        }
        return sum;
    }

    /** No sum that is kept includes a term past the end, and loads without a branch can overlap. */
    private static int termAt(int[] terms, int index) {
        return terms[Math.min(index, terms.length - 1)];
    }

    private static final class SumSegments extends SegmentKernel {
        private final int[] terms;
        private final int[] totals = new int[segments()];

        SumSegments(int[] terms) {
            super(terms.length);
            this.terms = terms;
        }

        @Override
        public void run() {
            int sum = 0;
            for (int first = segmentStart(); first < segmentEnd(); first += TILE) {
                for (int k = 0; k < TILE; k += LANES) {
                    sum += termAt(terms, first + k + getLocalId());
                }
            }
            sumBefore(sum);
            if (getLocalId() == 0) {
                totals[getGroupId()] = total();
            }
        }
    }

    private static final class ScanSegments extends SegmentKernel {
        private final int[] terms;
        private final int[] totals;
        private final int[] sums;
        @Local
        private final int[] tile = new int[TILE];

        ScanSegments(int[] terms, int[] totals, int[] sums) {
            super(terms.length);
            this.terms = terms;
            this.totals = totals;
            this.sums = sums;
        }

        @Override
        public void run() {
            int lane = getLocalId();
            int earlier = 0;
            for (int segment = lane; segment < getGroupId(); segment += LANES) {
                earlier += totals[segment];
            }
            sumBefore(earlier);
            int carry = total();
            for (int first = segmentStart(); first < segmentEnd(); first += TILE) {
                for (int k = 0; k < TILE; k += LANES) {
                    tile[k + lane] = termAt(terms, first + k + lane);
                }
                barrier();
                carry += scanTile(carry);
                barrier();
                for (int k = 0; k < TILE; k += LANES) {
                    int i = first + k + lane;
                    if (i < length) {
                        sums[i] = tile[k + lane];
                    }
                }
            }
        }

        private int scanTile(int carry) {
            int start = getLocalId() * RUN;
            int own = 0;
            for (int k = 0; k < RUN; k++) {
                own += tile[start + k];
            }
            int sum = carry + sumBefore(own);
            for (int k = 0; k < RUN; k++) {
                sum += tile[start + k];
                tile[start + k] = sum;
            }
            return total();
        }
    }
}
