package jcl.internal.fallback;

import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import jcl.Range;
import jcl.internal.base.Rethrow;

/**
 * The threads that run one group together. The first barrier gives each item that has not begun a thread of its own.
 * An item that ends is no longer waited for, and one that throws releases all the others.
 */
final class GroupThreads {
    private final Groups groups;
    private final Runner leader;
    private final int[] origin;
    private final int size;
    private final int members;
    /** The index in the group of the next item that no thread has. */
    private final AtomicInteger next;
    private final Phaser phaser;
    private final Semaphore ended = new Semaphore(0);
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    /** How many threads the group has reserved. */
    private volatile int recruits;

    private GroupThreads(Groups groups, Runner leader, int[] origin, int firstMember, int firstFree) {
        this.groups = groups;
        this.leader = leader;
        this.origin = origin;
        size = Groups.itemsPerGroup(groups.range());
        members = size - firstMember;
        next = new AtomicInteger(firstFree);
        phaser = new Phaser(members);
    }

    /** For the running item at an index in its group, and those after it. */
    static GroupThreads around(Groups groups, Runner leader, int[] origin, int index) {
        return new GroupThreads(groups, leader, origin, index, index + 1);
    }

    /** Runs a whole group on the pool's threads, which is for launches with too few groups to keep them busy. */
    static void runOnPool(Groups groups, Runner leader, int[] origin, int threads) {
        GroupThreads groupThreads = new GroupThreads(groups, leader, origin, 0, 0);
        ParallelLoop.run(Math.min(threads, groupThreads.size), threads, () -> (first, end) ->
            groupThreads.runFreeItems());
        groupThreads.join();
    }

    void barrier() {
        ItemThreads.noteProgress();
        if (next.get() < size) {
            recruit();
        }
        if (phaser.arriveAndAwaitAdvance() < 0 || phaser.isTerminated()) {
            throw new Released();
        }
    }

    /** Every member calls this once, with what it threw or null. */
    void leave(Throwable thrown) {
        ItemThreads.noteProgress();
        if (thrown == null) {
            phaser.arriveAndDeregister();
        } else {
            failure.compareAndSet(null, thrown);
            phaser.forceTermination();
        }
        ended.release();
    }

    /** Waits for all members, and throws the first fault. */
    void join() {
        ended.acquireUninterruptibly(members);
        if (recruits > 0) {
            groups.budget().release(recruits);
        }
        if (failure.get() != null) {
            throw Rethrow.unchecked(failure.get());
        }
    }

    private void runFreeItems() {
        Item item = new Item(groups);
        boolean attached = false;
        for (int index = next.getAndIncrement(); index < size; index = next.getAndIncrement()) {
            runMember(item, !attached, index);
            attached = true;
        }
    }

    private void recruit() {
        int first = next.getAndSet(size);
        if (first >= size) {
            return;
        }
        groups.budget().reserve(size - first);
        recruits = size - first;
        for (int index = first; index < size; index++) {
            int own = index;
            try {
                ItemThreads.start(() -> runMember(new Item(groups), true, own));
            } catch (OutOfMemoryError noThread) {
                leave(noThread);
            }
        }
    }

    private void runMember(Item item, boolean isNew, int index) {
        Throwable fault = null;
        try {
            if (failure.get() == null) {
                if (isNew) {
                    item.attach(leader.forOtherThread(item), this);
                }
                Range range = groups.range();
                int x = origin[0] + index % range.localSize(0);
                int row = index / range.localSize(0);
                item.runRow(x, x + 1, origin[1] + row % range.localSize(1), origin[2] + row / range.localSize(1));
            }
        } catch (Throwable thrown) {
            fault = thrown;
        }
        leave(fault);
    }

    /** Unwinds an item whose group has failed. It is an error, so that a kernel's {@code catch} lets it through. */
    private static final class Released extends Error {
        private static final long serialVersionUID = 1;

        Released() {
            super("another item of the group has thrown", null, false, false);
        }
    }
}
