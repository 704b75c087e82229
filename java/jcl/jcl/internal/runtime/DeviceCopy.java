package jcl.internal.runtime;

import java.lang.ref.Reference;
import java.util.BitSet;

/** The device's copy of one array, or of several rows end to end. Its {@link Residency} guards it. */
final class DeviceCopy {
    private final Handle handle;
    private final Object[] rows;
    private final long[] starts;
    /** The rows that Java has changed, to be sent before the next launch. */
    private final BitSet changed = new BitSet();

    /** There is one row at least, and all are of one type. Nothing is uploaded yet. */
    DeviceCopy(ComputeDevice device, Object[] rows, boolean isScratch) {
        this.rows = rows;
        starts = new long[rows.length + 1];
        for (int i = 0; i < rows.length; i++) {
            starts[i + 1] = starts[i] + Elements.length(rows[i]);
        }
        device.open();
        handle = new Handle(Handle.Kind.RESIDENT,
            create(device.id(), Elements.letter(rows[0]), starts[rows.length], isScratch));
    }

    Object[] rows() {
        return rows;
    }

    /** Whether this is the copy of just that memory of a launch. */
    boolean isCopyOf(Object memory) {
        return rows.length == 1 && rows[0] == memory || Elements.isSame(rows, memory);
    }

    void markChanged(int row) {
        changed.set(row);
    }

    /** Whether kernels have written something that was not pulled. */
    boolean isDirty() {
        return isDirty(address());
    }

    private static native boolean isDirty(long resident);

    long address() {
        return handle.address();
    }

    /** Sends what Java has changed, or leaves it to the launch if that is everything. Gives the bytes sent. */
    long prepareForLaunch() {
        if (changed.nextClearBit(0) < rows.length) {
            return changed.isEmpty() ? 0 : push();
        }
        invalidate(handle.address());
        changed.clear();
        return 0;
    }

    long push() {
        long bytes = move(changed, true);
        changed.clear();
        return bytes;
    }

    /** Brings back what kernels wrote into the rows, but for those that Java has changed since. */
    long pull(BitSet wanted) {
        wanted.andNot(changed);
        return move(wanted, false);
    }

    long pullAll() {
        BitSet all = new BitSet();
        all.set(0, rows.length);
        return pull(all);
    }

    void close() {
        handle.close();
    }

    private long move(BitSet which, boolean isUpload) {
        Object data = rows.length == 1 ? rows[0] : rows;
        long bytes = 0;
        try {
            int first = which.nextSetBit(0);
            while (first >= 0) {
                int end = which.nextClearBit(first);
                bytes += move(address(), data, rows.length > 1, Elements.letter(rows[0]), starts[first], starts[end],
                    isUpload, Forced.mask());
                first = which.nextSetBit(end);
            }
        } finally {
            Reference.reachabilityFence(this);
        }
        return bytes;
    }

    private static native long move(long resident, Object data, boolean isRows, char element, long first, long end,
        boolean isUpload, int forced);

    private static native long create(long device, char element, long length, boolean isScratch);

    private static native void invalidate(long resident);
}
