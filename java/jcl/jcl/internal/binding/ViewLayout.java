package jcl.internal.binding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import jcl.internal.base.Refusal;
import jcl.internal.guard.Region;
import jcl.internal.guard.ViewGuard;
import jcl.internal.reflect.Bits;
import jcl.internal.reflect.OffHeap;
import jcl.internal.translation.Memory;
import jcl.internal.translation.Signature;

/** The part of an {@link ArgumentLayout} that lies outside the heap: regions, and rows that are views. */
final class ViewLayout {
    private static final Refusal OVERLAPPING_ROWS = Refusal.of(
        "the kernel writes a buffer or segment that shares memory with another, and one of them is in an array or list",
        "use one view of that memory, or views that do not overlap");
    private static final Refusal LONG_ROW = Refusal.of("a segment in an array or list has 2 GiB or more",
        "keep it in a field or a local variable, or use smaller slices");

    private final Signature signature;
    private final Object[] memories;
    private final long[] lengths;
    /** By memory: the ids of the views in its region; null unless it is a region or a lone view. */
    private final int[][] sharers;
    /** By single: the position of a view in its region. */
    private final long[] starts;
    /** Those of all memories that are views, by address. An empty one is left out. */
    private final List<Row> rows = new ArrayList<>();
    private final Refusal refusalOfRows;

    private record Row(Region region, boolean isWritten) {
        boolean clashes(Region other, boolean isOtherWritten) {
            return (isWritten || isOtherWritten) && region.overlaps(other);
        }
    }

    /** The memories that are rows have been laid out. */
    ViewLayout(Signature signature, ViewGuard guard, int singleCount, Object[] memories, long[] lengths) {
        this.signature = signature;
        this.memories = memories;
        this.lengths = lengths;
        sharers = new int[memories.length][];
        starts = new long[singleCount];
        for (int i = 0; i < memories.length; i++) {
            Memory memory = signature.memories.get(i);
            if (memory.isOffHeap() && memory.isRows()) {
                OffHeap.viewsIn(memories[i]).stream().filter(view -> OffHeap.capacity(view) > 0)
                    .forEach(view -> rows.add(new Row(Region.ofCapacity(view), memory.isWritten())));
            } else if (memory.isOffHeap()) {
                sharers[i] = guard.sharersOf(signature.origins[i].single()).stream().mapToInt(id -> id).toArray();
            }
        }
        rows.sort(Comparator.comparingLong(row -> row.region.first()));
        refusalOfRows = checkRows();
    }

    private Refusal checkRows() {
        long end = 0;
        long writtenEnd = 0;
        for (Row row : rows) {
            if (row.region.first() < (row.isWritten ? end : writtenEnd)) {
                return OVERLAPPING_ROWS;
            }
            end = Math.max(end, row.region.end());
            writtenEnd = row.isWritten ? end : writtenEnd;
        }
        boolean hasLongRow = Arrays.stream(memories).flatMap(memory -> OffHeap.viewsIn(memory).stream())
            .anyMatch(view -> OffHeap.capacity(view) > Integer.MAX_VALUE);
        return hasLongRow ? LONG_ROW : null;
    }

    /** Null if the kernel can be launched. */
    Refusal fill(Object[] singles) {
        for (int i = 0; i < memories.length; i++) {
            if (sharers[i] == null) {
                continue;
            }
            int size = Bits.size(signature.memories.get(i).element());
            memories[i] = sharers[i].length == 1 ? singles[sharers[i][0]] : join(i, singles, size);
            lengths[i] = OffHeap.limit(memories[i]) * Bits.size(OffHeap.letter(memories[i])) / size;
            if (!rows.isEmpty() && clashesWithRows(i)) {
                return OVERLAPPING_ROWS;
            }
        }
        return refusalOfRows;
    }

    private boolean clashesWithRows(int memory) {
        Region region = Region.ofLimit(memories[memory]);
        return rows.stream().anyMatch(row -> row.clashes(region, signature.memories.get(memory).isWritten()));
    }

    /** The view that serves for a region cannot tell, since the kernel may write through another. */
    boolean isReadOnly(int memory, Object[] singles) {
        return sharers[memory] != null
            && Arrays.stream(sharers[memory]).allMatch(id -> OffHeap.isReadOnly(singles[id]));
    }

    /** Valid after {@link #fill}. */
    long startOf(int view) {
        return starts[view];
    }

    /**
     * A view that holds the others serves for all, so that a scope which keeps it keeps them. Each view that the kernel
     * accesses is aligned to the memory's elements, but the region may hold others.
     */
    private Object join(int memory, Object[] singles, int size) {
        List<Object> views = Arrays.stream(sharers[memory]).mapToObj(id -> singles[id]).toList();
        Region all = views.stream().map(Region::ofLimit).reduce(Region::with).orElseThrow();
        Region aligned = new Region(all.first() + size - 1 & -size, all.end());
        for (int id : sharers[memory]) {
            starts[id] = (OffHeap.address(singles[id]) - aligned.first()) / size;
        }
        for (Object view : views) {
            if (Region.ofLimit(view).equals(aligned)) {
                return view;
            }
        }
        return OffHeap.Joint.of(views, aligned.first(), Math.max(0, aligned.end() - aligned.first()));
    }
}
