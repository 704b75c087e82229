package jcl.internal.bytecode;

import static jcl.internal.bytecode.Opcodes.ALOAD_0;
import static jcl.internal.bytecode.Opcodes.CHECKCAST;
import static jcl.internal.bytecode.Opcodes.DUP;
import static jcl.internal.bytecode.Opcodes.GETFIELD;
import static jcl.internal.bytecode.Opcodes.I2L;
import static jcl.internal.bytecode.Opcodes.ILOAD;
import static jcl.internal.bytecode.Opcodes.INVOKEINTERFACE;
import static jcl.internal.bytecode.Opcodes.INVOKESPECIAL;
import static jcl.internal.bytecode.Opcodes.INVOKESTATIC;
import static jcl.internal.bytecode.Opcodes.INVOKEVIRTUAL;
import static jcl.internal.bytecode.Opcodes.IRETURN;
import static jcl.internal.bytecode.Opcodes.NEW;
import static jcl.internal.bytecode.Opcodes.POP;
import static jcl.internal.bytecode.Opcodes.RETURN;

import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import jcl.internal.reflect.Bits;

/**
 * Writes the code by which a lambda's method calls its implementation, with the conversions that
 * {@link java.lang.invoke.LambdaMetafactory} specifies.
 */
final class Forwarder {
    private final ClassAssembler assembler;
    private final ClassAssembler.Output code = new ClassAssembler.Output();
    private final SerializedLambda lambda;
    private final int kind;
    private final Class<?> owner;
    private final MethodType instantiated;
    /** With the receiver as a parameter, and a new object as the result. */
    private final MethodType target;

    Forwarder(ClassAssembler assembler, ClassLoader loader, SerializedLambda lambda) {
        this.assembler = assembler;
        this.lambda = lambda;
        kind = lambda.getImplMethodKind();
        owner = ClassNames.load(lambda.getImplClass(), loader);
        if (owner == null) {
            throw new NoClassDefFoundError(lambda.getImplClass());
        }
        instantiated = MethodType.fromMethodDescriptorString(lambda.getInstantiatedMethodType(), loader);
        MethodType declared = MethodType.fromMethodDescriptorString(lambda.getImplMethodSignature(), loader);
        target = switch (kind) {
            case MethodHandleInfo.REF_invokeStatic -> declared;
            case MethodHandleInfo.REF_newInvokeSpecial -> declared.changeReturnType(owner);
            default -> declared.insertParameterTypes(0, owner);
        };
    }

    byte[] code(String className, List<Field> captures, Method method) {
        if (kind == MethodHandleInfo.REF_newInvokeSpecial) {
            code.u1(NEW).u2(assembler.classConstant(owner.getName())).u1(DUP);
        }
        for (Field capture : captures) {
            code.u1(ALOAD_0).u1(GETFIELD).u2(assembler.member(ClassAssembler.FIELD, className, capture.getName(),
                    capture.getType().descriptorString()));
        }
        Class<?>[] parameters = method.getParameterTypes();
        int slot = 1;
        for (int i = 0; i < parameters.length; i++) {
            code.u1(ILOAD + opcodeOffset(parameters[i])).u1(slot);
            slot += ClassAssembler.slots(parameters[i]);
            convert(castTo(parameters[i], instantiated.parameterType(i)), target.parameterType(captures.size() + i));
        }
        invoke();
        giveResult(method.getReturnType());
        return code.toByteArray();
    }

    private void invoke() {
        int opcode = switch (kind) {
            case MethodHandleInfo.REF_invokeStatic -> INVOKESTATIC;
            case MethodHandleInfo.REF_invokeVirtual -> INVOKEVIRTUAL;
            case MethodHandleInfo.REF_invokeInterface -> INVOKEINTERFACE;
            default -> INVOKESPECIAL;
        };
        code.u1(opcode).u2(assembler.member(owner.isInterface() ? ClassAssembler.INTERFACE_METHOD
                : ClassAssembler.METHOD, owner.getName(), lambda.getImplMethodName(), lambda.getImplMethodSignature()));
        if (opcode == INVOKEINTERFACE) {
            int slots = 0;
            for (Class<?> parameter : target.parameterList()) {
                slots += ClassAssembler.slots(parameter);
            }
            code.u1(slots).u1(0);
        }
    }

    private void giveResult(Class<?> wanted) {
        Class<?> given = target.returnType();
        if (wanted != void.class) {
            convert(given, wanted);
            code.u1(IRETURN + opcodeOffset(wanted));
            return;
        }
        if (given != void.class) {
            code.u1(POP + ClassAssembler.slots(given) - 1);
        }
        code.u1(RETURN);
    }

    private void convert(Class<?> from, Class<?> to) {
        if (from.isPrimitive() && to.isPrimitive()) {
            widen(from, to);
        } else if (from.isPrimitive()) {
            Class<?> primitive = unboxed(to).isPrimitive() ? unboxed(to) : from;
            widen(from, primitive);
            call(INVOKESTATIC, boxed(primitive), "valueOf", MethodType.methodType(boxed(primitive), primitive));
        } else if (to.isPrimitive()) {
            unbox(from, to);
        } else {
            castTo(from, to);
        }
    }

    private void unbox(Class<?> from, Class<?> to) {
        Class<?> primitive = unboxed(from).isPrimitive() ? unboxed(from) : to;
        boolean isAnyNumber = from != boxed(primitive) && Number.class.isAssignableFrom(boxed(primitive));
        Class<?> box = isAnyNumber ? Number.class : boxed(primitive);
        castTo(from, box);
        call(INVOKEVIRTUAL, box, primitive.getName() + "Value", MethodType.methodType(primitive));
        widen(primitive, to);
    }

    /** Returns the type that the value then has. */
    private Class<?> castTo(Class<?> from, Class<?> to) {
        if (from.isPrimitive() || to.isPrimitive() || to.isAssignableFrom(from)) {
            return from;
        }
        code.u1(CHECKCAST).u2(assembler.classConstant(to.getName()));
        return to;
    }

    /** The opcodes run i2l, i2f, i2d, l2i, l2f, l2d, f2i, f2l, f2d. */
    private void widen(Class<?> from, Class<?> to) {
        if (opcodeOffset(from) < opcodeOffset(to)) {
            code.u1(I2L + 3 * opcodeOffset(from) + opcodeOffset(to) - 1);
        }
    }

    private void call(int opcode, Class<?> type, String name, MethodType method) {
        code.u1(opcode).u2(assembler.member(ClassAssembler.METHOD, type.getName(), name, method.descriptorString()));
    }

    /** From the int form of a load or a return to the form for this type. */
    private static int opcodeOffset(Class<?> type) {
        return Math.max(0, "IJFDL".indexOf(Bits.letter(type)));
    }

    private static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    private static Class<?> unboxed(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType();
    }
}
