package jcl.rewriter;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** While a method is analysed, finds the values that go from one instruction to exactly one other. */
final class Uses extends SourceInterpreter {
    /** Stands for the maker of a parameter, and for the taker of a value that is shared or mixed with others. */
    private final AbstractInsnNode elsewhere = new InsnNode(Opcodes.NOP);
    private final Map<AbstractInsnNode, AbstractInsnNode> takers = new HashMap<>();

    Uses() {
        super(Opcodes.ASM9);
    }

    /**
     * The instruction that takes this one's result and no other in its place: a call on it, a cast, a store to a local
     * variable or the load from that. Null if there is none, or more than one.
     */
    AbstractInsnNode onlyTaker(AbstractInsnNode maker) {
        AbstractInsnNode taker = takers.get(maker);
        return taker == elsewhere ? null : taker;
    }

    private void note(AbstractInsnNode taker, SourceValue value, boolean passesOn) {
        for (AbstractInsnNode maker : value.insns) {
            boolean isOnly = passesOn && value.insns.size() == 1 && takers.getOrDefault(maker, taker) == taker;
            takers.put(maker, isOnly ? taker : elsewhere);
        }
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
        return new SourceValue(type.getSize(), elsewhere);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode node, SourceValue value) {
        note(node, value, node.getOpcode() == Opcodes.ALOAD || node.getOpcode() == Opcodes.ASTORE);
        return super.copyOperation(node, value);
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode node, SourceValue value) {
        note(node, value, node.getOpcode() == Opcodes.CHECKCAST);
        return super.unaryOperation(node, value);
    }

    @Override
    public SourceValue binaryOperation(AbstractInsnNode node, SourceValue left, SourceValue right) {
        note(node, left, false);
        note(node, right, false);
        return super.binaryOperation(node, left, right);
    }

    @Override
    public SourceValue ternaryOperation(AbstractInsnNode node, SourceValue array, SourceValue index,
        SourceValue value) {
        note(node, value, false);
        return super.ternaryOperation(node, array, index, value);
    }

    @Override
    public SourceValue naryOperation(AbstractInsnNode node, List<? extends SourceValue> values) {
        for (int i = 0; i < values.size(); i++) {
            note(node, values.get(i), i == 0 && node.getOpcode() == Opcodes.INVOKEINTERFACE);
        }
        return super.naryOperation(node, values);
    }
}
