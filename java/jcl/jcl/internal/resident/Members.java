package jcl.internal.resident;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import jcl.internal.guard.ObjectRun;
import jcl.internal.guard.ObjectSet;
import jcl.internal.guard.Region;
import jcl.internal.reflect.OffHeap;

/** What one scope keeps. It only grows, and takes no other lock while it holds its own. */
final class Members {
    /** How far past a guess an object is looked for, before all are hashed. */
    private static final int NEAR = 16;
    private static final int COSTLY_TO_HASH = 65_536;

    /** Primitive arrays and off-heap views. */
    private final ObjectSet leaves = new ObjectSet();
    private final List<View> views = new CopyOnWriteArrayList<>();
    /** All others, arrays of references included. */
    private final ObjectSet objects = new ObjectSet();
    /**
     * The first objects, which may recur, until one is not found where it was expected. Launches mostly ask for them in
     * this order, and to hash millions takes far longer than to run a kernel on them.
     */
    private List<Object> unhashed = List.of();
    private final Set<Class<?>> classes = ConcurrentHashMap.newKeySet();
    private Class<?> latestType;
    private volatile boolean hasInstances;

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

    synchronized List<Object> lacking(List<Object> wanted) {
        return lacking(leaves, wanted);
    }

    private static List<Object> lacking(ObjectSet set, List<Object> wanted) {
        if (set.size() == 0) {
            return new ArrayList<>(wanted);
        }
        List<Object> missing = new ArrayList<>();
        int index = -1;
        for (Object object : wanted) {
            index = set.indexOf(object, index + 1);
            if (index < 0) {
                missing.add(object);
            }
        }
        return missing;
    }

    /** The list must not change afterwards. */
    synchronized void addObjects(List<Object> more) {
        if (classes.isEmpty() && more.size() >= COSTLY_TO_HASH) {
            unhashed = more;
        } else if (!more.isEmpty()) {
            hashAll();
            Object[] missing = lacking(objects, more).toArray();
            objects.addAll(missing, 0, missing.length);
        }
        for (Object object : more) {
            if (object.getClass() != latestType) {
                latestType = object.getClass();
                classes.add(latestType);
                hasInstances |= !latestType.isArray();
            }
        }
    }

    private void hashAll() {
        objects.addAll(unhashed.toArray(), 0, unhashed.size());
        unhashed = List.of();
    }

    /** Negative if it is absent; otherwise the next object's position is probably one more. */
    private int positionOf(Object object, int guess) {
        for (int i = guess; i < Math.min(unhashed.size(), guess + NEAR); i++) {
            if (unhashed.get(i) == object) {
                return i;
            }
        }
        if (!unhashed.isEmpty() && object != null && hasAnyOf(object.getClass())) {
            hashAll();
        }
        return objects.indexOf(object, guess);
    }

    /** Whether it has an object that is not an array. */
    boolean hasInstances() {
        return hasInstances;
    }

    boolean hasObjects() {
        return !classes.isEmpty();
    }

    boolean hasAnyOf(ObjectRun run) {
        BitSet positions = new BitSet();
        mark(run, positions);
        return !positions.isEmpty();
    }

    boolean hasAnyOf(Class<?> type) {
        return classes.contains(type);
    }

    synchronized boolean hasLeaf(Object object) {
        return leaves.indexOf(object) >= 0;
    }

    synchronized boolean hasObject(Object object) {
        return positionOf(object, 0) >= 0;
    }

    synchronized boolean hasAnyOf(ObjectSet others) {
        int i = 0;
        while (i < others.size() && positionOf(others.get(i), 0) < 0) {
            i++;
        }
        return i < others.size();
    }

    /** Sets the positions in the run of the objects that it has. */
    synchronized void mark(ObjectRun run, BitSet positions) {
        int index = -1;
        for (int i = hasAnyOf(run.type()) ? 0 : run.size(); i < run.size(); i++) {
            index = positionOf(run.get(i), index + 1);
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
