package com.aparapi.device;

import com.aparapi.Range;
import com.aparapi.internal.kernel.KernelManager;

/** Somewhere to run kernels. Devices are equal when their ids are, and sort from the most preferred type. */
public abstract class Device implements Comparable<Device> {
    /** Each type has a rank; the lower, the more it is preferred. */
    public enum TYPE {
        UNKNOWN(Integer.MAX_VALUE), GPU(2), CPU(3), JTP(5), SEQ(6), ACC(1), ALT(4);

        public final int rank;

        TYPE(int rank) {
            this.rank = rank;
        }
    }

    protected TYPE type = TYPE.UNKNOWN;
    protected int maxWorkGroupSize;
    protected int maxWorkItemDimensions;
    protected int[] maxWorkItemSize = new int[3];

    public Device() {
    }

    public static Device best() {
        return KernelManager.instance().bestDevice();
    }

    /** Null if there is none, as for the other methods that look for a type. */
    public static Device bestGPU() {
        return KernelManager.DeprecatedMethods.bestGPU();
    }

    public static Device bestACC() {
        return KernelManager.DeprecatedMethods.bestACC();
    }

    public static Device first(TYPE type) {
        return KernelManager.DeprecatedMethods.firstDevice(type);
    }

    public static Device firstGPU() {
        return first(TYPE.GPU);
    }

    public static Device firstCPU() {
        return first(TYPE.CPU);
    }

    public abstract String getShortDescription();

    public abstract long getDeviceId();

    public TYPE getType() {
        return type;
    }

    public void setType(TYPE type) {
        this.type = type;
    }

    public int getMaxWorkItemDimensions() {
        return maxWorkItemDimensions;
    }

    public void setMaxWorkItemDimensions(int maxWorkItemDimensions) {
        this.maxWorkItemDimensions = maxWorkItemDimensions;
    }

    public int getMaxWorkGroupSize() {
        return maxWorkGroupSize;
    }

    public void setMaxWorkGroupSize(int maxWorkGroupSize) {
        this.maxWorkGroupSize = maxWorkGroupSize;
    }

    public int[] getMaxWorkItemSize() {
        return maxWorkItemSize;
    }

    public void setMaxWorkItemSize(int[] maxWorkItemSize) {
        this.maxWorkItemSize = maxWorkItemSize;
    }

    public Range createRange(int width) {
        return Range.create(this, width);
    }

    public Range createRange(int width, int groupWidth) {
        return Range.create(this, width, groupWidth);
    }

    public Range createRange2D(int width, int height) {
        return Range.create2D(this, width, height);
    }

    public Range createRange2D(int width, int height, int groupWidth, int groupHeight) {
        return Range.create2D(this, width, height, groupWidth, groupHeight);
    }

    public Range createRange3D(int width, int height, int depth) {
        return Range.create3D(this, width, height, depth);
    }

    public Range createRange3D(int width, int height, int depth, int groupWidth, int groupHeight, int groupDepth) {
        return Range.create3D(this, width, height, depth, groupWidth, groupHeight, groupDepth);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Device device && getDeviceId() == device.getDeviceId();
    }

    @Override
    public int hashCode() {
        return Long.hashCode(getDeviceId());
    }

    @Override
    public int compareTo(Device other) {
        int order = Integer.compare(type.rank, other.type.rank);
        return order != 0 ? order : Long.compare(getDeviceId(), other.getDeviceId());
    }
}
