package com.aparapi.internal.opencl;

import com.aparapi.internal.shell.KernelParameters;
import java.util.List;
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
    /** In the order of their bits. */
    private static final List<String> ELEMENT_NAMES = List.of("char", "short", "int", "float", "long", "double");

    public long bits;

    private final String name;

    public OpenCLArgDescriptor(String name, long bits) {
        this.name = name;
        this.bits = bits;
    }

    Usage usage() {
        if (!has(ARG_ARRAY_BIT)) {
            return Usage.VALUE;
        }
        return has(ARG_LOCAL_BIT) ? Usage.LOCAL : has(ARG_READONLY_BIT) ? Usage.READ : Usage.WRITTEN;
    }

    @Override
    public String toString() {
        String type = (has(KernelParameters.UNSIGNED_BIT) ? "u" : "")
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
