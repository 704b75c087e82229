/**
 * Runs jcl kernels inside Spark's executors. {@link jcl.spark.ColumnBatch#map} feeds a data frame's columns to a
 * kernel as arrays, and {@link jcl.spark.TaskDevice} finds the GPU that Spark gave to a task.
 */
package jcl.spark;
