package jcl.internal.binding;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import jcl.internal.base.SpareArrays;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.reflect.Bits;
import jcl.internal.translation.Memory;

/**
 * Copies that a launch writes in place of the user's arrays. Nothing reaches those before {@link #commit}, and then
 * only the elements that have changed, so other threads may work on the elements in between.
 */
public final class Shadows implements AutoCloseable {
    private final Binding binding;
    private final Independence launch;
    private final List<Runnable> commits = new ArrayList<>();
    private final List<Runnable> releases = new ArrayList<>();

    public Shadows(Binding binding, Independence launch) {
        this.binding = binding;
        this.launch = launch;
    }

    /** Takes an array or rows on the heap. Gives false if there is no room for the copies. */
    public boolean add(int memory) {
        Memory description = binding.specialization().memories().get(memory);
        Object original = binding.memories()[memory];
        Object shadow = original instanceof Object[] rows ? shadowRows(rows, memory, description)
            : shadowArray(original, memory, description);
        if (shadow != null) {
            binding.substitute(memory, shadow);
            releases.add(() -> binding.substitute(memory, original));
        }
        return shadow != null;
    }

    private Object shadowArray(Object array, int memory, Memory description) {
        int length = Array.getLength(array);
        int first = (int) launch.firstWritten(memory);
        int count = (int) launch.countWritten(memory);
        Object shadow = borrow(array, length, description);
        Object before = borrow(array, count, description);
        if (shadow == null || before == null) {
            return null;
        }
        int copied = description.isRead() ? 0 : first;
        share(description.isRead() ? length : count, 1,
            (from, to) -> System.arraycopy(array, copied + (int) from, shadow, copied + (int) from, (int) (to - from)));
        share(count, 1,
            (from, to) -> System.arraycopy(shadow, first + (int) from, before, (int) from, (int) (to - from)));
        commits.add(() -> share(count, 1,
            (from, to) -> storeChanges(before, (int) from, (int) to, shadow, array, first)));
        return shadow;
    }

    private Object borrow(Object model, int length, Memory description) {
        Object array = SpareArrays.take(model.getClass().getComponentType(), length, Bits.size(description.element()));
        if (array != null) {
            releases.add(() -> SpareArrays.giveBack(array));
        }
        return array;
    }

    private Object shadowRows(Object[] rows, int memory, Memory description) {
        long elements = binding.lengths()[memory];
        if (!SpareArrays.hasRoomFor(2 * elements * Bits.size(description.element()))) {
            return null;
        }
        Object[] shadows = rows.clone();
        Object[] before = new Object[rows.length];
        long rowLength = elements / rows.length + 1;
        share(rows.length, rowLength, (from, to) -> {
            for (int i = (int) from; i < to; i++) {
                shadows[i] = copyOf(rows[i]);
                before[i] = copyOf(shadows[i]);
            }
        });
        commits.add(() -> share(rows.length, rowLength, (from, to) -> {
            for (int i = (int) from; i < to; i++) {
                storeChanges(before[i], 0, Array.getLength(before[i]), shadows[i], rows[i], 0);
            }
        }));
        return shadows;
    }

    private static Object copyOf(Object row) {
        int length = Array.getLength(row);
        Object copy = Array.newInstance(row.getClass().getComponentType(), length);
        System.arraycopy(row, 0, copy, 0, length);
        return copy;
    }

    /** Element {@code i} of {@code before} is element {@code offset + i} of the other two. */
    private static void storeChanges(Object before, int from, int to, Object shadow, Object original, int offset) {
        for (int i = from; i < to; i++) {
            long bits = Bits.get(shadow, offset + i);
            if (bits != Bits.get(before, i)) {
                Bits.set(original, offset + i, bits);
            }
        }
    }

    private static void share(int units, long elementsEach, ParallelLoop.Share work) {
        ParallelLoop.run(units, units * elementsEach < ParallelLoop.MANY_SHORT_UNITS ? 1 : ParallelLoop.THREADS,
            () -> work);
    }

    public void commit() {
        commits.forEach(Runnable::run);
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
    }
}
