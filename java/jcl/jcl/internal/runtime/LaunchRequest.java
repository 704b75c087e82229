package jcl.internal.runtime;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * What to launch and where, and afterwards what happened. Keep one for each thread and {@link #begin} it anew for each
 * launch, so that a warm launch allocates nothing. After a launch it refers to no array and no kernel.
 */
public final class LaunchRequest {
    // The layout of `block`, which is RequestBlock in jni/glue.h. jni/shared_constants.c checks that they agree.
    static final int DEVICE = 0;
    static final int GLOBAL_SIZE = 1;
    static final int GROUP_SIZE = 4;
    static final int PART_FIRST = 7;
    static final int PART_END = 8;
    static final int PASSES = 9;
    static final int FORCED = 10;
    static final int BATCH = 11;
    static final int STEP = 12;
    static final int HAS_CHANGED = 13;
    static final int BYTES_UP = 14;
    static final int BYTES_DOWN = 15;
    static final int BUILD_NANOS = 16;
    static final int TRANSFER_NANOS = 17;
    static final int RUN_NANOS = 18;
    static final int SLICES = 19;
    static final int WORK = 20;
    static final int BUILD = 21;
    static final int IS_FUSABLE = 22;
    static final int WANTED_BUILDS = 23;
    static final int IS_ONLY_QUEUED = 24;
    static final int TIMING = 25;
    static final int KERNEL_NANOS = 26;
    static final int JOURNAL_END = 27;
    static final int FAULT_STEP = 28;
    static final int FAULT = 29;
    static final int FAULT_PASS = 30;
    static final int FAULT_ID = 31;
    static final int FAULT_OPERANDS = 34;
    static final int FLOAT_SHARE = 50;
    static final int DOUBLE_SHARE = 51;
    static final int LENGTH = 52;

    /** Copying it costs the JIT far less than a loop of stores, which it would unroll in every caller. */
    private static final long[] BLANK = new long[LENGTH];

    final long[] block = BLANK.clone();
    ComputeDevice device;
    List<ComputeDevice> sharers;
    Residency residency;
    DeviceQueue queue;
    boolean mayQueue;
    TemporaryCopy temporary;
    QueuedLaunch queued;
    IntPredicate beforePass;
    Build build;
    String reason;
    int devicesUsed;

    /** Starts a request for one pass, in groups of the runtime's choice. Unused dimensions have size 1. */
    public LaunchRequest begin(ComputeDevice target, int width, int height, int depth) {
        System.arraycopy(BLANK, 0, block, 0, BLANK.length);
        block[GLOBAL_SIZE] = width;
        block[GLOBAL_SIZE + 1] = height;
        block[GLOBAL_SIZE + 2] = depth;
        block[PASSES] = 1;
        block[FORCED] = Forced.mask();
        device = target;
        build = null;
        queued = null;
        reason = null;
        devicesUsed = 1;
        forget();
        return this;
    }

    /** Fixes the group's shape, which must divide the range. A kernel that cannot see its group runs in any shape. */
    public LaunchRequest groupSize(int width, int height, int depth) {
        block[GROUP_SIZE] = width;
        block[GROUP_SIZE + 1] = height;
        block[GROUP_SIZE + 2] = depth;
        return this;
    }

    /**
     * Runs the range several times, with no transfer in between.
     *
     * @param listener null, or asked on the launching thread before each pass, with its number; false cancels that
     *     pass and the rest. Short passes are asked about up to a millisecond before they run. It must not throw.
     */
    public LaunchRequest passes(int count, IntPredicate listener) {
        block[PASSES] = count;
        beforePass = listener;
        return this;
    }

    /** Uses the device's copies of the arrays that a residency keeps. Null means none. */
    public LaunchRequest residency(Residency kept) {
        residency = kept;
        return this;
    }

    /** Lets the launch return before it has run, if it uses only a residency's copies and cannot fault. */
    public LaunchRequest mayQueue() {
        mayQueue = true;
        return this;
    }

    /** Makes the launch the next step of a batch. */
    public LaunchRequest queue(DeviceQueue steps) {
        queue = steps;
        residency = steps.scopes();
        return this;
    }

    /**
     * Shares the launch among devices in proportion to their measured speed. If it cannot be split, it runs on the
     * device given to {@link #begin}, and {@link #reason} says why.
     */
    public LaunchRequest share(List<ComputeDevice> devices) {
        sharers = devices;
        return this;
    }

    /** Why the launch was refused, failed or was not shared; otherwise null. */
    public String reason() {
        return reason;
    }

    public long bytesUp() {
        return block[BYTES_UP];
    }

    public long bytesDown() {
        return block[BYTES_DOWN];
    }

    /** Time spent making and building a variant; 0 if one was at hand. */
    public long buildNanos() {
        return block[BUILD_NANOS];
    }

    /** The part of {@link #runNanos} in which the calling thread moved data or waited for it to move. */
    public long transferNanos() {
        return block[TRANSFER_NANOS];
    }

    /** Time from the first upload to the last download. */
    public long runNanos() {
        return block[RUN_NANOS];
    }

    /** How many slices the range was cut into; 1 if it ran whole. */
    public int slices() {
        return (int) block[SLICES];
    }

    /** How many devices ran a part. */
    public int devicesUsed() {
        return devicesUsed;
    }

    /** A rough count of the operations of all items and passes. */
    public double work() {
        return Double.longBitsToDouble(block[WORK]);
    }

    /** The part of the work that is exact arithmetic on floats. */
    public double floatWork() {
        return work() * Double.longBitsToDouble(block[FLOAT_SHARE]);
    }

    public double doubleWork() {
        return work() * Double.longBitsToDouble(block[DOUBLE_SHARE]);
    }

    /** After an estimate: how far the items may write into the journal. */
    public long journalEnd() {
        return block[JOURNAL_END];
    }

    /** The variant that ran, the same object each time; null if none did. */
    public Build build() {
        return build;
    }

    /** How often another thread should call {@link Program#buildChallenger}. */
    public int wantedBuilds() {
        return (int) block[WANTED_BUILDS];
    }

    /** Null unless the launch may still be running. */
    public QueuedLaunch queued() {
        return queued;
    }

    /** After {@link Outcome#FAULTED}: what the device recorded. */
    public Fault fault() {
        int[] globalId = {(int) block[FAULT_ID], (int) block[FAULT_ID + 1], (int) block[FAULT_ID + 2]};
        return new Fault((int) block[FAULT], (int) block[FAULT_PASS], globalId,
            Arrays.copyOfRange(block, FAULT_OPERANDS, LENGTH));
    }

    /** After {@link DeviceQueue#finish} has found a fault: which of the batch's launches it was, counted from 0. */
    public int faultStep() {
        return (int) block[FAULT_STEP];
    }

    /** Whether the request was given a residency other than that one. */
    public boolean usesOtherThan(Residency kept) {
        return residency != null && residency != kept;
    }

    boolean isEmpty() {
        return block[GLOBAL_SIZE] <= 0 || block[GLOBAL_SIZE + 1] <= 0 || block[GLOBAL_SIZE + 2] <= 0;
    }

    Outcome finished() {
        return block[FAULT] < 0 ? Outcome.DONE : Outcome.FAULTED;
    }

    Outcome stoppedBy(DeviceException problem) {
        reason = problem.getMessage();
        return block[HAS_CHANGED] == 0 ? Outcome.REFUSED : Outcome.FAILED;
    }

    void forget() {
        sharers = null;
        residency = null;
        queue = null;
        mayQueue = false;
        temporary = null;
        beforePass = null;
    }
}
