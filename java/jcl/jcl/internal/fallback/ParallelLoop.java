package jcl.internal.fallback;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import jcl.internal.base.Rethrow;

/**
 * Shares numbered units of work between the calling thread and the common fork/join pool. Threads claim chunks from
 * one counter, and the caller waits only for chunks that are under way, so a busy pool never holds it up.
 */
public final class ParallelLoop {
    /** The pool's threads and the caller. */
    public static final int THREADS =
        Math.min(Runtime.getRuntime().availableProcessors(), ForkJoinPool.getCommonPoolParallelism() + 1);

    /** In place of a number of threads: the caller alone, unless a sample shows that the work is long after all. */
    public static final int ALONE_IF_SHORT = 0;

    /** So many units of a few nanoseconds each are worth sharing. */
    public static final int MANY_SHORT_UNITS = 1 << 16;

    private static final int SAMPLE_FRACTION = 32;
    private static final long LONG_WORK_NANOS = 1_000_000;
    /** Enough to even out items of unequal cost. */
    private static final int CHUNKS_PER_THREAD = 16;
    /** About as long as it takes to park and be woken. */
    private static final long SPIN_NANOS = 30_000;

    private final long units;
    private final long chunk;
    private final Thread caller = Thread.currentThread();
    private final AtomicLong next;
    private final AtomicInteger helpersToStart;
    private final AtomicInteger helpersAtWork = new AtomicInteger();
    /** Null at the end, since a helper may wait in a busy pool for long, and must not keep the user's data alive. */
    private Supplier<? extends Share> shares;
    /** The item that has started the loop, if any. Null at the end too. */
    private Item outer = Item.running();
    private volatile Throwable failure;

    /** What one thread does with the chunks that it claims. */
    @FunctionalInterface
    public interface Share {
        /** Runs the units from {@code first} up to but excluding {@code end}. */
        void run(long first, long end);
    }

    /** A test of some units. */
    @FunctionalInterface
    public interface Test {
        boolean passes(int first, int end);
    }

    private ParallelLoop(long first, long units, int threads, Supplier<? extends Share> shares) {
        this.units = units;
        this.shares = shares;
        chunk = Math.max(1, units / ((long) threads * CHUNKS_PER_THREAD));
        next = new AtomicLong(first);
        helpersToStart = new AtomicInteger((int) Math.min(threads, units - first) - 1);
    }

    /**
     * Runs every unit, on at most so many threads, each of which asks for one share. After an exception no further
     * chunk starts, and it is thrown once those under way have ended. An interrupt stays pending.
     */
    public static void run(long units, int threads, Supplier<? extends Share> shares) {
        if (threads > 1 && units > 1) {
            new ParallelLoop(0, units, threads, shares).lead();
        } else if (threads == ALONE_IF_SHORT && units > 2) {
            runAloneIfShort(units, shares);
        } else if (units > 0) {
            shares.get().run(0, units);
        }
    }

    /** Whether all units pass, which all threads find out. */
    public static boolean all(int units, Test test) {
        AtomicBoolean hasFailed = new AtomicBoolean();
        run(units, THREADS, () -> (first, end) -> {
            if (!hasFailed.get() && !test.passes((int) first, (int) end)) {
                hasFailed.set(true);
            }
        });
        return !hasFailed.get();
    }

    private static void runAloneIfShort(long units, Supplier<? extends Share> shares) {
        Share share = shares.get();
        long sample = Math.max(1, units / SAMPLE_FRACTION);
        long start = System.nanoTime();
        share.run(0, sample);
        if (System.nanoTime() - start < LONG_WORK_NANOS / SAMPLE_FRACTION) {
            share.run(sample, units);
        } else {
            new ParallelLoop(sample, units, THREADS, shares).lead();
        }
    }

    private void lead() {
        work();
        awaitHelpers();
        shares = null;
        outer = null;
        if (failure != null) {
            throw Rethrow.unchecked(failure);
        }
    }

    private void work() {
        try {
            // Each thread wakes two more, since a wake-up costs the waker microseconds.
            startHelper();
            startHelper();
            Share share = null;
            for (long first = next.getAndAdd(chunk); first < units; first = next.getAndAdd(chunk)) {
                if (share == null) {
                    share = shares.get();
                }
                share.run(first, Math.min(units, first + chunk));
            }
        } catch (Throwable thrown) {
            next.set(units);
            if (failure == null) {
                failure = thrown;
            }
        }
    }

    private void startHelper() {
        if (next.get() < units && helpersToStart.getAndDecrement() > 0) {
            ForkJoinPool.commonPool().execute(new Helper());
        }
    }

    private void awaitHelpers() {
        boolean interrupted = false;
        long start = System.nanoTime();
        while (helpersAtWork.get() > 0) {
            if (System.nanoTime() - start < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.park(this);
                interrupted |= Thread.interrupted();
            }
        }
        if (interrupted) {
            caller.interrupt();
        }
    }

    @SuppressWarnings("serial")
    private final class Helper extends RecursiveAction {
        @Override
        protected void compute() {
            helpersAtWork.incrementAndGet();
            Item.runWithin(outer, ParallelLoop.this::work);
            if (helpersAtWork.decrementAndGet() == 0) {
                LockSupport.unpark(caller);
            }
        }
    }
}
