package jcl.internal.base;

import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/**
 * Large arrays for work that a program did not ask for. They are reused, since clearing a new one takes longer than a
 * device takes to fill it, and they never bring the heap near its end.
 */
public final class SpareArrays {
    private static final int MAX_SPARES = 8;
    private static final Deque<SoftReference<Object>> SPARES = new ArrayDeque<>();

    private SpareArrays() {
    }

    /** Whether that leaves the program half of what it has free. */
    public static boolean hasRoomFor(long bytes) {
        Runtime jvm = Runtime.getRuntime();
        return bytes <= (jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory()) / 2;
    }

    /** An array with any contents, or null if there is no room. */
    public static Object take(Class<?> element, int length, int elementBytes) {
        synchronized (SPARES) {
            for (Iterator<SoftReference<Object>> each = SPARES.iterator(); each.hasNext();) {
                Object spare = each.next().get();
                if (spare != null && spare.getClass() == element.arrayType() && Array.getLength(spare) == length) {
                    each.remove();
                    return spare;
                }
            }
        }
        try {
            return hasRoomFor((long) length * elementBytes) ? Array.newInstance(element, length) : null;
        } catch (OutOfMemoryError fragmented) {
            return null;
        }
    }

    /** Takes an array of primitives. */
    public static void giveBack(Object array) {
        synchronized (SPARES) {
            SPARES.addFirst(new SoftReference<>(array));
            if (SPARES.size() > MAX_SPARES) {
                SPARES.removeLast();
            }
        }
    }
}
