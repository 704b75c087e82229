package jcl.internal.offload.site;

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
import jcl.internal.reflect.FieldAccess;
import jcl.internal.reflect.NativeReflection;

/** What the instructions of one method may do, and whom they call. It is meant for getters and small helpers. */
final class MethodSummary {
    private static final int MAX_CODE_BYTES = 1000;

    private static final int NOP = 0;
    private static final int LDC = 0x12;
    private static final int LDC_W = 0x13;
    private static final int LDC2_W = 0x14;
    private static final int ALOAD_0 = 0x2a;
    private static final int IALOAD = 0x2e;
    private static final int AALOAD = 0x32;
    private static final int SALOAD = 0x35;
    private static final int ASTORE = 0x3a;
    private static final int ASTORE_0 = 0x4b;
    private static final int IASTORE = 0x4f;
    private static final int AASTORE = 0x53;
    private static final int SASTORE = 0x56;
    private static final int IADD = 0x60;
    private static final int INEG = 0x74;
    private static final int ISHL = 0x78;
    private static final int IINC = 0x84;
    private static final int LCMP = 0x94;
    private static final int IFEQ = 0x99;
    private static final int GOTO = 0xa7;
    private static final int IRETURN = 0xac;
    private static final int GETSTATIC = 0xb2;
    private static final int PUTSTATIC = 0xb3;
    private static final int GETFIELD = 0xb4;
    private static final int PUTFIELD = 0xb5;
    private static final int INVOKEVIRTUAL = 0xb6;
    private static final int INVOKESPECIAL = 0xb7;
    private static final int INVOKESTATIC = 0xb8;
    private static final int INVOKEINTERFACE = 0xb9;
    private static final int NEW = 0xbb;
    private static final int ARRAYLENGTH = 0xbe;
    private static final int INSTANCEOF = 0xc1;
    private static final int IFNULL = 0xc6;
    private static final int IFNONNULL = 0xc7;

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
        MethodSummary known = Members.of(method.getDeclaringClass()).summaries.get(method);
        if (known == null) {
            known = new MethodSummary(method);
            Members.of(method.getDeclaringClass()).summaries.put(method, known);
        }
        return known;
    }

    /** Of an instruction that is no switch. Of the wide ones, it knows only loads and stores. */
    static int lengthOf(int opcode) {
        return switch (opcode) {
            // These are bipush, ldc, and the loads and stores of local variables.
            case 0x10, LDC, 0x15, 0x16, 0x17, 0x18, 0x19, 0x36, 0x37, 0x38, 0x39, ASTORE -> 2;
            // The numbers are sipush and checkcast.
            case 0x11, LDC_W, LDC2_W, IINC, NEW, 0xc0, INSTANCEOF, IFNULL, IFNONNULL -> 3;
            case 0xc4 -> 4;
            case INVOKEINTERFACE -> 5;
            default -> opcode >= IFEQ && opcode <= GOTO || opcode >= GETSTATIC && opcode <= INVOKESTATIC ? 3 : 1;
        };
    }

    private void scan(ByteBuffer code, ConstantPool constants, boolean hasThis) {
        for (int place = 0; place < code.limit() && (effects & Effects.UNKNOWN) == 0;) {
            int opcode = code.get(place) & 0xff;
            int length = lengthOf(opcode);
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
        Field field = Members.field(load(member.owner()), member.name(), member.descriptor());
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
