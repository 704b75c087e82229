package jcl.rewriter;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import jcl.internal.offload.site.OffloadForm.Level;
import jcl.internal.offload.site.OffloadForm.Test;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;

/**
 * A loop that tests an int counter against an invariant bound, runs its body, and adds a constant to the counter. A
 * loop over an iterator counts as one too, with a counter of jcl's own, and neither bound nor increment in the code.
 *
 * @param header its first instruction, where the test begins
 * @param counter the counter's slot
 * @param bound what computes the bound
 * @param level the test and the step
 * @param entry the body's first instruction
 * @param exit the first instruction after the loop
 * @param increment what adds the step
 * @param body with the code that throws from it, and without the increment
 * @param written the slots that the body writes, and the counter's
 * @param iteratorStore what stores the iterator just before the loop; -1 if there is none
 */
record CountedLoop(int header, int counter, Stretch bound, Level level, int entry, int exit, Stretch increment,
    BitSet body, BitSet written, int iteratorStore) {

    private static final String FORM = "write it as for (int i = first; i < bound; i += constant)";
    /** By the order of the opcodes from IFEQ, in which each stands next to its opposite. */
    private static final Test[] TESTS = {null, Test.NE, Test.LT, Test.GE, Test.GT, Test.LE};
    private static final Test[] MIRRORED = {null, Test.NE, Test.GT, Test.LE, Test.LT, Test.GE};

    static CountedLoop of(Code code, Flow flow, Flow.Cycle cycle) throws Unsuitable {
        int header = cycle.header();
        int jump = header;
        while (code.fallsThrough(jump) && code.jumpTargets(jump).isEmpty()) {
            jump++;
        }
        if (jump == header + 2 && code.opcode(header) == Opcodes.ALOAD && code.calls(header + 1, "hasNext()Z")) {
            return overIterator(code, flow, cycle);
        }
        Stretch increment = incrementOf(code, flow, cycle);
        if (increment == null || code.opcode(jump) < Opcodes.IFEQ || code.opcode(jump) > Opcodes.IF_ICMPLE
            || !flow.isStraight(new Stretch(header, jump + 1))) {
            throw notCounted(code, header);
        }
        int target = code.numberOf(((JumpInsnNode) code.at(jump)).label);
        boolean staysByJump = cycle.members().get(target);
        if (staysByJump == cycle.members().get(jump + 1) || jump >= increment.first() && header < increment.end()) {
            throw notCounted(code, header);
        }
        int counter = code.slotWritten(increment.end() - 1);
        int entry = staysByJump ? target : jump + 1;
        BitSet body = bodyOf(code, flow, header, entry, increment);
        Comparison comparison = Comparison.of(code, new Stretch(header, jump), counter, staysByJump);
        CountedLoop loop = new CountedLoop(header, counter, comparison.bound,
            new Level(comparison.test, stepOf(code, increment)), entry, staysByJump ? jump + 1 : target, increment,
            body, writtenBy(code, body, counter), -1);
        loop.requireFixedCount(code);
        return loop;
    }

    /** What compilers make of {@code for (T element : iterable)}. */
    private static CountedLoop overIterator(Code code, Flow flow, Flow.Cycle cycle) throws Unsuitable {
        int header = cycle.header();
        int jump = header + 2;
        int iterator = code.slotRead(header);
        int store = iteratorStoreOf(code, flow, cycle);
        if (store < 0 || code.opcode(jump) != Opcodes.IFEQ && code.opcode(jump) != Opcodes.IFNE
            || !flow.isStraight(new Stretch(header, jump + 1))) {
            throw notCounted(code, header);
        }
        int target = code.numberOf(((JumpInsnNode) code.at(jump)).label);
        int entry = code.opcode(jump) == Opcodes.IFNE ? target : jump + 1;
        int exit = code.opcode(jump) == Opcodes.IFNE ? jump + 1 : target;
        if (code.slotRead(entry) != iterator || !code.calls(entry + 1, "next()Ljava/lang/Object;")
            || !flow.predecessors(entry).equals(List.of(jump)) || !flow.isStraight(new Stretch(entry, entry + 2))
            || cycle.members().get(exit) || !flow.readers(iterator, exit).isEmpty()) {
            throw notCounted(code, header);
        }
        Stretch nothing = new Stretch(header, header);
        BitSet body = bodyOf(code, flow, header, entry, nothing);
        if (body.stream().anyMatch(number -> number != entry && code.slotRead(number) == iterator
            || code.slotWritten(number) == iterator)) {
            throw new Unsuitable(code.line(header), "the body uses the loop's iterator",
                "write it as for (T element : list)");
        }
        return new CountedLoop(header, code.positionSlot(), nothing, new Level(Test.LT, 1), entry, exit, nothing, body,
            writtenBy(code, body, code.positionSlot()), store);
    }

    private static int iteratorStoreOf(Code code, Flow flow, Flow.Cycle cycle) {
        List<Integer> ways =
            flow.predecessors(cycle.header()).stream().filter(way -> !cycle.members().get(way)).toList();
        int from = ways.size() == 1 ? ways.get(0) : -1;
        int store = code.opcode(from) == Opcodes.GOTO ? from - 1 : from;
        int iterator = code.slotRead(cycle.header());
        boolean isFresh = code.opcode(store) == Opcodes.ASTORE && code.slotWritten(store) == iterator
            && code.calls(store - 1, "iterator()Ljava/util/Iterator;")
            && flow.isStraight(new Stretch(store - 1, from + 1)) && code.frame(store) == null
            && code.frame(from) == null
            && "java/util/Iterator".equals(Locals.of(code.frame(cycle.header())).entry(iterator));
        return isFresh ? store : -1;
    }

    boolean iterates() {
        return iteratorStore >= 0;
    }

    /** The bound is empty if it is the 0 that some jumps imply. */
    private record Comparison(Test test, Stretch bound) {
        static Comparison of(Code code, Stretch operands, int counter, boolean staysByJump) throws Unsuitable {
            int jump = operands.end();
            boolean hasTwo = code.opcode(jump) >= Opcodes.IF_ICMPEQ;
            int stays = (code.opcode(jump) - Opcodes.IFEQ) % TESTS.length ^ (staysByJump ? 0 : 1);
            boolean isLeft = code.opcode(operands.first()) == Opcodes.ILOAD
                && code.slotRead(operands.first()) == counter
                && code.producer(jump, hasTwo ? 1 : 0) == operands.first() && (hasTwo || operands.size() == 1);
            boolean isRight = hasTwo && code.opcode(jump - 1) == Opcodes.ILOAD && code.slotRead(jump - 1) == counter;
            if (TESTS[stays] == null || !isLeft && !isRight) {
                throw notCounted(code, operands.first());
            }
            return isLeft ? new Comparison(TESTS[stays], new Stretch(operands.first() + 1, jump))
                : new Comparison(MIRRORED[stays], new Stretch(operands.first(), jump - 1));
        }
    }

    private static Unsuitable notCounted(Code code, int header) {
        return new Unsuitable(code.line(header), "the loop is not a counted one", FORM);
    }

    /** The {@code i += c} or {@code i = i + c} by which every iteration ends, or null. */
    private static Stretch incrementOf(Code code, Flow flow, Flow.Cycle cycle) {
        int latch = cycle.latches().get(0);
        int last = code.opcode(latch) == Opcodes.GOTO ? latch - 1 : latch;
        boolean isSum = code.opcode(last) == Opcodes.ISTORE && code.opcode(last - 3) == Opcodes.ILOAD
            && code.slotRead(last - 3) == code.slotWritten(last) && code.constant(last - 2) != null
            && (code.opcode(last - 1) == Opcodes.IADD || code.opcode(last - 1) == Opcodes.ISUB);
        Stretch increment = new Stretch(isSum ? last - 3 : last, latch + 1);
        boolean isCounted = cycle.latches().size() == 1 && (isSum || code.opcode(last) == Opcodes.IINC)
            && flow.isStraight(increment);
        return isCounted ? new Stretch(increment.first(), last + 1) : null;
    }

    private static int stepOf(Code code, Stretch increment) {
        if (code.at(increment.first()) instanceof IincInsnNode simple) {
            return simple.incr;
        }
        int constant = code.constant(increment.first() + 1);
        return code.opcode(increment.first() + 2) == Opcodes.IADD ? constant : -constant;
    }

    private static BitSet bodyOf(Code code, Flow flow, int header, int entry, Stretch increment) throws Unsuitable {
        BitSet outside = Flow.reach(0, number -> flow.successors(number, Flow.NO_LOOP), number -> number == entry);
        outside.clear(entry);
        BitSet body = Flow.reach(entry, number -> flow.successors(number, header),
            number -> number == increment.first() || outside.get(number));
        body.clear(increment.first());
        for (int number : body.stream().filter(member -> !outside.get(member)).toArray()) {
            List<Integer> next = flow.successors(number, header);
            if (code.returns(number) || next.stream().anyMatch(to -> to != increment.first() && outside.get(to))) {
                throw new Unsuitable(code.line(number), "the loop can be left early, so later iterations depend on "
                    + "earlier ones", "let every iteration run, and use continue to skip work");
            }
        }
        return body;
    }

    private static BitSet writtenBy(Code code, BitSet body, int counter) throws Unsuitable {
        BitSet written = new BitSet();
        for (int number : body.stream().filter(member -> code.slotWritten(member) >= 0).toArray()) {
            if (code.slotWritten(number) == counter) {
                throw new Unsuitable(code.line(number), "the body changes the loop's counter", FORM);
            }
            written.set(code.slotWritten(number));
        }
        written.set(counter);
        return written;
    }

    private void requireFixedCount(Code code) throws Unsuitable {
        boolean rises = level.test() == Test.LT || level.test() == Test.LE;
        if (level.step() == 0 || level.test() != Test.NE && rises != level.step() > 0) {
            throw notCounted(code, header);
        }
        if (!hasBoundFixedIn(code, written)) {
            throw new Unsuitable(code.line(header), "the loop's bound may change while it runs",
                "put the bound in a local variable before the loop");
        }
    }

    boolean hasBoundFixedIn(Code code, BitSet changing) {
        return bound.size() == 0
            || Expressions.mayBePure(code, bound) && !Expressions.readsAny(code, bound, changing);
    }

    InsnList pushBound(Code code) {
        InsnList push = code.copy(bound);
        if (bound.size() == 0) {
            push.add(new InsnNode(Opcodes.ICONST_0));
        }
        return push;
    }

    /** The opcode that compares counter and bound, and jumps if the loop is over. */
    int exitOpcode() {
        return Opcodes.IF_ICMPEQ + (Arrays.asList(TESTS).indexOf(level.test()) ^ 1);
    }
}
