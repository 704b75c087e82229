package jcl.internal.offload;

import java.util.List;
import java.util.Map;

/** Its implementation needs ASM, and so lives in a class loader of its own, where it meets no user's copy. */
public interface ClassRewriter {
    /**
     * The class with its {@code Offload} methods rewritten, or null if there is nothing to do.
     *
     * @throws IllegalArgumentException if the bytes are no valid class, or the result would be too large
     */
    byte[] rewrite(byte[] classFile);

    /** For a rewritten class: a kernel class for each way to run a loop, by name, and a line about each loop. */
    Map<String, byte[]> preview(byte[] classFile, List<String> index);
}
