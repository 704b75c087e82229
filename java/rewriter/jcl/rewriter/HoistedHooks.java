package jcl.rewriter;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import jcl.internal.offload.site.Hook;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The hooks for a whole loop in which nothing can launch. They run once, before it, so that the JIT finds the loop as
 * it was written.
 */
final class HoistedHooks {
    private final Code code;
    private final Touches touches;
    private final Hooks hooks;
    private final BitSet members;
    private final InsnList out = new InsnList();
    private final Set<String> seen = new HashSet<>();
    private boolean needsRelease;

    private HoistedHooks(Code code, Touches touches, Hooks hooks, BitSet members) {
        this.code = code;
        this.touches = touches;
        this.hooks = hooks;
        this.members = members;
    }

    static InsnList of(Code code, Touches touches, Hooks hooks, Flow.Cycle cycle) {
        HoistedHooks hoisted = new HoistedHooks(code, touches, hooks, cycle.members());
        cycle.members().stream().forEach(hoisted::add);
        return hoisted.needsRelease ? hooks.call(Hook.RELEASE) : hoisted.out;
    }

    private void add(int number) {
        AbstractInsnNode node = code.at(number);
        Touches.Kind kind = touches.kindOf(node);
        Touches.arraysOf(node).forEach(array -> addArray(rootOf(number, array.depth()), array.isWritten()));
        if (kind == Touches.Kind.FIELD && node instanceof FieldInsnNode access
            && seen.add(access.owner + "." + access.name + ";" + access.desc)) {
            out.add(hooks.onField(access));
        } else if (kind == Touches.Kind.CALL && node instanceof MethodInsnNode call) {
            out.add(new InsnNode(Opcodes.ACONST_NULL));
            out.add(hooks.onCall(Hook.CALL, call));
        }
        needsRelease |= kind == Touches.Kind.ANYTHING;
    }

    private void addArray(Stretch root, boolean isWritten) {
        if (root == null) {
            needsRelease |= isWritten;
            out.add(seen.add("all") ? hooks.call(Hook.READ_ALL) : new InsnList());
            return;
        }
        String name = code.at(root.end() - 1) instanceof FieldInsnNode field ? field.name + ";" + field.desc
            : String.valueOf(code.slotRead(root.first()));
        if (seen.add(isWritten + ";" + name)) {
            out.add(code.copy(root));
            out.add(hooks.call(isWritten ? Hook.WRITE_ARRAY : Hook.READ_ARRAY));
        }
    }

    /** Code that cannot throw, and that before the loop gives the operand or an array that holds it; or null. */
    private Stretch rootOf(int number, int depth) {
        int source = code.producer(number, depth);
        int opcode = code.opcode(source);
        if (opcode == Opcodes.DUP2 && code.operand(source, 0).size == 1 && code.stackSize(source) >= 2
            && source + 1 == number && depth == 1) {
            return rootOf(source, 1);
        } else if (opcode == Opcodes.ALOAD) {
            int slot = code.slotRead(source);
            boolean isFixed = members.stream().noneMatch(member -> code.slotWritten(member) == slot);
            return isFixed && members.get(source) ? new Stretch(source, source + 1) : null;
        } else if (opcode == Opcodes.AALOAD) {
            return mayStoreReferences() ? null : rootOf(source, 1);
        } else if (opcode != Opcodes.GETFIELD && opcode != Opcodes.GETSTATIC
            || touches.kindOf(code.at(source)) != Touches.Kind.NONE || mayStoreReferences()) {
            return null;
        }
        return opcode == Opcodes.GETSTATIC ? new Stretch(source, source + 1)
            : code.producer(source, 0) == source - 1 && code.loadsThis(source - 1) ? new Stretch(source - 1, source + 1)
            : null;
    }

    private boolean mayStoreReferences() {
        return members.stream().mapToObj(code::at).anyMatch(node -> node.getOpcode() == Opcodes.AASTORE
            || node instanceof FieldInsnNode field && field.desc.length() > 1
            && (node.getOpcode() == Opcodes.PUTFIELD || node.getOpcode() == Opcodes.PUTSTATIC)
            || touches.kindOf(node) == Touches.Kind.CALL
            || node instanceof MethodInsnNode call && call.name.equals("arraycopy"));
    }
}
