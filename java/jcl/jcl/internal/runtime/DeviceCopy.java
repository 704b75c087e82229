package jcl.internal.runtime;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.BitSet;
import jcl.internal.reflect.Arenas;
import jcl.internal.reflect.OffHeap;

/**
 * The device's copy of one array, or of several rows end to end. Which side has the newer contents of each byte is
 * known only to src/runtime/transfer/resident.h. Its {@link Residency} guards it.
 *
 * <p>Bytes are named by their <em>edges</em>: the first and the end of each run of them, in ascending order.
 */
final class DeviceCopy {
    private final Handle handle;
    private final Object[] rows;
    /** The first byte of each row, and then the end. */
    private final long[] starts;
    private final boolean hasEqualRows;
    /** The latest list that was found to hold the same rows. A launch's list of rows never changes. */
    private Object sameRows;
    /** Null unless {@code jcl.check} was on when the copy was used. */
    private Snapshot snapshot;

    /** There is one row at least, and all are of one type. Nothing is uploaded yet. */
    DeviceCopy(ComputeDevice device, Object[] rows, boolean isScratch) {
        this.rows = rows;
        starts = new long[rows.length + 1];
        int size = Elements.size(rows[0]);
        boolean areEqual = rows.length > 1;
        for (int i = 0; i < rows.length; i++) {
            starts[i + 1] = starts[i] + size * Elements.length(rows[i]);
            areEqual &= starts[i + 1] - starts[i] == starts[1];
        }
        hasEqualRows = areEqual;
        device.open();
        handle = new Handle(Handle.Kind.RESIDENT, create(device.id(), starts[rows.length], isScratch));
    }

    Object[] rows() {
        return rows;
    }

    /** Whether this is the copy of just that memory of a launch. */
    boolean isCopyOf(Object memory) {
        if (memory != sameRows && Elements.isSame(rows, memory)) {
            sameRows = memory;
        }
        return rows.length == 1 && rows[0] == memory || memory != null && memory == sameRows;
    }

    long address() {
        return handle.address();
    }

    /** The edges of some bytes of one row. */
    long[] edgesOf(int row, long first, long end) {
        return first < end ? new long[] {starts[row] + first, starts[row] + end} : new long[0];
    }

    /** The edges of whole rows. */
    long[] edgesOf(BitSet which) {
        long[] edges = new long[2 * which.cardinality()];
        int count = 0;
        for (int row = which.nextSetBit(0); row >= 0; row = which.nextSetBit(row + 1)) {
            if (count > 0 && edges[count - 1] == starts[row]) {
                edges[count - 1] = starts[row + 1];
            } else if (starts[row] < starts[row + 1]) {
                edges[count++] = starts[row];
                edges[count++] = starts[row + 1];
            }
        }
        return Arrays.copyOf(edges, count);
    }

    /** Whether kernels have written something that was not pulled. */
    boolean isDirty() {
        return isDirty(address());
    }

    private static native boolean isDirty(long resident);

    /** Says that Java's contents are the newer ones. They go up with the next launch or push. */
    void markStale(long[] edges) {
        if (snapshot != null) {
            snapshot.markStale(edges);
        }
        markStale(address(), edges);
        Reference.reachabilityFence(this);
    }

    private static native void markStale(long resident, long[] edges);

    long push() {
        noteUpload();
        return move(null);
    }

    /** Call it before a launch, which uploads what is stale. */
    void noteUpload() {
        if (snapshot != null) {
            snapshot.noteUpload();
        }
    }

    /** From now on, remembers Java's contents whenever they move. Null if a row is too large for that. */
    Snapshot snapshot() {
        snapshot = snapshot == null && Snapshot.canHold(rows) ? new Snapshot(rows, starts) : snapshot;
        return snapshot;
    }

    /** Brings back those of the bytes that kernels may have written. */
    long pull(long[] edges) {
        long bytes = isDirty() ? move(edges) : 0;
        if (snapshot != null && bytes > 0) {
            snapshot.take(edges);
        }
        return bytes;
    }

    long pullAll() {
        return pull(edgesOf(0, 0, starts[rows.length]));
    }

    /** Gives a second copy, of those of the bytes that only the device has. Pulling it stores them into the rows. */
    DeviceCopy save(ComputeDevice device, long first, long end, DeviceQueue queue) {
        DeviceCopy spare = new DeviceCopy(device, rows, false);
        try {
            save(address(), spare.address(), first, end, queue.address());
            return spare;
        } catch (DeviceException problem) {
            spare.close();
            throw problem;
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(queue);
        }
    }

    private static native void save(long resident, long spare, long first, long end, long batch);

    void close() {
        handle.close();
    }

    private long move(long[] edges) {
        Object data = rows.length == 1 ? rows[0] : rows;
        Arenas arenas = Arenas.hold(new Object[] {data});
        try (arenas) {
            return move(address(), data, OffHeap.hasViews(data), rows.length > 1, hasEqualRows,
                Elements.letter(rows[0]), edges, Forced.mask());
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private static native long move(long resident, Object data, boolean isOffHeap, boolean isRows, boolean hasEqualRows,
        char element, long[] edges, int forced);

    private static native long create(long device, long bytes, boolean isScratch);
}
