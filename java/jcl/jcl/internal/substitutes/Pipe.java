package jcl.internal.substitutes;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * A sequential stream, as a loop that pushes each element through the later stages. Lambdas and boxes cost nothing on
 * a device, so one class serves every type of element. Its subclasses only give it the JDK's interfaces.
 */
class Pipe<T> {
    static final long UNKNOWN = -1;

    private Source<T> source;
    /** It is asked at the end, since a collection may change until then. */
    private LongSupplier size;
    private boolean isUsed;

    interface Source<T> {
        /** Goes on for as long as the sink returns true. */
        void feed(Predicate<T> sink);
    }

    /** What a loop carries from one element to the next. */
    private static final class Cell<T> {
        T value;
        long count;
    }

    static <T> Pipe<T> of(long size, Source<T> source) {
        return of(() -> size, source);
    }

    static <T> Pipe<T> of(LongSupplier size, Source<T> source) {
        Pipe<T> pipe = new Pipe<>();
        pipe.size = size;
        pipe.source = source;
        return pipe;
    }

    /** The same elements, behind another interface. */
    final <P extends Pipe<T>> P then(Class<P> type) {
        P typed = Translated.allocate(type);
        Pipe<T> pipe = typed;
        pipe.size = size;
        pipe.source = take();
        return typed;
    }

    final <R> Pipe<R> mapped(Function<? super T, ? extends R> function) {
        Objects.requireNonNull(function);
        Source<T> before = take();
        return of(size, sink -> before.feed(value -> sink.test(function.apply(value))));
    }

    final Pipe<T> filtered(Predicate<? super T> test) {
        Objects.requireNonNull(test);
        Source<T> before = take();
        return of(UNKNOWN, sink -> before.feed(value -> !test.test(value) || sink.test(value)));
    }

    final void each(Consumer<? super T> action) {
        Objects.requireNonNull(action);
        take().feed(value -> {
            action.accept(value);
            return true;
        });
    }

    final T fold(T identity, BinaryOperator<T> operator) {
        Objects.requireNonNull(operator);
        Cell<T> total = new Cell<>();
        total.value = identity;
        each(value -> total.value = operator.apply(total.value, value));
        return total.value;
    }

    /** Null if there is no element. None may be null. */
    final T fold(BinaryOperator<T> operator) {
        return fold(null, (total, value) -> total == null ? value : operator.apply(total, value));
    }

    /** Null if there is no element. None may be null. */
    final T first() {
        Cell<T> found = new Cell<>();
        take().feed(value -> {
            found.value = value;
            return false;
        });
        return found.value;
    }

    final List<T> listed() {
        List<T> all = new ArrayList<>();
        each(all::add);
        return all;
    }

    final boolean has(Predicate<? super T> test) {
        return filtered(test).mapped(value -> true).first() != null;
    }

    final boolean hasOnly(Predicate<? super T> test) {
        Objects.requireNonNull(test);
        return !has(value -> !test.test(value));
    }

    /** Like the JDK's, it runs no stage if it knows the answer. */
    public final long count() {
        long known = size.getAsLong();
        if (known != UNKNOWN) {
            take();
            return known;
        }
        Cell<T> total = new Cell<>();
        each(value -> total.count++);
        return total.count;
    }

    private Source<T> take() {
        if (isUsed) {
            throw new IllegalStateException("stream has already been operated upon or closed");
        }
        isUsed = true;
        return source;
    }
}
