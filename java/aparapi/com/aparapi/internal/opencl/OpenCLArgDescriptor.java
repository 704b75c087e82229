package com.aparapi.internal.opencl;

import com.aparapi.Range;
import com.aparapi.opencl.OpenCL;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcl.internal.runtime.SourceProgram.Usage;

/** A parameter of a hand-written kernel. Its text is its declaration in OpenCL C. */
public class OpenCLArgDescriptor {
    public static final int ARG_BYTE_BIT = 1;
    public static final int ARG_SHORT_BIT = 1 << 1;
    public static final int ARG_INT_BIT = 1 << 2;
    public static final int ARG_FLOAT_BIT = 1 << 3;
    public static final int ARG_LONG_BIT = 1 << 4;
    public static final int ARG_DOUBLE_BIT = 1 << 5;
    public static final int ARG_ARRAY_BIT = 1 << 6;
    public static final int ARG_PRIMITIVE_BIT = 1 << 7;
    public static final int ARG_GLOBAL_BIT = 1 << 8;
    public static final int ARG_LOCAL_BIT = 1 << 9;
    public static final int ARG_CONST_BIT = 1 << 10;
    public static final int ARG_READONLY_BIT = 1 << 11;
    public static final int ARG_WRITEONLY_BIT = 1 << 12;
    public static final int ARG_READWRITE_BIT = 1 << 13;
    public static final int ARG_ISARG_BIT = 1 << 14;

    private static final int ELEMENT_BITS = ARG_ARRAY_BIT - 1;
    private static final Map<Class<?>, Integer> ELEMENTS = Map.of(boolean.class, ARG_BYTE_BIT, byte.class, ARG_BYTE_BIT,
            char.class, ARG_SHORT_BIT, short.class, ARG_SHORT_BIT, int.class, ARG_INT_BIT, float.class, ARG_FLOAT_BIT,
            long.class, ARG_LONG_BIT, double.class, ARG_DOUBLE_BIT);
    /** In the order of their bits. */
    private static final List<String> ELEMENT_NAMES = List.of("char", "short", "int", "float", "long", "double");
    /** Keeps a Java char from being widened with a sign. */
    private static final long UNSIGNED_BIT = 1L << Integer.SIZE;

    public long bits;

    private final String name;

    public OpenCLArgDescriptor(String name, long bits) {
        this.name = name;
        this.bits = bits;
    }

    /** The parameters of a method of a bound interface, which follow its range. */
    public static List<OpenCLArgDescriptor> of(Method method) {
        Parameter[] parameters = method.getParameters();
        if (parameters.length == 0 || !Range.class.isAssignableFrom(parameters[0].getType())) {
            throw new IllegalStateException("the first parameter of " + method.getName() + " must be a Range");
        }
        List<OpenCLArgDescriptor> descriptors = new ArrayList<>();
        for (int i = 1; i < parameters.length; i++) {
            descriptors.add(of(parameters[i], "parameter " + i + " of " + method.getName()));
        }
        return descriptors;
    }

    private static OpenCLArgDescriptor of(Parameter parameter, String description) {
        Class<?> type = parameter.getType();
        Class<?> element = type.isArray() ? type.getComponentType() : type;
        if (!element.isPrimitive()) {
            throw new IllegalStateException(description + " must be a primitive or an array of primitives");
        }
        for (Annotation annotation : parameter.getAnnotations()) {
            OpenCLArgDescriptor descriptor = of(annotation);
            if (descriptor != null) {
                descriptor.bits |= ELEMENTS.get(element) | (type.isArray() ? ARG_ARRAY_BIT : ARG_PRIMITIVE_BIT)
                        | (element == char.class ? UNSIGNED_BIT : 0);
                return descriptor;
            }
        }
        throw new IllegalStateException(description + " needs a name: annotate it with @Arg, @GlobalReadWrite, "
                + "@GlobalReadOnly, @GlobalWriteOnly, @Local or @Constant");
    }

    private static OpenCLArgDescriptor of(Annotation annotation) {
        if (annotation instanceof OpenCL.GlobalReadWrite array) {
            return new OpenCLArgDescriptor(array.value(), ARG_GLOBAL_BIT | ARG_READWRITE_BIT);
        } else if (annotation instanceof OpenCL.GlobalReadOnly array) {
            return new OpenCLArgDescriptor(array.value(), ARG_GLOBAL_BIT | ARG_READONLY_BIT);
        } else if (annotation instanceof OpenCL.GlobalWriteOnly array) {
            return new OpenCLArgDescriptor(array.value(), ARG_GLOBAL_BIT | ARG_WRITEONLY_BIT);
        } else if (annotation instanceof OpenCL.Constant array) {
            return new OpenCLArgDescriptor(array.value(), ARG_CONST_BIT | ARG_READONLY_BIT);
        } else if (annotation instanceof OpenCL.Local array) {
            return new OpenCLArgDescriptor(array.value(), ARG_LOCAL_BIT);
        }
        return annotation instanceof OpenCL.Arg value ? new OpenCLArgDescriptor(value.value(), ARG_ISARG_BIT) : null;
    }

    Usage usage() {
        if (!has(ARG_ARRAY_BIT)) {
            return Usage.VALUE;
        }
        return has(ARG_LOCAL_BIT) ? Usage.LOCAL : has(ARG_READONLY_BIT) ? Usage.READ : Usage.WRITTEN;
    }

    @Override
    public String toString() {
        String type = (has(UNSIGNED_BIT) ? "u" : "")
                + ELEMENT_NAMES.get(Long.numberOfTrailingZeros(has(ELEMENT_BITS) ? bits : ARG_INT_BIT));
        if (!has(ARG_ARRAY_BIT)) {
            return type + " " + name;
        }
        String space = has(ARG_LOCAL_BIT) ? "__local " : has(ARG_CONST_BIT) ? "__constant " : "__global ";
        return space + type + " *" + name;
    }

    private boolean has(long bit) {
        return (bits & bit) != 0;
    }
}
