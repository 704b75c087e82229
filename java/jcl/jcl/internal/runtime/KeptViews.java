package jcl.internal.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import jcl.internal.guard.Region;
import jcl.internal.reflect.OffHeap;

/**
 * The off-heap views that a {@link Residency} keeps. Its lock guards them.
 *
 * <p>An array has one copy at most, but the bytes of a view may also be in the copies of other views. So before a
 * launch uses a view, those are pulled, and after it has written the view, they are marked stale.
 */
final class KeptViews {
    final List<Kept> entries = new ArrayList<>();
    private final Residency residency;

    /** Bytes that a kept view shares with another. */
    private record Overlap(Kept entry, Region other) {
        long[] edges() {
            Region own = entry.region;
            return entry.copy.edgesOf(entry.row, Math.max(other.first(), own.first()) - own.first(),
                Math.min(other.end(), own.end()) - own.first());
        }
    }

    KeptViews(Residency residency) {
        this.residency = residency;
    }

    /** Whether another kept view has some of the memory's bytes. */
    boolean meet(Object memory) {
        return !overlapsWith(memory, Region::ofCapacity, entry -> true).isEmpty();
    }

    /** Whether a view that has some of the copy's bytes has another copy, which kernels have written. */
    boolean areDirtyWithin(DeviceCopy copy) {
        Object[] rows = copy.rows();
        return !overlapsWith(rows.length == 1 ? rows[0] : rows, Region::ofCapacity,
            entry -> entry.copy != null && entry.copy.isDirty()).isEmpty();
    }

    /** Brings back what the copies of other views have of the memory. Gives the bytes moved. */
    long pull(Object memory) {
        return pull(memory, Region::ofCapacity);
    }

    long pull(Object memory, Function<Object, Region> wanted) {
        long bytes = 0;
        List<Overlap> overlaps = overlapsWith(memory, wanted, entry -> entry.copy != null);
        for (int i = 0; i < overlaps.size(); i++) {
            bytes += overlaps.get(i).entry.copy.pull(overlaps.get(i).edges());
        }
        return bytes;
    }

    void markStale(Object memory, Function<Object, Region> changed) {
        for (Overlap overlap : overlapsWith(memory, changed, entry -> true)) {
            overlap.entry.skipsUpload = false;
            if (overlap.entry.copy != null) {
                overlap.entry.copy.markStale(overlap.edges());
            }
        }
    }

    /** Has the joint views that pass the test stop following their views. Gives those that nothing else holds. */
    List<Object> endJoints(Predicate<OffHeap.Joint> test) {
        List<Object> ended = new ArrayList<>();
        for (Kept entry : entries) {
            if (entry.followsViews && test.test((OffHeap.Joint) entry.view)) {
                entry.followsViews = false;
                if (--entry.holders == 0) {
                    ended.add(entry.view);
                }
            }
        }
        return ended;
    }

    /** Where the parts of a memory's views meet other kept views that pass the test. */
    private List<Overlap> overlapsWith(Object memory, Function<Object, Region> part, Predicate<Kept> test) {
        if (entries.isEmpty() || !OffHeap.hasViews(memory)) {
            return List.of();
        }
        DeviceCopy own = memory instanceof Object[] ? residency.copyOf(memory) : null;
        List<Kept> others = entries.stream().filter(test).filter(entry -> own == null || entry.copy != own).toList();
        List<Overlap> overlaps = new ArrayList<>();
        for (Object view : others.isEmpty() ? List.of() : OffHeap.viewsIn(memory)) {
            Region region = part.apply(view);
            for (Kept entry : others) {
                if (entry.view != view && entry.region.overlaps(region)) {
                    overlaps.add(new Overlap(entry, region));
                }
            }
        }
        return overlaps;
    }
}
