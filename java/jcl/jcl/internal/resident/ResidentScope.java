package jcl.internal.resident;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import jcl.Device;
import jcl.Resident;
import jcl.internal.base.IdentitySets;
import jcl.internal.binding.Binding;
import jcl.internal.guard.ObjectRun;
import jcl.internal.observe.Profile;
import jcl.internal.reflect.OffHeap;
import jcl.internal.runtime.Elements;
import jcl.internal.runtime.Residency;
import jcl.internal.translation.Specialization;

/** Data that a user keeps on a device. On the Java device there is nothing to move, and only the checks remain. */
public final class ResidentScope implements Resident {
    private static final List<ResidentScope> OPEN = new CopyOnWriteArrayList<>();
    private static final AtomicInteger ADDITIONS = new AtomicInteger();

    private final Device device;
    /** The device's copies, which all its scopes share; null in Java. */
    private final Residency residency;
    private final Members members = new Members();
    private final FrozenTables frozen;
    /** The threads that have opened the scope or launched on its data. */
    private final Set<Thread> users = threadSet();
    /** The threads whose launches add to the scope. */
    private final Set<Thread> feeders = threadSet();
    private final boolean keepsAll;
    /** The lists of rows that launches have added. An array is equal only to itself. */
    private final Set<Object> addedRows = Collections.newSetFromMap(new WeakHashMap<>());
    /** Whether it may keep more than its members say. */
    private boolean isVague;
    private boolean isClosed;

    private ResidentScope(Device device, Residency residency, boolean keepsAll) {
        this.device = device;
        this.residency = residency;
        this.keepsAll = keepsAll;
        frozen = new FrozenTables(residency);
        isVague = keepsAll;
        users.add(Thread.currentThread());
    }

    private static Set<Thread> threadSet() {
        return Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    }

    /** The arrays that a batch is given as scratch. */
    public static Set<Object> leavesOf(Object first, Object... more) {
        Set<Object> leaves = IdentitySets.create();
        for (int i = 0; i <= more.length; i++) {
            Object array = Objects.requireNonNull(i == 0 ? first : more[i - 1], "a scratch array is null");
            if (!Elements.canKeep(array)) {
                throw new IllegalArgumentException("scratch can be primitive arrays, arrays of them and direct "
                    + "buffers, but not a " + array.getClass().getTypeName());
            }
            leaves.addAll(Elements.leaves(array));
        }
        return leaves;
    }

    public static ResidentScope open(Device device, Residency residency, Object first, Object[] more) {
        List<Object> roots = new ArrayList<>(Collections.singleton(first));
        // In keep(model, particles), Java passes the array itself as the variable arguments.
        Collections.addAll(roots, more.getClass() == Object[].class ? more : new Object[] {more});
        for (Object root : roots) {
            if (!ObjectGraph.canKeep(Objects.requireNonNull(root, "an object to keep is null"))) {
                throw new IllegalArgumentException("a device cannot keep a " + root.getClass().getTypeName()
                    + ", since no kernel can use it; it keeps arrays, buffers and objects that lead to them");
            }
        }
        ResidentScope scope = new ResidentScope(device, residency, false);
        ObjectGraph graph = new ObjectGraph(roots.toArray(), 0, roots.size());
        scope.addObjects(graph);
        synchronized (OPEN) {
            scope.refuseIfKeptElsewhere(roots);
            scope.addLeaves(graph.leaves);
            return scope.register();
        }
    }

    public static ResidentScope openForAll(Device device, Residency residency) {
        ResidentScope scope = new ResidentScope(device, residency, true);
        scope.setGrowsHere(true);
        return scope.register();
    }

    private ResidentScope register() {
        if (residency != null) {
            OPEN.add(this);
            ADDITIONS.incrementAndGet();
        }
        return this;
    }

    public static boolean isAnyOpen() {
        return !OPEN.isEmpty();
    }

    /**
     * A number that changes whenever data comes to be kept. If that happens while code is writing another part of the
     * same data, the device's copy may miss those writes, so the code must borrow the data once more when it ends.
     */
    public static int additions() {
        return ADDITIONS.get();
    }

    public static List<ResidentScope> allOpen() {
        return OPEN;
    }

    /** The calling thread's scopes, for another thread that works on its behalf. */
    public static Proxy proxyOfThisThread() {
        return new Proxy(OPEN.stream().filter(ResidentScope::isKnownHere).toList(),
            OPEN.stream().filter(ResidentScope::growsHere).toList());
    }

    /** Lends a thread's scopes to a pooled thread, between {@link #begin} and {@link #end}. */
    public record Proxy(List<ResidentScope> used, List<ResidentScope> fed) {
        public void begin() {
            used.forEach(scope -> scope.users.add(Thread.currentThread()));
            fed.forEach(scope -> scope.setGrowsHere(true));
        }

        public void end() {
            OPEN.forEach(scope -> scope.users.remove(Thread.currentThread()));
            fed.forEach(scope -> scope.setGrowsHere(false));
        }
    }

    private void addObjects(ObjectGraph graph) {
        members.addObjects(graph);
        isVague |= graph.isPartial;
        ADDITIONS.incrementAndGet();
    }

    private void refuseIfKeptElsewhere(List<Object> roots) {
        for (ResidentScope other : OPEN) {
            if (residency != null && other.residency != residency
                && Elements.leaves(roots.toArray()).stream().anyMatch(other.members::hasLeaf)) {
                throw new IllegalStateException("one of the arrays is already kept on " + other.device);
            }
        }
    }

    /** Those that another device keeps are left there, since objects may well share a table or a string. */
    private void addLeaves(List<Object> leaves) {
        List<Object> fresh = members.lacking(leaves);
        if (fresh.isEmpty()) {
            return;
        }
        synchronized (OPEN) {
            for (ResidentScope other : OPEN) {
                if (residency != null && other.residency != residency) {
                    fresh.removeIf(other.members::hasLeaf);
                }
            }
            List<Object> added = members.addLeaves(fresh);
            if (residency != null) {
                members.locate(added);
                residency.keep(added);
                ADDITIONS.incrementAndGet();
            }
        }
    }

    /**
     * Adds what a launch uses, but for jcl's own arrays and a batch's scratch. A kernel that stores references adds no
     * objects or rows, since it may replace them at each launch, and the scope would hold on to them all.
     *
     * @param own a batch's residency, or null
     */
    synchronized void addUsedBy(Binding binding, Residency own) {
        Specialization kernel = binding.specialization();
        boolean areLasting = binding.journal() == null;
        for (int i = 0; !isClosed && i < binding.memories().length; i++) {
            Object memory = binding.memories()[i];
            boolean isNew = memory instanceof Object[] ? areLasting && addedRows.add(memory)
                : kernel.memories().get(i).isUsersOwn() && !members.hasLeaf(memory)
                    && !kernel.isInternal(kernel.signature.origins[i].single());
            if (isNew) {
                List<Object> leaves = memory instanceof Object[] rows ? Arrays.asList(rows)
                    : memory instanceof OffHeap.Joint joint ? joint.views : List.of(memory);
                addLeaves(leaves.stream().filter(leaf -> own == null || !own.isScratch(leaf)).toList());
            }
        }
        if (!isClosed && areLasting && binding.hasReferences() && !frozen.has(binding)) {
            for (int id = 0; id < binding.singleCount(); id++) {
                if (binding.singles()[id] instanceof Object[] array) {
                    members.addObjects(List.of((Object) array));
                    members.addObjects(binding.flatArrays().planesOf(id));
                }
            }
            members.addObjects(binding.table().reached().filter(object -> !Elements.isLeaf(object)).toList());
            ADDITIONS.incrementAndGet();
        }
    }

    @Override
    public synchronized void push(Object data) {
        check(data);
        long start = System.nanoTime();
        if (!Elements.isLeaf(data)) {
            Profile.moved("push", device, push(data, new ObjectGraph(data)), 0, start);
        } else if (residency != null) {
            otherResidencies().forEach(other -> other.markChanged(data));
            Profile.moved("push", device, residency.push(data), 0, start);
        }
    }

    @Override
    public synchronized void push(Object array, int from, int to) {
        check(array, from, to);
        long start = System.nanoTime();
        if (array instanceof Object[] elements) {
            ObjectGraph graph = new ObjectGraph(elements, from, to);
            graph.holders.add(array);
            Profile.moved("push", device, push(array, graph), 0, start);
        } else if (residency != null) {
            otherResidencies().forEach(other -> other.markChanged(array, from, to));
            Profile.moved("push", device, residency.push(array, from, to), 0, start);
        }
    }

    private long push(Object root, ObjectGraph graph) {
        if (members.hasObject(root) && !keepsAll) {
            addLeaves(graph.leaves);
            addObjects(graph);
        }
        if (residency == null) {
            return 0;
        }
        OPEN.stream().filter(scope -> scope.members.hasAnyOf(graph.holders)).forEach(ResidentScope::thaw);
        otherResidencies().forEach(other -> other.markChanged(graph.leaves));
        return residency.push(graph.leaves) + PackedObjects.transferInScopes(graph.objects(), true);
    }

    @Override
    public synchronized void pull(Object data) {
        check(data);
        long start = System.nanoTime();
        if (residency != null) {
            Profile.moved("pull", device, 0, pull(new ObjectGraph(data)), start);
        }
    }

    @Override
    public synchronized void pull(Object array, int from, int to) {
        check(array, from, to);
        long start = System.nanoTime();
        if (residency != null && array instanceof Object[] elements) {
            Profile.moved("pull", device, 0, pull(new ObjectGraph(elements, from, to)), start);
        } else if (residency != null) {
            otherResidencies().forEach(other -> other.pull(array, from, to));
            Profile.moved("pull", device, 0, residency.pull(array, from, to), start);
        }
    }

    private long pull(ObjectGraph graph) {
        otherResidencies().forEach(other -> other.pull(graph.leaves));
        return residency.pull(graph.leaves) + PackedObjects.transferInScopes(graph.objects(), false);
    }

    /** Another device may keep an array that an object reaches, or another view of a buffer. */
    private List<Residency> otherResidencies() {
        return OPEN.stream().map(ResidentScope::residency).filter(other -> other != residency).toList();
    }

    @Override
    public synchronized void close() {
        if (isClosed || residency == null) {
            isClosed = true;
            return;
        }
        isClosed = true;
        long start = System.nanoTime();
        long bytes = 0;
        // Other threads find the scope until its data is back, and then wait for this lock.
        synchronized (residency) {
            try {
                frozen.thaw();
                bytes += PackedObjects.of(residency)
                    .dropRuns(run -> members.hasAnyOf(run.type()) && !isKeptByOthers(run));
            } finally {
                try {
                    bytes += residency.release(members.leaves());
                } finally {
                    OPEN.remove(this);
                }
            }
        }
        Profile.moved("close", device, 0, bytes, start);
    }

    private boolean isKeptByOthers(ObjectRun run) {
        BitSet kept = new BitSet();
        OPEN.stream().filter(other -> other != this && other.residency == residency)
            .forEach(other -> other.members.mark(run, kept));
        return kept.cardinality() == run.size();
    }

    /** Has later launches read again the references that this one's journal may have changed. */
    public static void noteStores(Binding binding) {
        for (ResidentScope scope : OPEN) {
            if (binding.journal().stores().anyMatch(store -> store.single() < 0 ? scope.meets(binding)
                : scope.members.hasObject(binding.singles()[store.single()]))) {
                scope.thaw();
            }
        }
    }

    void thaw() {
        synchronized (residency) {
            frozen.thaw();
        }
    }

    Device device() {
        return device;
    }

    public Residency residency() {
        return residency;
    }

    Members members() {
        return members;
    }

    FrozenTables frozen() {
        return frozen;
    }

    /**
     * Whether the holder's references count only from a push. A scope that was given nothing but arrays keeps just
     * their elements, so its program may swap rows as it likes.
     */
    boolean freezes(Object holder) {
        return (keepsAll || members.hasInstances()) && members.hasObject(holder);
    }

    /** Whether it keeps an object of a class that the launch's object table has, or an array that leads there. */
    boolean meets(Binding binding) {
        for (int id = 0; id < binding.singleCount(); id++) {
            if (binding.singles()[id] instanceof Object[] array && members.hasAnyOf(array.getClass())) {
                return true;
            }
        }
        return binding.table().hasClass(members::hasAnyOf);
    }

    boolean isKnownHere() {
        return users.contains(Thread.currentThread());
    }

    boolean growsHere() {
        return keepsAll && feeders.contains(Thread.currentThread());
    }

    void setGrowsHere(boolean grows) {
        if (grows) {
            feeders.add(Thread.currentThread());
        } else {
            feeders.remove(Thread.currentThread());
        }
    }

    void noteUser() {
        users.add(Thread.currentThread());
    }

    private void check(Object data) {
        if (isClosed) {
            throw new IllegalStateException("the scope is closed");
        }
        if (data == null || !isVague && !keeps(data)) {
            throw new IllegalArgumentException("the scope does not keep this array or object; pass it to keep");
        }
    }

    private void check(Object array, int from, int to) {
        check(array);
        if (!(array instanceof Object[]) && !Elements.isLeaf(array)) {
            throw new IllegalArgumentException("a range needs an array or a direct buffer, not a "
                + array.getClass().getTypeName());
        }
        Objects.checkFromToIndex(from, to, Elements.intLength(array));
    }

    /** An array that is not kept itself may serve as a list of things that are. */
    private boolean keeps(Object data) {
        if (members.hasLeaf(data) || members.hasObject(data)) {
            return true;
        }
        if (!(data instanceof Object[])) {
            return false;
        }
        ObjectGraph graph = new ObjectGraph(data);
        return members.lacking(graph.leaves).isEmpty()
            && graph.objects().stream().allMatch(object -> object instanceof Object[] || members.hasObject(object));
    }
}
