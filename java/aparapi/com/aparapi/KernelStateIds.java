package com.aparapi;

import java.util.Arrays;

/** The ids of a kernel's state: those of the running item if there is one, and else what the program has set. */
abstract class KernelStateIds {
    private int[] globalIds = new int[3];
    private int[] localIds = new int[3];
    private int[] groupIds = new int[3];
    private Range range;
    private int passId;

    abstract Position position();

    static String describe(int pass, int[] groupIds, int[] globalIds, int[] localIds) {
        return "Pass Id: " + pass + " - Group IDs: " + Arrays.toString(groupIds) + " - Global IDs: "
                + Arrays.toString(globalIds) + ", Local IDs: " + Arrays.toString(localIds);
    }

    public String describe() {
        return describe(getPassId(), getGroupIds(), getGlobalIds(), getLocalIds());
    }

    public int[] getGlobalIds() {
        Position at = position();
        return at != null ? new int[] {at.globalId(0), at.globalId(1), at.globalId(2)} : globalIds;
    }

    public void setGlobalIds(int[] ids) {
        globalIds = ids;
    }

    public void setGlobalId(int dimension, int id) {
        globalIds[dimension] = id;
    }

    public int[] getLocalIds() {
        Position at = position();
        return at != null ? new int[] {at.localId(0), at.localId(1), at.localId(2)} : localIds;
    }

    public void setLocalIds(int[] ids) {
        localIds = ids;
    }

    public void setLocalId(int dimension, int id) {
        localIds[dimension] = id;
    }

    public int[] getGroupIds() {
        Position at = position();
        return at != null ? new int[] {at.groupId(0), at.groupId(1), at.groupId(2)} : groupIds;
    }

    public void setGroupIds(int[] ids) {
        groupIds = ids;
    }

    public void setGroupId(int dimension, int id) {
        groupIds[dimension] = id;
    }

    public Range getRange() {
        Position at = position();
        return at != null ? at.range() : range;
    }

    public void setRange(Range range) {
        this.range = range;
    }

    public int getPassId() {
        Position at = position();
        return at != null ? at.pass() : passId;
    }

    public void setPassId(int passId) {
        this.passId = passId;
    }

    /** The same as the kernel's {@code localBarrier}. */
    public void awaitOnLocalBarrier() {
        Position at = position();
        if (at != null) {
            at.barrier();
        } else {
            awaitOwnBarrier();
        }
    }

    /** Waits at the barrier that the program has set, if it has set one. */
    abstract void awaitOwnBarrier();

    void copyFrom(KernelStateIds other) {
        globalIds = other.globalIds.clone();
        localIds = other.localIds.clone();
        groupIds = other.groupIds.clone();
        range = other.range;
        passId = other.passId;
    }
}
