package jcl.internal.reflect;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;

/** Primitives in the form of parameters: an integer as Java widens it, a float's or a double's raw bits. */
public final class Bits {
    private Bits() {
    }

    /** The descriptor letter of a primitive type, or {@code L}. */
    public static char letter(Class<?> type) {
        return type.isPrimitive() ? type.descriptorString().charAt(0) : 'L';
    }

    static long ofFloat(float value) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
    }

    public static Object box(char type, long bits) {
        return switch (type) {
            case 'Z' -> Boolean.valueOf(bits != 0);
            case 'B' -> Byte.valueOf((byte) bits);
            case 'C' -> Character.valueOf((char) bits);
            case 'S' -> Short.valueOf((short) bits);
            case 'J' -> Long.valueOf(bits);
            case 'F' -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case 'D' -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> Integer.valueOf((int) bits);
        };
    }

    /** Of a primitive, in bytes. */
    public static int size(char type) {
        return switch (type) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'I', 'F' -> 4;
            default -> 8;
        };
    }

    public static Object newArray(char type, int length) {
        return Array.newInstance(MethodType.fromMethodDescriptorString("()" + type, null).returnType(), length);
    }

    public static long get(Object array, int index) {
        if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof float[] floats) {
            return ofFloat(floats[index]);
        } else if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[index]);
        } else if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof byte[] bytes) {
            return bytes[index];
        } else if (array instanceof short[] shorts) {
            return shorts[index];
        } else if (array instanceof char[] chars) {
            return chars[index];
        }
        return ((boolean[]) array)[index] ? 1 : 0;
    }

    public static void set(Object array, int index, long bits) {
        if (array instanceof int[] ints) {
            ints[index] = (int) bits;
        } else if (array instanceof float[] floats) {
            floats[index] = Float.intBitsToFloat((int) bits);
        } else if (array instanceof double[] doubles) {
            doubles[index] = Double.longBitsToDouble(bits);
        } else if (array instanceof long[] longs) {
            longs[index] = bits;
        } else if (array instanceof byte[] bytes) {
            bytes[index] = (byte) bits;
        } else if (array instanceof short[] shorts) {
            shorts[index] = (short) bits;
        } else if (array instanceof char[] chars) {
            chars[index] = (char) bits;
        } else {
            ((boolean[]) array)[index] = bits != 0;
        }
    }

    public static long unbox(Object box) {
        if (box instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        if (box instanceof Character character) {
            return character;
        }
        if (box instanceof Float number) {
            return ofFloat(number);
        }
        return box instanceof Double number ? Double.doubleToRawLongBits(number) : ((Number) box).longValue();
    }
}
