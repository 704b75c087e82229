package jcl.internal.host;

import java.util.List;

/** A live kernel's data, laid out for a launch. Reusable, and for one thread at a time. */
public final class Binding {
    /** Finds or makes the translation that fits the kernel now. If false, see {@link #refusal}. */
    public boolean bind(Object kernel, String entry, OwnFields ownFields) {
        return false;
    }

    public Refusal refusal() {
        return Refusal.of("the translator is not connected", "");
    }

    public Specialization specialization() {
        throw new UnsupportedOperationException();
    }

    /** The time that the last {@link #bind} spent translating; 0 if it was warm. */
    public long translationNanos() {
        return 0;
    }

    public long[] parameters() {
        throw new UnsupportedOperationException();
    }

    public Object[] memories() {
        throw new UnsupportedOperationException();
    }

    public long[] lengths() {
        throw new UnsupportedOperationException();
    }

    /** The user's primitive arrays that {@link #pack} copies from. */
    public List<Object> rows() {
        throw new UnsupportedOperationException();
    }

    public void pack() {
        throw new UnsupportedOperationException();
    }

    public void writeBack() {
        throw new UnsupportedOperationException();
    }

    public Throwable exception(int site, int pass, int[] globalId, long[] operands) {
        throw new UnsupportedOperationException();
    }

    public void release() {
        throw new UnsupportedOperationException();
    }
}
