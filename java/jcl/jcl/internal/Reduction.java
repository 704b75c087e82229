package jcl.internal;

import java.util.Arrays;
import java.util.Objects;
import jcl.Local;
import jcl.Parallel.DoubleCombiner;
import jcl.Parallel.DoubleTerm;
import jcl.Parallel.LongCombiner;
import jcl.Parallel.LongTerm;
import jcl.Range;
import jcl.internal.fallback.Pool;

/**
 * A reduction in the order that {@link jcl.Parallel} documents. On a device an item folds a run and a group pairs up a
 * block; Java then pairs up the blocks.
 *
 * @param <A> an array of the values
 */
abstract class Reduction<A> extends Work {
    static final int RUNS = 256;

    /** Runs grow only once there are enough of them to fill a GPU. */
    private static final int ENOUGH_RUNS = 65_536;

    private final int size;
    private final Dealing dealing;
    private final int runLength;

    /** How a block's terms go to its runs. Each is a class, so that its strides are constants in the device's code. */
    enum Dealing {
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

        Dealing(int maxRunLength) {
            this.maxRunLength = maxRunLength;
        }

        /** From one term of a run to its next. */
        abstract int termStride();
    }

    Reduction(int size, Dealing dealing) {
        if (size < 0) {
            throw new IllegalArgumentException("a reduction cannot have a negative size: " + size);
        }
        this.size = size;
        this.dealing = dealing;
        runLength = Math.min((size - 1) / ENOUGH_RUNS + 1, dealing.maxRunLength);
    }

    /** On the device. The loop counts from a step early, so that it cannot overflow. */
    abstract void foldRun(int run, int first, int end, int step);

    abstract void mergeRuns(int left, int right);

    abstract void publish(int block);

    /** In Java. */
    abstract A identities(int count);

    abstract void setBlocks(A values);

    abstract void fold(Loops loops, int first, int end, A values, int run, int runStep);

    /** Stores the block's result, and resets its runs. */
    abstract void finishBlock(Loops loops, int block, A values, int count);

    final Range range() {
        return Range.of(blockCount(RUNS) * RUNS).groupSize(RUNS);
    }

    final int blockCount(int runsPerBlock) {
        return size == 0 ? 0 : (size - 1) / (runsPerBlock * runLength) + 1;
    }

    /** Names the term that threw. A device knows only the run, which is its item. */
    final String describe(int id, boolean onDevice) {
        if (!onDevice || runLength == 1) {
            return "term " + id;
        }
        return "one of the terms " + firstTerm(id / RUNS, id % RUNS) + " + " + dealing.termStride()
            + " k, for k from 0 to " + (runLength - 1);
    }

    private int firstTerm(int block, int run) {
        return block * RUNS * runLength + (dealing.termStride() == 1 ? run * runLength : run);
    }

    @Override
    public final void run() {
        int run = getLocalId(0);
        int first = firstTerm(getGroupId(0), run);
        int last = Math.min(size - 1, first + (runLength - 1) * dealing.termStride());
        foldRun(run, first, last + 1, dealing.termStride());
        for (int width = 1; width < RUNS; width *= 2) {
            barrier();
            int left = 2 * width * run;
            if (left < RUNS) {
                mergeRuns(left & RUNS - 1, left + width & RUNS - 1);
            }
        }
        if (run == 0) {
            publish(getGroupId(0));
        }
    }

    @Override
    final void runInJava(Range range, int threads) {
        // Where a run is one term, blocks of one run give the same order, and let threads share a few costly terms.
        int runsPerBlock = runLength == 1 && threads > 1 && blockCount(RUNS) < 4 * threads ? 1 : RUNS;
        if (runsPerBlock == 1) {
            setBlocks(identities(size));
        }
        Loops loops = Loops.COPIES.get(code());
        Pool.run(blockCount(runsPerBlock), threads, () -> {
            A values = identities(Math.min(size, runsPerBlock));
            return (first, end) -> {
                for (long block = first; block < end; block++) {
                    foldBlock(loops, (int) block, runsPerBlock * runLength, values);
                }
            };
        });
    }

    private void foldBlock(Loops loops, int block, int blockSize, A values) {
        int start = block * blockSize;
        int count = Math.min(blockSize, size - start);
        boolean across = dealing == Dealing.INTERLEAVED || runLength == 1;
        int stretch = across ? RUNS : runLength;
        int stretches = 0;
        for (int done = 0; done < count; done += stretch) {
            int end = start + Math.min(count, done + stretch);
            fold(loops, start + done, end, values, across ? 0 : stretches, across ? 1 : 0);
            stretches++;
        }
        finishBlock(loops, block, values, across ? Math.min(count, RUNS) : stretches);
    }

    static final class OfLongs extends Reduction<long[]> {
        private static final long[] GROUP_SHAPE = new long[RUNS];

        private final long identity;
        private final LongTerm term;
        private final LongCombiner combiner;
        @Local
        private final long[] runs = GROUP_SHAPE;
        private long[] blocks;

        OfLongs(int size, Dealing dealing, long identity, LongTerm term, LongCombiner combiner) {
            super(size, dealing);
            this.identity = identity;
            this.term = Objects.requireNonNull(term, "term");
            this.combiner = Objects.requireNonNull(combiner, "combiner");
            blocks = identities(blockCount(RUNS));
        }

        LongTerm term() {
            return term;
        }

        LongCombiner combiner() {
            return combiner;
        }

        /** Call it once, after the launch. */
        long result() {
            Loops.COPIES.get(code()).pairUp(this, blocks, blocks.length);
            return blocks.length == 0 ? identity : blocks[0];
        }

        @Override
        Class<?> code() {
            return term.getClass();
        }

        @Override
        void foldRun(int run, int first, int end, int step) {
            long value = identity;
            for (int before = first - step; before < end - step; before += step) {
                value = combiner.combine(value, term.at(before + step));
            }
            runs[run] = value;
        }

        @Override
        void mergeRuns(int left, int right) {
            runs[left] = combiner.combine(runs[left], runs[right]);
        }

        @Override
        void publish(int block) {
            blocks[block] = runs[0];
        }

        @Override
        long[] identities(int count) {
            long[] values = new long[count];
            Arrays.fill(values, identity);
            return values;
        }

        @Override
        void setBlocks(long[] values) {
            blocks = values;
        }

        @Override
        void fold(Loops loops, int first, int end, long[] values, int run, int runStep) {
            loops.fold(this, first, end, values, run, runStep);
        }

        @Override
        void finishBlock(Loops loops, int block, long[] values, int count) {
            loops.pairUp(this, values, count);
            blocks[block] = values[0];
            Arrays.fill(values, identity);
        }
    }

    static final class OfDoubles extends Reduction<double[]> {
        private static final double[] GROUP_SHAPE = new double[RUNS];

        private final double identity;
        private final DoubleTerm term;
        private final DoubleCombiner combiner;
        @Local
        private final double[] runs = GROUP_SHAPE;
        private double[] blocks;

        OfDoubles(int size, Dealing dealing, double identity, DoubleTerm term, DoubleCombiner combiner) {
            super(size, dealing);
            this.identity = identity;
            this.term = Objects.requireNonNull(term, "term");
            this.combiner = Objects.requireNonNull(combiner, "combiner");
            blocks = identities(blockCount(RUNS));
        }

        DoubleTerm term() {
            return term;
        }

        DoubleCombiner combiner() {
            return combiner;
        }

        /** Call it once, after the launch. */
        double result() {
            Loops.COPIES.get(code()).pairUp(this, blocks, blocks.length);
            return blocks.length == 0 ? identity : blocks[0];
        }

        @Override
        Class<?> code() {
            return term.getClass();
        }

        @Override
        void foldRun(int run, int first, int end, int step) {
            double value = identity;
            for (int before = first - step; before < end - step; before += step) {
                value = combiner.combine(value, term.at(before + step));
            }
            runs[run] = value;
        }

        @Override
        void mergeRuns(int left, int right) {
            runs[left] = combiner.combine(runs[left], runs[right]);
        }

        @Override
        void publish(int block) {
            blocks[block] = runs[0];
        }

        @Override
        double[] identities(int count) {
            double[] values = new double[count];
            Arrays.fill(values, identity);
            return values;
        }

        @Override
        void setBlocks(double[] values) {
            blocks = values;
        }

        @Override
        void fold(Loops loops, int first, int end, double[] values, int run, int runStep) {
            loops.fold(this, first, end, values, run, runStep);
        }

        @Override
        void finishBlock(Loops loops, int block, double[] values, int count) {
            loops.pairUp(this, values, count);
            blocks[block] = values[0];
            Arrays.fill(values, identity);
        }
    }
}
