package jcl.internal.runtime;

/** What some bytes of a kept memory held before a launch that may have to be undone. See {@link Residency#save}. */
public final class Checkpoint {
    private final Residency residency;
    private final Object memory;
    private final long[] edges;
    /** Has those of the bytes that Java lacked; null if it lacked none. */
    private final DeviceCopy spare;

    Checkpoint(Residency residency, Object memory, long[] edges, DeviceCopy spare) {
        this.residency = residency;
        this.memory = memory;
        this.edges = edges;
        this.spare = spare;
    }

    /** Leaves the old contents in Java, and drops what the launch wrote. Gives the bytes moved. */
    public long restore() {
        synchronized (residency) {
            DeviceCopy copy = residency.copyOf(memory);
            if (copy != null) {
                copy.markStale(edges);
            }
            return spare == null ? 0 : spare.pullAll();
        }
    }

    public void close() {
        synchronized (residency) {
            if (spare != null) {
                spare.close();
            }
        }
    }
}
