package jcl.rewriter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** A method's real instructions, numbered from 0, as they were before any rewriting. */
final class Code {
    private final MethodNode method;
    private final List<Entry> entries = new ArrayList<>();
    /** Also of labels, which stand for the instruction after them. */
    private final Map<AbstractInsnNode, Integer> numbers = new HashMap<>();

    private record Entry(AbstractInsnNode instruction, int line, FrameNode frame, Frame<SourceValue> sources) {
    }

    Code(String owner, MethodNode method) throws AnalyzerException {
        this.method = method;
        Frame<SourceValue>[] sources = new Analyzer<>(new SourceInterpreter()).analyze(owner, method);
        int line = 0;
        FrameNode frame = null;
        for (AbstractInsnNode node : method.instructions) {
            numbers.put(node, entries.size());
            if (node instanceof LineNumberNode number) {
                line = number.line;
            } else if (node instanceof FrameNode declared) {
                frame = declared;
            } else if (node.getOpcode() >= 0) {
                entries.add(new Entry(node, line, frame, sources[method.instructions.indexOf(node)]));
                frame = null;
            }
        }
    }

    MethodNode method() {
        return method;
    }

    /** Beyond the method's own variables, one slot is {@link Outliner}'s. This has an iterator loop's counter. */
    int positionSlot() {
        return method.maxLocals + 1;
    }

    /** Has what such a loop goes through. */
    int iterableSlot() {
        return method.maxLocals + 2;
    }

    /** Has the hooks' argument. */
    int callSlot() {
        return method.maxLocals + 3;
    }

    /** The first of those that hold a value for a few instructions. */
    int spareSlot() {
        return method.maxLocals + 4;
    }

    /** Whether the instruction is sure to push the method's receiver. */
    boolean loadsThis(int number) {
        return (method.access & Opcodes.ACC_STATIC) == 0 && opcode(number) == Opcodes.ALOAD && slotRead(number) == 0
            && IntStream.range(0, size()).noneMatch(other -> slotWritten(other) == 0);
    }

    /** Whether it calls a method of that name and descriptor on an object. */
    boolean calls(int number, String key) {
        return (opcode(number) == Opcodes.INVOKEINTERFACE || opcode(number) == Opcodes.INVOKEVIRTUAL)
            && at(number) instanceof MethodInsnNode call && key.equals(call.name + call.desc);
    }

    int size() {
        return entries.size();
    }

    AbstractInsnNode at(int number) {
        return entries.get(number).instruction;
    }

    int opcode(int number) {
        return number < 0 || number >= size() ? -1 : at(number).getOpcode();
    }

    int numberOf(AbstractInsnNode node) {
        return numbers.get(node);
    }

    /** False for a label that was added later. */
    boolean leadsTo(LabelNode label, int number) {
        return numbers.getOrDefault(label, -1) == number;
    }

    /** 0 if unknown. */
    int line(int number) {
        return entries.get(number).line;
    }

    /** The types that the class file declares there, or null. */
    FrameNode frame(int number) {
        return entries.get(number).frame;
    }

    /** -1 in dead code. */
    int stackSize(int number) {
        Frame<SourceValue> sources = entries.get(number).sources;
        return sources == null ? -1 : sources.getStackSize();
    }

    /** Before the instruction, counting from the top of the stack. */
    SourceValue operand(int number, int depth) {
        return entries.get(number).sources.getStack(stackSize(number) - 1 - depth);
    }

    /** The one instruction that can have pushed that operand, or -1. */
    int producer(int number, int depth) {
        Set<AbstractInsnNode> producers = operand(number, depth).insns;
        return producers.size() == 1 ? numberOf(producers.iterator().next()) : -1;
    }

    /** The local variable that the instruction reads, or -1. */
    int slotRead(int number) {
        AbstractInsnNode node = at(number);
        if (node instanceof IincInsnNode increment) {
            return increment.var;
        }
        return node instanceof VarInsnNode access && node.getOpcode() <= Opcodes.ALOAD ? access.var : -1;
    }

    int slotWritten(int number) {
        AbstractInsnNode node = at(number);
        if (node instanceof IincInsnNode increment) {
            return increment.var;
        }
        return node instanceof VarInsnNode access && node.getOpcode() >= Opcodes.ISTORE ? access.var : -1;
    }

    /** The int that the instruction pushes, or null. */
    Integer constant(int number) {
        int opcode = opcode(number);
        if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
            return opcode - Opcodes.ICONST_0;
        }
        if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
            return ((IntInsnNode) at(number)).operand;
        }
        return opcode == Opcodes.LDC && ((LdcInsnNode) at(number)).cst instanceof Integer value ? value : null;
    }

    List<LabelNode> jumpTargets(int number) {
        AbstractInsnNode node = at(number);
        List<LabelNode> targets = new ArrayList<>();
        if (node instanceof JumpInsnNode jump) {
            targets.add(jump.label);
        } else if (node instanceof TableSwitchInsnNode table) {
            targets.addAll(table.labels);
            targets.add(table.dflt);
        } else if (node instanceof LookupSwitchInsnNode lookup) {
            targets.addAll(lookup.labels);
            targets.add(lookup.dflt);
        }
        return targets;
    }

    boolean returns(int number) {
        return opcode(number) >= Opcodes.IRETURN && opcode(number) <= Opcodes.RETURN;
    }

    boolean fallsThrough(int number) {
        int opcode = opcode(number);
        return !returns(number) && opcode != Opcodes.GOTO && opcode != Opcodes.ATHROW && opcode != Opcodes.TABLESWITCH
            && opcode != Opcodes.LOOKUPSWITCH;
    }

    boolean covers(LabelNode start, LabelNode end, int number) {
        return numberOf(start) <= number && number < numberOf(end);
    }

    /** What the debugging information says that the slot holds at an instruction. */
    Optional<LocalVariableNode> variable(int slot, int number) {
        return method.localVariables.stream()
            .filter(variable -> variable.index == slot && covers(variable.start, variable.end, number)).findFirst();
    }

    /** Such as {@code 'sum'}, for a message. */
    String nameOf(int slot, int number) {
        return variable(slot, number).map(variable -> "'" + variable.name + "'").orElse("a local variable");
    }

    /** What makes the code that follows count as that instruction's line. */
    InsnList lineMark(int number) {
        InsnList mark = new InsnList();
        if (line(number) > 0) {
            LabelNode label = new LabelNode();
            mark.add(label);
            mark.add(new LineNumberNode(line(number), label));
        }
        return mark;
    }

    /** Of a stretch without jumps. */
    InsnList copy(Stretch stretch) {
        InsnList copy = new InsnList();
        stretch.numbers().forEach(number -> copy.add(at(number).clone(Map.of())));
        return copy;
    }
}
