package jcl.internal.resident;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcl.internal.binding.Column;
import jcl.internal.guard.ObjectRun;
import jcl.internal.reflect.FieldAccess;
import jcl.internal.runtime.Residency;

/**
 * The columns that one residency keeps: a device's for its scopes, or a batch's own. The residency's lock guards it.
 *
 * <p>Objects that launches have used together form a run, and no object is in two. A kernel that uses only some of a
 * run is given all of it, and one that spans several joins them. So after the first round of a loop its kernels share
 * the same columns, in whatever order each reaches the objects. A field of an object is in one column at most.
 */
final class PackedObjects implements Residency.Dependent {
    /** Those that have runs. */
    static final List<PackedObjects> ACTIVE = new CopyOnWriteArrayList<>();

    final Residency residency;
    /** A batch's; each scope has its own. */
    final FrozenTables frozen;
    /** For a batch, those of the scopes on its device; otherwise null. */
    volatile PackedObjects scopes;
    /** While code elsewhere may write kept objects, no column is made and nothing is frozen. */
    int loans;
    private final List<ObjectRun> runs = new CopyOnWriteArrayList<>();
    private final Map<Key, KeptColumn> columns = new HashMap<>();
    /** The fields that kernels have written. It needs no lock. */
    private final Set<FieldAccess> written = ConcurrentHashMap.newKeySet();

    private record Key(FieldAccess field, List<ObjectRun> runs) {
    }

    private PackedObjects(Residency residency) {
        this.residency = residency;
        frozen = new FrozenTables(residency);
    }

    static PackedObjects of(Residency residency) {
        return (PackedObjects) residency.dependent(PackedObjects::new);
    }

    /** Implements {@link jcl.internal.guard.ObjectOrder} for all residencies. It changes nothing, and needs no lock. */
    static ObjectRun runFor(ObjectRun objects) {
        if (ACTIVE.isEmpty()) {
            return null;
        }
        if (ACTIVE.stream().anyMatch(packed -> packed.has(objects))) {
            return objects;
        }
        List<ObjectRun> met = new ArrayList<>();
        ACTIVE.forEach(packed -> packed.runs.stream().filter(objects::intersects).forEach(met::add));
        for (ObjectRun run : met) {
            if (run.containsAll(objects)) {
                return run;
            }
        }
        return met.isEmpty() ? null : met.stream().allMatch(objects::containsAll) ? objects : objects.followedBy(met);
    }

    boolean has(ObjectRun run) {
        return runs.contains(run);
    }

    boolean isEmpty() {
        return runs.isEmpty() && frozen.isEmpty();
    }

    /** The kept column with the same values, or null. */
    KeptColumn find(Column column, List<ObjectRun> holders) {
        return columns.get(new Key(column.field(), holders));
    }

    /** Makes room for a column, and makes it. The caller packs it. */
    KeptColumn add(Column column, List<ObjectRun> holders) {
        for (ObjectRun run : holders) {
            if (!has(run)) {
                dropRuns(run::intersects);
                runs.add(run);
            }
        }
        if (!ACTIVE.contains(this)) {
            ACTIVE.add(this);
        }
        evict(overlapping(column.field(), holders));
        KeptColumn kept = new KeptColumn(residency, column, holders);
        columns.put(new Key(column.field(), holders), kept);
        return kept;
    }

    boolean hasWritten(Collection<String> fieldNames) {
        return written.stream().anyMatch(field -> fieldNames.contains(field.name));
    }

    void noteWritten(KeptColumn kept) {
        kept.isAhead = true;
        written.add(kept.column.field());
    }

    /** Brings the objects up to date for code that reads a field of them; if it may write, their columns go too. */
    long yieldTo(FieldAccess field, List<ObjectRun> holders, boolean mayWrite) {
        return mayWrite ? evict(overlapping(field, holders)) : KeptColumn.pullAll(overlapping(field, holders));
    }

    /** Brings one field of one object up to date. It takes the lock if need be. */
    void pull(FieldAccess field, Object holder) {
        if (!written.contains(field)) {
            return;
        }
        synchronized (residency) {
            for (KeptColumn kept : select(each -> each.isAhead && each.column.field().equals(field))) {
                pull(List.of(kept), positionsOf(kept.runs, List.of(holder)));
            }
        }
    }

    /** Pulls or pushes the objects' fields on every device, since several may keep them. Gives the bytes moved. */
    static long transferInScopes(List<Object> objects, boolean isPush) {
        long bytes = 0;
        for (PackedObjects packed : ACTIVE) {
            if (packed.scopes == null && !objects.isEmpty()) {
                synchronized (packed.residency) {
                    bytes += packed.transfer(objects, isPush);
                }
            }
        }
        return bytes;
    }

    /** Pulls or pushes the fields of those of the objects that have columns. Gives the bytes moved. */
    private long transfer(List<Object> objects, boolean isPush) {
        long bytes = 0;
        Map<List<ObjectRun>, List<KeptColumn>> byRuns =
            select(kept -> isPush || kept.isAhead).stream().collect(Collectors.groupingBy(kept -> kept.runs));
        for (List<KeptColumn> alike : byRuns.values()) {
            BitSet positions = positionsOf(alike.get(0).runs, objects);
            bytes += isPush ? alike.stream().mapToLong(kept -> kept.push(positions)).sum() : pull(alike, positions);
        }
        return bytes;
    }

    private static long pull(List<KeptColumn> alike, BitSet positions) {
        return positions.cardinality() == alike.get(0).column.size() ? KeptColumn.pullAll(alike)
            : alike.stream().mapToLong(kept -> kept.pull(positions)).sum();
    }

    private static BitSet positionsOf(List<ObjectRun> holders, List<Object> objects) {
        BitSet positions = new BitSet();
        int start = 0;
        for (ObjectRun run : holders) {
            int guess = 0;
            for (Object object : objects) {
                int position = object.getClass() == run.type() ? run.positionOf(object, guess) : -1;
                if (position >= 0) {
                    positions.set(start + position);
                    guess = position + 1;
                }
            }
            start += run.size();
        }
        return positions;
    }

    /** Evicts the columns of the runs that pass the test. */
    long evictRuns(Predicate<ObjectRun> test) {
        List<ObjectRun> chosen = runs.stream().filter(test).toList();
        return evict(select(kept -> kept.runs.stream().anyMatch(chosen::contains)));
    }

    /** The same, and forgets the runs. */
    long dropRuns(Predicate<ObjectRun> test) {
        List<ObjectRun> chosen = runs.stream().filter(test).toList();
        try {
            return evictRuns(chosen::contains);
        } finally {
            runs.removeAll(chosen);
            if (runs.isEmpty()) {
                ACTIVE.remove(this);
                written.clear();
            }
        }
    }

    @Override
    public long leave(boolean areLost) {
        frozen.thaw();
        columns.values().forEach(kept -> kept.isAhead &= !areLost);
        return dropRuns(run -> true);
    }

    private List<KeptColumn> overlapping(FieldAccess field, List<ObjectRun> holders) {
        return select(kept -> kept.column.field().equals(field)
            && kept.runs.stream().anyMatch(run -> holders.stream().anyMatch(run::intersects)));
    }

    private List<KeptColumn> select(Predicate<KeptColumn> test) {
        return columns.values().stream().filter(test).toList();
    }

    private long evict(List<KeptColumn> leaving) {
        try {
            return yieldScopesTo(leaving) + KeptColumn.pullAll(leaving);
        } finally {
            leaving.forEach(kept -> columns.remove(new Key(kept.column.field(), kept.runs)));
            leaving.forEach(KeptColumn::discard);
        }
    }

    /** A scope that another thread opened during a batch may have columns that lack what the batch wrote. */
    private long yieldScopesTo(List<KeptColumn> leaving) {
        if (scopes == null) {
            return 0;
        }
        synchronized (scopes.residency) {
            return leaving.stream().filter(kept -> kept.isAhead)
                .mapToLong(kept -> scopes.yieldTo(kept.column.field(), kept.runs, true)).sum();
        }
    }
}
