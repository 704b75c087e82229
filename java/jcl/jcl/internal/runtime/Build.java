package jcl.internal.runtime;

/**
 * One variant of a program, built for one device.
 *
 * @param source the OpenCL C
 * @param lanes how many items one work-item does; 1 without that rewrite
 * @param hasTiles whether loads shared by a group go through local memory
 * @param hasBins whether a group combines its atomic updates in local memory
 * @param hasFixedBounds whether small loop bounds were compiled in
 * @param isGrid whether a flat id runs as two dimensions
 * @param maxGroupSize the driver's limit for this kernel
 * @param groupSizeMultiple what the driver would like a group's size to be a multiple of
 * @param localBytes the local memory that the driver says it uses
 * @param privateBytes the private memory that the driver says one work-item uses
 */
public record Build(String source, int lanes, boolean hasTiles, boolean hasBins, boolean hasFixedBounds,
    boolean isGrid, int maxGroupSize, int groupSizeMultiple, long localBytes, long privateBytes) {
}
