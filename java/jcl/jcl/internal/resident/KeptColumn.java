package jcl.internal.resident;

import java.util.BitSet;
import java.util.List;
import jcl.internal.binding.Column;
import jcl.internal.guard.ObjectRun;
import jcl.internal.runtime.Residency;

/**
 * One field of some runs of objects, packed once into an array that a residency keeps. All kernels that use the field
 * of those runs share it. The residency's lock guards it.
 */
final class KeptColumn {
    final List<ObjectRun> runs;
    final Column column;
    /** Whether a kernel may have written values that the objects do not have yet. */
    boolean isAhead;
    private final Residency residency;
    private final Column model;

    /** The caller packs it. */
    KeptColumn(Residency residency, Column model, List<ObjectRun> runs) {
        this.residency = residency;
        this.model = model;
        this.runs = runs;
        column = model.copy();
        residency.keep(column.values());
    }

    /** Brings the fields of all objects up to date. Gives the bytes moved. */
    static long pullAll(List<KeptColumn> columns) {
        List<KeptColumn> ahead = columns.stream().filter(kept -> kept.isAhead).toList();
        long bytes = ahead.stream().mapToLong(kept -> kept.residency.pull(kept.column.values())).sum();
        Column.forAll(ahead.stream().map(kept -> kept.column).toList(), Column::unpack);
        ahead.forEach(kept -> kept.isAhead = false);
        return bytes;
    }

    /** The same for the objects at some positions. */
    long pull(BitSet positions) {
        if (!isAhead || positions.isEmpty()) {
            return 0;
        }
        long bytes = residency.pull(column.values(), positions.nextSetBit(0), positions.length());
        forEachSpan(positions, Column::unpack);
        return bytes;
    }

    /** Replaces the device's values at some positions with the objects'. Gives the bytes moved. */
    long push(BitSet positions) {
        if (positions.isEmpty()) {
            return 0;
        }
        int first = positions.nextSetBit(0);
        int end = positions.length();
        // One transfer spans them all, so the values in the gaps must be the device's.
        long bytes = positions.cardinality() < end - first ? residency.pull(column.values(), first, end) : 0;
        forEachSpan(positions, Column::pack);
        return bytes + residency.push(column.values(), first, end);
    }

    private void forEachSpan(BitSet positions, Column.Action action) {
        for (int from = positions.nextSetBit(0); from >= 0;) {
            int to = positions.nextClearBit(from);
            Column.forSome(List.of(column), from, to, action);
            from = positions.nextSetBit(to);
        }
    }

    void discard() {
        residency.abandonOwn(column.values());
        model.reuse(column);
    }
}
