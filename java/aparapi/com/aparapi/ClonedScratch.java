package com.aparapi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import jcl.internal.base.IdentitySets;
import jcl.internal.base.Refusal;
import jcl.internal.binding.Binding;
import jcl.internal.binding.Independence;
import jcl.internal.guard.ObjectRun;
import jcl.internal.guard.OwnFields;
import jcl.internal.guard.Region;
import jcl.internal.runtime.Elements;
import jcl.internal.translation.Memory;

/**
 * Finds kernels that were written for the thread pool: their {@code clone} gives each copy scratch space, for which
 * the items on a device would race. Such a clone replaces an array or object that the kernel reads and writes, and
 * still shares something that takes the results. A clone that replaces all outputs is a mere deep copy.
 */
final class ClonedScratch {
    /** The answer is kept for later launches, which may be wider. */
    private static final int ANY_WIDTH = 1 << 30;

    /** All that the original reaches. The clone may have another translation, whose memories do not match. */
    private final Set<Object> reached = IdentitySets.create();
    /** A duplicate of a buffer is another object with the same bytes. */
    private final List<Region> regions = new ArrayList<>();
    private final Binding copy;
    private final Range range;
    private Independence proof;

    private ClonedScratch(Binding original, Binding copy, Range range) {
        this.copy = copy;
        this.range = range;
        reached.addAll(Arrays.asList(original.singles()).subList(0, original.singleCount()));
        original.table().reached().forEach(reached::add);
        for (int i = 0; i < original.specialization().memories().size(); i++) {
            reached.addAll(holders(original, i));
        }
        reached.stream().filter(ClonedScratch::isView).map(Region::ofCapacity).forEach(regions::add);
    }

    /** Null if the bound kernel has no such space. */
    static Refusal refusal(Kernel kernel, Execution execution, Binding original) {
        if (!KernelFields.of(kernel).overridesClone() || writesOnePlace(original.specialization().memories())) {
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
            return clone != null && copy.bind(clone, execution.entry(), OwnFields.PRIVATE)
                    ? new ClonedScratch(original, copy, execution.range()).find() : null;
        } finally {
            copy.release();
        }
    }

    /** A column or a list of rows can hold both scratch space and results. */
    private static boolean writesOnePlace(List<Memory> memories) {
        List<Memory> written = memories.stream().filter(Memory::isWritten).toList();
        return written.size() == 1 && !written.get(0).isRows() && written.get(0).kind() != Memory.Kind.COLUMN;
    }

    /** The user's arrays, views or objects whose contents make up a memory, in order. */
    private static List<Object> holders(Binding binding, int index) {
        Memory memory = binding.specialization().memories().get(index);
        if (memory.kind() != Memory.Kind.COLUMN || memory.holdsHandles()) {
            return memory.isUsersOwn() || memory.isRows() ? Elements.leaves(binding.memories()[index]) : List.of();
        }
        List<Object> objects = new ArrayList<>();
        for (ObjectRun run : binding.column(index).runs()) {
            for (int i = 0; i < run.size(); i++) {
                objects.add(run.get(i));
            }
        }
        return objects;
    }

    private static boolean isView(Object object) {
        return Elements.isLeaf(object) && !object.getClass().isArray();
    }

    private Refusal find() {
        List<Memory> memories = copy.specialization().memories();
        String scratch = null;
        boolean sharesResults = false;
        for (int i = 0; i < memories.size(); i++) {
            Memory memory = memories.get(i);
            if (memory.isWritten()) {
                List<Object> holders = holders(copy, i);
                long shared = holders.stream().filter(this::isShared).count();
                if (shared < holders.size() && memory.isRead()) {
                    scratch = copy.specialization().describe(i);
                }
                sharesResults |= memory.kind() == Memory.Kind.STATIC
                        || shared > 0 && (shared == holders.size() || mayWriteShared(i, holders));
            }
        }
        return scratch == null || !sharesResults ? null : Refusal.of(
                "clone() gives each copy its own scratch space in " + scratch
                        + ", which all items on a device would share",
                "make it in run(), or mark an array @PrivateMemorySpace");
    }

    private boolean isShared(Object holder) {
        return reached.contains(holder)
                || isView(holder) && regions.stream().anyMatch(Region.ofCapacity(holder)::overlaps);
    }

    /**
     * A memory that is partly shared may hold a deep copy's input and output, and then only the part that is replaced
     * is written. Items that are independent need no such proof, since they cannot race.
     */
    private boolean mayWriteShared(int memory, List<Object> holders) {
        if (proof == null) {
            int group = copy.specialization().seesGroup() ? 1 : 0;
            int[] sizes = {ANY_WIDTH, range.getGlobalSize(1), range.getGlobalSize(2), group, group, group};
            proof = Independence.of(copy, sizes, null);
        }
        if (proof.refusal() == null) {
            return false;
        } else if (copy.specialization().memories().get(memory).isRows()) {
            return holders.stream().filter(this::isShared).anyMatch(proof.rowsWritten(copy)::contains);
        }
        return holders.stream().skip(proof.firstWritten(memory)).limit(proof.countWritten(memory))
                .anyMatch(this::isShared);
    }
}
