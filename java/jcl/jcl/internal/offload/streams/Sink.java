package jcl.internal.offload.streams;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * The rest of a pipeline, for one element. Only a device runs it, where the calls are inlined and the boxes vanish.
 * The user's function is captured as its interface, which is how {@code TranslationCache} finds its class.
 */
@FunctionalInterface
interface Sink {
    /** Gives the element's term of a total, if there is one. The index is the element's in the source. */
    long accept(Object element, int index);

    /** A stage before the rest. An element that it drops gives {@code none}. */
    static Sink stage(String call, Object function, Sink rest, long none) {
        if (call.endsWith(".filter")) {
            Predicate<Object> test = predicate(call, function);
            return (element, index) -> test.test(element) ? rest.accept(element, index) : none;
        }
        Function<Object, Object> mapper = mapper(call, function);
        return (element, index) -> rest.accept(mapper.apply(element), index);
    }

    @SuppressWarnings("unchecked") // The stream has been built with the same function.
    static Function<Object, Object> mapper(String call, Object function) {
        return switch (call) {
            case "IntStream.map" -> adapt((IntUnaryOperator) function, f -> x -> f.applyAsInt((int) x));
            case "IntStream.mapToLong" -> adapt((IntToLongFunction) function, f -> x -> f.applyAsLong((int) x));
            case "IntStream.mapToDouble" -> adapt((IntToDoubleFunction) function, f -> x -> f.applyAsDouble((int) x));
            case "IntStream.mapToObj" -> adapt((IntFunction<?>) function, f -> x -> f.apply((int) x));
            case "LongStream.mapToInt" -> adapt((LongToIntFunction) function, f -> x -> f.applyAsInt((long) x));
            case "LongStream.map" -> adapt((LongUnaryOperator) function, f -> x -> f.applyAsLong((long) x));
            case "LongStream.mapToDouble" ->
                adapt((LongToDoubleFunction) function, f -> x -> f.applyAsDouble((long) x));
            case "LongStream.mapToObj" -> adapt((LongFunction<?>) function, f -> x -> f.apply((long) x));
            case "DoubleStream.mapToInt" -> adapt((DoubleToIntFunction) function, f -> x -> f.applyAsInt((double) x));
            case "DoubleStream.mapToLong" ->
                adapt((DoubleToLongFunction) function, f -> x -> f.applyAsLong((double) x));
            case "DoubleStream.map" -> adapt((DoubleUnaryOperator) function, f -> x -> f.applyAsDouble((double) x));
            case "DoubleStream.mapToObj" -> adapt((DoubleFunction<?>) function, f -> x -> f.apply((double) x));
            case "Stream.mapToInt" -> adapt((ToIntFunction<Object>) function, f -> x -> f.applyAsInt(x));
            case "Stream.mapToLong" -> adapt((ToLongFunction<Object>) function, f -> x -> f.applyAsLong(x));
            case "Stream.mapToDouble" -> adapt((ToDoubleFunction<Object>) function, f -> x -> f.applyAsDouble(x));
            case "Stream.map" -> adapt((Function<Object, ?>) function, f -> x -> f.apply(x));
            case "IntStream.asLongStream" -> x -> (long) (int) x;
            case "IntStream.asDoubleStream" -> x -> (double) (int) x;
            case "LongStream.asDoubleStream" -> x -> (double) (long) x;
            case "IntStream.boxed", "LongStream.boxed", "DoubleStream.boxed" -> x -> x;
            default -> throw new IllegalArgumentException(call);
        };
    }

    @SuppressWarnings("unchecked") // Likewise.
    static Predicate<Object> predicate(String call, Object function) {
        return switch (Element.of(call)) {
            case INT -> adapt((IntPredicate) function, f -> x -> f.test((int) x));
            case LONG -> adapt((LongPredicate) function, f -> x -> f.test((long) x));
            case DOUBLE -> adapt((DoublePredicate) function, f -> x -> f.test((double) x));
            case OBJECT -> (Predicate<Object>) function;
        };
    }

    @SuppressWarnings("unchecked") // Likewise.
    static Consumer<Object> consumer(String call, Object function) {
        return switch (Element.of(call)) {
            case INT -> adapt((IntConsumer) function, f -> x -> f.accept((int) x));
            case LONG -> adapt((LongConsumer) function, f -> x -> f.accept((long) x));
            case DOUBLE -> adapt((DoubleConsumer) function, f -> x -> f.accept((double) x));
            case OBJECT -> (Consumer<Object>) function;
        };
    }

    private static <F, R> R adapt(F function, Function<F, R> adapter) {
        return adapter.apply(function);
    }
}
