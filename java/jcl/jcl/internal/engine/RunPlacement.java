package jcl.internal.engine;

import jcl.internal.base.Settings;
import jcl.internal.binding.Binding;
import jcl.internal.engine.Candidate.Kind;
import jcl.internal.resident.HeldArrays;

/**
 * Where the loops of one {@link LoopRun} go: all to one device that keeps their arrays, or each to its own best place.
 * The run is timed by the wall clock, so the code between the loops and the copies that it causes count too. One call
 * may be the whole program, so a long run is judged stretch by stretch. To the method's {@link Placement}, a stretch is
 * a number of launches of its largest loop.
 */
final class RunPlacement {
    private static final double STRETCH_NANOS = 20e6;
    private static final int MIN_LOOPS = 4;
    /** A stretch lasts this many times its first uploads, which the rest of the run will not repeat. */
    private static final int UPLOAD_SHARE = 8;
    /** A loop that is this many times larger than any before is placed afresh. */
    private static final int LARGER = 8;

    private final Placement placement;
    private final boolean isFixed = Settings.isPlacementFixed();
    private NativeDevice target;
    /** Null outside a stretch. */
    private Candidate choice;
    private double largestWork;
    private long largestItems;
    private long largestBytes;
    private double work;
    private int loops;
    private long start;
    private double limit;
    private boolean isFirstStretch = true;

    RunPlacement(Placement placement) {
        this.placement = placement;
        if (isFixed && Devices.selected().target() instanceof NativeDevice device && device.devices().size() == 1) {
            target = device;
        }
    }

    /** Whether to call {@link #endStretch} before the next loop, once the device has finished. */
    boolean isStretchOver() {
        return choice != null && loops >= MIN_LOOPS && System.nanoTime() - start > limit;
    }

    /** The device that should run the loop and keep its arrays, or null. */
    NativeDevice place(Binding binding, long items, double loopWork) {
        if (isFixed) {
            return target;
        }
        if (loopWork > LARGER * largestWork) {
            largestWork = Math.min(loopWork, Placement.MAX_WORK);
            largestItems = items;
            largestBytes = 0;
            for (int i = 0; i < binding.memories().length; i++) {
                largestBytes += HeldArrays.bytesOf(binding, i);
            }
            choice = null;
        }
        if (choice == null) {
            beginStretch();
        }
        work += loopWork;
        loops++;
        return target;
    }

    private void beginStretch() {
        placement.recordEstimate(largestItems, largestWork, (long) (2 * largestBytes / placement.weight()));
        choice = choose();
        // Each loop's own placement decides how many threads it gets in Java.
        if (choice.kind() == Kind.CALLER) {
            placement.recordRefusal(choice);
            choice = choose();
        }
        target = choice.device();
        work = 0;
        loops = 0;
        limit = STRETCH_NANOS;
        start = System.nanoTime();
    }

    private Candidate choose() {
        return placement.choose(largestItems, largestWork, new RunOfCalls(), new LaunchReport(""));
    }

    /** Takes time that later calls will not need. */
    void leaveOut(long compileNanos) {
        start += compileNanos;
    }

    void noteFirstUpload(long nanos) {
        limit += UPLOAD_SHARE * nanos;
    }

    void endStretch() {
        double launches = work / largestWork;
        placement.setWeight(Math.max(launches, 1));
        placement.record(choice, largestWork, Math.max(1, (long) ((System.nanoTime() - start) / launches)), true);
        choice = null;
        isFirstStretch = false;
    }

    /** Call it once the arrays are back. The short tail of a long run is mostly that, and says little. */
    void endRun() {
        if (choice != null && (isFirstStretch || System.nanoTime() - start > limit / 2)) {
            endStretch();
        }
    }

    /** The device cannot keep the arrays. */
    void recordRefusal() {
        if (choice != null && choice.kind().isDevice()) {
            placement.recordRefusal(choice);
        }
        choice = null;
    }
}
