package jcl.internal.offload.site;

import static jcl.internal.bytecode.Opcodes.AALOAD;
import static jcl.internal.bytecode.Opcodes.GETFIELD;
import static jcl.internal.bytecode.Opcodes.GOTO;
import static jcl.internal.bytecode.Opcodes.IALOAD;
import static jcl.internal.bytecode.Opcodes.IFEQ;
import static jcl.internal.bytecode.Opcodes.SALOAD;

import java.lang.reflect.Method;
import jcl.internal.bytecode.Opcodes;
import jcl.internal.reflect.NativeReflection;

/**
 * Finds out from the outlined body of an {@code Offload} loop what the rewritten form does not say. The body starts
 * with the straight code that sets the counters and repeats the test of any range that reads the heap. Its first
 * {@code goto} ends that.
 *
 * @param readElements whether a bound reads an element of a primitive array
 * @param readFields whether one reads an instance field
 * @param mayChange whether one reads anything that the loop could write
 */
record OutlinedBounds(boolean readElements, boolean readFields, boolean mayChange) {
    /** All are true if the JVM will not show the code. Fields do not matter once an element is read. */
    static OutlinedBounds of(Method body) {
        byte[] code = NativeReflection.bytecodes(body);
        boolean readFields = false;
        boolean hasTest = false;
        int place = 0;
        while (code != null && place < code.length) {
            int opcode = code[place] & 0xff;
            if (opcode == GOTO) {
                return new OutlinedBounds(false, readFields, hasTest);
            } else if (opcode >= IALOAD && opcode <= SALOAD && opcode != AALOAD) {
                break;
            }
            readFields |= opcode == GETFIELD;
            hasTest |= opcode >= IFEQ && opcode < GOTO;
            place += Opcodes.lengthOf(opcode);
        }
        return new OutlinedBounds(true, true, true);
    }
}
