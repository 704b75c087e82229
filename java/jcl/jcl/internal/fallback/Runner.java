package jcl.internal.fallback;

/** One thread's copy of a kernel, tied to the {@link Item} that it was made for. */
public interface Runner {
    /**
     * Runs neighbouring items of one row. It must be this loop, in a class that {@link ClassCopies} copies if the JIT
     * is to inline the kernel:
     *
     * <pre>{@code
     * for (int x = first; x < end && !item.hasGroupThreads(); x++) {
     *     item.moveTo(x);
     *     kernel.run();
     * }
     * }</pre>
     */
    void run(int first, int end);

    /** A runner for another thread in the same group, which shares this one's local arrays. Any thread may call it. */
    Runner forOtherThread(Item item);
}
