package jcl.internal.offload.streams;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import jcl.internal.base.Daemons;
import jcl.internal.base.Refusal;
import jcl.internal.engine.NativeDevice;
import jcl.internal.engine.Transaction;
import jcl.internal.observe.Log;

/**
 * Gets a pipeline ready for a device on a thread of its own, while the program goes on in Java: translates it, and if
 * it might gain, finds a device, opens it and builds the kernel. One runs at a time. Times are in nanoseconds.
 */
final class Preparation {
    /** The share of the program's time so far that it may lose by this, should it end before any gain. */
    private static final double STAKE = 0.1;
    /** An exit waits for the step under way, which takes about this long. */
    private static final double STEP = 200e6;
    /** The processor time of the first preparation, which includes the drivers, and of each later one. */
    private static final double FIRST_COST = 1e9;
    private static final double LATER_COST = 300e6;

    // A hopeful model, which only keeps plain losers from a trial.
    private static final double LAUNCH = 40e3;
    private static final double BYTES_PER_NANO = 25;
    private static final double PACK_OBJECT = 2;
    /** One of a GPU's items is this much slower than one core. */
    private static final double GPU_ITEM_SLOWNESS = 30;
    private static final double GPU_SPEEDUP = 1000;
    private static final double VECTOR_SPEEDUP = 4;
    private static final double WORTHWHILE = 0.7;

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final AtomicBoolean IS_CLAIMED = new AtomicBoolean();
    private static volatile double spent;

    private final String name;
    private final StreamPlacement placement;
    private final Pipeline pipeline;
    private final Transaction survey = new Transaction(null, true);
    private NativeDevice device;
    /** Null while all goes well. */
    private Refusal refusal;
    private double hopedNanos;

    /** Made at the first preparation, which most programs never reach. */
    private static final class Threads {
        static final Executor POOL = Daemons.pool("jcl-streams", 1);
    }

    /** Call it on the pipeline's own thread, after a {@link #claim}. */
    Preparation(String name, StreamPlacement placement, Pipeline pipeline) {
        this.name = name;
        this.placement = placement;
        this.pipeline = pipeline;
    }

    /** Whether the caller may start one now. */
    static boolean claim() {
        double stake = STAKE * (System.nanoTime() - StreamSite.START);
        return stake >= STEP && stake >= (spent + (spent == 0 ? FIRST_COST : LATER_COST)) / CORES
            && IS_CLAIMED.compareAndSet(false, true);
    }

    void start() {
        Threads.POOL.execute(this::run);
    }

    private void run() {
        long start = System.nanoTime();
        step(() -> refusal = pipeline.offerFirstJob(survey::estimate));
        step(() -> judge(true));
        step(this::findDevice);
        step(() -> judge(device.isGpu()));
        step(() -> device.first().open());
        step(() -> refusal = pipeline.offerEachKindOfJob(new Transaction(device, true)::build));
        pipeline.release();
        String reason = refusal == null ? "until its kernel was built" : Log.describe(refusal);
        long nanos = System.nanoTime() - start;
        placement.prepared(refusal == null ? device : null, hopedNanos / pipeline.size(), reason, nanos);
        spent += nanos;
        IS_CLAIMED.set(false);
        Log.debug(() -> refusal == null ? "The " + name + " is ready for " + device
            : "Running the " + name + " as written: " + reason);
    }

    /** The program changes its data meanwhile, and must hear of no failure here. */
    private void step(Runnable action) {
        try {
            if (refusal == null && !Daemons.runUnlessExiting(action)) {
                refusal = Transaction.NOT_READY;
            }
        } catch (RuntimeException | LinkageError | VirtualMachineError | AssertionError failure) {
            refusal = Refusal.of(failure.toString(), "");
        }
    }

    private void findDevice() {
        device = Transaction.findDevice();
        refusal = device == null ? Refusal.of("no OpenCL device was found", "") : null;
    }

    private void judge(boolean isGpu) {
        long elements = pipeline.size();
        double inJava = placement.javaNanos(elements);
        double speedup = isGpu ? Math.min(elements / GPU_ITEM_SLOWNESS, GPU_SPEEDUP) / CORES : VECTOR_SPEEDUP;
        hopedNanos = LAUNCH + survey.bytes() / BYTES_PER_NANO + survey.objects() * PACK_OBJECT + inJava / speedup;
        refusal = hopedNanos < WORTHWHILE * inJava ? null : Refusal.of("a device would not be faster", "");
    }
}
