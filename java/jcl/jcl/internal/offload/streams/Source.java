package jcl.internal.offload.streams;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Spliterator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The elements that a pipeline starts with: a range, some of an array, or a list. */
final class Source {
    final long size;
    private final long first;
    /** An array or a list; for a range, the box of its start. */
    private final Object data;
    /** A list's elements, after {@link #freeze}. */
    private Object[] listed;
    private Spliterator<?> listSplits;

    private Source(Object data, long first, long size) {
        this.data = data;
        this.first = first;
        this.size = size;
    }

    /** Null if it is none that a device can take. */
    static Source of(StreamForm form, Object[] parts) {
        Object data = parts[1];
        if (data == null) {
            return null;
        }
        if (form.call(0).startsWith("Arrays.")) {
            return form.partCount(0) == 3 ? new Source(data, (int) parts[2], (int) parts[3] - (int) parts[2])
                : new Source(data, 0, Array.getLength(data));
        }
        if (form.call(0).startsWith("Collection.")) {
            return data instanceof List<?> list ? ofList(list) : null;
        }
        long from = ((Number) data).longValue();
        long to = ((Number) parts[2]).longValue();
        long size = to < from ? 0 : to - from + (form.call(0).endsWith("Closed") ? 1 : 0);
        return size < 0 ? null : new Source(data, from, size);
    }

    private static Source ofList(List<?> list) {
        try {
            return mayBeProgramsOwn(list) ? null : new Source(list, 0, list.size());
        } catch (RuntimeException thrownAgainByTheStream) {
            return null;
        }
    }

    /**
     * Whether it is a list of the program's or may be a view of one, whose methods could tell that they are called more
     * often. The JDK's lists that can change all have spliterators of their own, which views pass on.
     */
    private static boolean mayBeProgramsOwn(List<?> list) {
        if (list.getClass().getClassLoader() != null) {
            return true;
        }
        if (list instanceof ArrayList || list.getClass().getName().startsWith("java.util.ImmutableCollections$")) {
            return false;
        }
        Class<?> splits = splitsOf(list).getClass();
        return splits.getClassLoader() != null || splits.getName().endsWith("$RandomAccessSpliterator")
            || splits.getName().endsWith("$IteratorSpliterator");
    }

    /** That of {@code Collections.nCopies} itself does not split, though its stream does. */
    private static Spliterator<?> splitsOf(List<?> list) {
        return list.parallelStream().spliterator();
    }

    boolean holdsObjects() {
        return data instanceof List || data instanceof Object[];
    }

    /** Takes a list's elements. Gives false if its stream may have others, as one that began with a copy may. */
    boolean freeze() {
        if (!(data instanceof List<?> list)) {
            return true;
        }
        try {
            listed = list.toArray();
            listSplits = splitsOf(list);
            return listed.length == size && listSplits.hasCharacteristics(Spliterator.SUBSIZED)
                && (listSplits.characteristics() & (Spliterator.IMMUTABLE | Spliterator.CONCURRENT)) == 0;
        } catch (RuntimeException thrownAgainByTheStream) {
            return false;
        }
    }

    /** The elements from that one on, boxed. A device makes no boxes. */
    IntFunction<Object> from(long offset) {
        long start = first + offset;
        IntFunction<Object> elements = data instanceof Long ? i -> start + i : byIndex(listed != null ? listed : data);
        int shift = (int) start;
        // An index that is just the item's id suits the most rewrites.
        return data instanceof Long || shift == 0 ? elements : i -> elements.apply(shift + i);
    }

    private static IntFunction<Object> byIndex(Object source) {
        if (source instanceof int[] ints) {
            return i -> ints[i];
        } else if (source instanceof long[] longs) {
            return i -> longs[i];
        } else if (source instanceof double[] doubles) {
            return i -> doubles[i];
        } else if (source instanceof Object[] objects) {
            return i -> objects[i];
        }
        return i -> i;
    }

    /** One that splits where the stream's own does. */
    Spliterator<?> splits() {
        int from = (int) first;
        int to = (int) (first + size);
        if (data instanceof Integer) {
            return IntStream.rangeClosed(from, to - 1).spliterator();
        } else if (data instanceof Long) {
            return LongStream.rangeClosed(first, first + size - 1).spliterator();
        } else if (data instanceof int[] ints) {
            return Arrays.spliterator(ints, from, to);
        } else if (data instanceof long[] longs) {
            return Arrays.spliterator(longs, from, to);
        } else if (data instanceof double[] doubles) {
            return Arrays.spliterator(doubles, from, to);
        }
        return data instanceof Object[] objects ? Arrays.spliterator(objects, from, to) : listSplits;
    }
}
