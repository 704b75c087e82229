package jcl.internal.substitutes;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A {@link Pipe} of doubles. The JDK's statistics compensate a sum as its streams do. */
abstract class Doubles extends Pipe<Double> implements DoubleStream {
    @Override
    public DoubleStream map(DoubleUnaryOperator function) {
        return mapped(function::applyAsDouble).then(Doubles.class);
    }

    @Override
    public IntStream mapToInt(DoubleToIntFunction function) {
        return mapped(function::applyAsInt).then(Ints.class);
    }

    @Override
    public LongStream mapToLong(DoubleToLongFunction function) {
        return mapped(function::applyAsLong).then(Longs.class);
    }

    @Override
    public <R> Stream<R> mapToObj(DoubleFunction<? extends R> function) {
        return References.from(mapped(function::apply));
    }

    @Override
    public Stream<Double> boxed() {
        return References.from(this);
    }

    @Override
    public DoubleStream filter(DoublePredicate test) {
        return filtered(test::test).then(Doubles.class);
    }

    @Override
    public void forEach(DoubleConsumer action) {
        each(action::accept);
    }

    @Override
    public double reduce(double identity, DoubleBinaryOperator operator) {
        return fold(identity, operator::applyAsDouble);
    }

    @Override
    public OptionalDouble reduce(DoubleBinaryOperator operator) {
        return optional(fold(operator::applyAsDouble));
    }

    @Override
    public double sum() {
        return summaryStatistics().getSum();
    }

    @Override
    public OptionalDouble min() {
        return reduce(Math::min);
    }

    @Override
    public OptionalDouble max() {
        return reduce(Math::max);
    }

    @Override
    public OptionalDouble average() {
        DoubleSummaryStatistics all = summaryStatistics();
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    @Override
    public DoubleSummaryStatistics summaryStatistics() {
        DoubleSummaryStatistics all = new DoubleSummaryStatistics();
        forEach(all);
        return all;
    }

    @Override
    public double[] toArray() {
        List<Double> all = listed();
        double[] array = new double[all.size()];
        Arrays.setAll(array, all::get);
        return array;
    }

    @Override
    public boolean anyMatch(DoublePredicate test) {
        return has(test::test);
    }

    @Override
    public boolean allMatch(DoublePredicate test) {
        return hasOnly(test::test);
    }

    @Override
    public boolean noneMatch(DoublePredicate test) {
        return !anyMatch(test);
    }

    @Override
    public OptionalDouble findFirst() {
        return optional(first());
    }

    private static OptionalDouble optional(Double value) {
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }
}
