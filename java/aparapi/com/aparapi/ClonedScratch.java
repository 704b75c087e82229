package com.aparapi;

import java.util.List;
import jcl.internal.base.Refusal;
import jcl.internal.binding.Binding;
import jcl.internal.guard.OwnFields;
import jcl.internal.runtime.Elements;
import jcl.internal.translation.Memory;

/**
 * Finds kernels that were written for the thread pool: their {@code clone} gives each copy scratch space, for which
 * the items on a device would race. Such a clone replaces an array or object that the kernel reads and writes, and
 * still shares an array that takes the results. A clone that replaces all outputs is a mere deep copy.
 */
final class ClonedScratch {
    private ClonedScratch() {
    }

    /** Null if the bound kernel has no such space. */
    static Refusal refusal(Kernel kernel, String entry, Binding original) {
        List<Memory> memories = original.specialization().memories();
        if (!KernelFields.of(kernel).overridesClone() || memories.stream().filter(Memory::isWritten).count() < 2) {
            return null;
        }
        Kernel clone;
        try {
            clone = kernel.cloneAsOverridden();
        } catch (RuntimeException e) {
            // A kernel that forbids cloning cannot depend on it.
            return null;
        }
        Binding copy = new Binding();
        try {
            boolean isComparable = clone != null && copy.bind(clone, entry, OwnFields.PRIVATE)
                    && copy.specialization() == original.specialization();
            return isComparable ? compare(memories, original.memories(), copy.memories(),
                    KernelFields.of(kernel).renewsObject(kernel, clone)) : null;
        } finally {
            copy.release();
        }
    }

    private static Refusal compare(List<Memory> memories, Object[] originals, Object[] copies, boolean renewsObject) {
        String scratch = null;
        boolean sharesResults = false;
        for (int i = 0; i < memories.size(); i++) {
            Memory memory = memories.get(i);
            if (memory.isWritten() && (memory.isUsersOwn() || memory.isRows())) {
                if (Elements.leaves(originals[i]).equals(Elements.leaves(copies[i]))) {
                    sharesResults = true;
                } else if (memory.isRead()) {
                    scratch = memory.name();
                }
            } else if (renewsObject && memory.kind() == Memory.Kind.COLUMN && memory.isWritten() && memory.isRead()) {
                scratch = memory.name();
            }
        }
        return scratch == null || !sharesResults ? null : Refusal.of(
                "clone() gives each copy its own '" + scratch + "', which all items on a device would share",
                "make it in run(), or mark an array @PrivateMemorySpace");
    }
}
