package com.aparapi;

import java.util.List;
import jcl.internal.base.Refusal;
import jcl.internal.binding.Binding;
import jcl.internal.binding.Column;
import jcl.internal.guard.ObjectRun;
import jcl.internal.guard.OwnFields;
import jcl.internal.runtime.Elements;
import jcl.internal.translation.Memory;

/**
 * Finds kernels that were written for the thread pool: their {@code clone} gives each copy scratch space, for which
 * the items on a device would race. Such a clone replaces an array or object that the kernel reads and writes, and
 * still shares something that takes the results. A clone that replaces all outputs is a mere deep copy.
 */
final class ClonedScratch {
    private ClonedScratch() {
    }

    /** Null if the bound kernel has no such space. */
    static Refusal refusal(Kernel kernel, String entry, Binding original) {
        List<Memory> memories = original.specialization().memories();
        if (!KernelFields.of(kernel).overridesClone() || !mayHoldScratchAndResults(memories)) {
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
            return isComparable ? compare(original, copy, KernelFields.of(kernel).renewsObject(kernel, clone)) : null;
        } finally {
            copy.release();
        }
    }

    /** One column can hold both, as fields of different objects. */
    private static boolean mayHoldScratchAndResults(List<Memory> memories) {
        List<Memory> written = memories.stream().filter(Memory::isWritten).toList();
        return written.size() > 1 || written.size() == 1 && written.get(0).kind() == Memory.Kind.COLUMN;
    }

    private static Refusal compare(Binding original, Binding copy, boolean renewsObject) {
        List<Memory> memories = original.specialization().memories();
        String scratch = null;
        boolean sharesResults = false;
        for (int i = 0; i < memories.size(); i++) {
            Memory memory = memories.get(i);
            if (memory.isWritten() && (memory.isUsersOwn() || memory.isRows())) {
                if (Elements.leaves(original.memories()[i]).equals(Elements.leaves(copy.memories()[i]))) {
                    sharesResults = true;
                } else if (memory.isRead()) {
                    scratch = memory.name();
                }
            } else if (memory.isWritten() && memory.kind() == Memory.Kind.COLUMN) {
                int shared = countShared(original.column(i), copy.column(i));
                boolean isAllShared = shared == original.column(i).size();
                // An array of objects that is replaced beside one that is shared may be a deep copy's output and input.
                if (isAllShared || shared == 0 || renewsObject) {
                    sharesResults |= shared > 0;
                    scratch = !isAllShared && memory.isRead() ? memory.name() : scratch;
                }
            } else if (memory.isWritten() && memory.kind() == Memory.Kind.STATIC) {
                sharesResults = true;
            }
        }
        return scratch == null || !sharesResults ? null : Refusal.of(
                "clone() gives each copy its own '" + scratch + "', which all items on a device would share",
                "make it in run(), or mark an array @PrivateMemorySpace");
    }

    /** How many objects are in both columns. */
    private static int countShared(Column original, Column copy) {
        int shared = 0;
        for (ObjectRun run : original.runs()) {
            for (ObjectRun other : copy.runs()) {
                for (int i = 0; other.type() == run.type() && i < run.size(); i++) {
                    shared += other.positionOf(run.get(i), i) >= 0 ? 1 : 0;
                }
            }
        }
        return shared;
    }
}
