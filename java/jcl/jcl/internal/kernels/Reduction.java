package jcl.internal.kernels;

import java.util.Arrays;
import jcl.Local;
import jcl.Range;
import jcl.internal.fallback.ParallelLoop;

/**
 * A reduction in the order that {@link jcl.Parallel} documents. On a device an item folds a run and a group pairs up a
 * block; a {@link FinalCombine} then pairs up the blocks. That is the same whatever power of two a block holds, so
 * blocks of one run give the same bits.
 */
public final class Reduction extends BuiltInKernel {
    static final int RUNS = 256;
    /** Runs grow only once there are enough of them to fill a GPU. */
    private static final int ENOUGH_RUNS = 65_536;
    /** Bounds the heap that the results of unpaired runs take, at 8 MiB. */
    private static final int MAX_UNPAIRED_RUNS = 1 << 20;
    private static final long[][] GROUP_SHAPES = {new long[RUNS], new long[2 * RUNS]};

    private final Fold fold;
    private final int size;
    private final TermOrder order;
    private final int runLength;
    private final long identity;
    private final Terms terms;
    private final Combiner combiner;
    /** Null if the device leaves all pairing to Java. */
    @Local
    private long[] runs;
    /** A slot for each block, or for each run. */
    private long[] results;
    private int count;

    /** How a block's terms go to its runs. Each is a class, so that its strides are constants in the device's code. */
    public enum TermOrder {
        /** Neighbouring items read neighbouring terms, which is fastest, but needs a function that commutes. */
        INTERLEAVED(256) {
            @Override
            int termStride() {
                return RUNS;
            }
        },
        CONSECUTIVE(32) {
            @Override
            int termStride() {
                return 1;
            }
        };

        private final int maxRunLength;

        TermOrder(int maxRunLength) {
            this.maxRunLength = maxRunLength;
        }

        /** From one term of a run to its next. */
        abstract int termStride();
    }

    public Reduction(Fold fold) {
        this.fold = fold;
        size = fold.size();
        order = fold.order();
        identity = fold.identity();
        terms = fold.terms();
        combiner = fold.combiner();
        runs = groupShape(combiner);
        runLength = Math.min((size - 1) / ENOUGH_RUNS + 1, order.maxRunLength);
        makeRoomFor(blockCount(RUNS));
    }

    static long[] groupShape(Combiner combiner) {
        return GROUP_SHAPES[combiner.width() - 1];
    }

    /** {@link FinalCombine} wants a power of two. */
    private void makeRoomFor(int slots) {
        count = slots;
        results = new long[combiner.width() * Math.max(Integer.highestOneBit(2 * slots - 1), 1)];
    }

    /** The range to launch it over. */
    public Range range() {
        return Range.of(blockCount(RUNS) * RUNS).groupSize(RUNS);
    }

    /** Where the launch leaves its partial results. {@link #adaptTo} and {@link #runInJava} may replace the array. */
    public long[] results() {
        return results;
    }

    /** How many partial results the launch leaves. */
    public int resultCount() {
        return count;
    }

    /** After the launch: the kernel that combines its results into element 0 of the array. */
    public FinalCombine finalCombine(Object answer) {
        return new FinalCombine(fold, results, count, answer);
    }

    /** A CPU device runs neighbouring items as a vector only if the kernel has no barrier. */
    @Override
    public boolean adaptTo(boolean isGpu) {
        int runCount = blockCount(RUNS) * RUNS;
        if (isGpu || runs == null || order != TermOrder.INTERLEAVED
            || runCount > MAX_UNPAIRED_RUNS / combiner.width()) {
            return false;
        }
        runs = null;
        makeRoomFor(runCount);
        return true;
    }

    @Override
    Class<?> code() {
        return terms.code();
    }

    /** Names the term that threw. A device knows only the run, which is its item. */
    public String describe(int id, boolean onDevice) {
        if (!onDevice || runLength == 1) {
            return "term " + id;
        }
        return "one of the terms " + firstTerm(id / RUNS, id % RUNS) + " + " + order.termStride()
            + " k, for k from 0 to " + (runLength - 1);
    }

    @Override
    public void run() {
        if (runs == null) {
            int id = getGlobalId(0);
            foldRun(firstTerm(id / RUNS, id % RUNS), results, id);
            return;
        }
        int run = getLocalId(0);
        foldRun(firstTerm(getGroupId(0), run), runs, run);
        for (int width = 1; width < RUNS; width *= 2) {
            barrier();
            int left = 2 * width * run;
            if (left < RUNS) {
                combiner.merge(runs, left & RUNS - 1, left + width & RUNS - 1);
            }
        }
        if (run == 0) {
            combiner.copy(runs, 0, results, getGroupId(0));
        }
    }

    private void foldRun(int first, long[] into, int slot) {
        int step = order.termStride();
        int beforeFirst = first - step;
        int beforeLast = Math.min(size - 1 - step, beforeFirst + (runLength - 1) * step);
        combiner.fold(terms, identity, beforeFirst, beforeLast, step, into, slot);
    }

    private int firstTerm(int block, int run) {
        return block * RUNS * runLength + (order.termStride() == 1 ? run * runLength : run);
    }

    private int blockCount(int runsPerBlock) {
        return size == 0 ? 0 : (size - 1) / (runsPerBlock * runLength) + 1;
    }

    @Override
    public void runInJava(Range range, int threads) {
        // Where a run is one term, blocks of one run let threads share a few costly terms.
        int runsPerBlock = runLength == 1 && threads > 1 && blockCount(RUNS) < 4 * threads ? 1 : RUNS;
        if (count != blockCount(runsPerBlock)) {
            makeRoomFor(blockCount(runsPerBlock));
        }
        Loops loops = Loops.COPIES.get(code());
        ParallelLoop.run(count, threads, () -> {
            long[] values = new long[Math.min(size, runsPerBlock)];
            return (first, end) -> {
                for (int block = (int) first; block < end; block++) {
                    int start = block * runsPerBlock * runLength;
                    int length = Math.min(runsPerBlock * runLength, size - start);
                    if (terms instanceof Terms.Ranks ranks) {
                        loops.search(ranks, start, start + length, results, block);
                    } else {
                        results[block] = foldBlock(loops, start, length, values);
                    }
                }
            };
        });
    }

    private long foldBlock(Loops loops, int start, int length, long[] values) {
        boolean across = order == TermOrder.INTERLEAVED || runLength == 1;
        int stretch = across ? RUNS : runLength;
        int stretches = 0;
        Arrays.fill(values, identity);
        for (int done = 0; done < length; done += stretch) {
            int end = start + Math.min(length, done + stretch);
            loops.fold(terms, combiner, start + done, end, values, across ? 0 : stretches, across ? 1 : 0);
            stretches++;
        }
        loops.pairUp(combiner, values, across ? Math.min(length, RUNS) : stretches);
        return values[0];
    }
}
