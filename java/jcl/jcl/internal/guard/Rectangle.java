package jcl.internal.guard;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** The rows that an array of arrays of primitives had at some time: distinct, and of one length at each depth. */
public final class Rectangle {
    /** As in host.h. */
    static final int MAX_FLAT_ROWS = 1 << 25;

    /** Kernels share these, so that an array's rows are hashed once, and a device knows its copy by their list. */
    private static final Map<Object[], WeakReference<Rectangle>> LATEST =
        Collections.synchronizedMap(new WeakHashMap<>());

    /** For each depth, the arrays there in order. */
    private final Object[][] levels;
    private final ObjectSet all;

    private Rectangle(Object[][] levels, ObjectSet all) {
        this.levels = levels;
        this.all = all;
    }

    /** Null if the array is not one, or is too large. */
    static Rectangle of(Object[] array) {
        WeakReference<Rectangle> reference = LATEST.get(array);
        Rectangle rectangle = reference == null ? null : reference.get();
        if (rectangle == null || !rectangle.isCurrent(array)) {
            rectangle = survey(array);
            if (rectangle != null) {
                LATEST.put(array, new WeakReference<>(rectangle));
            }
        }
        return rectangle;
    }

    private static Rectangle survey(Object[] array) {
        List<Object[]> levels = new ArrayList<>();
        Object[] level = {array};
        long count = array.length;
        for (Class<?> type = array.getClass().getComponentType(); type.isArray(); type = type.getComponentType()) {
            level = count > MAX_FLAT_ROWS ? null : elementsIfAlike(level, (int) count);
            if (level == null) {
                return null;
            }
            levels.add(level);
            count *= count == 0 ? 0 : Array.getLength(level[0]);
        }
        ObjectSet all = count > Integer.MAX_VALUE ? null : setIfDistinct(levels);
        return all == null ? null : new Rectangle(levels.toArray(new Object[0][]), all);
    }

    private static Object[] elementsIfAlike(Object[] holders, int count) {
        Object[] elements = new Object[count];
        for (int i = 0, next = 0; i < holders.length; i++) {
            Object[] holder = (Object[]) holders[i];
            System.arraycopy(holder, 0, elements, next, holder.length);
            next += holder.length;
        }
        for (Object element : elements) {
            if (element == null || Array.getLength(element) != Array.getLength(elements[0])) {
                return null;
            }
        }
        return elements;
    }

    private static ObjectSet setIfDistinct(List<Object[]> levels) {
        ObjectSet all = new ObjectSet();
        for (Object[] level : levels) {
            int expected = all.size() + level.length;
            all.addAll(level, 0, level.length);
            if (all.size() != expected) {
                return null;
            }
        }
        return all;
    }

    /** The arrays of primitives. The list must not be changed. */
    public Object[] rows() {
        return levels[levels.length - 1];
    }

    /** The arrays of arrays between the whole and its rows. */
    List<Object> planes() {
        return Arrays.stream(levels, 0, levels.length - 1).flatMap(Arrays::stream).toList();
    }

    /** Of the arrays {@code depth} levels down from the whole; 0 if there are none. */
    public int length(int depth) {
        if (depth == 0) {
            return levels[0].length;
        }
        return levels[depth - 1].length == 0 ? 0 : Array.getLength(levels[depth - 1][0]);
    }

    public long elementCount() {
        return (long) rows().length * length(levels.length);
    }

    /** Whether the object is a row, at any depth. */
    public boolean holds(Object object) {
        return object.getClass().isArray() && all.indexOf(object) >= 0;
    }

    boolean meets(Rectangle other) {
        return all.meets(other.all);
    }

    boolean meets(ObjectSet objects) {
        return all.meets(objects);
    }

    /** Whether the array has just these rows. */
    boolean isCurrent(Object[] array) {
        boolean isSame = array.length == levels[0].length && startsAt(array, levels[0], 0);
        for (int depth = 1; depth < levels.length; depth++) {
            Object[] holders = levels[depth - 1];
            for (int i = 0; isSame && i < holders.length; i++) {
                Object[] holder = (Object[]) holders[i];
                isSame = startsAt(holder, levels[depth], i * holder.length);
            }
        }
        return isSame;
    }

    private static boolean startsAt(Object[] part, Object[] whole, int first) {
        for (int i = 0; i < part.length; i++) {
            if (part[i] != whole[first + i]) {
                return false;
            }
        }
        return true;
    }
}
