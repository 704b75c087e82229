package jcl.internal.resident;

import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcl.internal.guard.ObjectRun;
import jcl.internal.guard.ObjectSet;
import jcl.internal.guard.Region;
import jcl.internal.reflect.OffHeap;

/** What one scope keeps. It only grows, and takes no other lock while it holds its own. */
final class Members {
    /** Primitive arrays and off-heap views. */
    private final ObjectSet leaves = new ObjectSet();
    private final List<View> views = new CopyOnWriteArrayList<>();
    /** All others, arrays of references included. */
    private final LazyObjectSet objects = new LazyObjectSet();

    private record View(Object leaf, Region region) {
    }

    /** Gives those that are new, each once. */
    synchronized List<Object> addLeaves(List<Object> more) {
        int known = leaves.size();
        leaves.addAll(more.toArray(), 0, more.size());
        return IntStream.range(known, leaves.size()).mapToObj(leaves::get).toList();
    }

    /** Notes where the views among new leaves lie, which takes the native library. */
    void locate(List<Object> added) {
        views.addAll(added.stream().filter(OffHeap::isView).map(view -> new View(view, Region.ofCapacity(view)))
            .toList());
    }

    /** Those of the leaves that it does not have. */
    synchronized List<Object> lacking(List<Object> wanted) {
        return leaves.lacking(wanted);
    }

    synchronized void addObjects(ObjectGraph graph) {
        objects.addAll(graph.objects(), graph.classes);
    }

    /** The list must not change afterwards. */
    synchronized void addObjects(List<Object> more) {
        objects.addAll(more, more.stream().map(Object::getClass).collect(Collectors.toSet()));
    }

    /** Whether it has an object that is not an array. */
    boolean hasInstances() {
        return objects.hasInstances();
    }

    boolean hasObjects() {
        return !objects.isEmpty();
    }

    boolean hasAnyOf(ObjectRun run) {
        BitSet positions = new BitSet();
        mark(run, positions);
        return !positions.isEmpty();
    }

    boolean hasAnyOf(Class<?> type) {
        return objects.hasAnyOf(type);
    }

    synchronized boolean hasLeaf(Object object) {
        return leaves.indexOf(object) >= 0;
    }

    synchronized boolean hasObject(Object object) {
        return objects.positionOf(object, 0) >= 0;
    }

    synchronized boolean hasAnyOf(ObjectSet others) {
        int i = 0;
        while (i < others.size() && objects.positionOf(others.get(i), 0) < 0) {
            i++;
        }
        return i < others.size();
    }

    /** Sets the positions in the run of the objects that it has. */
    synchronized void mark(ObjectRun run, BitSet positions) {
        if (!hasAnyOf(run.type())) {
            return;
        }
        if (objects.hasUnhashed(run)) {
            positions.set(0, run.size());
            return;
        }
        int index = -1;
        for (int i = 0; i < run.size(); i++) {
            index = objects.positionOf(run.get(i), index + 1);
            if (index >= 0) {
                positions.set(i);
            }
        }
    }

    synchronized List<Object> leaves() {
        return IntStream.range(0, leaves.size()).mapToObj(leaves::get).toList();
    }

    /** Whether it has a launch's memory, which is an array or some rows, at least in part. */
    synchronized boolean hasPartOf(Object memory) {
        if (memory instanceof Object[] rows) {
            for (Object row : rows) {
                if (hasLeaf(row)) {
                    return true;
                }
            }
        }
        return hasLeaf(memory) || !views.isEmpty() && OffHeap.hasViews(memory)
            && OffHeap.viewsIn(memory).stream().anyMatch(view -> !viewsOf(view).isEmpty());
    }

    /** Its views that share bytes with that one. */
    List<Object> viewsOf(Object view) {
        Region region = Region.ofCapacity(view);
        return views.stream().filter(own -> own.region.overlaps(region)).map(View::leaf).toList();
    }
}
