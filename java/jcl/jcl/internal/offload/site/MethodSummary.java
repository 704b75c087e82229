package jcl.internal.offload.site;

import static jcl.internal.bytecode.Opcodes.AALOAD;
import static jcl.internal.bytecode.Opcodes.AASTORE;
import static jcl.internal.bytecode.Opcodes.ALOAD_0;
import static jcl.internal.bytecode.Opcodes.ARRAYLENGTH;
import static jcl.internal.bytecode.Opcodes.ASTORE;
import static jcl.internal.bytecode.Opcodes.ASTORE_0;
import static jcl.internal.bytecode.Opcodes.GETFIELD;
import static jcl.internal.bytecode.Opcodes.GETSTATIC;
import static jcl.internal.bytecode.Opcodes.GOTO;
import static jcl.internal.bytecode.Opcodes.IADD;
import static jcl.internal.bytecode.Opcodes.IALOAD;
import static jcl.internal.bytecode.Opcodes.IASTORE;
import static jcl.internal.bytecode.Opcodes.IFEQ;
import static jcl.internal.bytecode.Opcodes.IFNONNULL;
import static jcl.internal.bytecode.Opcodes.IFNULL;
import static jcl.internal.bytecode.Opcodes.IINC;
import static jcl.internal.bytecode.Opcodes.INEG;
import static jcl.internal.bytecode.Opcodes.INSTANCEOF;
import static jcl.internal.bytecode.Opcodes.INVOKEINTERFACE;
import static jcl.internal.bytecode.Opcodes.INVOKESPECIAL;
import static jcl.internal.bytecode.Opcodes.INVOKESTATIC;
import static jcl.internal.bytecode.Opcodes.INVOKEVIRTUAL;
import static jcl.internal.bytecode.Opcodes.IRETURN;
import static jcl.internal.bytecode.Opcodes.ISHL;
import static jcl.internal.bytecode.Opcodes.LCMP;
import static jcl.internal.bytecode.Opcodes.LDC;
import static jcl.internal.bytecode.Opcodes.LDC2_W;
import static jcl.internal.bytecode.Opcodes.NEW;
import static jcl.internal.bytecode.Opcodes.NOP;
import static jcl.internal.bytecode.Opcodes.PUTFIELD;
import static jcl.internal.bytecode.Opcodes.PUTSTATIC;
import static jcl.internal.bytecode.Opcodes.SALOAD;
import static jcl.internal.bytecode.Opcodes.SASTORE;

import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jcl.internal.bytecode.ClassNames;
import jcl.internal.bytecode.ConstantPool;
import jcl.internal.bytecode.Opcodes;
import jcl.internal.reflect.FieldAccess;
import jcl.internal.reflect.NativeReflection;

/** What the instructions of one method may do, and whom they call. It is meant for getters and small helpers. */
final class MethodSummary {
    private static final int MAX_CODE_BYTES = 1000;

    /** The bits of {@link Effects}. */
    int effects;
    /** The names of the primitive fields that it reads or writes. */
    final Set<String> fields = new HashSet<>();
    /** Those whose static fields it uses. */
    final List<Class<?>> classes = new ArrayList<>();
    final List<Call> calls = new ArrayList<>();

    private final Class<?> owner;
    private final BitSet jumpTargets = new BitSet();
    /** The places that a call counts on being reached only from the instruction before. */
    private final BitSet assumedStraight = new BitSet();
    /** The topmost values, as far as they are known. */
    private final Deque<Value> stack = new ArrayDeque<>();

    /** The method's receiver, or a field of that, with the place where the receiver was pushed. */
    private record Value(int start, Field field) {
        static final Value OTHER = new Value(-1, null);

        boolean isOnThis() {
            return start >= 0;
        }
    }

    /**
     * @param isOnThis whether the receiver is known to be the method's own, or what a field of that holds
     * @param field that field, or null
     */
    record Call(Class<?> named, String key, boolean isVirtual, boolean isOnThis, FieldAccess field) {
    }

    private MethodSummary(Method method) {
        owner = method.getDeclaringClass();
        int opaque = Modifier.NATIVE | Modifier.ABSTRACT | Modifier.SYNCHRONIZED;
        byte[] code = (method.getModifiers() & opaque) != 0 ? null : NativeReflection.bytecodes(method);
        ConstantPool constants = code == null || code.length > MAX_CODE_BYTES ? null : ConstantPool.of(owner);
        if (constants != null) {
            scan(ByteBuffer.wrap(code), constants, !Modifier.isStatic(method.getModifiers()));
        }
        effects |= constants == null || jumpTargets.intersects(assumedStraight) ? Effects.UNKNOWN : 0;
    }

    /** The method's class must have been initialised, since asking the JVM for the code would do that. */
    static MethodSummary of(Method method) {
        MethodSummary known = ClassMembers.of(method.getDeclaringClass()).summaries.get(method);
        if (known == null) {
            known = new MethodSummary(method);
            ClassMembers.of(method.getDeclaringClass()).summaries.put(method, known);
        }
        return known;
    }

    private void scan(ByteBuffer code, ConstantPool constants, boolean hasThis) {
        for (int place = 0; place < code.limit() && (effects & Effects.UNKNOWN) == 0;) {
            int opcode = code.get(place) & 0xff;
            int length = Opcodes.lengthOf(opcode);
            int operand = length == 1 ? 0 : length == 2 ? code.get(place + 1) & 0xff : code.getChar(place + 1);
            if (opcode >= GETSTATIC && opcode <= PUTFIELD) {
                Field field = noteField(opcode, constants.member(operand));
                Value holder = pop(opcode == GETSTATIC ? 0 : opcode == PUTFIELD ? 2 : 1);
                if (opcode == GETFIELD || opcode == GETSTATIC) {
                    boolean isOwn = holder.isOnThis() && holder.field == null && field != null;
                    stack.push(isOwn ? new Value(holder.start, field) : Value.OTHER);
                }
            } else if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE) {
                noteCall(opcode, constants.member(operand), place);
            } else if (opcode >= IFEQ && opcode <= GOTO || opcode == IFNULL || opcode == IFNONNULL) {
                jumpTargets.set(place + (short) operand);
                stack.clear();
            } else {
                boolean replacesThis = hasThis && (opcode == ASTORE_0 || opcode == ASTORE && operand == 0);
                effects |= replacesThis ? Effects.UNKNOWN : effectsOf(opcode, operand, constants);
                compute(opcode, opcode == ALOAD_0 && hasThis ? new Value(place, null) : Value.OTHER);
            }
            place += length;
        }
    }

    /** Gives the lowest of the values. */
    private Value pop(int count) {
        Value lowest = Value.OTHER;
        for (int i = 0; i < count; i++) {
            lowest = stack.isEmpty() ? Value.OTHER : stack.pop();
        }
        return lowest;
    }

    /** Follows constants, loads and arithmetic. After anything else, nothing is known of the stack. */
    private void compute(int opcode, Value result) {
        if (opcode >= IALOAD && opcode <= SALOAD || opcode >= IADD && opcode < INEG
            || opcode >= ISHL && opcode < IINC) {
            pop(2);
        } else if (opcode >= INEG && opcode < ISHL || opcode > IINC && opcode < LCMP || opcode == ARRAYLENGTH) {
            pop(1);
        } else if (opcode == NOP || opcode >= IALOAD) {
            stack.clear();
        }
        stack.push(result);
    }

    private static int effectsOf(int opcode, int operand, ConstantPool constants) {
        if (opcode >= LDC && opcode <= LDC2_W) {
            return constants.isDynamic(operand) ? Effects.UNKNOWN : 0;
        } else if (opcode >= IALOAD && opcode <= SALOAD) {
            return opcode == AALOAD ? 0 : Effects.READS_ELEMENTS;
        } else if (opcode >= IASTORE && opcode <= SASTORE) {
            return opcode == AASTORE ? Effects.STORES : Effects.UNKNOWN;
        } else if (opcode == NEW) {
            return Harmless.isNew(constants.className(operand)) ? 0 : Effects.UNKNOWN;
        }
        // That leaves out switches, subroutines, allocations, monitors, invokedynamic and wide instructions.
        return opcode < IFEQ || opcode >= IRETURN && opcode < GETSTATIC || opcode >= ARRAYLENGTH && opcode <= INSTANCEOF
            ? 0 : Effects.UNKNOWN;
    }

    private Field noteField(int opcode, ConstantPool.Member member) {
        Field field = ClassMembers.field(load(member.owner()), member.name(), member.descriptor());
        if (field == null || Modifier.isVolatile(field.getModifiers())) {
            effects |= Effects.UNKNOWN;
            return null;
        }
        effects |= opcode == PUTFIELD || opcode == PUTSTATIC ? Effects.STORES : 0;
        if (opcode <= PUTSTATIC) {
            classes.add(field.getDeclaringClass());
        } else if (field.getType().isPrimitive()) {
            fields.add(field.getName());
        }
        return field;
    }

    private void noteCall(int opcode, ConstantPool.Member callee, int place) {
        pop(MethodTypeDesc.ofDescriptor(callee.descriptor()).parameterCount());
        Value receiver = pop(opcode == INVOKESTATIC ? 0 : 1);
        if (!callee.descriptor().endsWith(")V")) {
            stack.push(Value.OTHER);
        }
        if (!Harmless.isCall(callee.owner(), callee.name(), callee.descriptor())) {
            Field field = receiver.field;
            if (receiver.isOnThis()) {
                assumedStraight.set(receiver.start + 1, place + 1);
            }
            calls.add(new Call(load(callee.owner()), callee.name() + callee.descriptor(),
                opcode != INVOKESTATIC && opcode != INVOKESPECIAL, receiver.isOnThis(), field == null ? null
                : FieldAccess.of(field.getDeclaringClass(), field.getName(), field.getType().descriptorString(),
                    false)));
        } else if (!Harmless.isPureCall(callee.owner(), callee.name(), callee.descriptor())
            && !callee.name().equals("<init>")) {
            effects |= Effects.STORES;
        }
    }

    /** No loader knows a lambda's class, and only that class itself can name it. */
    private Class<?> load(String name) {
        return owner.isHidden() && name.contains("$$Lambda") ? owner : ClassNames.load(name, owner.getClassLoader());
    }
}
