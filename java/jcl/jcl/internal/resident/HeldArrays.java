package jcl.internal.resident;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jcl.internal.base.IdentitySets;
import jcl.internal.base.RefusedException;
import jcl.internal.binding.Binding;
import jcl.internal.binding.Independence;
import jcl.internal.observe.Profile;
import jcl.internal.reflect.Bits;
import jcl.internal.runtime.Checkpoint;
import jcl.internal.runtime.ComputeDevice;
import jcl.internal.runtime.DeviceException;
import jcl.internal.runtime.Elements;
import jcl.internal.runtime.Residency;
import jcl.internal.translation.Memory;

/**
 * Primitive arrays that stay on a device between the loops of an {@code Offload} method, for one thread. The code
 * between the loops says what it is about to touch. The copies are no scope's, since the program knows nothing of them:
 * another thread that works on another part of an array must start from Java's contents.
 */
public final class HeldArrays {
    /** A transfer of one element takes about as long as this many bytes of a long one. */
    private static final long TRANSFER_BYTES = 64 << 10;
    /** The same for looking at one row of an array of arrays. */
    private static final long ROW_BYTES = 256;
    /** An array goes up whole, so it is held only once the loops have done an operation for so many of its bytes. */
    private static final int BYTES_PER_OPERATION = 16;
    private static final int MAX_ROW_LISTS = 64;

    private final ComputeDevice device;
    private final Residency residency;
    private final Map<Object, Held> arrays = new IdentityHashMap<>();
    /** Launches' lists of rows whose rows are all held and marked as used, and those that are marked as written. */
    private final Set<Object> readLists = IdentitySets.create();
    private final Set<Object> writtenLists = IdentitySets.create();
    private final List<Checkpoint> checkpoints = new ArrayList<>();
    /** What Java may do with all arrays, and with those that say so, without telling of it. */
    private Access granted = Access.NONE;
    private long launches;
    private double work;
    private long heldBytes;
    /** What Java's touches have cost since the latest launch. Once that equals a whole copy, one is made. */
    private long spentBytes;
    private long allocatedBytes;
    private long sweptAt;
    private long bytesDown;

    private enum Access { NONE, READ, WRITE }

    private static final class Held {
        boolean isWritten;
        /** Since the latest sweep. */
        boolean isUsed;
        Access granted = Access.NONE;
        long grantedAt;
    }

    public HeldArrays(ComputeDevice device) {
        this.device = device;
        residency = Residency.unasked(device);
    }

    public Residency residency() {
        return residency;
    }

    public boolean isEmpty() {
        return arrays.isEmpty();
    }

    /** What has come back outside launches. */
    public long bytesDown() {
        return bytesDown;
    }

    /** Off-heap data is left out, since other processes may see it, and other threads may free it. */
    public static boolean canHold(Memory memory) {
        return !memory.isOffHeap() && (memory.isUsersOwn() || memory.isRows());
    }

    /** The size of a launch's memory if it can be held; else 0. */
    public static long bytesOf(Binding binding, int index) {
        Memory memory = binding.specialization().memories().get(index);
        return canHold(memory) ? binding.lengths()[index] * Bits.size(memory.element()) : 0;
    }

    private static long bytesOf(Object array) {
        return (long) Array.getLength(array) * Bits.size(Elements.letter(array));
    }

    /** Whether the launch uses something that is held. Of a list of rows, it looks only at the first. */
    public boolean meets(Binding binding) {
        for (Object memory : binding.memories()) {
            if (arrays.containsKey(memory instanceof Object[] rows && rows.length > 0 ? rows[0] : memory)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Holds what a launch is about to use.
     *
     * @param operations the launch's, which pay for the copies
     * @param needsWritten whether the launch is of no use unless all that it writes is held
     * @return whether the launch should use the copies
     */
    public boolean take(Binding binding, double operations, boolean needsWritten) {
        launches++;
        granted = Access.NONE;
        spentBytes = 0;
        work += operations;
        for (int i = 0; i < binding.memories().length; i++) {
            long bytes = bytesOf(binding, i);
            Object memory = binding.memories()[i];
            boolean isWritten = binding.isWritten(i);
            if (bytes > BYTES_PER_OPERATION * work && !arrays.containsKey(memory)) {
                if (isWritten && needsWritten) {
                    return false;
                }
            } else if (bytes > 0 && memory instanceof Object[] rows) {
                holdRows(rows, isWritten);
            } else if (bytes > 0) {
                hold(memory, isWritten);
            }
        }
        return !isEmpty();
    }

    private void holdRows(Object[] rows, boolean isWritten) {
        Set<Object> lists = isWritten ? writtenLists : readLists;
        if (lists.size() > MAX_ROW_LISTS) {
            lists.clear();
        }
        if (lists.add(rows)) {
            for (Object row : rows) {
                hold(row, isWritten);
            }
        }
    }

    private void hold(Object array, boolean isWritten) {
        Held held = arrays.get(array);
        if (held == null) {
            held = new Held();
            arrays.put(array, held);
            heldBytes += bytesOf(array);
            residency.keep(array);
        }
        held.isUsed = true;
        held.isWritten |= isWritten;
    }

    /**
     * Saves on the device what the examined launch may write of the held arrays.
     *
     * @throws RefusedException if there is no room
     */
    public void save(Binding binding, Independence launch) {
        try {
            for (int i = 0; i < binding.memories().length; i++) {
                if (bytesOf(binding, i) > 0 && launch.countWritten(i) > 0) {
                    int size = Bits.size(binding.specialization().memories().get(i).element());
                    long first = launch.firstWritten(i) * size;
                    checkpoints.add(
                        residency.save(binding.memories()[i], first, first + launch.countWritten(i) * size));
                }
            }
        } catch (DeviceException problem) {
            throw new RefusedException(problem.getMessage(), "");
        }
    }

    /** Undoes the launch since {@link #save}. */
    public void restore() {
        checkpoints.forEach(checkpoint -> bytesDown += checkpoint.restore());
    }

    public void forgetSaved() {
        checkpoints.forEach(Checkpoint::close);
        checkpoints.clear();
    }

    /** Whether a launch finds the array on the device. A row that lies there among others would have to move. */
    public boolean hasOwnCopy(Object array) {
        return arrays.containsKey(array) && residency.hasOwnCopy(array);
    }

    /** Java is about to read some elements, or to overwrite them. The array may be null, and the indices wrong. */
    public void touch(Object array, int from, int to, boolean writes) {
        Access access = writes ? Access.WRITE : Access.READ;
        if (!needs(array, access) || from < 0 || from >= to || to > Array.getLength(array)) {
            return;
        }
        spentBytes += TRANSFER_BYTES;
        if (spentBytes >= bytesOf(array)) {
            touch(array, writes);
        } else if (writes) {
            residency.markChanged(array, from, to);
        } else {
            long start = System.nanoTime();
            noteDownload(residency.pull(array, from, to), start);
        }
    }

    /** Java is about to read or write any elements of an array, or of the arrays in it. */
    public void touch(Object array, boolean writes) {
        Access access = writes ? Access.WRITE : Access.READ;
        if (array instanceof Object[] && granted.compareTo(access) < 0) {
            List<Object> rows = Elements.leaves(array);
            grant(rows.stream().filter(row -> needs(row, access)).toList(), access);
            spentBytes += rows.size() * ROW_BYTES;
        } else if (needs(array, access)) {
            grant(List.of(array), access);
            spentBytes += TRANSFER_BYTES;
        } else {
            return;
        }
        // Touches of many rows, one by one, would cost more than all of them at once.
        if (spentBytes > Math.max(heldBytes, arrays.size() * ROW_BYTES) + 16 * TRANSFER_BYTES) {
            touchAll(writes);
        }
    }

    /** Java is about to read or write elements of any array. */
    public void touchAll(boolean writes) {
        Access access = writes ? Access.WRITE : Access.READ;
        if (granted.compareTo(access) < 0) {
            grant(List.copyOf(arrays.keySet()), access);
            granted = access;
        }
    }

    private boolean needs(Object array, Access access) {
        Held held = granted.compareTo(access) < 0 ? arrays.get(array) : null;
        return held != null && (held.grantedAt != launches || held.granted.compareTo(access) < 0);
    }

    private void grant(List<Object> touched, Access access) {
        long start = System.nanoTime();
        noteDownload(residency.pull(touched), start);
        if (access == Access.WRITE) {
            residency.markChanged(touched);
        }
        for (Object array : touched) {
            arrays.get(array).granted = access;
            arrays.get(array).grantedAt = launches;
        }
    }

    /**
     * Java has made an array. A method that makes one for each step drops as many, which must not pile up here. So now
     * and then those go back that no launch has used since the last time.
     */
    public void noteAllocation(Object array) {
        Elements.leaves(array).forEach(leaf -> allocatedBytes += bytesOf(leaf));
        if (allocatedBytes > heldBytes / 4 && launches > sweptAt) {
            allocatedBytes = 0;
            sweptAt = launches;
            release(held -> !held.isUsed);
            arrays.values().forEach(held -> held.isUsed = false);
        }
    }

    /** Brings all arrays back, and holds none any more. */
    public void release() {
        work = 0;
        if (!isEmpty()) {
            release(held -> true);
        }
    }

    private void release(Predicate<Held> test) {
        List<Object> leaving = new ArrayList<>();
        List<Object> written = new ArrayList<>();
        arrays.forEach((array, held) -> {
            if (test.test(held)) {
                leaving.add(array);
                heldBytes -= bytesOf(array);
                if (held.isWritten) {
                    written.add(array);
                }
            }
        });
        leaving.forEach(arrays::remove);
        readLists.clear();
        writtenLists.clear();
        long start = System.nanoTime();
        noteDownload(residency.release(leaving), start);
        // Another thread's scope may have come to have a copy, which lacks what was written here.
        if (ResidentScope.isAnyOpen()) {
            Loan.toWriterOf(written).repay();
        }
    }

    private void noteDownload(long bytes, long start) {
        if (bytes > 0) {
            bytesDown += bytes;
            Profile.moved("@Offload's pull", device, 0, bytes, start);
        }
    }
}
