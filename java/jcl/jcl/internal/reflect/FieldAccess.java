package jcl.internal.reflect;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import jcl.internal.base.Rethrow;

/**
 * Reads and writes one field of any class, without allocating: by reflection where that is allowed, else through JNI.
 * The holder must be an instance of the owner, and is ignored for a static field.
 */
public abstract class FieldAccess {
    public final Class<?> owner;
    public final String name;
    final String descriptor;
    public final char type;
    private ColumnLoops loops;

    FieldAccess(Class<?> owner, String name, String descriptor) {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        type = descriptor.charAt(0);
    }

    public static FieldAccess of(Class<?> owner, String name, String descriptor, boolean isStatic) {
        if (name.startsWith("<")) {
            return new ComputedField(owner, name, descriptor);
        }
        try {
            Field field = owner.getDeclaredField(name);
            if (field.getType().descriptorString().equals(descriptor) && field.trySetAccessible()) {
                return new Reflective(field, descriptor);
            }
        } catch (NoSuchFieldException | LinkageError | SecurityException hiddenFromReflection) {
            // Reflection hides some fields, and fails if the type of any other field is missing.
        }
        return throughJni(owner, name, descriptor, isStatic);
    }

    /** For an instance field, which may be a final one of an object that no other code has seen yet. */
    public static FieldAccess toWrite(Class<?> owner, String name, String descriptor) {
        FieldAccess usual = of(owner, name, descriptor, false);
        return usual instanceof Reflective reflective && Modifier.isFinal(reflective.field.getModifiers())
            ? throughJni(owner, name, descriptor, false) : usual;
    }

    public static FieldAccess throughJni(Class<?> owner, String name, String descriptor, boolean isStatic) {
        return new Native(owner, name, descriptor, isStatic);
    }

    /** For a message. */
    public final String describe() {
        return "'" + owner.getName().substring(owner.getName().lastIndexOf('.') + 1) + "." + name + "'";
    }

    public final boolean isReference() {
        return descriptor.length() > 1;
    }

    /** Whether threads may use it to order their work: it is volatile, or belongs to an atomic. */
    public final boolean synchronizes() {
        try {
            return owner.getPackageName().equals(AtomicLong.class.getPackageName())
                || Modifier.isVolatile(owner.getDeclaredField(name).getModifiers());
        } catch (NoSuchFieldException computedOrHidden) {
            return false;
        } catch (LinkageError | SecurityException unknown) {
            return true;
        }
    }

    public abstract long bits(Object holder);

    public abstract void setBits(Object holder, long bits);

    public abstract Object reference(Object holder);

    /** For an instance field. */
    public abstract void setReference(Object holder, Object value);

    /** For a primitive instance field; null if only JNI can reach it. */
    public final synchronized ColumnLoops loops() {
        try {
            loops = loops == null ? makeLoops() : loops;
            return loops;
        } catch (Throwable thrown) {
            throw Rethrow.unchecked(thrown);
        }
    }

    abstract ColumnLoops makeLoops() throws Throwable;

    @Override
    public final boolean equals(Object other) {
        return other instanceof FieldAccess field && owner == field.owner && name.equals(field.name)
                && descriptor.equals(field.descriptor);
    }

    @Override
    public final int hashCode() {
        return name.hashCode();
    }

    private static final class Reflective extends FieldAccess {
        private final Field field;

        Reflective(Field field, String descriptor) {
            super(field.getDeclaringClass(), field.getName(), descriptor);
            this.field = field;
        }

        @Override
        public long bits(Object holder) {
            try {
                return switch (type) {
                    case 'Z' -> field.getBoolean(holder) ? 1 : 0;
                    case 'J' -> field.getLong(holder);
                    case 'F' -> Bits.ofFloat(field.getFloat(holder));
                    case 'D' -> Double.doubleToRawLongBits(field.getDouble(holder));
                    default -> field.getInt(holder);
                };
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void setBits(Object holder, long bits) {
            try {
                switch (type) {
                    case 'Z' -> field.setBoolean(holder, bits != 0);
                    case 'B' -> field.setByte(holder, (byte) bits);
                    case 'C' -> field.setChar(holder, (char) bits);
                    case 'S' -> field.setShort(holder, (short) bits);
                    case 'J' -> field.setLong(holder, bits);
                    case 'F' -> field.setFloat(holder, Float.intBitsToFloat((int) bits));
                    case 'D' -> field.setDouble(holder, Double.longBitsToDouble(bits));
                    default -> field.setInt(holder, (int) bits);
                }
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public Object reference(Object holder) {
            try {
                return field.get(holder);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void setReference(Object holder, Object value) {
            try {
                field.set(holder, value);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        ColumnLoops makeLoops() throws Throwable {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodHandle setter = Modifier.isFinal(field.getModifiers()) ? null : lookup.unreflectSetter(field);
            return ColumnLoops.of(lookup.unreflectGetter(field), setter);
        }
    }

    private static final class Native extends FieldAccess {
        private final long id;
        private final boolean isStatic;

        Native(Class<?> owner, String name, String descriptor, boolean isStatic) {
            super(owner, name, descriptor);
            this.isStatic = isStatic;
            id = NativeReflection.fieldId(owner, name, descriptor, isStatic);
        }

        @Override
        public long bits(Object holder) {
            return NativeReflection.getBits(isStatic ? owner : holder, id, type, isStatic);
        }

        @Override
        public void setBits(Object holder, long bits) {
            NativeReflection.setBits(isStatic ? owner : holder, id, type, isStatic, bits);
        }

        @Override
        public Object reference(Object holder) {
            return NativeReflection.getReference(isStatic ? owner : holder, id, isStatic);
        }

        @Override
        public void setReference(Object holder, Object value) {
            NativeReflection.setReference(holder, id, value);
        }

        /** The value of an atomic is private, but its methods are not. */
        @Override
        ColumnLoops makeLoops() throws Throwable {
            if (owner != AtomicInteger.class && owner != AtomicLong.class) {
                return null;
            }
            Class<?> value = owner == AtomicLong.class ? long.class : int.class;
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            return ColumnLoops.of(lookup.findVirtual(owner, "getPlain", MethodType.methodType(value)),
                    lookup.findVirtual(owner, "setPlain", MethodType.methodType(void.class, value)));
        }
    }
}
