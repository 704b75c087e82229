package jcl.internal.runtime;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jcl.internal.guard.ObjectSet;
import jcl.internal.reflect.Bits;
import jcl.internal.reflect.OffHeap;

/** Facts about <em>leaves</em>, the objects that a device can hold a copy of: primitive arrays and off-heap views. */
public final class Elements {
    private Elements() {
    }

    public static boolean isLeaf(Object object) {
        return object != null && object.getClass().isArray() ? !(object instanceof Object[]) : OffHeap.isView(object);
    }

    /** Whether there is anything in the object to keep. */
    public static boolean canKeep(Object array) {
        return !leaves(array).isEmpty() || array instanceof Object[] rows && rows.length == 0;
    }

    /** The object itself if it is a leaf; for an array of arrays, its distinct rows; otherwise nothing. */
    public static List<Object> leaves(Object object) {
        if (!(object instanceof Object[])) {
            return isLeaf(object) ? List.of(object) : List.of();
        }
        List<Object> leaves = new ArrayList<>();
        ObjectSet seen = new ObjectSet();
        List<Object> queue = new ArrayList<>(Collections.singleton(object));
        for (int i = 0; i < queue.size(); i++) {
            Object next = queue.get(i);
            if (next instanceof Object[] rows && seen.add(rows)) {
                Collections.addAll(queue, rows);
            } else if (isLeaf(next) && seen.add(next)) {
                leaves.add(next);
            }
        }
        return leaves;
    }

    /** Whether two memories of a launch are the same array, or the same rows in the same order. */
    static boolean isSame(Object memory, Object other) {
        if (memory instanceof Object[] rows && other instanceof Object[] others && rows.length == others.length) {
            int same = 0;
            while (same < rows.length && rows[same] == others[same]) {
                same++;
            }
            return same == rows.length;
        }
        return memory == other;
    }

    static long length(Object data) {
        return data.getClass().isArray() ? Array.getLength(data) : OffHeap.capacity(data);
    }

    /** The same, but no more than an int holds. */
    public static int intLength(Object data) {
        return (int) Math.min(length(data), Integer.MAX_VALUE);
    }

    /** Of one element, in bytes. */
    static int size(Object data) {
        return Bits.size(letter(data));
    }

    /** The descriptor letter of the elements. */
    public static char letter(Object data) {
        return data.getClass().isArray() ? data.getClass().getName().charAt(1) : OffHeap.letter(data);
    }
}
