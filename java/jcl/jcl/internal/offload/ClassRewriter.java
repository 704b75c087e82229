package jcl.internal.offload;

/** Its implementation needs ASM, and so lives in a class loader of its own, where it meets no user's copy. */
public interface ClassRewriter {
    /** The class file may be sound, but it is for a release of Java that the rewriter does not know. */
    final class UnsupportedVersionException extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        public UnsupportedVersionException(String message) {
            super(message);
        }
    }

    /**
     * The class with its {@code Offload} methods and the chosen parallel streams rewritten, or null if there is nothing
     * to do.
     *
     * @throws UnsupportedVersionException if the class file is too old or too new
     * @throws IllegalArgumentException if the bytes are no valid class, or the result would be too large
     */
    byte[] rewrite(byte[] classFile, StreamPackages streams);

    /** The kernels that the class's loops would become, in the form that src/cli/offload.c reads. */
    byte[] preview(byte[] classFile);
}
