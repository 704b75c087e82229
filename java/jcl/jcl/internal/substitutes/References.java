package jcl.internal.substitutes;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collector;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A {@link Pipe} of objects. */
abstract class References<T> extends Pipe<T> implements Stream<T> {
    /** An element, which may be null. */
    private record Held<T>(T value) {
    }

    /** The JDK's {@code toList} leaves the check of an index to its array. */
    @SuppressWarnings("serial") // It never leaves the device.
    private static final class Elements<T> extends ArrayList<T> {
        @Override
        public T get(int index) {
            try {
                return super.get(index);
            } catch (IndexOutOfBoundsException outside) {
                throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + size());
            }
        }
    }

    @SuppressWarnings("unchecked")
    static <T> Stream<T> from(Pipe<T> pipe) {
        return pipe.then((Class<References<T>>) (Class<?>) References.class);
    }

    @Override
    public <R> Stream<R> map(Function<? super T, ? extends R> function) {
        return from(mapped(function));
    }

    @Override
    public IntStream mapToInt(ToIntFunction<? super T> function) {
        return mapped(function::applyAsInt).then(Ints.class);
    }

    @Override
    public LongStream mapToLong(ToLongFunction<? super T> function) {
        return mapped(function::applyAsLong).then(Longs.class);
    }

    @Override
    public DoubleStream mapToDouble(ToDoubleFunction<? super T> function) {
        return mapped(function::applyAsDouble).then(Doubles.class);
    }

    @Override
    public Stream<T> filter(Predicate<? super T> test) {
        return from(filtered(test));
    }

    @Override
    public void forEach(Consumer<? super T> action) {
        each(action);
    }

    @Override
    public T reduce(T identity, BinaryOperator<T> operator) {
        return fold(identity, operator);
    }

    @Override
    public Optional<T> reduce(BinaryOperator<T> operator) {
        Objects.requireNonNull(operator);
        Held<T> total = mapped(Held::new).fold((one, other) -> new Held<>(operator.apply(one.value, other.value)));
        return total == null ? Optional.empty() : Optional.of(total.value);
    }

    @Override
    public Optional<T> min(Comparator<? super T> order) {
        return reduce(BinaryOperator.minBy(order));
    }

    @Override
    public Optional<T> max(Comparator<? super T> order) {
        return reduce(BinaryOperator.maxBy(order));
    }

    @Override
    public Optional<T> findFirst() {
        Held<T> first = mapped(Held::new).first();
        return first == null ? Optional.empty() : Optional.of(first.value);
    }

    @Override
    public List<T> toList() {
        List<T> all = new Elements<>();
        each(all::add);
        return Collections.unmodifiableList(all);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <R, A> R collect(Collector<? super T, A, R> collector) {
        BiConsumer<A, ? super T> accumulator = collector.accumulator();
        A container = collector.supplier().get();
        each(value -> accumulator.accept(container, value));
        return collector.characteristics().contains(Collector.Characteristics.IDENTITY_FINISH) ? (R) container
            : collector.finisher().apply(container);
    }

    @Override
    public boolean anyMatch(Predicate<? super T> test) {
        return has(test);
    }

    @Override
    public boolean allMatch(Predicate<? super T> test) {
        return hasOnly(test);
    }

    @Override
    public boolean noneMatch(Predicate<? super T> test) {
        return !has(test);
    }
}
