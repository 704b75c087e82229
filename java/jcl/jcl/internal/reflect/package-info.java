/**
 * Reads and writes fields and calls methods whatever their access, through JNI where reflection is not allowed.
 * {@link jcl.internal.reflect.OffHeap} does the same for direct buffers and memory segments.
 */
package jcl.internal.reflect;
