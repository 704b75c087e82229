package jcl.internal.runtime;

import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Arrays whose copies stay on a device between launches. A kept array goes up at its first use and after it is marked
 * as changed, and what kernels wrote comes back only when it is pulled.
 *
 * <p>Each method takes a primitive array, a direct buffer, or an array of arrays, which stands for its rows. All but
 * {@link #keep} ignore what is not kept. Those that move data give the bytes moved, and throw {@link DeviceException}
 * if the device fails. Calls and launches take turns. An unreachable residency gives back its device memory.
 */
public final class Residency {
    private final ComputeDevice device;
    private final boolean followsLaunches;
    private final Map<Object, Kept> kept = new IdentityHashMap<>();
    private long[] residents = {};
    private Program lastProgram;
    private Object[] lastMemories = {};

    /** Holds the arrays that are given to {@link #keep}. */
    public Residency(ComputeDevice device) {
        this(device, false);
    }

    private Residency(ComputeDevice device, boolean followsLaunches) {
        this.device = device;
        this.followsLaunches = followsLaunches;
    }

    /**
     * Holds the arrays of its latest launch, as Aparapi's explicit mode does. An array that a field gets anew goes up,
     * unless the device has newer contents for it; one that no field holds any more is dropped without being pulled.
     */
    public static Residency ofLatestLaunch(ComputeDevice device) {
        return new Residency(device, true);
    }

    public ComputeDevice device() {
        return device;
    }

    /** Whether there is anything in the object to keep. */
    public static boolean canKeep(Object array) {
        return !Elements.leaves(array).isEmpty() || array instanceof Object[] rows && rows.length == 0;
    }

    /** The primitive arrays and direct buffers that an object stands for, each once. */
    public static List<Object> leaves(Object array) {
        return Elements.leaves(array);
    }

    /** Keeps an array until it has been released as often as it was kept. */
    public synchronized void keep(Object array) {
        for (Object leaf : Elements.leaves(array)) {
            Kept entry = kept.get(leaf);
            if (entry == null) {
                entry = new Kept();
                kept.put(leaf, entry);
            }
            entry.holders++;
        }
    }

    /** Keeps a primitive array that goes up only when it is marked as changed, and down only when it is pulled. */
    public synchronized void keepScratch(Object array) {
        keep(array);
        kept.get(array).isScratch = true;
    }

    /** Undoes one {@link #keep}. The last release pulls the array and frees its copy. */
    public synchronized long release(Object array) {
        long bytes = 0;
        DeviceException failure = null;
        for (Object leaf : Elements.leaves(array)) {
            Kept entry = kept.get(leaf);
            if (entry != null && --entry.holders == 0) {
                try {
                    bytes += isAllScratch(entry.copy) ? 0 : evict(entry.copy);
                } catch (DeviceException problem) {
                    failure = problem;
                }
                discard(entry.copy);
                kept.remove(leaf);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return bytes;
    }

    public synchronized boolean isEmpty() {
        return kept.isEmpty();
    }

    /** Says that Java's contents are the newer ones. They are read at the next launch that uses the array. */
    public synchronized void markChanged(Object array) {
        for (Object leaf : Elements.leaves(array)) {
            Kept entry = kept.get(leaf);
            if (entry != null && entry.isScratch && entry.copy == null) {
                place(new Object[] {leaf});
            }
            if (entry != null && entry.copy != null) {
                entry.copy.markChanged(entry.row);
            }
        }
    }

    /** Sends Java's contents now. Rows that no launch has used yet wait for one, which decides their layout. */
    public synchronized long push(Object array) {
        Kept entry = kept.get(array);
        if (entry != null && entry.copy == null) {
            place(new Object[] {array});
        }
        markChanged(array);
        long bytes = 0;
        for (DeviceCopy copy : copiesOf(Elements.leaves(array)).keySet()) {
            bytes += copy.push();
        }
        return bytes;
    }

    /** Brings back what kernels have written since the array was last pulled or marked as changed. */
    public synchronized long pull(Object array) {
        long bytes = 0;
        for (Map.Entry<DeviceCopy, BitSet> rows : copiesOf(Elements.leaves(array)).entrySet()) {
            bytes += rows.getKey().pull(rows.getValue());
        }
        return bytes;
    }

    /** Pulls everything and frees the copies, so that Java code may use the arrays. They stay kept. */
    public synchronized long evictAll() {
        long bytes = 0;
        for (Kept entry : kept.values()) {
            bytes += evict(entry.copy);
        }
        return bytes;
    }

    /** Frees all copies without pulling them, and keeps nothing any more. It can be used again. */
    public synchronized void discardAll() {
        for (Kept entry : kept.values()) {
            discard(entry.copy);
        }
        kept.clear();
        lastProgram = null;
        lastMemories = new Object[0];
    }

    synchronized Outcome launch(Program program, Job job, Arguments arguments) {
        if (job.device != device) {
            throw new IllegalArgumentException("the arrays are kept on " + device + ", not on " + job.device);
        }
        Object[] memories = arguments.memories();
        if (residents.length < program.memoryCount()) {
            residents = new long[program.memoryCount()];
        }
        try {
            if (followsLaunches) {
                follow(program, memories, job);
            }
            if (job.batch != null) {
                job.batch.admit(program, job, memories);
            }
            for (int i = 0; i < program.memoryCount(); i++) {
                residents[i] = program.holdsUserData(i) ? residentFor(memories[i], job) : 0;
            }
        } catch (DeviceException problem) {
            return job.stoppedBy(problem);
        }
        return program.call(Program.Mode.RUN, job, arguments, residents);
    }

    private long residentFor(Object memory, Job job) {
        Kept first = kept.get(memory instanceof Object[] rows && rows.length > 0 ? rows[0] : memory);
        DeviceCopy copy = first == null ? null : first.copy;
        if (copy == null || !copy.isCopyOf(memory)) {
            copy = first == null && !(memory instanceof Object[]) ? null : regroup(memory, job);
        }
        if (copy == null) {
            return 0;
        }
        job.block[Job.BYTES_UP] += copy.prepareForLaunch();
        return copy.address();
    }

    /** An array has one copy at most, so copies that group these rows differently go back to Java first. */
    private DeviceCopy regroup(Object memory, Job job) {
        Object[] rows = memory instanceof Object[] several ? several.clone() : new Object[] {memory};
        boolean areAllKept = rows.length > 0;
        for (Object row : rows) {
            Kept entry = kept.get(row);
            areAllKept &= entry != null;
            job.block[Job.BYTES_DOWN] += entry == null ? 0 : evict(entry.copy);
        }
        return areAllKept ? place(rows) : null;
    }

    private DeviceCopy place(Object[] rows) {
        DeviceCopy copy = new DeviceCopy(device, rows, rows.length == 1 && kept.get(rows[0]).isScratch);
        for (int i = 0; i < rows.length; i++) {
            Kept entry = kept.get(rows[i]);
            entry.copy = copy;
            entry.row = i;
        }
        return copy;
    }

    private void follow(Program program, Object[] memories, Job job) {
        boolean isSame = program == lastProgram;
        for (int i = 0; isSame && i < program.memoryCount(); i++) {
            isSame = !program.holdsUserData(i) || Elements.isSame(memories[i], lastMemories[i]);
        }
        if (isSame) {
            return;
        }
        Object[] current = new Object[program.memoryCount()];
        for (int i = 0; i < current.length; i++) {
            if (program.holdsUserData(i)) {
                current[i] = memories[i] instanceof Object[] rows ? rows.clone() : memories[i];
                if (program == lastProgram && current[i] != lastMemories[i] && isCleanArray(current[i])) {
                    markChanged(current[i]);
                }
            }
        }
        keep(current);
        try {
            if (program == lastProgram) {
                abandon(lastMemories);
            } else {
                // Fields may still hold the arrays that only the earlier program uses.
                release(lastMemories);
            }
        } catch (DeviceException lost) {
            // What earlier launches wrote went with the copy, so Java cannot take over.
            job.block[Job.HAS_CHANGED] = 1;
            throw lost;
        } finally {
            lastProgram = program;
            lastMemories = current;
        }
    }

    private boolean isCleanArray(Object memory) {
        Kept entry = kept.get(memory);
        return entry != null && entry.copy != null && !entry.copy.isDirty();
    }

    /** Like {@link #release}, but pulls nothing of the array. */
    synchronized void abandon(Object array) {
        for (Object leaf : Elements.leaves(array)) {
            if (kept.containsKey(leaf) && kept.get(leaf).holders == 1) {
                markChanged(leaf);
            }
        }
        release(array);
    }

    /** The copies that hold the leaves, each with the numbers of those rows in it. */
    private Map<DeviceCopy, BitSet> copiesOf(List<Object> leaves) {
        Map<DeviceCopy, BitSet> copies = new IdentityHashMap<>();
        for (Object leaf : leaves) {
            Kept entry = kept.get(leaf);
            if (entry != null && entry.copy != null) {
                copies.computeIfAbsent(entry.copy, copy -> new BitSet()).set(entry.row);
            }
        }
        return copies;
    }

    private boolean isAllScratch(DeviceCopy copy) {
        return copy != null && Arrays.stream(copy.rows()).allMatch(row -> kept.get(row).isScratch);
    }

    /** Java then has the only contents, so a scratch array must go up again like any other. */
    private long evict(DeviceCopy copy) {
        if (copy == null) {
            return 0;
        }
        long bytes = copy.pullAll();
        for (Object row : copy.rows()) {
            kept.get(row).isScratch = false;
        }
        discard(copy);
        return bytes;
    }

    private void discard(DeviceCopy copy) {
        if (copy != null) {
            for (Object row : copy.rows()) {
                kept.get(row).copy = null;
            }
            copy.close();
        }
    }

    private static final class Kept {
        int holders;
        boolean isScratch;
        /** Null while the device has no copy. */
        DeviceCopy copy;
        int row;
    }
}
