package jcl.internal.offload.streams;

import java.lang.reflect.Array;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.BaseStream;
import jcl.Parallel;
import jcl.Range;
import jcl.internal.base.Refusal;
import jcl.internal.base.SpareArrays;
import jcl.internal.engine.Transaction;
import jcl.internal.engine.Transaction.Job;
import jcl.internal.kernels.ForEach;
import jcl.internal.kernels.Reduction;

/**
 * One run of a pipeline, as kernels. Its end is one of three kinds: an action for each element, a {@link Total} that is
 * the same in any order, or anything else, which the JDK does on the {@link Results} of the stages.
 */
@FullPrecision
@SuppressWarnings("serial") // Bodies are serializable only so that they can describe themselves.
final class Pipeline {
    private static final Refusal TOO_LONG = Refusal.of("it has more than 2^31 elements", "");
    private static final Refusal UNKNOWN_LIST =
        Refusal.of("its list's stream may have other elements than the list", "");
    private static final Refusal AMBIGUOUS = Refusal.of("its answer may be empty, or the most extreme long", "");
    private static final int MAX_ITEMS = Integer.MAX_VALUE - 8;
    /** A total takes its elements in windows. Those of a match start small and grow, so that it can stop early. */
    private static final int MAX_WINDOW = 1 << 30;
    private static final int FIRST_MATCH_WINDOW = 1 << 20;
    private static final int WINDOW_GROWTH = 4;

    private final StreamForm form;
    private final Source source;
    private final Object[] parts;
    private final String end;
    /** Null unless it can start. */
    private final Refusal obstacle;
    /** Null for the other kinds of end, and likewise the next. */
    private final Total total;
    private Results results;
    private long folded;

    Pipeline(StreamForm form, Source source, Object[] parts) {
        this.form = form;
        this.source = source;
        this.parts = parts;
        end = form.call(form.end());
        total = end.equals(StreamForm.SET_ALL) ? null : Total.of(end, form.function(form.end(), parts), form.filters());
        if (total == null && source.size > MAX_ITEMS) {
            obstacle = TOO_LONG;
        } else if (source.holdsObjects() && !SpareArrays.hasRoomFor(source.size * Element.OBJECT.bytes)) {
            obstacle = Transaction.NO_ROOM;
        } else {
            obstacle = source.freeze() ? null : UNKNOWN_LIST;
        }
    }

    long size() {
        return source.size;
    }

    /** Gives null if the device has done its part, and otherwise nothing that Java will not do again has changed. */
    Refusal run(Transaction transaction) {
        if (total == null || obstacle != null) {
            return offerFirstJob(transaction::run);
        }
        folded = total.none();
        for (long done = 0; done < source.size && !total.isSettledBy(folded); done += windowAt(done)) {
            Reduction reduction = reductionAt(done);
            Refusal refusal = transaction.run(new Job(reduction, reduction.range()));
            if (refusal != null) {
                return refusal;
            }
            for (int i = 0; i < reduction.resultCount(); i++) {
                folded = total.combine(folded, reduction.results()[i]);
            }
        }
        return total.isAmbiguous(folded) ? AMBIGUOUS : null;
    }

    Refusal offerFirstJob(Function<Job, Refusal> taker) {
        if (obstacle != null) {
            return obstacle;
        }
        if (total != null) {
            Reduction reduction = reductionAt(0);
            return taker.apply(new Job(reduction, reduction.range()));
        }
        if (end.equals(StreamForm.SET_ALL)) {
            return taker.apply(jobOf(setter(parts[1], parts[2])));
        }
        IntFunction<Object> elements = source.from(0);
        if (end.endsWith(".forEach")) {
            Consumer<Object> action = Sink.consumer(end, form.function(form.end(), parts));
            Sink sink = stagesBefore((element, index) -> {
                action.accept(element);
                return 0;
            }, 0);
            return taker.apply(jobOf(i -> sink.accept(elements.apply(i), i)));
        }
        results = results != null ? results : Results.of(Element.of(end), (int) source.size, form.filters());
        return results == null ? Transaction.NO_ROOM
            : taker.apply(jobOf(results.filledBy(elements, stagesBefore(results.sink(), 0)), results.arrays()));
    }

    /** Full windows of the largest size are alike, so only the first few and the last are offered. */
    Refusal offerEachKindOfJob(Function<Job, Refusal> taker) {
        Refusal refusal = offerFirstJob(taker);
        for (long done = total == null ? source.size : windowAt(0); refusal == null && done < source.size;) {
            Reduction reduction = reductionAt(done);
            refusal = taker.apply(new Job(reduction, reduction.range()));
            done += windowAt(done) < MAX_WINDOW ? windowAt(done)
                : Math.max(1, (source.size - done - 1) / MAX_WINDOW) * MAX_WINDOW;
        }
        return refusal;
    }

    /** After {@link #run}: what the last call gets in place of its first operand. */
    Object standIn(Object operand) {
        if (!(operand instanceof BaseStream<?, ?> stream)) {
            return Array.newInstance(operand.getClass().getComponentType(), 0);
        }
        // This uses the stream up, and computes nothing.
        stream.spliterator();
        if (results != null) {
            return results.streamFor(end, source);
        }
        return Element.of(end).answering(total == null ? null : total.answer(folded, source.size));
    }

    void release() {
        if (results != null) {
            results.release();
        }
    }

    private int windowAt(long done) {
        long wanted = total.isMatch() && done < MAX_WINDOW ? Math.max(FIRST_MATCH_WINDOW, (WINDOW_GROWTH - 1) * done)
            : MAX_WINDOW;
        return (int) Math.min(Math.min(wanted, MAX_WINDOW), source.size - done);
    }

    private Reduction reductionAt(long done) {
        IntFunction<Object> elements = source.from(done);
        Sink sink = stagesBefore(total.terms(), total.none());
        return new Reduction(total.fold(windowAt(done), i -> sink.accept(elements.apply(i), i)));
    }

    private Sink stagesBefore(Sink last, long none) {
        Sink sink = last;
        for (int call = form.end() - 1; call > 0; call--) {
            sink = Sink.stage(form.call(call), form.function(call, parts), sink, none);
        }
        return sink;
    }

    private Job jobOf(Parallel.Body body, Object... outputs) {
        return new Job(new ForEach().of(body), Range.of((int) source.size), outputs);
    }

    private static Parallel.Body setter(Object array, Object generator) {
        if (array instanceof int[] ints && generator instanceof IntUnaryOperator function) {
            return i -> ints[i] = function.applyAsInt(i);
        } else if (array instanceof long[] longs && generator instanceof IntToLongFunction function) {
            return i -> longs[i] = function.applyAsLong(i);
        } else if (array instanceof double[] doubles && generator instanceof IntToDoubleFunction function) {
            return i -> doubles[i] = function.applyAsDouble(i);
        }
        Object[] objects = (Object[]) array;
        IntFunction<?> function = (IntFunction<?>) generator;
        return i -> objects[i] = function.apply(i);
    }
}
