package jcl.internal.guard;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jcl.internal.base.RefusedException;
import jcl.internal.fallback.ParallelLoop;

/** Objects told apart by identity, numbered from 0 in the order of their arrival. Lean enough for many millions. */
public final class ObjectSet {
    private static final int MAX_SIZE = 1 << 29;
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private Object[] objects = new Object[2];
    /** An open-addressed table, at most half full, of an object's number plus 1. */
    private int[] slots = new int[2 * objects.length];
    private int size;

    public int size() {
        return size;
    }

    public Object get(int index) {
        return objects[index];
    }

    /** -1 if it is absent. */
    public int indexOf(Object object) {
        return slots[slotOf(object)] - 1;
    }

    /** The same. A right guess saves a miss in the hash table. */
    public int indexOf(Object object, int guess) {
        return guess < size && objects[guess] == object ? guess : indexOf(object);
    }

    /** Those of the objects that are absent, in a new list. It is quickest if they come in the set's own order. */
    public List<Object> lacking(List<Object> wanted) {
        if (size == 0) {
            return new ArrayList<>(wanted);
        }
        List<Object> missing = new ArrayList<>();
        int index = -1;
        for (Object object : wanted) {
            index = indexOf(object, index + 1);
            if (index < 0) {
                missing.add(object);
            }
        }
        return missing;
    }

    /** Gives whether it is new. */
    public boolean add(Object object) {
        if (size == MAX_SIZE) {
            throw new RefusedException("the kernel reaches " + MAX_SIZE + " objects or more",
                "use arrays of primitives");
        }
        reserve(1);
        int slot = slotOf(object);
        if (slots[slot] != 0) {
            return false;
        }
        objects[size] = object;
        slots[slot] = ++size;
        return true;
    }

    /** Lets go of an object. Its number stays taken. */
    public void remove(int index) {
        objects[index] = new Object();
    }

    /** Adds those that are not null. */
    public void addAll(Object[] more, int from, int to) {
        reserve(to - from);
        if (to - from >= ParallelLoop.MANY_SHORT_UNITS) {
            // The JVM takes long to make an object's hash, but only once, and all threads can share that.
            ParallelLoop.run(to - from, ParallelLoop.THREADS, () -> (first, end) ->
                Arrays.stream(more, from + (int) first, from + (int) end).forEach(System::identityHashCode));
        }
        for (int i = from; i < to; i++) {
            if (more[i] != null) {
                add(more[i]);
            }
        }
    }

    boolean meets(ObjectSet other) {
        if (other.size < size) {
            return other.meets(this);
        }
        for (int i = 0; i < size; i++) {
            if (other.indexOf(objects[i]) >= 0) {
                return true;
            }
        }
        return false;
    }

    Object[] array() {
        return objects;
    }

    /** Makes room for as many more objects, or for as many as there may be. */
    private void reserve(int count) {
        int wanted = (int) Math.min((long) size + count, MAX_SIZE);
        if (wanted <= objects.length) {
            return;
        }
        objects = Arrays.copyOf(objects, 2 * Integer.highestOneBit(wanted - 1));
        slots = new int[2 * objects.length];
        for (int i = 0; i < size; i++) {
            slots[slotOf(objects[i])] = i + 1;
        }
    }

    private int slotOf(Object object) {
        int mask = slots.length - 1;
        int slot = System.identityHashCode(object) * GOLDEN_RATIO >>> Integer.numberOfLeadingZeros(mask);
        while (slots[slot] != 0 && objects[slots[slot] - 1] != object) {
            slot = slot + 1 & mask;
        }
        return slot;
    }
}
