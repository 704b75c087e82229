package jcl.internal.binding;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import jcl.internal.base.Refusal;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Message;
import jcl.internal.translation.Specialization;

/** Whether the items of one launch can run in any order, and what they may write. See independence.h. */
public final class Independence {
    /** The parts of {@link #findings}, as in jni/independence.c. */
    private static final int CAN_FAULT = 0;
    private static final int WORK = 1;
    private static final int PROVEN = 2;
    private static final int SPANS = 3;

    private final WeakReference<Specialization> specialization;
    private final int[] sizes;
    private final long[] parameters;
    private final long[] lengths;
    private final boolean dependsOnTable;
    private final long[] findings;
    /** Its one element is the list of {@code independence_row_stores}. Null if the kernel writes no rows. */
    private final long[][] rowStores;
    private final Refusal refusal;

    private Independence(Binding binding, int[] sizes) {
        Specialization bound = binding.specialization();
        specialization = new WeakReference<>(bound);
        this.sizes = sizes.clone();
        parameters = binding.parameters().clone();
        lengths = binding.lengths().clone();
        dependsOnTable = bound.memories().stream()
            .anyMatch(memory -> memory.holdsHandles() || memory.kind() == Memory.Kind.ROW_LENGTHS);
        findings = new long[SPANS + 3 * lengths.length + parameters.length];
        boolean writesRows = bound.memories().stream().anyMatch(memory -> memory.isRows() && memory.isWritten());
        rowStores = writesRows ? new long[1][] : null;
        byte[] failure = prove(bound.translation(), Arrays.copyOf(sizes, 6), parameters, binding.memories(), lengths,
            findings, rowStores);
        Reference.reachabilityFence(bound);
        refusal = failure == null ? null : new Message(failure).refusal();
    }

    /**
     * Examines the bound kernel for a range of three sizes. Those of a group follow if the kernel sees it.
     *
     * @param earlier is given back if examining this launch would find the same; may be null
     */
    public static Independence of(Binding binding, int[] sizes, Independence earlier) {
        return earlier != null && earlier.holdsFor(binding, sizes) ? earlier : new Independence(binding, sizes);
    }

    /** Whether examining that launch would find the same. A parameter that decides no index or branch may differ. */
    public boolean holdsFor(Binding binding, int[] otherSizes) {
        boolean holds = !dependsOnTable && specialization.refersTo(binding.specialization())
            && Arrays.equals(sizes, otherSizes) && Arrays.equals(lengths, binding.lengths());
        for (int i = 0; holds && i < parameters.length; i++) {
            holds = parameters[i] == binding.parameters()[i] || findings[SPANS + 3 * lengths.length + i] == 0;
        }
        return holds;
    }

    /** Null if the items are independent. */
    public Refusal refusal() {
        return refusal;
    }

    public boolean canFault() {
        return findings[CAN_FAULT] != 0;
    }

    /** A rough count of the operations of one item. */
    public long work() {
        return findings[WORK];
    }

    /** A hash of the checks that cannot fail. Launches that differ in it need builds of their own. */
    public long provenChecks() {
        return findings[PROVEN];
    }

    /** Whether, unless an item faults, the launch stores into no element of the memory that it has not written. */
    public boolean fills(int memory) {
        return findings[SPANS + 3 * memory + 2] != 0;
    }

    /** The first element of the memory that may be written. */
    public long firstWritten(int memory) {
        return findings[SPANS + 3 * memory];
    }

    public long countWritten(int memory) {
        return Math.max(0, findings[SPANS + 3 * memory + 1] - firstWritten(memory));
    }

    /** The part of each row that may be written. */
    Map<Object, WrittenRows.Part> writtenRows(Binding binding) {
        return rowStores == null ? Map.of() : new WrittenRows(binding).find(rowStores[0]);
    }

    /** The rows that may be written, in a set that goes by identity. */
    public Set<Object> rowsWritten(Binding binding) {
        return writtenRows(binding).keySet();
    }

    /** Returns the refusal as a {@link Message}, or null. */
    private static native byte[] prove(long translation, int[] sizes, long[] parameters, Object[] memories,
            long[] lengths, long[] findings, long[][] rowStores);
}
