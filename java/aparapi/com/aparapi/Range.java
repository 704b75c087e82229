package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.jni.RangeJNI;

/** The work-items of a launch, in one to three dimensions, and how they are grouped. */
public class Range extends RangeJNI {
    public static final int THREADS_PER_CORE = 16;
    public static final int MAX_OPENCL_GROUP_SIZE = 256;
    public static final int MAX_GROUP_SIZE =
            Math.max(THREADS_PER_CORE * Runtime.getRuntime().availableProcessors(), MAX_OPENCL_GROUP_SIZE);

    private final OpenCLDevice device;
    private int maxWorkGroupSize;
    private int[] maxWorkItemSize;
    /** Whether the program has set a local size. That leaves {@code localIsDerived} as it was. */
    private boolean isLocalSet;

    /** A range of one item. With an OpenCL device it has that device's limits, and launches there. */
    public Range(Device device, int dims) {
        this.dims = dims;
        if (device instanceof OpenCLDevice openCl) {
            this.device = openCl;
            maxWorkGroupSize = openCl.getMaxWorkGroupSize();
            maxWorkItemSize = openCl.getMaxWorkItemSize();
        } else {
            this.device = null;
            maxWorkGroupSize = MAX_GROUP_SIZE;
            maxWorkItemSize = new int[] {MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE};
        }
    }

    public static Range create(int width) {
        return create(null, width);
    }

    public static Range create(Device device, int width) {
        return derived(device, 1, width, 1, 1);
    }

    public static Range create(int width, int groupWidth) {
        return create(null, width, groupWidth);
    }

    public static Range create(Device device, int width, int groupWidth) {
        return new Range(device, 1).sized(width, 1, 1).grouped(groupWidth, 1, 1);
    }

    public static Range create2D(int width, int height) {
        return create2D(null, width, height);
    }

    public static Range create2D(Device device, int width, int height) {
        return derived(device, 2, width, height, 1);
    }

    public static Range create2D(int width, int height, int groupWidth, int groupHeight) {
        return create2D(null, width, height, groupWidth, groupHeight);
    }

    public static Range create2D(Device device, int width, int height, int groupWidth, int groupHeight) {
        return new Range(device, 2).sized(width, height, 1).grouped(groupWidth, groupHeight, 1);
    }

    public static Range create3D(int width, int height, int depth) {
        return create3D(null, width, height, depth);
    }

    public static Range create3D(Device device, int width, int height, int depth) {
        return derived(device, 3, width, height, depth);
    }

    public static Range create3D(int width, int height, int depth, int groupWidth, int groupHeight, int groupDepth) {
        return create3D(null, width, height, depth, groupWidth, groupHeight, groupDepth);
    }

    public static Range create3D(Device device, int width, int height, int depth, int groupWidth, int groupHeight,
            int groupDepth) {
        return new Range(device, 3).sized(width, height, depth).grouped(groupWidth, groupHeight, groupDepth);
    }

    private static Range derived(Device device, int dims, int width, int height, int depth) {
        Range range = new Range(device, dims).sized(width, height, depth);
        range.localIsDerived = true;
        int limit = device == JavaDevice.SEQUENTIAL ? 1 : range.maxWorkGroupSize;
        int[] group = GroupShapes.largest(width, height, depth, limit, range.maxWorkItemSize);
        return range.grouped(group[0], group[1], group[2]);
    }

    private Range sized(int width, int height, int depth) {
        globalSize_0 = width;
        globalSize_1 = height;
        globalSize_2 = depth;
        return this;
    }

    private Range grouped(int width, int height, int depth) {
        localSize_0 = width;
        localSize_1 = height;
        localSize_2 = depth;
        valid = fits(0) && fits(1) && fits(2) && (long) width * height * depth <= maxWorkGroupSize;
        return this;
    }

    private boolean fits(int dimension) {
        int group = getLocalSize(dimension);
        return group > 0 && group <= maxWorkItemSize[dimension] && getGlobalSize(dimension) % group == 0;
    }

    public int getGlobalSize(int dimension) {
        return dimension == 0 ? globalSize_0 : dimension == 1 ? globalSize_1 : globalSize_2;
    }

    public int getLocalSize(int dimension) {
        return dimension == 0 ? localSize_0 : dimension == 1 ? localSize_1 : localSize_2;
    }

    public int getNumGroups(int dimension) {
        return getGlobalSize(dimension) / getLocalSize(dimension);
    }

    public int getWorkGroupSize() {
        return localSize_0 * localSize_1 * localSize_2;
    }

    /** The OpenCL device that this range was made for, or null. */
    public Device getDevice() {
        return device;
    }

    public int getGlobalSize_0() {
        return globalSize_0;
    }

    public void setGlobalSize_0(int size) {
        globalSize_0 = size;
    }

    public int getLocalSize_0() {
        return localSize_0;
    }

    public void setLocalSize_0(int size) {
        localSize_0 = size;
        isLocalSet = true;
    }

    public int getGlobalSize_1() {
        return globalSize_1;
    }

    public void setGlobalSize_1(int size) {
        globalSize_1 = size;
    }

    public int getLocalSize_1() {
        return localSize_1;
    }

    public void setLocalSize_1(int size) {
        localSize_1 = size;
        isLocalSet = true;
    }

    public int getGlobalSize_2() {
        return globalSize_2;
    }

    public void setGlobalSize_2(int size) {
        globalSize_2 = size;
    }

    public int getLocalSize_2() {
        return localSize_2;
    }

    public void setLocalSize_2(int size) {
        localSize_2 = size;
        isLocalSet = true;
    }

    public int getDims() {
        return dims;
    }

    public void setDims(int dims) {
        this.dims = dims;
    }

    public boolean isValid() {
        return valid;
    }

    public void setValid(boolean valid) {
        this.valid = valid;
    }

    public boolean isLocalIsDerived() {
        return localIsDerived;
    }

    public void setLocalIsDerived(boolean localIsDerived) {
        this.localIsDerived = localIsDerived;
        isLocalSet = false;
    }

    /** Whether the program has left the shape of the groups open, so that a launch may choose another. */
    final boolean mayRegroup() {
        return isLocalIsDerived() && !isLocalSet;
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

    @Override
    public String toString() {
        String text = "global:" + shape(globalSize_0, globalSize_1, globalSize_2)
                + " local:" + (localIsDerived ? "(derived)" : "") + shape(localSize_0, localSize_1, localSize_2);
        return dims == 1 ? text : dims + "D(" + text + ")";
    }

    private String shape(int width, int height, int depth) {
        return width + (dims > 1 ? "x" + height : "") + (dims > 2 ? "x" + depth : "");
    }
}
