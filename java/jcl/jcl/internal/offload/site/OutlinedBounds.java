package jcl.internal.offload.site;

import static jcl.internal.bytecode.Opcodes.AALOAD;
import static jcl.internal.bytecode.Opcodes.GETFIELD;
import static jcl.internal.bytecode.Opcodes.GOTO;
import static jcl.internal.bytecode.Opcodes.IALOAD;
import static jcl.internal.bytecode.Opcodes.SALOAD;

import java.lang.reflect.Method;
import jcl.internal.bytecode.Opcodes;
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
            place += Opcodes.lengthOf(opcode);
        }
        return new OutlinedBounds(true, true);
    }
}
