package jcl.internal.runtime;

import java.lang.ref.Reference;

/**
 * Launches that run in order, so that the host need not wait for each. While a device's scopes keep anything, they have
 * a spare queue, which their single launches share. A batch takes it for itself, and gives it back at its end. The lock
 * of the scopes' residency guards every queue.
 *
 * <p>After a fault the later steps of a batch do nothing. Arrays that no scope keeps stay in a residency of the batch's
 * own, so that other threads' launches, which may work on other parts of them, start from Java's contents.
 *
 * <p>A step that has packed memories (columns, statics) waits for the device, so that they can be written back as
 * after any launch. Such a step may report a fault, its own or an earlier step's. Whatever the steps gave, call
 * {@link #finish}.
 */
public final class DeviceQueue {
    /** The device counts steps in an int, so a queue that has had this many gets no more batches. */
    private static final int MAX_STEPS = 1 << 30;

    private final Residency scopes;
    private final Handle handle;
    private boolean isClosed;
    /** Null unless a batch has the queue. */
    private Residency own;
    private int steps;
    private int firstStep;

    private DeviceQueue(Residency scopes) {
        this.scopes = scopes;
        scopes.device().open();
        handle = new Handle(Handle.Kind.BATCH, create(scopes.device().id()));
    }

    /**
     * Starts a batch on the device of the two residencies.
     *
     * @throws DeviceException if the device cannot be opened
     */
    public static DeviceQueue forBatch(Residency scopes, Residency own) {
        synchronized (scopes) {
            DeviceQueue queue = spareOf(scopes);
            scopes.spareQueue = null;
            queue.own = own;
            queue.firstStep = queue.steps;
            return queue;
        }
    }

    static DeviceQueue spareOf(Residency scopes) {
        if (scopes.spareQueue == null) {
            scopes.spareQueue = new DeviceQueue(scopes);
        }
        return scopes.spareQueue;
    }

    /**
     * Puts a launch into its batch's queue, or into the spare one if it may be queued.
     *
     * @return for a step, the residency for what no scope keeps; else null
     */
    static Residency admit(Residency scopes, LaunchRequest request) {
        if (request.queue == null && request.mayQueue) {
            request.queue = spareOf(scopes);
        }
        DeviceQueue queue = request.queue;
        if (queue == null) {
            return null;
        }
        request.block[LaunchRequest.BATCH] = queue.handle.address();
        request.block[LaunchRequest.STEP] = queue.own == null ? -1 : queue.steps++;
        return queue.own;
    }

    /** Takes what the runtime has said of a launch in this queue. A spare queue that has failed makes way. */
    void noteLaunch(LaunchRequest request, Outcome outcome) {
        long[] block = request.block;
        if (block[LaunchRequest.IS_ONLY_QUEUED] != 0) {
            request.queued = new QueuedLaunch(this, block[LaunchRequest.TIMING], block[LaunchRequest.KERNEL_NANOS]);
        }
        if (outcome == Outcome.FAILED && own == null) {
            close();
        }
    }

    /**
     * Brings the batch's arrays back, and ends it. The request, which need not be begun, gets the bytes that came down
     * and the fault, if any.
     *
     * @param needsScratch whether other code is to go on with the scratch arrays
     * @param mayQueue whether steps that cannot fault, and use only what scopes keep, may still be running afterwards
     * @return {@code DONE}, {@code FAULTED} or {@code FAILED}
     */
    public Outcome finish(LaunchRequest request, boolean needsScratch, boolean mayQueue) {
        request.begin(scopes.device(), 0, 0, 0);
        synchronized (scopes) {
            Outcome outcome = Outcome.FAILED;
            try {
                if (!mayQueue || scopes.spareQueue != null || scopes.isEmpty()) {
                    await(false);
                }
                request.block[LaunchRequest.BATCH] = handle.address();
                endSteps(request.block);
                request.block[LaunchRequest.FAULT_STEP] -= firstStep;
                request.block[LaunchRequest.BYTES_DOWN] = scopes.takeOver(own, scopes.alsoKeptIn(own))
                    + (needsScratch ? own.evictAll() : own.releaseAll());
                outcome = request.finished();
            } catch (DeviceException problem) {
                request.reason = problem.getMessage();
                own.discardAll();
            } finally {
                own = null;
                if (outcome == Outcome.DONE && scopes.spareQueue == null && !scopes.isEmpty() && steps < MAX_STEPS) {
                    scopes.spareQueue = this;
                } else {
                    close();
                }
                Reference.reachabilityFence(this);
            }
            return outcome;
        }
    }

    /** How many steps have entered since the start or the latest {@link #confirm}, the refused ones included. */
    public int stepCount() {
        return steps - firstStep;
    }

    /**
     * Makes sure that no step so far has faulted, which takes a wait if any can. Steps are then counted from 0 again.
     *
     * @return false if the batch must {@link #finish} instead
     * @throws DeviceException if the device has failed
     */
    public boolean confirm() {
        LaunchRequest request = new LaunchRequest();
        synchronized (scopes) {
            request.block[LaunchRequest.BATCH] = handle.address();
            endSteps(request.block);
            boolean mayGoOn = request.finished() == Outcome.DONE && steps < MAX_STEPS;
            firstStep = mayGoOn ? steps : firstStep;
            return mayGoOn;
        }
    }

    /** Waits for all that is queued. If that is to learn a launch's time, the next launches are all timed. */
    void await(boolean isForTime) {
        synchronized (scopes) {
            if (!isClosed) {
                await(handle.address(), isForTime);
            }
            Reference.reachabilityFence(this);
        }
    }

    private static native void await(long batch, boolean isForTime);

    /** Waits for the launches, and lets go of the stream. */
    void close() {
        try {
            await(false);
        } catch (DeviceException leftToCopies) {
            // The copies that the launches used report it when they are pulled.
        }
        isClosed = true;
        handle.close();
        if (scopes.spareQueue == this) {
            scopes.spareQueue = null;
        }
    }

    /** The batch's residency. */
    public Residency own() {
        return own;
    }

    long address() {
        return handle.address();
    }

    Residency scopes() {
        return scopes;
    }

    private static native long create(long device);

    private static native void endSteps(long[] request);
}
