package jcl;

import java.util.Objects;
import jcl.internal.fallback.Item;

/**
 * Code that runs once for each item of a {@link Range}. The fields are its arguments, read afresh at each launch.
 *
 * <pre>{@code
 * class Squares extends Kernel {
 *     int[] numbers, result;
 *
 *     public void run() {
 *         int i = getGlobalId();
 *         result[i] = numbers[i] * numbers[i];
 *     }
 * }
 * }</pre>
 *
 * <p>The items are divided into groups of equal shape. Those of one group can wait for each other at a
 * {@link #barrier} and share {@link Local} arrays. For code that needs neither, {@link Parallel} is shorter.
 *
 * <p>A kernel holds no resources, and several threads may launch it at once. All items share its fields, so
 * {@link #run} must not assign to them. The methods that give ids and sizes work only inside {@code run}; dimensions
 * are 0, 1 and 2, and one that the range lacks has size 1.
 */
public abstract class Kernel implements Cloneable {
    // These are set only in a copy that one Java thread runs; see jcl.internal.kernels.KernelAccess.
    private Item item;
    private boolean hasIds;
    private int globalX;
    private int globalY;
    private int globalZ;

    /** For subclasses. */
    protected Kernel() {
    }

    /** Does the work of one item. */
    public abstract void run();

    /**
     * Runs the items 0 to {@code size - 1} on {@link Device#automatic()}, and waits for them.
     *
     * @param size the number of items
     * @return what happened
     * @see Device#execute(Kernel, Range)
     */
    public final Launch execute(int size) {
        return execute(Range.of(size));
    }

    /**
     * Runs the items of a range on {@link Device#automatic()}, and waits for them.
     *
     * @param range the items
     * @return what happened
     * @see Device#execute(Kernel, Range)
     */
    public final Launch execute(Range range) {
        return Device.automatic().execute(this, range);
    }

    /** {@return this item's place in the first dimension of the range} */
    protected final int getGlobalId() {
        return getGlobalId(0);
    }

    /**
     * {@return this item's place in the range}
     *
     * @param dimension 0, 1 or 2
     */
    protected final int getGlobalId(int dimension) {
        if (!hasIds) {
            return item().globalId(dimension);
        }
        return Objects.checkIndex(dimension, 3) == 0 ? globalX : dimension == 1 ? globalY : globalZ;
    }

    /** {@return this item's place in the first dimension of its group} */
    protected final int getLocalId() {
        return getLocalId(0);
    }

    /**
     * {@return this item's place in its group}
     *
     * @param dimension 0, 1 or 2
     */
    protected final int getLocalId(int dimension) {
        return item().localId(dimension);
    }

    /** {@return the place of this item's group in the first dimension} */
    protected final int getGroupId() {
        return getGroupId(0);
    }

    /**
     * {@return the place of this item's group among the groups}
     *
     * @param dimension 0, 1 or 2
     */
    protected final int getGroupId(int dimension) {
        return item().groupId(dimension);
    }

    /** {@return the size of the range's first dimension} */
    protected final int getGlobalSize() {
        return getGlobalSize(0);
    }

    /**
     * {@return the size of the range}
     *
     * @param dimension 0, 1 or 2
     */
    protected final int getGlobalSize(int dimension) {
        return item().globalSize(dimension);
    }

    /** {@return the size of a group's first dimension} */
    protected final int getLocalSize() {
        return getLocalSize(0);
    }

    /**
     * {@return the size of a group}
     *
     * @param dimension 0, 1 or 2
     */
    protected final int getLocalSize(int dimension) {
        return item().localSize(dimension);
    }

    /** {@return the number of groups along the first dimension} */
    protected final int getNumGroups() {
        return getNumGroups(0);
    }

    /**
     * {@return the number of groups along a dimension}
     *
     * @param dimension 0, 1 or 2
     */
    protected final int getNumGroups(int dimension) {
        return item().groupCount(dimension);
    }

    /**
     * Waits until every item of the group has come here. Each then sees what the others wrote before, to local and
     * ordinary arrays alike. An item that has ended is not waited for, but a barrier that all items reach is fastest.
     */
    protected final void barrier() {
        item().barrier();
    }

    private Item item() {
        return item != null ? item : Item.current();
    }

    private Kernel copyFor(Item runningItem) throws CloneNotSupportedException {
        Kernel copy = (Kernel) super.clone();
        copy.item = runningItem;
        copy.hasIds = false;
        return copy;
    }

    private void moveTo(int x, int y, int z) {
        hasIds = true;
        globalX = x;
        globalY = y;
        globalZ = z;
    }
}
