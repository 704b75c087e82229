package jcl.internal.fallback;

import java.util.Objects;
import jcl.Range;
import jcl.internal.base.Rethrow;

/** Where one thread is in a launch. It moves from item to item. */
public final class Item {
    private static final ThreadLocal<Item> CURRENT = new ThreadLocal<>();

    private final Groups groups;
    private int x;
    private int y;
    private int z;
    private Runner runner;
    /** The thread that runs it. Those that help with a nested launch only read its ids. */
    private Thread thread;
    /** The threads that run this group, from its first barrier on. */
    private GroupThreads groupThreads;
    private boolean hasGroupThreads;

    Item(Groups groups) {
        this.groups = groups;
    }

    /** The item that the calling thread is running. */
    public static Item current() {
        Item item = CURRENT.get();
        if (item == null) {
            throw new IllegalStateException("ids and barriers exist only while a kernel runs; start it with execute");
        }
        return item;
    }

    /** The item that the calling thread is running or helping, or null. */
    public static Item running() {
        return CURRENT.get();
    }

    /** The calling thread helps with a launch that the item, if any, has started, and so has its ids. */
    public static void runWithin(Item outer, Runnable help) {
        Item own = CURRENT.get();
        CURRENT.set(outer);
        try {
            help.run();
        } finally {
            CURRENT.set(own);
        }
    }

    /** The groups of the launch whose item the calling thread is running, or null. */
    static Groups currentGroups() {
        Item item = CURRENT.get();
        return item == null ? null : item.groups;
    }

    public void moveTo(int globalX) {
        x = globalX;
    }

    /** Whether a barrier has made other threads take over the rest of the group. */
    public boolean hasGroupThreads() {
        return hasGroupThreads;
    }

    public int pass() {
        return groups.pass();
    }

    public int globalId(int dimension) {
        return Objects.checkIndex(dimension, 3) == 0 ? x : dimension == 1 ? y : z;
    }

    public int globalSize(int dimension) {
        return groups.range().globalSize(dimension);
    }

    public int localSize(int dimension) {
        return groups.evenRange().localSize(dimension);
    }

    public int localId(int dimension) {
        return globalId(dimension) % localSize(dimension);
    }

    public int groupId(int dimension) {
        return globalId(dimension) / localSize(dimension);
    }

    public int groupCount(int dimension) {
        return globalSize(dimension) / localSize(dimension);
    }

    public void barrier() {
        if (thread != Thread.currentThread()) {
            throw new IllegalStateException("a barrier is for the item itself, not for a launch that it has started");
        }
        if (groupThreads == null) {
            Range range = groups.evenRange();
            int index = (localId(2) * range.localSize(1) + localId(1)) * range.localSize(0) + localId(0);
            if (index + 1 == Groups.itemsPerGroup(range)) {
                return;
            }
            groupThreads = GroupThreads.around(groups, runner, new int[] {x - localId(0), y - localId(1),
                z - localId(2)}, index);
            hasGroupThreads = true;
        }
        groupThreads.barrier();
    }

    void attach(Runner itsRunner, GroupThreads itsThreads) {
        runner = itsRunner;
        groupThreads = itsThreads;
    }

    /**
     * Runs a stretch of a row. Returns false if an item reached a barrier: its group is then finished, and no other
     * group has been begun.
     */
    boolean runRow(int first, int end, int rowY, int rowZ) {
        Item outer = CURRENT.get();
        CURRENT.set(this);
        thread = Thread.currentThread();
        y = rowY;
        z = rowZ;
        Throwable fault = null;
        try {
            runner.run(first, end);
        } catch (Throwable thrown) {
            fault = new ItemFault(thrown, pass(), x, y, z);
        }
        CURRENT.set(outer);
        if (hasGroupThreads) {
            GroupThreads ownThreads = groupThreads;
            groupThreads = null;
            hasGroupThreads = false;
            ownThreads.leave(fault);
            ownThreads.join();
            return false;
        }
        if (fault != null) {
            throw Rethrow.unchecked(fault);
        }
        return true;
    }
}
