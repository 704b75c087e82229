package jcl.rewriter;

import java.util.BitSet;
import java.util.Objects;
import jcl.internal.offload.site.Harmless;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Questions about a stretch of code that computes one value. */
final class Expressions {
    private Expressions() {
    }

    /** Whether running it twice is as good as running it once. */
    static boolean isPure(Code code, Stretch stretch) {
        return stretch.size() > 0 && stretch.numbers().allMatch(number -> isPure(code.at(number)));
    }

    private static boolean isPure(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        if (node instanceof MethodInsnNode call) {
            return Harmless.isMaths(call.owner) && Harmless.isPureCall(call.owner, call.name, call.desc);
        }
        return opcode <= Opcodes.SALOAD || opcode >= Opcodes.IADD && opcode <= Opcodes.DCMPG && opcode != Opcodes.IINC
            || opcode == Opcodes.GETFIELD || opcode == Opcodes.GETSTATIC || opcode == Opcodes.ARRAYLENGTH
            || opcode == Opcodes.CHECKCAST;
    }

    /** The same, provided that its calls are found to be pure when it runs. */
    static boolean mayBePure(Code code, Stretch stretch) {
        return stretch.size() > 0
            && stretch.numbers().mapToObj(code::at).allMatch(node -> isPure(node) || isDoubtful(node));
    }

    /** Whether it is a call that gives a value, and may or may not do more. */
    static boolean isDoubtful(AbstractInsnNode node) {
        return node instanceof MethodInsnNode call && !Harmless.isMaths(call.owner) && !call.desc.endsWith(")V");
    }

    static boolean readsAny(Code code, Stretch stretch, BitSet slots) {
        return stretch.numbers().map(code::slotRead).anyMatch(slot -> slot >= 0 && slots.get(slot));
    }

    /** Whether it reads something that a kernel could write. A loop that stores references never is one. */
    static boolean readsHeap(Code code, Stretch stretch) {
        return stretch.numbers().mapToObj(code::at).anyMatch(node -> node instanceof FieldInsnNode field
            ? field.desc.length() == 1 : readsElement(node) || isDoubtful(node));
    }

    /** Of a primitive array. */
    static boolean readsElement(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        return opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD && opcode != Opcodes.AALOAD;
    }

    /** Of two pure stretches. */
    static boolean areSame(Code code, Stretch one, Stretch other) {
        return one.size() == other.size() && one.numbers()
            .allMatch(number -> areSame(code.at(number), code.at(number - one.first() + other.first())));
    }

    private static boolean areSame(AbstractInsnNode one, AbstractInsnNode other) {
        return one.getOpcode() == other.getOpcode() && one.getOpcode() != Opcodes.CHECKCAST
            && Objects.equals(operandOf(one), operandOf(other));
    }

    private static Object operandOf(AbstractInsnNode node) {
        if (node instanceof VarInsnNode access) {
            return access.var;
        } else if (node instanceof IntInsnNode push) {
            return push.operand;
        } else if (node instanceof LdcInsnNode load) {
            return load.cst;
        } else if (node instanceof FieldInsnNode field) {
            return field.owner + "." + field.name + "." + field.desc;
        }
        return node instanceof MethodInsnNode call ? call.owner + "." + call.name + call.desc : null;
    }
}
