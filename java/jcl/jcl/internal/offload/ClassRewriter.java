package jcl.internal.offload;

/** Its implementation needs ASM, and so lives in a class loader of its own, where it meets no user's copy. */
public interface ClassRewriter {
    /**
     * The class with its {@code Offload} methods rewritten, or null if there is nothing to do.
     *
     * @throws IllegalArgumentException if the bytes are no valid class, or the result would be too large
     */
    byte[] rewrite(byte[] classFile);

    /** The kernels that the class's loops would become, in the form that src/cli/offload.c reads. */
    byte[] preview(byte[] classFile);
}
