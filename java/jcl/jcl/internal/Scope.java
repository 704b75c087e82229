package jcl.internal;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import jcl.Resident;
import jcl.internal.runtime.Residency;

/** Arrays that a user keeps on a device. On the Java device there is nothing to move, and only the checks remain. */
final class Scope implements Resident {
    private static final List<Scope> OPEN = new CopyOnWriteArrayList<>();

    /** Null in Java. */
    private final OpenClPlace place;
    /** Primitive arrays and buffers. An array of arrays stands for the rows that it had at the start. */
    private final Set<Object> leaves;
    private final Set<Thread> users = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    /** The leaves that the device does not keep for now, each with the number of its loans; see {@link Loan}. */
    private final Map<Object, Integer> lent = new IdentityHashMap<>();
    private final boolean isScratch;
    private boolean isClosed;

    private Scope(Place place, Set<Object> leaves, boolean isScratch) {
        this.place = place instanceof OpenClPlace device ? device : null;
        this.leaves = leaves;
        this.isScratch = isScratch;
        users.add(Thread.currentThread());
    }

    static Set<Object> leavesOf(Object first, Object... more) {
        Set<Object> leaves = newIdentitySet();
        for (int i = 0; i <= more.length; i++) {
            Object array = Objects.requireNonNull(i == 0 ? first : more[i - 1], "an array to keep is null");
            if (!Residency.canKeep(array)) {
                throw new IllegalArgumentException("a device can keep primitive arrays, arrays of them and direct "
                    + "buffers, but not a " + array.getClass().getTypeName());
            }
            leaves.addAll(Residency.leaves(array));
        }
        return leaves;
    }

    static Set<Object> newIdentitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    static Scope open(Place place, Set<Object> leaves) {
        return new Scope(place, leaves, false).register();
    }

    /** Its arrays are not copied, unless some code has to run elsewhere. One that is resident stays as it is. */
    static Scope openScratch(Place place, List<Object> arrays) {
        Set<Object> leaves = newIdentitySet();
        leaves.addAll(arrays);
        leaves.removeIf(leaf -> OPEN.stream().anyMatch(scope -> !scope.isScratch && scope.keeps(leaf)));
        return new Scope(place, leaves, true).register();
    }

    static boolean isAnyOpen() {
        return !OPEN.isEmpty();
    }

    static List<Scope> allOpen() {
        return OPEN;
    }

    static List<Scope> usedByThisThread() {
        return OPEN.stream().filter(Scope::isKnownHere).toList();
    }

    private synchronized Scope register() {
        if (place == null || leaves.isEmpty()) {
            return this;
        }
        synchronized (OPEN) {
            for (Scope other : OPEN) {
                if (other.residency() != residency() && leaves.stream().anyMatch(other::keeps)) {
                    throw new IllegalStateException("one of the arrays is already kept on " + other.place);
                }
            }
            OPEN.add(this);
        }
        leaves.forEach(this::hold);
        return this;
    }

    private void hold(Object leaf) {
        if (isScratch) {
            residency().keepScratch(leaf);
        } else {
            residency().keep(leaf);
        }
    }

    /** Stops keeping a leaf until {@link #takeBack}. Gives the bytes that came down. */
    synchronized long lend(Object leaf) {
        return lent.merge(leaf, 1, Integer::sum) == 1 && !isClosed ? residency().release(leaf) : 0;
    }

    synchronized void takeBack(Object leaf) {
        if (lent.computeIfPresent(leaf, (same, loans) -> loans == 1 ? null : loans - 1) == null && !isClosed) {
            hold(leaf);
            if (isScratch) {
                residency().markChanged(leaf);
            }
        }
    }

    @Override
    public synchronized void push(Object array) {
        if (check(array)) {
            residency().push(array);
        }
    }

    @Override
    public synchronized void pull(Object array) {
        if (check(array)) {
            residency().pull(array);
        }
    }

    @Override
    public synchronized void close() {
        if (!isClosed && place != null) {
            isClosed = true;
            try {
                residency().release(leaves.stream().filter(leaf -> !lent.containsKey(leaf)).toArray());
            } finally {
                OPEN.remove(this);
            }
        }
        isClosed = true;
    }

    OpenClPlace place() {
        return place;
    }

    Residency residency() {
        return place.residency();
    }

    Set<Object> leaves() {
        return leaves;
    }

    /** Whether a launch's memory, which is an array or some rows, is kept here at least in part. */
    boolean keeps(Object memory) {
        if (memory instanceof Object[] rows) {
            for (Object row : rows) {
                if (leaves.contains(row)) {
                    return true;
                }
            }
        }
        return leaves.contains(memory);
    }

    boolean isScratch() {
        return isScratch;
    }

    boolean isKnownHere() {
        return users.contains(Thread.currentThread());
    }

    /** The threads that have opened the scope or launched on its arrays. */
    Set<Thread> users() {
        return users;
    }

    /** Gives whether there is a device to copy to or from. */
    private boolean check(Object array) {
        if (isClosed) {
            throw new IllegalStateException("the scope is closed");
        }
        if (!Residency.canKeep(array) || !leaves.containsAll(Residency.leaves(array))) {
            throw new IllegalArgumentException("the scope does not keep this array; pass it to keep");
        }
        return place != null;
    }
}
