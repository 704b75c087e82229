package jcl.internal.engine;

import jcl.Device;
import jcl.Kernel;
import jcl.Range;
import jcl.internal.binding.Binding;
import jcl.internal.kernels.Fold;
import jcl.internal.resident.HeldArrays;
import jcl.internal.resident.Loan;

/**
 * The loops that one thread runs in one call of an {@code Offload} method, and in those that it calls directly. Where
 * that pays, a device runs them all and holds their arrays in between.
 */
public final class LoopRun {
    /** So many launches of small loops in a row take as long as bringing the arrays back. */
    private static final int MAX_SMALL_LOOPS = 32;

    private final History history;
    /** Null until a loop may be followed by another. */
    private RunPlacement placement;
    private NativeDevice device;
    private HeldArrays held;
    /** The same, but null while it is empty. */
    private HeldArrays holding;
    /** The device of a scope whose arrays the run has borrowed. */
    private NativeDevice lender;
    private boolean hasLoopInOrder;
    private boolean cannotHold;
    private int smallLoops;
    private LaunchReport latest;
    /** What has moved for the run, but for the latest launch and what {@link #held} counts. */
    private long bytesUp;
    private long bytesDown;

    /** What is known of one method's runs. */
    public static final class History {
        private final Placement placement = new Placement(1);
    }

    /** How a loop is to run. */
    public enum Route {
        /** Through {@link #execute} or {@link #reduce}. */
        HELD,
        /** As a launch like any other. Nothing is held. */
        ALONE,
        /** As written, since a launch would leave its results in a scope's copies. Nothing is held. */
        IN_ORDER
    }

    public LoopRun(History history) {
        this.history = history;
    }

    /** Null unless arrays are held. */
    public HeldArrays arrays() {
        return holding;
    }

    /** An outermost loop is to run in order. The code in it sees current data even within a user's scope. */
    public void noteLoopInOrder() {
        hasLoopInOrder = true;
    }

    /** Whether to launch a loop that is too small to pay for that, if it uses held arrays. */
    public boolean takesSmallLoop() {
        return holding != null && smallLoops < MAX_SMALL_LOOPS;
    }

    /** Whether that small loop does. */
    public boolean holdsArrayOf(Binding binding) {
        smallLoops++;
        return holding != null && holding.meets(binding);
    }

    public void noteLargeLoop() {
        smallLoops = 0;
    }

    /**
     * Places the bound loop, and holds its arrays if it is to use them on the device.
     *
     * @param work the operations of all its items
     * @param canFault whether it may have to be undone
     * @param isLast whether no loop can follow
     */
    public Route route(Launcher launcher, long items, double work, boolean canFault, boolean isLast) {
        Binding binding = launcher.binding();
        Device keeper = Loan.keeperOf(binding);
        boolean borrows = keeper != null && hasLoopInOrder;
        lender = borrows ? (NativeDevice) keeper : lender;
        NativeDevice target = cannotHold || keeper != null && !borrows ? null
            : lender != null ? lender : place(launcher, items, work, isLast);
        if (target != null && target != device) {
            release();
            bytesDown += held == null ? 0 : held.bytesDown();
            device = target;
            held = new HeldArrays(target.first());
        }
        if (target != null) {
            holding = held;
            if (held.take(binding, borrows ? Double.POSITIVE_INFINITY : work, canFault) || borrows) {
                return Route.HELD;
            }
        }
        release();
        return borrows ? Route.IN_ORDER : Route.ALONE;
    }

    private NativeDevice place(Launcher launcher, long items, double work, boolean isLast) {
        if (placement == null && isLast) {
            return null;
        }
        if (placement == null) {
            placement = new RunPlacement(history.placement);
        }
        placement.leaveOut(launcher.translationNanos());
        if (placement.isStretchOver()) {
            if (holding != null) {
                holding.residency().await();
            }
            placement.endStretch();
        }
        return placement.place(launcher.binding(), items, Math.max(work, 1));
    }

    /**
     * Launches the bound kernel on the held arrays.
     *
     * @throws jcl.internal.base.RefusedException if the device refused, and nothing has changed
     */
    public void execute(Launcher bound, Kernel kernel, Range range) {
        noteHeld(Engine.run(bound, kernel, range, device, null, held.residency()));
    }

    /** The same for a reduction. Gives the answer's bits. */
    public long reduce(Fold fold) {
        long answer = Reductions.run(fold, device, held.residency());
        noteHeld((LaunchReport) Engine.lastLaunch());
        return answer;
    }

    private void noteHeld(LaunchReport report) {
        if (latest != null) {
            bytesUp += latest.bytesUp();
            bytesDown += latest.bytesDown();
        }
        latest = report;
        noteLaunch();
        if (placement != null && report.bytesUp() > 0 && held.bytesDown() == 0) {
            placement.noteFirstUpload(report.transferTime().toNanos());
        }
    }

    /** Call it after a launch that ran alone. */
    public void noteLaunch() {
        if (placement != null) {
            placement.leaveOut(Engine.lastLaunch().compileTime().toNanos());
        }
    }

    /** The device has refused a launch on held arrays, as it does if they do not fit. None is held from now on. */
    public void giveUpHolding() {
        cannotHold = true;
        if (placement != null) {
            placement.recordRefusal();
        }
        release();
    }

    /** Brings all arrays back. */
    public void release() {
        if (holding != null) {
            holding = null;
            held.release();
        }
    }

    /** Does that for good. The report of the latest launch on held arrays gets the bytes of the whole run. */
    public void end() {
        release();
        if (placement != null) {
            placement.endRun();
        }
        if (latest != null) {
            latest.addBytesUp(bytesUp);
            latest.addBytesDown(bytesDown + held.bytesDown());
            latest = null;
        }
        placement = null;
    }
}
