package com.aparapi;

import com.aparapi.exception.AparapiKernelFailedException;

/** Wraps what an item threw, in the same way for devices and for Java. */
final class Failures {
    private Failures() {
    }

    static AparapiKernelFailedException of(Throwable thrown, Range range, int pass, int[] globalIds) {
        int[] groupIds = new int[3];
        int[] localIds = new int[3];
        for (int dimension = 0; dimension < 3; dimension++) {
            int group = Math.max(range.getLocalSize(dimension), 1);
            groupIds[dimension] = globalIds[dimension] / group;
            localIds[dimension] = globalIds[dimension] % group;
        }
        String message = KernelStateIds.describe(pass, groupIds, globalIds, localIds) + ": " + thrown + line(thrown);
        if (thrown instanceof ArrayIndexOutOfBoundsException || thrown instanceof ArithmeticException) {
            message += ". Aparapi did not check for this on a device: see docs/migration.md in jcl";
        }
        return new AparapiKernelFailedException(message, thrown);
    }

    /** The innermost line of the program's own code. */
    private static String line(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!isLibrary(frame.getClassName())) {
                return " at " + frame;
            }
        }
        return "";
    }

    /** Programs often live in packages below the shell's, so of those only its own counts. */
    private static boolean isLibrary(String className) {
        String packageName = className.substring(0, Math.max(className.lastIndexOf('.'), 0));
        return packageName.equals(Kernel.class.getPackageName()) || className.startsWith("java.")
            || className.startsWith("jdk.") || className.startsWith("jcl.internal.");
    }
}
