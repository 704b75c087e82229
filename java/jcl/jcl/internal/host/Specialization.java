package jcl.internal.host;

import java.util.List;
import java.util.function.Function;

/** A translation of a kernel class for one shape of its data. Instances of the class and threads share it. */
public final class Specialization {
    private Specialization() {
    }

    /** The address of the C {@code Translation}, valid while this object is reachable. */
    public long translation() {
        throw new UnsupportedOperationException();
    }

    /** By the signature's index. */
    public List<Memory> memories() {
        throw new UnsupportedOperationException();
    }

    public boolean hasBarriers() {
        throw new UnsupportedOperationException();
    }

    public boolean seesGroup() {
        throw new UnsupportedOperationException();
    }

    /** The caller's own state for this translation, made on the first call. */
    public <T> T attachment(Class<T> type, Function<Specialization, T> factory) {
        throw new UnsupportedOperationException();
    }

    /** Runs the action just before the translation is freed. It must not refer to this object. */
    public void beforeFree(Runnable action) {
        throw new UnsupportedOperationException();
    }
}
