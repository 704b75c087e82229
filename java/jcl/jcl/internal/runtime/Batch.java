package jcl.internal.runtime;

import java.lang.ref.Reference;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Launches that are queued one after another, with one wait at the end. Their arrays stay on the device until
 * {@link #finish}. After a fault the later steps do nothing. One thread at a time may use it.
 *
 * <p>A step that has packed memories (columns, statics) waits for the device, so that they can be written back as
 * after any launch. Such a step may report a fault, its own or an earlier step's: see {@link Job#faultStep}.
 * Whatever the steps gave, call {@link #finish}.
 */
public final class Batch {
    private final Residency residency;
    private final Handle handle;
    private final Set<Object> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
    private int steps;

    /**
     * Starts a batch on the residency's device. Arrays that the residency already keeps stay kept afterwards.
     *
     * @throws DeviceException if the device cannot be opened
     */
    public Batch(Residency residency) {
        this.residency = residency;
        residency.device().open();
        handle = new Handle(Handle.Kind.BATCH, create(residency.device().id()));
    }

    /**
     * Waits for all steps, brings their arrays back and ends the batch. The job, which need not be begun, gets the
     * bytes that came down and the fault, if any.
     *
     * @return {@code DONE}, {@code FAULTED} or {@code FAILED}
     */
    public Outcome finish(Job job) {
        job.begin(residency.device(), 0, 0, 0);
        synchronized (residency) {
            try {
                job.block[Job.BATCH] = handle.address();
                await(job.block);
                job.block[Job.BYTES_DOWN] = residency.release(takeArrays());
                return job.finished();
            } catch (DeviceException problem) {
                job.reason = problem.getMessage();
                residency.abandon(takeArrays());
                return Outcome.FAILED;
            } finally {
                handle.close();
                Reference.reachabilityFence(this);
            }
        }
    }

    Residency residency() {
        return residency;
    }

    /** Keeps the arrays of a step that is about to be launched. */
    void admit(Program program, Job job, Object[] memories) {
        job.block[Job.BATCH] = handle.address();
        job.block[Job.STEP] = steps++;
        for (int i = 0; i < program.memoryCount(); i++) {
            if (program.holdsUserData(i) && !arrays.contains(memories[i])) {
                for (Object leaf : Elements.leaves(memories[i])) {
                    if (arrays.add(leaf)) {
                        residency.keep(leaf);
                    }
                }
            }
        }
    }

    private Object[] takeArrays() {
        Object[] taken = arrays.toArray();
        arrays.clear();
        return taken;
    }

    private static native long create(long device);

    private static native void await(long[] job);
}
