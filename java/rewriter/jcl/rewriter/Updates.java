package jcl.rewriter;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.Set;
import jcl.rewriter.Accumulator.Kind;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Recognises an accumulator: a variable whose every write in the body is {@code v += x}, {@code v = Math.max(v, x)},
 * {@code if (x > v) v = x} or the like, all of one kind, and which nothing else reads.
 */
final class Updates {
    private static final int MAX_CHAIN = 16;
    private static final Set<String> EXTREME_OWNERS = Set.of("java/lang/Math", "java/lang/StrictMath",
        "java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double");

    private final Code code;
    private final Flow flow;
    private final int slot;
    private final Type type;
    /** The instructions whose results are used twice. */
    private final BitSet duplicated = new BitSet();
    private final BitSet explainedReads = new BitSet();
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private boolean hasComparison;

    private Updates(Code code, Flow flow, int slot, Type type) {
        this.code = code;
        this.flow = flow;
        this.slot = slot;
        this.type = type;
    }

    /** Null if the variable is none. */
    static Accumulator accumulator(Code code, Flow flow, CountedLoop loop, int slot, boolean isFast)
        throws Unsuitable {
        Type type = Locals.of(code.frame(loop.header())).type(slot);
        if (type == null || type.getSort() > Type.DOUBLE) {
            return null;
        }
        Updates updates = new Updates(code, flow, slot, type);
        loop.body().stream().forEach(updates::noteDuplication);
        if (!loop.body().stream().filter(number -> code.slotWritten(number) == slot).allMatch(updates::explain)
            || !loop.body().stream().filter(number -> code.slotRead(number) == slot)
                .allMatch(updates.explainedReads::get)
            || updates.kinds.size() != 1) {
            return null;
        }
        Accumulator accumulator = new Accumulator(slot, type, updates.kinds.iterator().next());
        if (accumulator.isReal() && !isFast && (accumulator.kind() == Kind.SUM || updates.hasComparison)) {
            boolean isSum = accumulator.kind() == Kind.SUM;
            throw new Unsuitable(code.line(updates.explainedReads.nextSetBit(0)), "the floating-point "
                + (isSum ? "sum" : "extreme") + " in " + code.nameOf(slot, loop.header())
                + " depends on the order of the iterations",
                isSum ? "add @FastMath to allow another order" : "use Math.min or Math.max, or add @FastMath");
        }
        return accumulator;
    }

    private void noteDuplication(int number) {
        int opcode = code.opcode(number);
        if (opcode >= Opcodes.DUP && opcode <= Opcodes.DUP2_X2) {
            int count = opcode >= Opcodes.DUP2 && code.operand(number, 0).size == 1 ? 2 : 1;
            for (int depth = 0; depth < count; depth++) {
                code.operand(number, depth).insns.forEach(producer -> duplicated.set(code.numberOf(producer)));
            }
        }
    }

    private boolean explain(int write) {
        if (code.opcode(write) == Opcodes.IINC) {
            kinds.add(Kind.SUM);
            explainedReads.set(write);
            return true;
        }
        for (Kind kind : Kind.values()) {
            int read = readBehind(code.producer(write, 0), kind, MAX_CHAIN);
            if (read >= 0) {
                kinds.add(kind);
                explainedReads.set(read);
                return true;
            }
        }
        return explainComparison(write);
    }

    private boolean isRead(int number) {
        return code.opcode(number) == type.getOpcode(Opcodes.ILOAD) && code.slotRead(number) == slot;
    }

    /** The read of the variable that flows into the instruction through operations of one kind, or -1. */
    private int readBehind(int number, Kind kind, int depth) {
        if (number < 0 || depth == 0 || duplicated.get(number)) {
            return -1;
        }
        if (isRead(number)) {
            return number;
        }
        int opcode = code.opcode(number);
        if (opcode == Opcodes.F2D || opcode == Opcodes.D2F && kind == Kind.SUM) {
            return readBehind(code.producer(number, 0), kind, depth - 1);
        }
        boolean subtracts = kind == Kind.SUM && opcode >= Opcodes.ISUB && opcode <= Opcodes.DSUB;
        if (!subtracts && !combines(number, kind)) {
            return -1;
        }
        int read = readBehind(code.producer(number, 1), kind, depth - 1);
        return read >= 0 || subtracts ? read : readBehind(code.producer(number, 0), kind, depth - 1);
    }

    private boolean combines(int number, Kind kind) {
        if (kind == Kind.SUM) {
            return code.opcode(number) >= Opcodes.IADD && code.opcode(number) <= Opcodes.DADD;
        }
        return code.at(number) instanceof MethodInsnNode call && EXTREME_OWNERS.contains(call.owner)
            && call.name.equals(kind == Kind.MIN ? "min" : "max");
    }

    /** {@code if (x > v) v = x}, with any order and either side. */
    private boolean explainComparison(int write) {
        int jump = write - 1;
        while (jump > 0 && code.stackSize(jump + 1) > 0) {
            jump--;
        }
        int opcode = code.opcode(jump);
        boolean isInt = type.getSort() == Type.INT;
        int test = opcode - (isInt ? Opcodes.IF_ICMPLT : Opcodes.IFLT);
        int end = isInt ? jump : jump - 1;
        Stretch value = new Stretch(jump + 1, write);
        int start = end - value.size() - 1;
        if (test < 0 || test > Opcodes.IFLE - Opcodes.IFLT || start < 0 || code.stackSize(start) != 0
            || !isInt && (code.opcode(end) < Opcodes.LCMP || code.opcode(end) > Opcodes.DCMPG)
            || !skipsJust(jump, write) || !flow.isStraight(new Stretch(start, write + 1))) {
            return false;
        }
        boolean isLeft = isRead(start);
        Stretch compared = isLeft ? new Stretch(start + 1, end) : new Stretch(start, end - 1);
        if (!isLeft && !isRead(end - 1) || !Expressions.isPure(code, value)
            || !Expressions.areSame(code, compared, value)) {
            return false;
        }
        // The jumps run LT, GE, GT, LE. The store is skipped if the left side is less, for the first and the last.
        boolean keepsLess = (test == 0 || test == Opcodes.IFLE - Opcodes.IFLT) == isLeft;
        kinds.add(keepsLess ? Kind.MIN : Kind.MAX);
        explainedReads.set(isLeft ? start : end - 1);
        hasComparison = true;
        return true;
    }

    private boolean skipsJust(int jump, int write) {
        int target = code.numberOf(((JumpInsnNode) code.at(jump)).label);
        return target == write + 1
            || code.opcode(write + 1) == Opcodes.GOTO && target == code.numberOf(code.jumpTargets(write + 1).get(0));
    }
}
