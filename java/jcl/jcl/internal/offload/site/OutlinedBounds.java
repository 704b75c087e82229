package jcl.internal.offload.site;

import java.lang.reflect.Method;
import jcl.internal.reflect.NativeReflection;

/**
 * Finds out from the outlined body of an {@code Offload} loop what version 1 of the rewritten form does not say. The
 * body starts with the straight code that sets the counters and repeats any bound that reads the heap. Its first
 * {@code goto} ends that.
 *
 * @param readElements whether a bound reads an element of a primitive array
 * @param readFields whether one reads an instance field
 */
record OutlinedBounds(boolean readElements, boolean readFields) {
    private static final int IALOAD = 0x2e;
    private static final int AALOAD = 0x32;
    private static final int SALOAD = 0x35;
    private static final int GOTO = 0xa7;
    private static final int GETFIELD = 0xb4;

    /** Both are true if the JVM will not show the code. Fields do not matter once an element is read. */
    static OutlinedBounds of(Method body) {
        byte[] code = NativeReflection.bytecodes(body);
        boolean readFields = false;
        int place = 0;
        while (code != null && place < code.length) {
            int opcode = code[place] & 0xff;
            if (opcode == GOTO) {
                return new OutlinedBounds(false, readFields);
            } else if (opcode >= IALOAD && opcode <= SALOAD && opcode != AALOAD) {
                break;
            }
            readFields |= opcode == GETFIELD;
            place += MethodSummary.lengthOf(opcode);
        }
        return new OutlinedBounds(true, true);
    }
}
