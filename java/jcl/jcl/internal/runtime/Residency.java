package jcl.internal.runtime;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import jcl.internal.base.IdentitySets;
import jcl.internal.base.Settings;
import jcl.internal.base.UnpushedWrite;
import jcl.internal.guard.Region;
import jcl.internal.reflect.OffHeap;

/**
 * Arrays whose copies stay on a device between launches. A kept array goes up at its first use and after it is marked
 * as changed, and what kernels wrote comes back only when it is pulled.
 *
 * <p>Each method takes a primitive array, an off-heap view, an array of arrays, which stands for its rows, or a list
 * of leaves. All but {@link #keep} ignore what is not kept. Those that move data give the bytes moved, and throw
 * {@link DeviceException} if the device fails. Calls and launches take turns. An unreachable residency gives back its
 * device memory.
 */
public final class Residency {
    /** Null unless something is kept; see {@link DeviceQueue}. */
    DeviceQueue spareQueue;
    private final ComputeDevice device;
    /** Null unless it holds the arrays of its latest launch. */
    private final LatestArrays latest;
    /** Whether {@code jcl.check} looks here for writes that were not pushed. */
    private final boolean isUsers;
    private final LeafTable<Kept> kept = new LeafTable<>();
    /** Only a batch has any. Their rows are not in {@link #kept}. */
    private final RowLists lists = new RowLists();
    private final KeptViews views = new KeptViews(this);
    private long[] residents = {};
    private Dependent dependent;

    /** Something that keeps arrays here on behalf of objects, and must know before all arrays leave the device. */
    public interface Dependent {
        /** Gives up all its arrays, after pulling them unless they are lost. Gives the bytes moved. */
        long leave(boolean areLost);
    }

    /** Holds the arrays that are given to {@link #keep}. */
    public Residency(ComputeDevice device) {
        this(device, false, true);
    }

    private Residency(ComputeDevice device, boolean followsLaunches, boolean isUsers) {
        this.isUsers = isUsers;
        this.device = device;
        latest = followsLaunches ? new LatestArrays(this) : null;
    }

    /** Holds the arrays of its latest launch, as Aparapi's explicit mode does; see {@link LatestArrays}. */
    public static Residency ofLatestLaunch(ComputeDevice device) {
        return new Residency(device, true, false);
    }

    /** Holds arrays that jcl keeps unasked. Other threads may write other parts of them meanwhile. */
    public static Residency unasked(ComputeDevice device) {
        return new Residency(device, false, false);
    }

    public ComputeDevice device() {
        return device;
    }

    /** There is one at most, which the first call makes. */
    public synchronized Dependent dependent(Function<Residency, Dependent> maker) {
        dependent = dependent == null ? maker.apply(this) : dependent;
        return dependent;
    }

    private static List<?> leavesIn(Object array) {
        return array instanceof List<?> leaves ? leaves : Elements.leaves(array);
    }

    /** Keeps an array until it has been released as often as it was kept. */
    public synchronized void keep(Object array) {
        for (Object leaf : leavesIn(array)) {
            entryFor(leaf).holders++;
        }
    }

    /** Keeps a primitive array that does not go up unless Java gets to write it, and {@link #releaseAll} drops. */
    public synchronized void keepScratch(Object array) {
        Kept entry = entryFor(array);
        entry.holders++;
        entry.isScratch = true;
        entry.skipsUpload = true;
    }

    /** Whether the device has a copy of just that leaf. */
    public synchronized boolean hasOwnCopy(Object leaf) {
        return copyOf(leaf) != null;
    }

    public synchronized boolean isScratch(Object leaf) {
        return kept.containsKey(leaf) && kept.get(leaf).isScratch;
    }

    /** Undoes one {@link #keep}. The last release pulls the array and frees its copy. */
    public synchronized long release(Object array) {
        List<Object> ended = new ArrayList<>();
        for (Object leaf : leavesIn(array)) {
            Kept entry = kept.get(leaf);
            if (entry != null && entry.holders > 0 && --entry.holders == 0) {
                ended.add(leaf);
            }
        }
        ended.addAll(views.endJoints(joint -> ended.stream().anyMatch(joint::has)));
        return evictAndForget(ended);
    }

    private long evictAndForget(List<Object> ended) {
        try {
            return evictEach(ended);
        } finally {
            ended.forEach(this::forgetIfUnused);
        }
    }

    /** Pulls a primitive array or buffer, and treats it as not kept until it is taken back as often as it was lent. */
    public synchronized long lend(Object leaf) {
        Kept entry = entryFor(leaf);
        entry.loans++;
        return evictAndForget(views.endJoints(joint -> joint.has(leaf))) + evict(entry);
    }

    public synchronized void takeBack(Object leaf) {
        kept.get(leaf).loans--;
        forgetIfUnused(leaf);
    }

    public synchronized boolean isEmpty() {
        return kept.isEmpty() && lists.isEmpty();
    }

    /** The primitive arrays and buffers that are kept now, in a set that goes by identity. */
    public synchronized Set<Object> keptLeaves() {
        Set<Object> leaves = IdentitySets.create();
        leaves.addAll(kept.keys());
        lists.copies().forEach(copy -> Collections.addAll(leaves, copy.rows()));
        return leaves;
    }

    /** Says that Java's contents are the newer ones. They are read at the next launch that uses the array. */
    public synchronized void markChanged(Object array) {
        List<?> leaves = leavesIn(array);
        copiesOf(leaves).forEach((copy, rows) -> copy.markStale(copy.edgesOf(rows)));
        for (Object leaf : leaves) {
            if (OffHeap.isView(leaf)) {
                views.markStale(leaf, Region::ofCapacity);
            }
        }
    }

    /**
     * Sends Java's contents now. Rows that no launch has used yet wait for one, which decides their layout. So do views
     * that share a copy with others, while another view may hold newer bytes of those.
     */
    public synchronized long push(Object array) {
        return send(array, true);
    }

    /** Like {@link #push(Object)}, but sends only what a launch would, and so keeps what kernels have written. */
    public synchronized long pushStale(Object array) {
        return send(array, false);
    }

    private long send(Object array, boolean hasChanged) {
        Kept entry = kept.get(array);
        if (entry != null && entry.copy == null && entry.loans == 0) {
            place(new Object[] {array});
        }
        if (hasChanged) {
            markChanged(array);
        }
        long bytes = 0;
        for (Map.Entry<DeviceCopy, BitSet> rows : copiesOf(leavesIn(array)).entrySet()) {
            DeviceCopy copy = rows.getKey();
            boolean isAllPushed = rows.getValue().cardinality() == copy.rows().length;
            bytes += isAllPushed || !views.areDirtyWithin(copy) ? copy.push() : 0;
            if (isUsers && Settings.isChecking()) {
                copy.snapshot();
            }
        }
        return bytes;
    }

    /** Brings back what kernels have written since the array was last pulled or marked as changed. */
    public synchronized long pull(Object array) {
        List<?> leaves = leavesIn(array);
        long bytes = 0;
        for (Map.Entry<DeviceCopy, BitSet> rows : copiesOf(leaves).entrySet()) {
            bytes += rows.getKey().pull(rows.getKey().edgesOf(rows.getValue()));
        }
        for (Object leaf : leaves) {
            bytes += views.pull(leaf);
        }
        return bytes;
    }

    /** The same for some elements of a primitive array or buffer. */
    public synchronized long pull(Object leaf, int from, int to) {
        lists.takeMeeting(leaf, null).forEach(this::enterRows);
        Kept entry = kept.get(leaf);
        return (entry == null || entry.copy == null ? 0 : entry.copy.pull(edgesOf(leaf, from, to)))
            + views.pull(leaf, view -> Region.of(view, from, to));
    }

    /** Says that Java's contents of some elements of a primitive array or buffer are the newer ones. */
    public synchronized void markChanged(Object leaf, int from, int to) {
        Kept entry = kept.get(leaf);
        if (entry != null && entry.copy != null) {
            entry.copy.markStale(edgesOf(leaf, from, to));
        }
        views.markStale(leaf, view -> Region.of(view, from, to));
    }

    /**
     * The same, and sends them now if the device has a copy. All its stale bytes go, so a view waits for its next
     * launch while another view may hold newer ones.
     */
    public synchronized long push(Object leaf, int from, int to) {
        markChanged(leaf, from, to);
        Kept entry = kept.get(leaf);
        return entry == null || entry.copy == null || views.areDirtyWithin(entry.copy) ? 0 : entry.copy.push();
    }

    private long[] edgesOf(Object leaf, int from, int to) {
        long size = Elements.size(leaf);
        return kept.get(leaf).copy.edgesOf(kept.get(leaf).row, from * size, to * size);
    }

    /**
     * Notes what some bytes of a launch's memory hold now, without moving them off the device. The launch must use a
     * copy of the memory, so that it leaves Java's contents alone.
     */
    public synchronized Checkpoint save(Object memory, long first, long end) {
        DeviceCopy copy = copyOf(memory);
        DeviceCopy spare =
            copy == null || !copy.isDirty() ? null : copy.save(device, first, end, DeviceQueue.spareOf(this));
        return new Checkpoint(this, memory, new long[] {first, end}, spare);
    }

    /** Waits for the queued launches. */
    public synchronized void await() {
        if (spareQueue != null) {
            spareQueue.await(false);
        }
    }

    /** Pulls everything and frees the copies, so that Java code may use the arrays. They stay kept. */
    public synchronized long evictAll() {
        try {
            return pullDependents() + evictEach(kept.keys());
        } finally {
            lists.discard();
        }
    }

    private long pullDependents() {
        return (dependent == null ? 0 : dependent.leave(false))
            + lists.copies().stream().mapToLong(DeviceCopy::pullAll).sum();
    }

    /** Frees all copies without pulling them, and keeps nothing any more. It can be used again. */
    public synchronized void discardAll() {
        if (dependent != null) {
            dependent.leave(true);
        }
        kept.keys().forEach(leaf -> discard(kept.get(leaf).copy));
        lists.discard();
        kept.clear();
        views.entries.clear();
        if (latest != null) {
            latest.forget();
        }
    }

    /** Pulls all but the scratch arrays, and keeps nothing any more. */
    synchronized long releaseAll() {
        try {
            return pullDependents() + pull(kept.keys().stream().filter(leaf -> !kept.get(leaf).isScratch).toList());
        } finally {
            discardAll();
        }
    }

    synchronized Outcome launch(Program program, LaunchRequest request, Arguments arguments) {
        if (request.device != device) {
            throw new IllegalArgumentException("the arrays are kept on " + device + ", not on " + request.device);
        }
        Object[] memories = arguments.memories();
        if (residents.length < program.memoryCount()) {
            residents = new long[program.memoryCount()];
        }
        try {
            Residency own = DeviceQueue.admit(this, request);
            if (latest != null) {
                latest.follow(program, memories, request);
            }
            for (int i = 0; i < program.memoryCount(); i++) {
                residents[i] = program.holdsUserData(i) ? residentFor(arguments, i, own, request)
                    : residentForPacked(memories[i], own, request);
            }
            boolean isChecked = isUsers && Settings.isChecking();
            for (int i = 0; isChecked && i < program.memoryCount(); i++) {
                check(program.holdsUserData(i) ? copyOf(memories[i]) : null, arguments.nameIfRead(i));
            }
            Outcome outcome = program.call(Program.Mode.RUN, request, arguments, residents);
            for (int i = 0; i < program.memoryCount(); i++) {
                if (OffHeap.hasViews(memories[i]) && arguments.isWritten(i)) {
                    request.block[LaunchRequest.HAS_CHANGED] |= outcome == Outcome.REFUSED ? 0 : 1;
                    views.markStale(memories[i], Region::ofLimit);
                    if (own != null) {
                        own.views.markStale(memories[i], Region::ofLimit);
                    }
                }
            }
            return outcome;
        } catch (DeviceException problem) {
            return request.stoppedBy(problem);
        }
    }

    /** The name is null if the launch does not read the copy. */
    private static void check(DeviceCopy copy, String name) {
        Snapshot snapshot = copy == null ? null : copy.snapshot();
        String change = snapshot == null || name == null ? null : snapshot.firstChange();
        if (change != null) {
            throw UnpushedWrite.to(change + " of " + name);
        }
    }

    /** What is packed from objects is kept only if a {@link Dependent} has asked for that. */
    private long residentForPacked(Object memory, Residency own, LaunchRequest request) {
        Residency keeper = own == null || kept.containsKey(memory) ? this : own;
        return keeper.kept.containsKey(memory) ? keeper.residentFor(memory, request) : 0;
    }

    /** A step of a batch leaves what no scope keeps in the batch's own residency. */
    private long residentFor(Arguments arguments, int index, Residency own, LaunchRequest request) {
        Object memory = arguments.memories()[index];
        // Most launches in a scope use only its copies, and then nothing else can hold their bytes.
        if (views.entries.isEmpty() && !(memory instanceof Object[])
            && (own == null || own.kept.isEmpty() && own.lists.isEmpty())) {
            DeviceCopy copy = copyOf(memory);
            if (copy != null) {
                copy.noteUpload();
                return copy.address();
            }
        }
        if (own != null && OffHeap.hasViews(memory) && !own.views.entries.isEmpty()) {
            // A scope may have come to keep a view of what the batch has written.
            request.block[LaunchRequest.BYTES_DOWN] += takeOver(own,
                own.views.entries.stream().map(entry -> entry.view).filter(view -> keepsAnyOf(view, null)).toList());
        }
        request.block[LaunchRequest.BYTES_DOWN] += views.pull(memory) + (own == null ? 0 : own.views.pull(memory));
        if (own == null) {
            return residentFor(memory, request);
        }
        Predicate<Object> isRow = memory instanceof Object[] ? arguments.rowTest(index) : null;
        if (!keepsAnyOf(memory, isRow)) {
            return own.residentOfBatch(memory, isRow, arguments.memories(), request);
        }
        own.lists.takeMeeting(memory, isRow).forEach(own::enterRows);
        if (own.keepsAnyOf(memory, isRow)) {
            request.block[LaunchRequest.BYTES_DOWN] += takeOver(own, Elements.leaves(memory));
        }
        return residentFor(memory, request);
    }

    private long residentOfBatch(Object memory, Predicate<Object> isRow, Object[] launch, LaunchRequest request) {
        DeviceCopy whole = lists.find(memory, launch);
        if (whole != null) {
            return whole.address();
        }
        lists.takeMeeting(memory, isRow).forEach(this::enterRows);
        if (memory instanceof Object[] rows && rows.length >= RowLists.MIN_ROWS && !OffHeap.hasViews(rows)
            && !keepsAnyOf(memory, isRow)) {
            whole = new DeviceCopy(device, rows, false);
            lists.add(whole, isRow, launch);
            return whole.address();
        }
        keepOnce(memory);
        return residentFor(memory, request);
    }

    private void enterRows(DeviceCopy copy) {
        keepOnce(copy.rows());
        assign(copy);
    }

    private long residentFor(Object memory, LaunchRequest request) {
        if (latest == null && memory instanceof OffHeap.Joint joint && !kept.containsKey(joint)) {
            request.block[LaunchRequest.BYTES_DOWN] += keepWithItsViews(joint);
        }
        DeviceCopy copy = copyOf(memory);
        if (copy == null && (memory instanceof Object[] || kept.containsKey(memory))) {
            copy = regroup(memory, request);
        }
        if (copy == null) {
            return 0;
        }
        copy.noteUpload();
        return copy.address();
    }

    /** Keeps it while all its views are kept and none is lent, in place of one that they had with other limits. */
    private long keepWithItsViews(OffHeap.Joint joint) {
        if (!joint.views.stream().map(kept::get).allMatch(view -> view != null && view.loans == 0)) {
            return 0;
        }
        long bytes = evictAndForget(views.endJoints(other -> other.views.stream().allMatch(joint::has)
            && other.views.size() == joint.views.size()));
        keep(joint);
        kept.get(joint).followsViews = true;
        return bytes;
    }

    /** Null unless there is a copy of just that memory of a launch. */
    DeviceCopy copyOf(Object memory) {
        Kept first = kept.get(memory instanceof Object[] rows && rows.length > 0 ? rows[0] : memory);
        return first != null && first.copy != null && first.copy.isCopyOf(memory) ? first.copy : null;
    }

    private static Object[] rowsOf(Object memory) {
        return memory instanceof Object[] rows ? rows : new Object[] {memory};
    }

    /** If the memory is a list of rows, the test finds its members. */
    boolean keepsAnyOf(Object memory, Predicate<Object> isRow) {
        if (kept.isEmpty() || memory instanceof Object[] rows && rows.length > kept.size() && !OffHeap.hasViews(rows)) {
            return !kept.isEmpty() && kept.keys().stream().anyMatch(isRow);
        }
        for (Object row : rowsOf(memory)) {
            if (kept.containsKey(row)) {
                return true;
            }
        }
        return views.meet(memory);
    }

    private void keepOnce(Object memory) {
        if (copyOf(memory) == null) {
            for (Object row : rowsOf(memory)) {
                entryFor(row).holders = 1;
            }
        }
    }

    /**
     * Evicts the leaves from a batch's own residency. A scope that another thread opened meanwhile may have a copy
     * that lacks what the batch wrote, so that goes too.
     */
    synchronized long takeOver(Residency own, List<?> leaves) {
        List<?> copied = leaves.stream().filter(leaf -> own.kept.containsKey(leaf)
            && own.kept.get(leaf).copy != null).toList();
        long bytes = own.evictEach(leaves.stream().filter(own.kept::containsKey).toList());
        bytes += pull(copied);
        markChanged(copied);
        return bytes;
    }

    /** The leaves of a batch's own residency that a scope keeps too. */
    synchronized List<Object> alsoKeptIn(Residency own) {
        own.lists.takeKeptIn(this).forEach(own::enterRows);
        return kept.isEmpty() ? List.of() : own.kept.keys().stream().filter(leaf -> keepsAnyOf(leaf, null)).toList();
    }

    /** An array has one copy at most, so copies that group these rows differently go back to Java first. */
    private DeviceCopy regroup(Object memory, LaunchRequest request) {
        Object[] rows = rowsOf(memory).clone();
        boolean areAllKept = rows.length > 0;
        for (Object row : rows) {
            Kept entry = kept.get(row);
            areAllKept &= entry != null && entry.loans == 0;
            request.block[LaunchRequest.BYTES_DOWN] += entry == null || entry.copy == null ? 0 : evict(entry);
        }
        return areAllKept ? place(rows) : null;
    }

    private DeviceCopy place(Object[] rows) {
        return assign(new DeviceCopy(device, rows, rows.length == 1 && kept.get(rows[0]).skipsUpload));
    }

    private DeviceCopy assign(DeviceCopy copy) {
        Object[] rows = copy.rows();
        for (int i = 0; i < rows.length; i++) {
            Kept entry = kept.get(rows[i]);
            entry.copy = copy;
            entry.row = i;
        }
        return copy;
    }

    /** Whether the array has a copy that no kernel has written to since it was last pulled. */
    boolean isCleanArray(Object memory) {
        Kept entry = kept.get(memory);
        return entry != null && entry.copy != null && !entry.copy.isDirty();
    }

    /** Like {@link #release}, but pulls nothing of the array. */
    public synchronized void abandon(Object array) {
        List<?> last = leavesIn(array).stream()
            .filter(leaf -> kept.containsKey(leaf) && kept.get(leaf).holders == 1).toList();
        try {
            copiesOf(last).forEach((copy, rows) -> copy.markStale(copy.edgesOf(rows)));
        } finally {
            release(array);
        }
    }

    /** The same for arrays of jcl's own, which share no copy with a user's. It never throws. */
    public void abandonOwn(Object array) {
        try {
            abandon(array);
        } catch (DeviceException leftToOtherCopies) {
            // The copy is gone all the same. Those that hold a user's data report the failure when they are pulled.
        }
    }

    /** The copies that hold the leaves, each with the numbers of those rows in it. */
    private Map<DeviceCopy, BitSet> copiesOf(List<?> leaves) {
        Map<DeviceCopy, BitSet> copies = new IdentityHashMap<>();
        for (Object leaf : leaves) {
            Kept entry = kept.get(leaf);
            if (entry != null && entry.copy != null) {
                copies.computeIfAbsent(entry.copy, copy -> new BitSet()).set(entry.row);
            }
        }
        return copies;
    }

    private Kept entryFor(Object leaf) {
        Kept entry = kept.get(leaf);
        if (entry == null) {
            entry = new Kept();
            kept.put(leaf, entry);
            if (OffHeap.isView(leaf)) {
                entry.view = leaf;
                entry.region = Region.ofCapacity(leaf);
                views.entries.add(entry);
            }
        }
        return entry;
    }

    private void forgetIfUnused(Object leaf) {
        Kept entry = kept.get(leaf);
        if (entry.holders == 0 && entry.loans == 0) {
            kept.remove(leaf);
            if (entry.view != null) {
                views.entries.remove(entry);
            }
        }
        if (kept.isEmpty() && spareQueue != null) {
            spareQueue.close();
        }
    }

    /** One that fails does not stop the others from coming back. */
    private long evictEach(List<?> leaves) {
        long bytes = 0;
        RuntimeException failure = null;
        for (Object leaf : leaves) {
            try {
                bytes += evict(kept.get(leaf));
            } catch (RuntimeException problem) {
                failure = problem;
                discard(kept.get(leaf).copy);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return bytes;
    }

    /** Java then has the only contents, so a scratch array must go up again like any other. */
    private long evict(Kept entry) {
        entry.skipsUpload = false;
        DeviceCopy copy = entry.copy;
        long bytes = copy == null ? 0 : copy.pullAll();
        discard(copy);
        return bytes;
    }

    private void discard(DeviceCopy copy) {
        if (copy != null) {
            for (Object row : copy.rows()) {
                Kept entry = kept.get(row);
                entry.copy = null;
                entry.skipsUpload = false;
            }
            copy.close();
        }
    }
}
