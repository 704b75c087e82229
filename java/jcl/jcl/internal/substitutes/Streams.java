package jcl.internal.substitutes;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The methods that start a sequential stream. */
final class Streams {
    private Streams() {
    }

    static IntStream range(int first, int end) {
        return indexed(first, end, i -> i).then(Ints.class);
    }

    static IntStream rangeClosed(int first, int last) {
        return Pipe.<Integer>of(Math.max(0, last + 1L - first), sink -> {
            for (long i = first; i <= last && sink.test((int) i);) {
                i++;
            }
        }).then(Ints.class);
    }

    static LongStream range(long first, long end) {
        return longs(first, end - 1, first < end);
    }

    static LongStream rangeClosed(long first, long last) {
        return longs(first, last, first <= last);
    }

    private static LongStream longs(long first, long last, boolean hasAny) {
        long size = last - first + 1;
        return Pipe.<Long>of(!hasAny ? 0 : size > 0 ? size : Pipe.UNKNOWN, sink -> {
            for (long i = first; hasAny && sink.test(i) && i < last;) {
                i++;
            }
        }).then(Longs.class);
    }

    static IntStream of(int[] values) {
        return stream(values);
    }

    static DoubleStream of(double[] values) {
        return stream(values);
    }

    static IntStream stream(int[] values) {
        return indexed(0, values.length, i -> values[i]).then(Ints.class);
    }

    static LongStream stream(long[] values) {
        return indexed(0, values.length, i -> values[i]).then(Longs.class);
    }

    static DoubleStream stream(double[] values) {
        return indexed(0, values.length, i -> values[i]).then(Doubles.class);
    }

    static <T> Stream<T> stream(T[] values) {
        return References.from(indexed(0, values.length, i -> values[i]));
    }

    /** This and the next three make a spliterator only so that the JDK checks the range, in its own words. */
    static IntStream stream(int[] values, int first, int end) {
        Arrays.spliterator(values, first, end);
        return indexed(first, end, i -> values[i]).then(Ints.class);
    }

    static LongStream stream(long[] values, int first, int end) {
        Arrays.spliterator(values, first, end);
        return indexed(first, end, i -> values[i]).then(Longs.class);
    }

    static DoubleStream stream(double[] values, int first, int end) {
        Arrays.spliterator(values, first, end);
        return indexed(first, end, i -> values[i]).then(Doubles.class);
    }

    static <T> Stream<T> stream(T[] values, int first, int end) {
        Arrays.spliterator(values, first, end);
        return References.from(indexed(first, end, i -> values[i]));
    }

    static <T> Stream<T> stream(Collection<T> values) {
        return References.from(Pipe.of(values::size, sink -> {
            for (T value : values) {
                if (!sink.test(value)) {
                    return;
                }
            }
        }));
    }

    private static <T> Pipe<T> indexed(int first, int end, IntFunction<T> element) {
        return Pipe.of(Math.max(0, (long) end - first), sink -> {
            for (int i = first; i < end && sink.test(element.apply(i));) {
                i++;
            }
        });
    }
}
