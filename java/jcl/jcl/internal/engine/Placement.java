package jcl.internal.engine;

import java.util.concurrent.atomic.AtomicReference;
import jcl.Device;
import jcl.internal.base.Refusal;
import jcl.internal.engine.Candidate.Kind;
import jcl.internal.fallback.ParallelLoop;

/**
 * Automatic placement: what is known of one kernel, lambda class or batch, and so where its next launch should run.
 *
 * <p>Launches are sorted by their estimated work, and each size has a measured time for each place. A place that has
 * none is judged by a hopeful model, so it gets a trial if it might win. Nothing is ever run twice to time it. A device
 * for which the kernel is not built yet is passed over until the time that this has cost equals that of getting it
 * ready, so the total is at most twice the best possible, and a short call never waits for a driver. A single launch
 * waits for that only if it would pay by itself, and otherwise leaves it to another thread.
 * {@link RunOfCalls} weighs what the choices for a thread's kernels cost each other.
 */
final class Placement {
    private static final Kind[] KINDS = Kind.values();
    private static final ClassValue<Placement> ALL = new ClassValue<>() {
        @Override
        protected Placement computeValue(Class<?> type) {
            return new Placement(false, 1);
        }
    };

    static final double MAX_WORK = 0x1p62;
    /** The number of size classes, of which there are two for each power of two of work. */
    private static final int SIZES = 2 * 63;

    // The model, in nanoseconds. Only its order of magnitude matters, since measurements replace it.
    private static final double POOL_START = 2e3;
    private static final double GPU_START = 20e3;
    /** A driver wakes a thread for each core. */
    private static final double CPU_DEVICE_START = 8e3 + 3e3 * Runtime.getRuntime().availableProcessors();
    private static final double BUS_BYTES_PER_NANO = 40;
    /** For a batch, whose arrays a CPU device cannot use in place. */
    private static final double COPY_BYTES_PER_NANO = 10;
    private static final double GPU_SPEEDUP = 1000;
    private static final double CPU_DEVICE_SPEEDUP = 4.0 * Runtime.getRuntime().availableProcessors();
    private static final double POOL_SPEEDUP = 2.0 * ParallelLoop.THREADS;
    /** What the JIT may gain over the usual speed on a simple loop. */
    private static final double VECTOR_SPEEDUP = 4;
    /** The further operations that one costs on a device that flushes denormal floats, or has no doubles. */
    private static final double GUARDED_FLOAT = 1;
    private static final double SOFTWARE_DOUBLE = 60;
    private static final double FIND_DEVICES = 200e6;
    private static final double OPEN_GPU = 400e6;
    /** For each object in the table: to check, pack and write it back at a launch, and to number it afresh. */
    private static final double PACK_OBJECT = 10.0 / ParallelLoop.THREADS;
    private static final double NUMBER_OBJECT = 100;

    /** The calling thread is worth a trial only where the pool needs less than this. */
    private static final double SHORT_LAUNCH = 300e3;
    /** A loser is tried again only if it needs less than this, or a few times what the winner does. */
    private static final double HARMLESS_TRIAL = 1e6;
    private static final double CLOSE_RIVAL = 4;
    /** Until launches in Java have taken this long in all, a bad time is put down to overhead and warm-up. */
    private static final double WARM_UP = 100e6;
    private static final double USUAL_NANOS_PER_WORK = 0.3;
    private static final double BINDING = 1e3;
    /** What an item pays to find its ids when the kernel cannot be copied. */
    private static final double ID_LOOK_UP = 3;
    private static final double ESTIMATE = 2e3;
    /** Looking at a launch is worth it if running it takes this many times as long. */
    private static final double WORTH_A_LOOK = 30;

    private final Candidate[][] candidates = new Candidate[SIZES][];
    private final double[] expected = new double[KINDS.length];
    /** By kind: the device that the kernel is built for, and until then the time lost for want of it. */
    private final NativeDevice[] ready = new NativeDevice[KINDS.length];
    private final double[] regret = new double[KINDS.length];
    /** By kind: the device that would be got ready, once it has been looked for. */
    private final NativeDevice[] found = new NativeDevice[KINDS.length];
    private final boolean isBatch;
    private final int kernels;
    /** By kind: whether another thread has been asked to get the device ready. */
    private final boolean[] isAwaited = new boolean[KINDS.length];
    private final AtomicReference<NativeDevice> wanted = new AtomicReference<>();
    private double bindingNanos;
    private double savedNanos;
    private int objects;
    private Refusal refusal;
    private boolean isEstimated;
    private double workPerItem = 100;
    private double floatWorkPerItem;
    private double doubleWorkPerItem;
    private double bytesPerItem;
    /** How many launches a choice or a time stands for. */
    private double weight = 1;
    private double nanosInJava;
    private boolean hasRunOnDevice;
    /** The best speed seen of one Java thread. Being a minimum, it is not spoilt by a pause of the collector. */
    private double bestNanosPerWork = Double.POSITIVE_INFINITY;

    /** For so many kernels that are placed together, and so must all be built before any runs on a device. */
    Placement(int kernels) {
        this(true, kernels);
    }

    private Placement(boolean isBatch, int kernels) {
        this.isBatch = isBatch;
        this.kernels = kernels;
    }

    /** For single launches, which must ask for {@link #takeWanted} after each choice. */
    static Placement of(Class<?> code) {
        return ALL.get(code);
    }

    /** Null, or a device for which the caller should have another thread build, and then call {@link #builtFor}. */
    NativeDevice takeWanted() {
        return wanted.get() == null ? null : wanted.getAndSet(null);
    }

    /**
     * Binding walks the kernel's objects, so launches save up for it out of their own time. The first is always bound,
     * so that a refusal or a data race is reported however small it is.
     */
    synchronized boolean isWorthBinding(long items, boolean runsFasterIfBound) {
        savedNanos += poolNanos(work(items)) / WORTH_A_LOOK + (runsFasterIfBound ? BINDING + items * ID_LOOK_UP : 0);
        return savedNanos >= bindingNanos;
    }

    synchronized boolean isEstimated() {
        return isEstimated;
    }

    synchronized boolean isWorthEstimating(long items) {
        return items > 0 && (!isEstimated || poolNanos(work(items)) > WORTH_A_LOOK * ESTIMATE);
    }

    /**
     * The refusal is null if the kernel was bound. One slow binding, such as the first, counts for little. But a
     * collection may drop the object table, so a quick one is no promise either.
     */
    synchronized void recordBinding(Refusal why, long nanos, int objectsInTable) {
        refusal = why;
        objects = objectsInTable;
        bindingNanos = Math.max(Math.min(nanos, 4 * bindingNanos + BINDING), objects * NUMBER_OBJECT);
        savedNanos = 0;
    }

    synchronized void recordEstimate(long items, double work, long bytes) {
        isEstimated = true;
        workPerItem = work / items;
        bytesPerItem = (double) bytes / items;
    }

    synchronized void recordArithmetic(long items, double floatWork, double doubleWork) {
        floatWorkPerItem = floatWork / items;
        doubleWorkPerItem = doubleWork / items;
    }

    synchronized void setWeight(double launches) {
        weight = launches;
    }

    synchronized double weight() {
        return weight;
    }

    synchronized void builtFor(NativeDevice device) {
        int kind = (device.isGpu() ? Kind.GPU : Kind.CPU).ordinal();
        if (ready[kind] == null) {
            ready[kind] = device;
        }
    }

    synchronized double work(long items) {
        double work = items * workPerItem;
        return work >= 1 ? Math.min(work, MAX_WORK) : 1;
    }

    /** Picks a place, and tells the report why. */
    synchronized Candidate choose(long items, double work, RunOfCalls run, LaunchReport report) {
        Candidate[] rivals = candidatesFor(work);
        Candidate best = pickReady(rivals, items, work, run);
        for (Candidate candidate : rivals) {
            int kind = candidate.kind().ordinal();
            if (candidate.kind().isDevice() && ready[kind] == null && refusal == null
                && getsReady(candidate, items, work,
                expected[best.kind().ordinal()])) {
                best = pickReady(rivals, items, work, run);
            }
        }
        best.setDevice(ready[best.kind().ordinal()]);
        explain(best, rivals, run, report);
        run.add(best.kind().isDevice(), expected[best.kind().ordinal()], ifLeaning(false, best, rivals, work),
            ifLeaning(true, best, rivals, work));
        return best;
    }

    /** The time of this launch if its thread leaned to one side. */
    private double ifLeaning(boolean toDevices, Candidate best, Candidate[] rivals, double work) {
        double asPlaced = expected[best.kind().ordinal()];
        double least = Double.POSITIVE_INFINITY;
        for (int kind = 0; kind < KINDS.length; kind++) {
            if (KINDS[kind].isDevice() == toDevices) {
                least = Math.min(least, steadyNanos(rivals[kind], work));
            }
        }
        return least <= RunOfCalls.LEAN * asPlaced ? least : asPlaced;
    }

    synchronized void record(Candidate candidate, double work, long nanos, boolean isSteady) {
        candidate.record(work, nanos, isSteady);
        hasRunOnDevice |= candidate.kind().isDevice();
        if (!candidate.kind().isDevice()) {
            double sample = nanos / work * (candidate.kind() == Kind.POOL ? ParallelLoop.THREADS : 1);
            bestNanosPerWork = Math.min(sample, bestNanosPerWork);
            nanosInJava += weight * nanos;
        }
    }

    synchronized void recordRefusal(Candidate candidate) {
        candidate.ruleOut();
    }

    private Candidate[] candidatesFor(double work) {
        int size = Math.getExponent(work * work);
        if (candidates[size] == null) {
            candidates[size] = new Candidate[KINDS.length];
            for (Kind kind : KINDS) {
                candidates[size][kind.ordinal()] = new Candidate(kind, candidates[size]);
            }
        }
        return candidates[size];
    }

    /** Fills in {@link #expected}, and puts a loser back on trial when its turn has come. */
    private Candidate pickReady(Candidate[] rivals, long items, double work, RunOfCalls run) {
        int best = Kind.POOL.ordinal();
        for (int kind = KINDS.length - 1; kind >= 0; kind--) {
            boolean isBarred = KINDS[kind].isDevice() && (ready[kind] == null || refusal != null);
            expected[kind] = isBarred ? Double.POSITIVE_INFINITY
                : rivals[kind].expectedNanos(work, hopedNanos(KINDS[kind], items, work));
        }
        for (int kind = 0; kind < KINDS.length; kind++) {
            best = weigh(rivals[kind], work, run) < weigh(rivals[best], work, run) ? kind : best;
        }
        for (int kind = 0; kind < KINDS.length && !run.isLeaning(); kind++) {
            if (kind != best && expected[kind] < Math.max(HARMLESS_TRIAL, CLOSE_RIVAL * expected[best])
                && hopedNanos(KINDS[kind], items, work) < expected[best]) {
                rivals[kind].retryIfDue();
            }
        }
        return rivals[best];
    }

    private double weigh(Candidate place, double work, RunOfCalls run) {
        double nanos = expected[place.kind().ordinal()];
        return run.weigh(place.kind().isDevice(), nanos, steadyNanos(place, work));
    }

    private double steadyNanos(Candidate place, double work) {
        double nanos = expected[place.kind().ordinal()];
        return nanos < Double.POSITIVE_INFINITY ? place.steadyNanos(work, nanos) : nanos;
    }

    private double hopedNanos(Kind kind, long items, double work) {
        double alone = aloneNanos(work);
        return switch (kind) {
            case CALLER -> expected[Kind.POOL.ordinal()] < SHORT_LAUNCH ? 0 : Double.POSITIVE_INFINITY;
            case POOL -> POOL_START + alone / POOL_SPEEDUP / (isJavaUntried() ? VECTOR_SPEEDUP : 1);
            case GPU -> GPU_START + objects * PACK_OBJECT + items * bytesPerItem / BUS_BYTES_PER_NANO
                + alone * slowdown(kind) / Math.min(items, GPU_SPEEDUP);
            case CPU -> CPU_DEVICE_START + objects * PACK_OBJECT
                + (isBatch ? items * bytesPerItem / COPY_BYTES_PER_NANO : 0)
                + alone * slowdown(kind) / Math.min(items, CPU_DEVICE_SPEEDUP);
        };
    }

    /** What the device's lacks multiply the work by. One that has not been found yet is hoped to have none. */
    private double slowdown(Kind kind) {
        NativeDevice device = ready[kind.ordinal()] != null ? ready[kind.ordinal()] : found[kind.ordinal()];
        if (device == null) {
            return 1;
        }
        double extra = (device.first().hasDoubles() ? 0 : SOFTWARE_DOUBLE * doubleWorkPerItem)
            + (device.first().hasFloatDenormals() ? 0 : GUARDED_FLOAT * floatWorkPerItem);
        return extra > 0 ? 1 + extra / workPerItem : 1;
    }

    /** Once a device has a time, only a trial shows whether Java beats it. */
    private boolean isJavaUntried() {
        return hasRunOnDevice && nanosInJava <= WARM_UP;
    }

    private double aloneNanos(double work) {
        return work * (nanosInJava > WARM_UP ? bestNanosPerWork : Math.min(bestNanosPerWork, USUAL_NANOS_PER_WORK));
    }

    private double poolNanos(double work) {
        return aloneNanos(work) / ParallelLoop.THREADS;
    }

    /**
     * Counts what doing without a device costs this launch. Once that has added up to the cost of looking for the
     * device it is looked for, and once it has also paid for opening it and building the kernel, it is ready.
     */
    private boolean getsReady(Candidate candidate, long items, double work, double bestNanos) {
        int kind = candidate.kind().ordinal();
        double saving = bestNanos - hopedNanos(candidate.kind(), items, work);
        if (!(saving > 0)) {
            return false;
        }
        regret[kind] += weight * saving;
        double opening = candidate.kind() == Kind.GPU ? OPEN_GPU : 0;
        double finding = FIND_DEVICES + (Devices.isAnyKnown() ? 0 : opening);
        if (found[kind] == null && regret[kind] >= finding && (waits(saving, finding) || Devices.findInBackground())) {
            find(candidate.kind());
            if (hopedNanos(candidate.kind(), items, work) >= bestNanos) {
                return false;
            }
        }
        NativeDevice device = found[kind];
        if (device == null) {
            return false;
        }
        double building = kernels * device.first().usualBuildNanos() + (device.first().isOpen() ? 0 : opening);
        if (regret[kind] >= building && waits(saving, building)) {
            ready[kind] = device;
        } else if (regret[kind] >= building && !isAwaited[kind]) {
            isAwaited[kind] = wanted.compareAndSet(null, device);
        }
        return ready[kind] != null;
    }

    private boolean waits(double saving, double cost) {
        return isBatch || saving >= cost;
    }

    private void find(Kind kind) {
        regret[kind.ordinal()] -= Devices.isAnyKnown() ? 0 : FIND_DEVICES;
        for (Device device : Devices.all()) {
            if (device.isGpu() == (kind == Kind.GPU)) {
                found[kind.ordinal()] = (NativeDevice) device;
                return;
            }
        }
        // This warns if there is no device of any kind.
        Devices.best();
        regret[kind.ordinal()] = Double.NEGATIVE_INFINITY;
    }

    private void explain(Candidate best, Candidate[] rivals, RunOfCalls run, LaunchReport report) {
        if (refusal != null) {
            report.refused(refusal);
        } else if (best.isOnTrial()) {
            report.because(best.kind().whenOnTrial);
        } else {
            int second = best == rivals[0] ? 1 : 0;
            for (int kind = 0; kind < KINDS.length; kind++) {
                second = rivals[kind] != best && expected[kind] < expected[second] ? kind : second;
            }
            report.because(run.isLeaning() && expected[second] < expected[best.kind().ordinal()]
                ? best.kind().whenLeaning : best.kind().whenWinning);
            if (expected[second] < Double.POSITIVE_INFINITY) {
                report.expect(expected[best.kind().ordinal()], KINDS[second].title, expected[second]);
            }
        }
    }
}
