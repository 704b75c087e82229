package jcl.ops;

import jcl.Batch;
import jcl.Local;

/**
 * Sorts ints a digit at a time, from the least significant. Each pass counts the digits of each segment, takes the
 * running sums of the counts (by digit, then by segment), and moves the keys in order to the places that these give.
 * The passes are even in number, so the keys end up where they began.
 */
final class RadixSort {
    private static final int CHUNK_BITS = 8;
    private static final int CHUNK_DIGITS = 1 << CHUNK_BITS;
    private static final int GROUP_BITS = 4;
    private static final int GROUP_DIGITS = 1 << GROUP_BITS;

    private RadixSort() {
    }

    static void record(Batch batch, boolean inGroups, int[] keys, int[] spare) {
        int bits = inGroups ? GROUP_BITS : CHUNK_BITS;
        for (int pass = 0; pass < Integer.SIZE / bits; pass++) {
            int[] from = pass % 2 == 0 ? keys : spare;
            int[] to = pass % 2 == 0 ? spare : keys;
            if (inGroups) {
                recordGroupPass(batch, from, to, pass * bits);
            } else {
                recordChunkPass(batch, from, to, pass * bits);
            }
        }
    }

    private static int digit(int key, int shift, int digits) {
        return (key ^ Integer.MIN_VALUE) >>> shift & digits - 1;
    }

    private static void recordChunkPass(Batch batch, int[] from, int[] to, int shift) {
        int size = PrefixSum.chunkLength(from.length);
        int chunks = Sizes.partsOf(from.length, size);
        int[] ends = new int[CHUNK_DIGITS * chunks];
        batch.scratch(ends).forEach(chunks, chunk -> {
            int[] counts = new int[CHUNK_DIGITS];
            int end = PrefixSum.chunkEnd(chunk, size, from.length);
            for (int i = chunk * size; i < end; i++) {
                counts[digit(from[i], shift, CHUNK_DIGITS)]++;
            }
            for (int digit = 0; digit < CHUNK_DIGITS; digit++) {
                ends[digit * chunks + chunk] = counts[digit];
            }
        });
        PrefixSum.record(batch, false, ends, ends);
        batch.forEach(chunks, chunk -> {
            int[] places = new int[CHUNK_DIGITS];
            for (int digit = 0; digit < CHUNK_DIGITS; digit++) {
                places[digit] = startOf(ends, digit * chunks + chunk);
            }
            int end = PrefixSum.chunkEnd(chunk, size, from.length);
            for (int i = chunk * size; i < end; i++) {
                to[places[digit(from[i], shift, CHUNK_DIGITS)]++] = from[i];
            }
        });
    }

    private static int startOf(int[] ends, int index) {
        return index > 0 ? ends[index - 1] : 0;
    }

    private static void recordGroupPass(Batch batch, int[] from, int[] to, int shift) {
        CountDigits count = new CountDigits(from, shift);
        batch.scratch(count.totals).execute(count, count.range());
        PrefixSum.record(batch, true, count.totals, count.totals);
        batch.execute(new MoveKeys(from, to, shift, count.totals), count.range());
    }

    /** Gives each item a counter of its own for each digit. */
    private abstract static class DigitKernel extends SegmentKernel {
        final int[] from;
        private final int shift;
        @Local
        final int[] counters = new int[padded(GROUP_DIGITS * LANES)];

        DigitKernel(int[] from, int shift) {
            super(from.length);
            this.from = from;
            this.shift = shift;
        }

        /** Skips a word now and then, so that items which walk through consecutive counters use different banks. */
        static int padded(int index) {
            return index + (index >> GROUP_BITS);
        }

        final int digitOf(int key) {
            return digit(key, shift, GROUP_DIGITS);
        }

        final int counterOf(int digit, int lane) {
            return padded(digit * LANES + lane);
        }

        final void clearCounters() {
            for (int digit = 0; digit < GROUP_DIGITS; digit++) {
                counters[counterOf(digit, getLocalId())] = 0;
            }
        }
    }

    private static final class CountDigits extends DigitKernel {
        private final int[] totals = new int[GROUP_DIGITS * segments()];

        CountDigits(int[] from, int shift) {
            super(from, shift);
        }

        @Override
        public void run() {
            int lane = getLocalId();
            clearCounters();
            for (int i = segmentStart() + lane; i < segmentEnd(); i += LANES) {
                counters[counterOf(digitOf(from[i]), lane)]++;
            }
            barrier();
            if (lane < GROUP_DIGITS) {
                int total = 0;
                for (int other = 0; other < LANES; other++) {
                    total += counters[counterOf(lane, other)];
                }
                totals[lane * getNumGroups() + getGroupId()] = total;
            }
        }
    }

    /** Sorts each tile in local memory first, so that neighbouring items write to neighbouring places. */
    private static final class MoveKeys extends DigitKernel {
        private final int[] to;
        private final int[] ends;
        @Local
        private final int[] tile = new int[TILE];
        @Local
        private final int[] sorted = new int[TILE];
        /** For each digit, what takes an index of the sorted tile to one of the result. */
        @Local
        private final int[] offsets = new int[GROUP_DIGITS];

        MoveKeys(int[] from, int[] to, int shift, int[] ends) {
            super(from, shift);
            this.to = to;
            this.ends = ends;
        }

        @Override
        public void run() {
            int lane = getLocalId();
            // The first items each look after one digit.
            int place = lane < GROUP_DIGITS ? startOf(ends, lane * getNumGroups() + getGroupId()) : 0;
            for (int first = segmentStart(); first < segmentEnd(); first += TILE) {
                load(first);
                barrier();
                sortTile();
                barrier();
                if (lane < GROUP_DIGITS) {
                    int start = lane > 0 ? counters[counterOf(lane - 1, LANES - 1)] : 0;
                    offsets[lane] = place - start;
                    place += counters[counterOf(lane, LANES - 1)] - start;
                }
                barrier();
                store(length - first);
            }
        }

        /** The padding has the highest digit in every pass, so it stays at the end. */
        private void load(int first) {
            for (int k = 0; k < TILE; k += LANES) {
                int i = first + k + getLocalId();
                tile[k + getLocalId()] = i < length ? from[i] : Integer.MAX_VALUE;
            }
            clearCounters();
        }

        /** Leaves each counter at the end of its keys. */
        private void sortTile() {
            int lane = getLocalId();
            for (int k = 0; k < RUN; k++) {
                counters[counterOf(digitOf(tile[lane * RUN + k]), lane)]++;
            }
            barrier();
            turnCountsIntoStarts();
            barrier();
            for (int k = 0; k < RUN; k++) {
                int key = tile[lane * RUN + k];
                sorted[counters[counterOf(digitOf(key), lane)]++] = key;
            }
        }

        private void turnCountsIntoStarts() {
            int first = padded(getLocalId() * GROUP_DIGITS);
            int own = 0;
            for (int k = 0; k < GROUP_DIGITS; k++) {
                own += counters[first + k];
            }
            int start = sumBefore(own);
            for (int k = 0; k < GROUP_DIGITS; k++) {
                int count = counters[first + k];
                counters[first + k] = start;
                start += count;
            }
        }

        private void store(int keysLeft) {
            for (int k = 0; k < TILE; k += LANES) {
                int i = k + getLocalId();
                if (i < keysLeft) {
                    to[offsets[digitOf(sorted[i])] + i] = sorted[i];
                }
            }
        }
    }
}
