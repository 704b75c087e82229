package jcl.rewriter;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loops that may run as one range, because no local variable but an accumulator links their iterations.
 *
 * @param loops outermost first; each but the last holds only the next
 * @param firsts what computes each counter's first value; for the outermost, a constant or else null
 * @param captures the slots that the body reads and that stay the same
 * @param accumulators the reductions
 */
record Nest(List<CountedLoop> loops, List<Stretch> firsts, List<Integer> captures, List<Accumulator> accumulators) {
    static final int MAX_DEPTH = 3;
    /** A method has 255 slots for its parameters, and a long takes two. */
    private static final int MAX_CAPTURES = 120;

    /** The loop alone. */
    static Nest of(Code code, Flow flow, CountedLoop loop, boolean isFast) throws Unsuitable {
        List<Accumulator> accumulators = new ArrayList<>();
        for (int slot : loop.written().stream().filter(written -> written != loop.counter()).toArray()) {
            BitSet readers = flow.readers(slot, loop.header());
            if (!readers.isEmpty()) {
                Accumulator accumulator = Updates.accumulator(code, flow, loop, slot, isFast);
                if (accumulator == null) {
                    throw carried(code, loop, slot, readers);
                }
                accumulators.add(accumulator);
            }
        }
        Locals locals = Locals.of(code.frame(loop.header()));
        Stream<Integer> variables = Stream.concat(loop.body().stream().boxed(), loop.bound().numbers().boxed())
            .filter(number -> !loop.iterates() || number != loop.entry()).map(code::slotRead)
            .filter(slot -> slot >= 0 && !loop.written().get(slot) && locals.type(slot) != null).distinct().sorted();
        List<Integer> captures =
            Stream.concat(variables, loop.iterates() ? Stream.of(code.iterableSlot()) : Stream.empty()).toList();
        if (captures.size() > MAX_CAPTURES) {
            throw new Unsuitable(code.line(loop.header()), "the loop reads more than " + MAX_CAPTURES
                + " local variables", "keep some in an array");
        }
        List<Stretch> firsts = new ArrayList<>();
        firsts.add(constantFirst(code, flow, loop));
        return new Nest(List.of(loop), firsts, captures, accumulators);
    }

    private static Unsuitable carried(Code code, CountedLoop loop, int slot, BitSet readers) {
        String name = code.nameOf(slot, loop.header());
        if (readers.intersects(loop.body())) {
            readers.and(loop.body());
            return new Unsuitable(code.line(readers.nextSetBit(0)), name + " carries a value from one iteration to "
                + "the next", "compute it from the counter, or only add to it, or only take minima or maxima");
        }
        int write = loop.body().stream().filter(number -> code.slotWritten(number) == slot).findFirst().orElseThrow();
        return new Unsuitable(code.line(write), name + " is set in the loop and read after it, so its value depends "
            + "on the order of the iterations", "store it in an array, or use a sum, a minimum or a maximum");
    }

    /** The store of the counter just before the loop is entered, or -1. */
    private static int initialStore(Code code, Flow flow, CountedLoop loop) {
        List<Integer> ways = flow.predecessors(loop.header());
        int from = ways.stream().filter(way -> way < loop.entry() && way != loop.increment().end() - 1).findFirst()
            .orElse(-1);
        int store = code.opcode(from) == Opcodes.GOTO ? from - 1 : from;
        boolean isSole = ways.size() == 2 && code.opcode(store) == Opcodes.ISTORE
            && code.slotWritten(store) == loop.counter() && flow.isStraight(new Stretch(store, from + 1));
        return isSole ? store : -1;
    }

    /** The code that computes the outermost counter's first value; empty if that is not set just before the loop. */
    Stretch start(Code code, Flow flow) {
        int store = Math.max(initialStore(code, flow, outer()), 0);
        int first = store;
        while (first > 0 && code.stackSize(first) > 0) {
            first--;
        }
        return new Stretch(first, store);
    }

    private static Stretch constantFirst(Code code, Flow flow, CountedLoop loop) {
        int store = initialStore(code, flow, loop);
        boolean isConstant = store > 0 && code.constant(store - 1) != null && code.producer(store, 0) == store - 1;
        return isConstant ? new Stretch(store - 1, store) : null;
    }

    CountedLoop outer() {
        return loops.get(0);
    }

    CountedLoop inner() {
        return loops.get(loops.size() - 1);
    }

    /** With one more level, if that loop is all that the innermost body does and has a fixed range; else null. */
    Nest around(Code code, Flow flow, CountedLoop next) {
        int store = initialStore(code, flow, next);
        Stretch first = new Stretch(inner().entry(), store);
        boolean isPerfect = loops.size() < MAX_DEPTH && !outer().iterates() && !next.iterates()
            && next.exit() == inner().increment().first()
            && Expressions.isPure(code, first) && flow.isStraight(new Stretch(first.first(), store + 1))
            && code.stackSize(store) == 1 && !Expressions.readsAny(code, first, outer().written())
            && next.hasBoundFixedIn(code, outer().written());
        if (!isPerfect || accumulators.stream().anyMatch(accumulator -> accumulator.slot() == next.counter())) {
            return null;
        }
        return new Nest(Stream.concat(loops.stream(), Stream.of(next)).toList(),
            Stream.concat(firsts.stream(), Stream.of(first)).toList(), captures, accumulators);
    }

    List<Type> captureTypes(Code code) {
        Locals locals = Locals.of(code.frame(outer().header())).set(code.iterableSlot(), "java/util/List");
        return captures.stream().map(locals::type).toList();
    }
}
