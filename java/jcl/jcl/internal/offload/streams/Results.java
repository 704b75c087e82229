package jcl.internal.offload.streams;

import java.util.Spliterator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import jcl.Parallel;
import jcl.internal.base.SpareArrays;

/**
 * What the stages made of each element, for the JDK to do the end. Its stream splits where the source does, so a sum of
 * doubles has the bits that the pipeline as written gives, and so has a {@code reduce} that is not quite associative.
 */
@FullPrecision
@SuppressWarnings("serial") // Bodies are serializable only so that they can describe themselves.
final class Results {
    private final Element element;
    private final Object values;
    /** Null if nothing is filtered out. */
    private final boolean[] kept;
    private boolean areValuesSpare;

    /** The indices of the elements, split as the model's are. */
    private static final class Indices implements Spliterator.OfInt {
        private final Spliterator<?> model;
        private final int end;
        private int next;

        Indices(Spliterator<?> model, int first) {
            this.model = model;
            next = first;
            end = first + (int) model.estimateSize();
        }

        @Override
        public Spliterator.OfInt trySplit() {
            Spliterator<?> prefix = model.estimateSize() == estimateSize() ? model.trySplit() : null;
            if (prefix == null) {
                return null;
            }
            Indices earlier = new Indices(prefix, next);
            next = earlier.end;
            return earlier;
        }

        @Override
        public boolean tryAdvance(IntConsumer action) {
            if (next == end) {
                return false;
            }
            action.accept(next++);
            return true;
        }

        @Override
        public void forEachRemaining(IntConsumer action) {
            int first = next;
            next = end;
            for (int i = first; i < end; i++) {
                action.accept(i);
            }
        }

        @Override
        public long estimateSize() {
            return end - next;
        }

        @Override
        public int characteristics() {
            return ORDERED | SIZED | SUBSIZED;
        }
    }

    private Results(Element element, Object values, boolean[] kept) {
        this.element = element;
        this.values = values;
        this.kept = kept;
        areValuesSpare = element != Element.OBJECT;
    }

    /** Null if the heap has too little room. */
    static Results of(Element element, int size, boolean isFiltered) {
        Object values = SpareArrays.take(element.type, size, element.bytes);
        boolean[] kept = isFiltered ? (boolean[]) SpareArrays.take(boolean.class, size, 1) : null;
        return values == null || isFiltered && kept == null ? null : new Results(element, values, kept);
    }

    Object[] arrays() {
        return kept == null ? new Object[] {values} : new Object[] {values, kept};
    }

    /** Stores an element, and gives 1. */
    Sink sink() {
        Object array = values;
        return (value, index) -> {
            store(array, index, value);
            return 1;
        };
    }

    /** The stages must end in {@link #sink}, and give 0 for an element that they drop. */
    Parallel.Body filledBy(IntFunction<Object> elements, Sink stages) {
        Object array = values;
        boolean[] marks = kept;
        if (marks == null) {
            return i -> stages.accept(elements.apply(i), i);
        }
        return i -> {
            // An array that is written throughout need not be uploaded.
            if (!(array instanceof Object[])) {
                store(array, i, 0);
            }
            marks[i] = stages.accept(elements.apply(i), i) != 0;
        };
    }

    private static void store(Object array, int index, Object value) {
        if (array instanceof int[] ints) {
            ints[index] = ((Number) value).intValue();
        } else if (array instanceof long[] longs) {
            longs[index] = ((Number) value).longValue();
        } else if (array instanceof double[] doubles) {
            doubles[index] = ((Number) value).doubleValue();
        } else {
            ((Object[]) array)[index] = value;
        }
    }

    /** The stream on which to make that last call. */
    Object streamFor(String end, Source source) {
        if (end.endsWith(".toArray") && kept == null && element != Element.OBJECT) {
            areValuesSpare = false;
            return element.answering(values);
        }
        IntStream all = StreamSupport.intStream(new Indices(source.splits(), 0), true);
        boolean[] marks = kept;
        IntStream indices = marks == null ? all : all.filter(i -> marks[i]);
        if (values instanceof int[] ints) {
            return indices.map(i -> ints[i]);
        } else if (values instanceof long[] longs) {
            return indices.mapToLong(i -> longs[i]);
        } else if (values instanceof double[] doubles) {
            return indices.mapToDouble(i -> doubles[i]);
        }
        Object[] objects = (Object[]) values;
        return indices.mapToObj(i -> objects[i]);
    }

    /** Call it at most once, when no stream reads them any more. */
    void release() {
        if (areValuesSpare) {
            SpareArrays.giveBack(values);
        }
        if (kept != null) {
            SpareArrays.giveBack(kept);
        }
    }
}
