package jcl.internal.substitutes;

import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A {@link Pipe} of ints. */
abstract class Ints extends Pipe<Integer> implements IntStream {
    @Override
    public IntStream map(IntUnaryOperator function) {
        return mapped(function::applyAsInt).then(Ints.class);
    }

    @Override
    public LongStream mapToLong(IntToLongFunction function) {
        return mapped(function::applyAsLong).then(Longs.class);
    }

    @Override
    public DoubleStream mapToDouble(IntToDoubleFunction function) {
        return mapped(function::applyAsDouble).then(Doubles.class);
    }

    @Override
    public LongStream asLongStream() {
        return mapToLong(value -> value);
    }

    @Override
    public DoubleStream asDoubleStream() {
        return mapToDouble(value -> value);
    }

    @Override
    public <R> Stream<R> mapToObj(IntFunction<? extends R> function) {
        return References.from(mapped(function::apply));
    }

    @Override
    public Stream<Integer> boxed() {
        return References.from(this);
    }

    @Override
    public IntStream filter(IntPredicate test) {
        return filtered(test::test).then(Ints.class);
    }

    @Override
    public void forEach(IntConsumer action) {
        each(action::accept);
    }

    @Override
    public int reduce(int identity, IntBinaryOperator operator) {
        return fold(identity, operator::applyAsInt);
    }

    @Override
    public OptionalInt reduce(IntBinaryOperator operator) {
        return optional(fold(operator::applyAsInt));
    }

    @Override
    public int sum() {
        return reduce(0, Integer::sum);
    }

    @Override
    public OptionalInt min() {
        return reduce(Math::min);
    }

    @Override
    public OptionalInt max() {
        return reduce(Math::max);
    }

    @Override
    public OptionalDouble average() {
        IntSummaryStatistics all = summaryStatistics();
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    @Override
    public IntSummaryStatistics summaryStatistics() {
        IntSummaryStatistics all = new IntSummaryStatistics();
        forEach(all);
        return all;
    }

    @Override
    public int[] toArray() {
        List<Integer> all = listed();
        int[] array = new int[all.size()];
        Arrays.setAll(array, all::get);
        return array;
    }

    @Override
    public boolean anyMatch(IntPredicate test) {
        return has(test::test);
    }

    @Override
    public boolean allMatch(IntPredicate test) {
        return hasOnly(test::test);
    }

    @Override
    public boolean noneMatch(IntPredicate test) {
        return !anyMatch(test);
    }

    @Override
    public OptionalInt findFirst() {
        return optional(first());
    }

    private static OptionalInt optional(Integer value) {
        return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }
}
