package jcl.internal.binding;

import java.util.ArrayList;
import java.util.List;
import jcl.internal.reflect.Bits;
import jcl.internal.reflect.OffHeap;

/** Copies of what a launch may write, for one that may have to start again. Adding may run out of memory. */
public final class Backup {
    private static final int CHUNK_BYTES = 1 << 30;

    private final List<Runnable> restorers = new ArrayList<>();

    /** Adds a part of a primitive array, or of a view whose memory can be written, in elements of that type. */
    void add(Object data, char element, long first, long count) {
        if (OffHeap.isView(data)) {
            addBytes(data, first * Bits.size(element), (first + count) * Bits.size(element));
            return;
        }
        Object copy = Bits.newArray(element, (int) count);
        System.arraycopy(data, (int) first, copy, 0, (int) count);
        restorers.add(() -> System.arraycopy(copy, 0, data, (int) first, (int) count));
    }

    public void restore() {
        restorers.forEach(Runnable::run);
    }

    private void addBytes(Object view, long first, long end) {
        for (long next = first; next < end; next += CHUNK_BYTES) {
            long offset = next;
            byte[] copy = new byte[(int) Math.min(end - offset, CHUNK_BYTES)];
            OffHeap.read(view, offset, copy);
            restorers.add(() -> OffHeap.write(view, offset, copy));
        }
    }
}
