package jcl.rewriter;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import jcl.internal.offload.site.Harmless;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** What an instruction of one class may do to arrays that a device holds. Fields are never held. */
final class Touches {
    private static final Set<String> READERS =
        Set.of("copyOf", "copyOfRange", "equals", "hashCode", "toString", "mismatch", "binarySearch");
    private static final Set<String> WRITERS = Set.of("fill", "sort");
    private static final Set<String> FORMATTERS = Set.of("java/io/PrintStream.printf", "java/io/PrintStream.format",
        "java/lang/String.format", "java/lang/String.formatted");

    private final ClassNode owner;

    enum Kind {
        NONE,
        /** A load from a primitive array, or a store to one. */
        ELEMENT,
        /** A call of the JDK that touches just the arrays among its operands. */
        ARRAYS,
        /** A field that only the running program can tell about. */
        FIELD,
        /** The same for a call. */
        CALL,
        ANYTHING
    }

    /** An array on the stack, counting from the top. */
    record Operand(int depth, boolean isWritten) {
    }

    Touches(ClassNode owner) {
        this.owner = owner;
    }

    Kind kindOf(AbstractInsnNode node) {
        if (node instanceof MethodInsnNode call) {
            return Harmless.isCall(call.owner, call.name, call.desc) ? Kind.NONE
                : !arraysOf(call).isEmpty() ? Kind.ARRAYS : call.name.equals("<init>") ? Kind.ANYTHING : Kind.CALL;
        } else if (node instanceof FieldInsnNode access) {
            FieldNode own = ownField(access);
            return own == null ? Kind.FIELD : (own.access & Opcodes.ACC_VOLATILE) != 0 ? Kind.ANYTHING : Kind.NONE;
        }
        return !arraysOf(node).isEmpty() ? Kind.ELEMENT : mayDoAnything(node) ? Kind.ANYTHING : Kind.NONE;
    }

    private static boolean mayDoAnything(AbstractInsnNode node) {
        if (node instanceof InvokeDynamicInsnNode call) {
            String factory = call.bsm.getOwner();
            return !factory.equals("java/lang/invoke/LambdaMetafactory")
                && !(factory.equals("java/lang/invoke/StringConcatFactory") && Harmless.takesOnlyValues(call.desc));
        }
        return node.getOpcode() == Opcodes.NEW && !Harmless.isNew(((TypeInsnNode) node).desc)
            || node.getOpcode() == Opcodes.MONITORENTER || node.getOpcode() == Opcodes.MONITOREXIT
            || node instanceof LdcInsnNode load && load.cst instanceof ConstantDynamic;
    }

    /** Whether it formats the objects in the array that is its last argument. */
    static boolean formats(MethodInsnNode call) {
        return FORMATTERS.contains(call.owner + "." + call.name);
    }

    /** Null unless the class itself declares it. */
    FieldNode ownField(FieldInsnNode access) {
        return owner.fields.stream().filter(field -> access.owner.equals(owner.name) && field.name.equals(access.name)
            && field.desc.equals(access.desc)).findFirst().orElse(null);
    }

    /** Empty unless the kind is {@code ELEMENT} or {@code ARRAYS}. */
    static List<Operand> arraysOf(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        if (node instanceof MethodInsnNode call) {
            return arraysOfCall(call);
        } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE && opcode != Opcodes.AASTORE) {
            return List.of(new Operand(2, true));
        }
        return Expressions.readsElement(node) ? List.of(new Operand(1, false)) : List.of();
    }

    private static List<Operand> arraysOfCall(MethodInsnNode call) {
        if (call.owner.equals("java/lang/System") && call.name.equals("arraycopy")) {
            return List.of(new Operand(4, false), new Operand(2, true));
        } else if (call.owner.matches("\\[.") && call.name.equals("clone")) {
            return List.of(new Operand(0, false));
        }
        List<Operand> arrays = new ArrayList<>();
        if (call.owner.equals("java/util/Arrays") && (READERS.contains(call.name) || WRITERS.contains(call.name))
            && call.desc.matches("\\((\\[?[ZCBSIJFD])*\\).*")) {
            Type[] types = Type.getArgumentTypes(call.desc);
            for (int i = 0; i < types.length; i++) {
                if (types[i].getSort() == Type.ARRAY) {
                    arrays.add(new Operand(types.length - 1 - i, WRITERS.contains(call.name)));
                }
            }
        }
        return arrays;
    }

    /** Whether it leaves a new primitive array on the stack, or an array of such. */
    static boolean allocates(AbstractInsnNode node) {
        return node.getOpcode() == Opcodes.NEWARRAY || node.getOpcode() == Opcodes.MULTIANEWARRAY
            || node instanceof MethodInsnNode call && !arraysOfCall(call).isEmpty()
            && (call.name.equals("clone") || call.name.startsWith("copyOf"));
    }

    /** Whether it may call an {@code Offload} method, whose loops then join the caller's. */
    boolean mayRunLoops(AbstractInsnNode node) {
        if (!(node instanceof MethodInsnNode call) || kindOf(call) != Kind.CALL || call.owner.startsWith("java/")) {
            return false;
        }
        MethodNode own = ownMethod(call);
        return own == null || Rewriter.isOffloaded(own)
            || (own.access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL)) == 0;
    }

    /** Whether it calls one of the class's own. */
    boolean callsOffloaded(AbstractInsnNode node) {
        return node instanceof MethodInsnNode call && ownMethod(call) != null && Rewriter.isOffloaded(ownMethod(call));
    }

    private MethodNode ownMethod(MethodInsnNode call) {
        return owner.methods.stream().filter(method -> call.owner.equals(owner.name) && method.name.equals(call.name)
            && method.desc.equals(call.desc)).findFirst().orElse(null);
    }
}
