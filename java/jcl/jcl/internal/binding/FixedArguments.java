package jcl.internal.binding;

import java.util.Arrays;
import jcl.internal.guard.Guard;
import jcl.internal.runtime.Arguments;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Signature;
import jcl.internal.translation.Signature.ParameterKind;
import jcl.internal.translation.Specialization;

/**
 * A copy of a {@link Binding} whose arguments follow from fields alone. While those keep their values, binding the
 * kernel again would give the same. Threads may share it.
 */
public final class FixedArguments implements Arguments {
    private final Guard guard;
    private final Specialization specialization;
    private final Object[] singles;
    private final long[] parameters;
    private final Object[] memories;
    private final long[] lengths;

    private FixedArguments(ArgumentLayout layout, Object[] bound) {
        guard = layout.result.guard;
        specialization = layout.result.specialization;
        singles = Arrays.copyOf(bound, guard.singleCount);
        parameters = layout.parameters.clone();
        memories = layout.memories.clone();
        lengths = layout.lengths.clone();
    }

    /** Null if the arguments also depend on the elements of an array, or on the state of a buffer. */
    static FixedArguments of(ArgumentLayout layout, Object[] singles) {
        Guard guard = layout.result.guard;
        Signature signature = layout.result.specialization.signature;
        boolean isFixed = guard.table.links.length == 0 && guard.flat.asked().isEmpty();
        for (Signature.Parameter parameter : signature.parameters) {
            isFixed &= parameter.kind() == ParameterKind.FIELD
                || parameter.kind() == ParameterKind.LENGTH && isPrimitiveArray(singles[parameter.origin().single()]);
        }
        for (int i = 0; i < signature.origins.length; i++) {
            Memory memory = signature.memories.get(i);
            isFixed &= memory.kind() == Memory.Kind.PRIVATE
                || (memory.isUsersOwn() || memory.kind() == Memory.Kind.LOCAL)
                && isPrimitiveArray(singles[signature.origins[i].single()]);
        }
        return isFixed ? new FixedArguments(layout, singles) : null;
    }

    private static boolean isPrimitiveArray(Object single) {
        return single.getClass().isArray() && !(single instanceof Object[]);
    }

    /** Whether they are the kernel's arguments now. */
    public boolean areThoseOf(Object kernel) {
        if (kernel != singles[Guard.KERNEL_SINGLE] || !guard.stillLeadsTo(singles)) {
            return false;
        }
        Signature.Parameter[] described = specialization.signature.parameters;
        for (int i = 0; i < described.length; i++) {
            Signature.Origin origin = described[i].origin();
            if (described[i].kind() == ParameterKind.FIELD && origin.bits(singles) != parameters[i]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long[] parameters() {
        return parameters;
    }

    @Override
    public Object[] memories() {
        return memories;
    }

    @Override
    public long[] lengths() {
        return lengths;
    }

    @Override
    public boolean isWritten(int memory) {
        return specialization.memories().get(memory).isWritten();
    }

    @Override
    public String nameIfRead(int memory) {
        return specialization.nameIfRead(memory);
    }
}
