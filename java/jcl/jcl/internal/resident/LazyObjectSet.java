package jcl.internal.resident;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.guard.ObjectRun;
import jcl.internal.guard.ObjectSet;

/**
 * An {@link ObjectSet} that puts off hashing its first objects, until one is not found where it was expected. Launches
 * mostly ask for objects in the order of their arrival, and to hash millions takes far longer than to run a kernel on
 * them. So, unlike in that class, a search may change the set, and positions are only hints.
 *
 * <p>Adding and searching need the owner's lock. The other methods need none.
 */
final class LazyObjectSet {
    /** How far past a guess an object is looked for, before all are hashed. */
    private static final int NEAR = 16;
    private static final int COSTLY_TO_HASH = 65_536;

    private final ObjectSet hashed = new ObjectSet();
    /** An object may recur here. */
    private List<Object> unhashed = List.of();
    /** These show most strangers to be absent, without hashing. */
    private final Set<Class<?>> classes = ConcurrentHashMap.newKeySet();
    private volatile boolean hasInstances;

    /** The list must not change afterwards. The types are the classes of its objects. */
    void addAll(List<Object> more, Set<Class<?>> types) {
        if (isEmpty() && more.size() >= COSTLY_TO_HASH) {
            unhashed = more;
        } else if (!more.isEmpty()) {
            hashAll();
            Object[] missing = hashed.lacking(more).toArray();
            hashed.addAll(missing, 0, missing.length);
        }
        classes.addAll(types);
        hasInstances |= types.stream().anyMatch(type -> !type.isArray());
    }

    private void hashAll() {
        hashed.addAll(unhashed.toArray(), 0, unhashed.size());
        unhashed = List.of();
    }

    /** Negative if it is absent; otherwise the next object's position is probably one more. */
    int positionOf(Object object, int guess) {
        for (int i = guess; i < Math.min(unhashed.size(), guess + NEAR); i++) {
            if (unhashed.get(i) == object) {
                return i;
            }
        }
        if (!unhashed.isEmpty() && object != null && hasAnyOf(object.getClass())) {
            hashAll();
        }
        return hashed.indexOf(object, guess);
    }

    /** Whether a long run is a stretch of the unhashed objects, which all threads find out. */
    boolean hasUnhashed(ObjectRun run) {
        int start = run.size() < COSTLY_TO_HASH ? -1 : positionOf(run.get(0), 0);
        return start >= 0 && run.size() <= unhashed.size() - start && ParallelLoop.all(run.size(), (first, end) -> {
            int same = first;
            while (same < end && unhashed.get(start + same) == run.get(same)) {
                same++;
            }
            return same == end;
        });
    }

    boolean isEmpty() {
        return classes.isEmpty();
    }

    boolean hasAnyOf(Class<?> type) {
        return classes.contains(type);
    }

    /** Whether it has an object that is not an array. */
    boolean hasInstances() {
        return hasInstances;
    }
}
