package com.aparapi;

import java.util.Objects;

/** Where a copy of a kernel is in one pass of a launch in Java. */
final class Position {
    private static final ThreadLocal<Position> CURRENT = new ThreadLocal<>();

    private final Range range;
    private final boolean hasWholeGroups;
    private final int pass;
    private final Runnable barrier;
    private int x;
    private int y;
    private int z;
    private boolean hasWaited;

    Position(Range range, int pass, Runnable barrier) {
        this.range = range;
        this.pass = pass;
        this.barrier = barrier;
        hasWholeGroups = GroupShapes.divides(range);
    }

    /** That of the item which the calling thread runs, or null. */
    static Position current() {
        return CURRENT.get();
    }

    /** Sets the calling thread's position, and returns the one that it had. */
    static Position makeCurrent(Position position) {
        Position outer = CURRENT.get();
        CURRENT.set(position);
        return outer;
    }

    void moveTo(int globalX, int globalY, int globalZ) {
        x = globalX;
        y = globalY;
        z = globalZ;
        hasWaited = false;
    }

    Range range() {
        return range;
    }

    int pass() {
        return pass;
    }

    int globalId(int dimension) {
        return Objects.checkIndex(dimension, 3) == 0 ? x : dimension == 1 ? y : z;
    }

    int globalSize(int dimension) {
        return range.getGlobalSize(Objects.checkIndex(dimension, 3));
    }

    int localSize(int dimension) {
        requireWholeGroups();
        return range.getLocalSize(Objects.checkIndex(dimension, 3));
    }

    int localId(int dimension) {
        return globalId(dimension) % localSize(dimension);
    }

    int groupId(int dimension) {
        return globalId(dimension) / localSize(dimension);
    }

    int groupCount(int dimension) {
        return globalSize(dimension) / localSize(dimension);
    }

    void barrier() {
        requireWholeGroups();
        if (!GroupShapes.canRun(range)) {
            throw new IllegalArgumentException(GroupShapes.tooLarge(range));
        }
        hasWaited = true;
        barrier.run();
    }

    /** Whether the current item has passed a barrier. */
    boolean hasWaited() {
        return hasWaited;
    }

    private void requireWholeGroups() {
        if (!hasWholeGroups) {
            throw GroupShapes.uneven(range);
        }
    }
}
