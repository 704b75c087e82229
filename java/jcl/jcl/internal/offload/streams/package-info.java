/**
 * Runs the pipelines of rewritten parallel streams as kernels, where that is faster and nothing can tell.
 * {@link jcl.internal.offload.streams.StreamForm} is the contract with the rewriter.
 */
package jcl.internal.offload.streams;
