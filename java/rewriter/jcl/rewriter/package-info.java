/**
 * Rewrites {@link jcl.Offload} methods. Each loop stays as it is, behind a call that may run it as a kernel; its body
 * is copied into a method of its own. See {@link jcl.internal.offload.site.OffloadForm}.
 *
 * <p>Only local variables are judged here. What a loop does to arrays and fields is judged at each launch.
 *
 * <p>{@link jcl.rewriter.StreamRewriter} marks the pipelines of parallel streams, in such methods and in the packages
 * that the user names.
 */
package jcl.rewriter;
