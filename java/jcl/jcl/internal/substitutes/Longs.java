package jcl.internal.substitutes;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A {@link Pipe} of longs. */
abstract class Longs extends Pipe<Long> implements LongStream {
    @Override
    public LongStream map(LongUnaryOperator function) {
        return mapped(function::applyAsLong).then(Longs.class);
    }

    @Override
    public IntStream mapToInt(LongToIntFunction function) {
        return mapped(function::applyAsInt).then(Ints.class);
    }

    @Override
    public DoubleStream mapToDouble(LongToDoubleFunction function) {
        return mapped(function::applyAsDouble).then(Doubles.class);
    }

    @Override
    public DoubleStream asDoubleStream() {
        return mapToDouble(value -> value);
    }

    @Override
    public <R> Stream<R> mapToObj(LongFunction<? extends R> function) {
        return References.from(mapped(function::apply));
    }

    @Override
    public Stream<Long> boxed() {
        return References.from(this);
    }

    @Override
    public LongStream filter(LongPredicate test) {
        return filtered(test::test).then(Longs.class);
    }

    @Override
    public void forEach(LongConsumer action) {
        each(action::accept);
    }

    @Override
    public long reduce(long identity, LongBinaryOperator operator) {
        return fold(identity, operator::applyAsLong);
    }

    @Override
    public OptionalLong reduce(LongBinaryOperator operator) {
        return optional(fold(operator::applyAsLong));
    }

    @Override
    public long sum() {
        return reduce(0, Long::sum);
    }

    @Override
    public OptionalLong min() {
        return reduce(Math::min);
    }

    @Override
    public OptionalLong max() {
        return reduce(Math::max);
    }

    @Override
    public OptionalDouble average() {
        LongSummaryStatistics all = summaryStatistics();
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    @Override
    public LongSummaryStatistics summaryStatistics() {
        LongSummaryStatistics all = new LongSummaryStatistics();
        forEach(all);
        return all;
    }

    @Override
    public long[] toArray() {
        List<Long> all = listed();
        long[] array = new long[all.size()];
        Arrays.setAll(array, all::get);
        return array;
    }

    @Override
    public boolean anyMatch(LongPredicate test) {
        return has(test::test);
    }

    @Override
    public boolean allMatch(LongPredicate test) {
        return hasOnly(test::test);
    }

    @Override
    public boolean noneMatch(LongPredicate test) {
        return !anyMatch(test);
    }

    @Override
    public OptionalLong findFirst() {
        return optional(first());
    }

    private static OptionalLong optional(Long value) {
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }
}
