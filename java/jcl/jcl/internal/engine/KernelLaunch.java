package jcl.internal.engine;

import jcl.Kernel;
import jcl.Range;
import jcl.internal.base.Refusal;
import jcl.internal.fallback.Groups;
import jcl.internal.fallback.ItemSet;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.guard.OwnFields;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.kernels.Initializers;
import jcl.internal.kernels.KernelClass;
import jcl.internal.observe.Log;
import jcl.internal.reflect.Arenas;
import jcl.internal.resident.Loan;
import jcl.internal.resident.ResidentScope;
import jcl.internal.translation.HandBacks;
import jcl.internal.translation.Specialization;

/** The launch of a {@link Kernel} of the {@code jcl} API: what single launches and the steps of batches share. */
abstract class KernelLaunch extends LaunchPath<NativeDevice> {
    /** Items that are handed back count as a fallback if they are more than both of these. */
    private static final int FEW_ITEMS = 8;
    private static final int MANY_ITEMS_ONE_IN = 8;

    // These describe the launch under way, and are null between launches.
    Launcher launcher;
    Kernel kernel;
    Range range;
    LaunchReport report;
    /** The most threads that it may take in Java. */
    int threadLimit;

    final void launch(Launcher acquired, Kernel toRun, Range items, LaunchReport result) {
        launcher = acquired;
        kernel = toRun;
        range = items;
        report = result;
        threadLimit = ParallelLoop.THREADS;
        try {
            run(BuiltInKernel.codeOf(kernel), range.items(), report);
        } finally {
            launcher = null;
            kernel = null;
            range = null;
            report = null;
        }
    }

    /** Binds the kernel, and throws if it is a data race. */
    final boolean bind() {
        boolean isBound = launcher.bind(kernel, "run", OwnFields.RACE);
        report.addCompileNanos(launcher.translationNanos());
        if (!isBound && launcher.refusal().kind() == Refusal.Kind.DATA_RACE) {
            throw new IllegalStateException(Log.describe(launcher.refusal()));
        }
        return isBound;
    }

    /**
     * Implements {@link #firstDevice} for a device that the user named. Java needs a binding only to know which
     * resident arrays are used, and that a user's kernel may be copied.
     */
    final NativeDevice startAt(AbstractDevice named) {
        if (named instanceof NativeDevice device) {
            return device;
        }
        if (ResidentScope.isAnyOpen() || !(kernel instanceof BuiltInKernel)) {
            bind();
        }
        return null;
    }

    @Override
    protected final Loan handToJava() {
        Specialization known = launcher.specialization();
        if (known != null && known.seesGroup()) {
            Groups.requireEven(range);
        }
        return launcher.knowsAllCode() ? Loan.toJava(launcher.binding()) : Loan.toUnknownCode(kernel);
    }

    /**
     * Runs the items that the device has just handed back, if any. Nothing may be queued.
     *
     * @throws jcl.FallbackException under {@code jcl.strict} if they were many, once they have run
     */
    final void runHandedBack() {
        ItemSet items = launcher.handedBack();
        if (items == null) {
            return;
        }
        long count = items.count();
        HandBacks handBacks = launcher.specialization().handBacks();
        Refusal refusal = handBacks.refusal(items.refusal());
        report.handedBack(count, refusal);
        int additions = ResidentScope.additions();
        Loan loan = Loan.toUnknownCode(kernel);
        report.addBytesDown(loan.bytesDown());
        try {
            KernelClass.of(kernel).runUnknown(kernel, range, count > FEW_ITEMS ? threads() : 1, items);
        } finally {
            loan.repay();
            if (ResidentScope.additions() != additions) {
                Loan.toUnknownCode(kernel).repay();
            }
        }
        if (count > Math.max(FEW_ITEMS, range.items() / MANY_ITEMS_ONE_IN)) {
            handBacks.avoidDevice(refusal);
            report.refused(refusal);
            announce(BuiltInKernel.codeOf(kernel), refusal);
        }
    }

    /** An {@code Offload} loop holds its arenas, and must work with a confined one as it does when run in order. */
    private int threads() {
        return Initializers.isRunning(BuiltInKernel.codeOf(kernel)) || Arenas.isAnyConfinedHere() ? 1 : threadLimit;
    }

    @Override
    protected final void runInJava() {
        int threads = threads();
        if (kernel instanceof BuiltInKernel builtIn) {
            builtIn.runInJava(range, threads);
        } else if (launcher.knowsAllCode()) {
            KernelClass.of(kernel).runKnown(kernel, range, threads, launcher.binding());
        } else {
            KernelClass.of(kernel).runUnknown(kernel, range, threads, null);
        }
    }
}
