package jcl.rewriter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcl.internal.offload.site.Hook;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Puts a {@link Hook} at each instruction of a method that may touch held arrays, and at its ways in and out. An array
 * or a receiver is never moved off the stack, so that the JVM's message for a null still names it.
 */
final class Hooks {
    private final Code code;
    private final Touches touches;
    private final List<AbstractInsnNode> watched = new ArrayList<>();

    Hooks(Code code, Touches touches) {
        this.code = code;
        this.touches = touches;
    }

    /** Has {@link #insert} look at an instruction, which must be in the method by then. */
    void watch(AbstractInsnNode node) {
        watched.add(node);
    }

    /** Its other arguments must be on the stack. */
    InsnList call(Hook hook, Object... constants) {
        return invoke(hook, hook.descriptor(), constants);
    }

    private InsnList invoke(Hook hook, String descriptor, Object... constants) {
        InsnList out = new InsnList();
        out.add(new VarInsnNode(Opcodes.ALOAD, code.callSlot()));
        out.add(new InvokeDynamicInsnNode(hook.callName(), descriptor, Stub.LINKER, constants));
        return out;
    }

    /** The receiver, or null, must be on the stack. */
    InsnList onCall(Hook hook, MethodInsnNode call) {
        boolean isExact = call.getOpcode() == Opcodes.INVOKESTATIC || call.getOpcode() == Opcodes.INVOKESPECIAL;
        return call(hook, call.owner, call.name, call.desc, isExact ? 1 : 0);
    }

    InsnList onField(FieldInsnNode access) {
        return call(Hook.FIELD, access.owner, access.name, access.desc);
    }

    /**
     * Call it once the stubs are in.
     *
     * @param joinable the keys of the class's methods that may join their caller's run
     */
    void insert(List<String> joinable) {
        InsnList instructions = code.method().instructions;
        Map<AbstractInsnNode, LabelNode> allocations = labelAllocations();
        watched.forEach(node -> instructions.insertBefore(allocations.containsKey(node) ? allocations.get(node) : node,
            hooksBefore(node)));
        for (int number = 0; number < code.size(); number++) {
            if (code.returns(number)) {
                instructions.insertBefore(code.at(number), call(Hook.LEAVE));
            } else if (Touches.allocates(code.at(number))) {
                InsnList after = call(Hook.ALLOCATED);
                after.insert(new InsnNode(Opcodes.DUP));
                instructions.insert(code.at(number), after);
            }
        }
        for (AbstractInsnNode node : instructions) {
            if (node instanceof FrameNode frame) {
                frame.local = withCall(Locals.of(frame)).toFrame().local;
            }
        }
        enclose(joinable);
    }

    private Locals withCall(Locals locals) {
        return locals.set(code.callSlot(), "java/lang/Object");
    }

    /** Frames name an object under construction by a label at its {@code new}, and a hook is to come in between. */
    private Map<AbstractInsnNode, LabelNode> labelAllocations() {
        InsnList instructions = code.method().instructions;
        Map<AbstractInsnNode, LabelNode> labels = new HashMap<>();
        for (AbstractInsnNode node : instructions.toArray()) {
            if (node.getOpcode() == Opcodes.NEW) {
                labels.put(node, new LabelNode());
                instructions.insertBefore(node, labels.get(node));
            }
        }
        for (AbstractInsnNode node : instructions) {
            for (List<Object> entries : node instanceof FrameNode frame ? List.of(frame.local, frame.stack)
                : List.<List<Object>>of()) {
                entries.replaceAll(entry -> entry instanceof LabelNode old ? labels.get(code.at(code.numberOf(old)))
                    : entry);
            }
        }
        return labels;
    }

    private InsnList hooksBefore(AbstractInsnNode node) {
        return switch (touches.kindOf(node)) {
            case NONE -> new InsnList();
            case ELEMENT -> beforeElement(node);
            case ARRAYS -> beforeArrays((MethodInsnNode) node);
            case CALL -> beforeCall((MethodInsnNode) node);
            case FIELD -> onField((FieldInsnNode) node);
            case ANYTHING -> call(Hook.RELEASE);
        };
    }

    private InsnList beforeElement(AbstractInsnNode access) {
        boolean reads = Expressions.readsElement(access);
        InsnList out = call(reads ? Hook.READ_ELEMENT : Hook.WRITE_ELEMENT);
        out.insert(new InsnNode(Opcodes.DUP2));
        return reads ? out : underOperands(out, switch (access.getOpcode()) {
            case Opcodes.LASTORE -> Type.LONG_TYPE;
            case Opcodes.FASTORE -> Type.FLOAT_TYPE;
            case Opcodes.DASTORE -> Type.DOUBLE_TYPE;
            default -> Type.INT_TYPE;
        });
    }

    private InsnList beforeArrays(MethodInsnNode call) {
        Type[] types = Type.getArgumentTypes(call.desc);
        if (call.name.equals("arraycopy")) {
            return lessWhatIsDone(Hook.COPY, types, 4);
        } else if (call.name.equals("fill")) {
            return types.length == 2 ? beforeWholeFill(types) : lessWhatIsDone(Hook.FILL_RANGE, types, 2);
        }
        InsnList out = new InsnList();
        for (Touches.Operand array : Touches.arraysOf(call)) {
            int argument = types.length - 1 - array.depth();
            out.add(argument < 0 ? new InsnNode(Opcodes.DUP) : new VarInsnNode(Opcodes.ALOAD, spareSlot(argument)));
            out.add(call(array.isWritten() ? Hook.WRITE_ARRAY : Hook.READ_ARRAY));
        }
        return underOperands(out, types);
    }

    /** Gives the hook all the operands, which must be waiting in their slots. */
    private InsnList offer(Hook hook, Type[] types) {
        InsnList out = new InsnList();
        for (int i = 0; i < types.length; i++) {
            out.add(new VarInsnNode(types[i].getOpcode(Opcodes.ILOAD), spareSlot(i)));
        }
        out.add(invoke(hook, hook.descriptor().replace("?", types[types.length - 1].getDescriptor())));
        return out;
    }

    /** The call stays, so that it throws what it always did, but its length or end may leave it nothing to do. */
    private InsnList lessWhatIsDone(Hook hook, Type[] types, int operand) {
        InsnList out = offer(hook, types);
        out.insert(new VarInsnNode(Opcodes.ILOAD, spareSlot(operand)));
        out.add(new InsnNode(Opcodes.ISUB));
        out.add(new VarInsnNode(Opcodes.ISTORE, spareSlot(operand)));
        return underOperands(out, types);
    }

    /** An {@code Optional} makes the choice, since a branch would need a frame. */
    private InsnList beforeWholeFill(Type[] types) {
        String optional = "java/util/Optional";
        InsnList out = offer(Hook.FILL, types);
        out.add(new MethodInsnNode(Opcodes.INVOKESTATIC, optional, "ofNullable",
            "(Ljava/lang/Object;)Ljava/util/Optional;"));
        out.add(new VarInsnNode(Opcodes.ALOAD, spareSlot(0)));
        out.add(new MethodInsnNode(Opcodes.INVOKEVIRTUAL, optional, "orElse",
            "(Ljava/lang/Object;)Ljava/lang/Object;"));
        out.add(new TypeInsnNode(Opcodes.CHECKCAST, types[0].getInternalName()));
        out.add(new VarInsnNode(Opcodes.ASTORE, spareSlot(0)));
        return underOperands(out, types);
    }

    private InsnList beforeCall(MethodInsnNode call) {
        Type[] types = Type.getArgumentTypes(call.desc);
        InsnList out = new InsnList();
        if (Touches.formats(call)) {
            out.add(new InsnNode(call.owner.equals("java/lang/String") ? Opcodes.ACONST_NULL : Opcodes.DUP));
            out.add(new VarInsnNode(Opcodes.ALOAD, spareSlot(types.length - 1)));
            out.add(call(Hook.FORMAT));
            return underOperands(out, types);
        }
        boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
        out.add(new InsnNode(isStatic ? Opcodes.ACONST_NULL : Opcodes.DUP));
        out.add(onCall(Hook.CALL, call));
        return isStatic ? out : underOperands(out, types);
    }

    private int spareSlot(int operand) {
        return code.spareSlot() + 2 * operand;
    }

    /** Runs the code while the topmost operands wait in spare slots. */
    private InsnList underOperands(InsnList out, Type... types) {
        for (int i = 0; i < types.length; i++) {
            out.insert(new VarInsnNode(types[i].getOpcode(Opcodes.ISTORE), spareSlot(i)));
            out.add(new VarInsnNode(types[i].getOpcode(Opcodes.ILOAD), spareSlot(i)));
        }
        return out;
    }

    private void enclose(List<String> joinable) {
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        InsnList opening = code.lineMark(0);
        opening.add(new InvokeDynamicInsnNode(Hook.ENTER.callName(), Hook.ENTER.descriptor(), Stub.LINKER,
            joinable.toArray()));
        opening.add(new VarInsnNode(Opcodes.ASTORE, code.callSlot()));
        opening.add(start);
        InsnList instructions = code.method().instructions;
        instructions.insert(opening);
        instructions.add(handler);
        instructions.add(withCall(new Locals()).toFrame("java/lang/Throwable"));
        instructions.add(call(Hook.UNWIND));
        instructions.add(new InsnNode(Opcodes.ATHROW));
        code.method().tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }
}
