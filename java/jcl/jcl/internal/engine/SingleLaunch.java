package jcl.internal.engine;

import java.util.function.LongConsumer;
import jcl.Kernel;
import jcl.Range;
import jcl.internal.base.Refusal;
import jcl.internal.base.RefusedException;
import jcl.internal.base.Settings;
import jcl.internal.guard.OwnFields;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.resident.Loan;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.Residency;

/**
 * A launch outside a batch. It goes where the user said, or where {@link Placement} expects it to finish first. Each
 * {@link Launcher} has one that it reuses, so that a warm launch allocates only its report.
 */
final class SingleLaunch extends KernelLaunch {
    private final RunOfCalls calls = new RunOfCalls();
    private AbstractDevice named;
    /** What automatic placement chose; null if it had no say in this launch. */
    private Candidate choice;
    /** Null unless this is the first launch of a reduction. */
    private Reductions reduction;
    /** Null unless a {@link LoopRun} holds the arrays. A refusal is then thrown, since Java cannot see them. */
    private Residency held;
    private double work;
    private long startNanos;

    void launchOn(AbstractDevice device, Launcher acquired, Kernel toRun, Range items, LaunchReport result,
        Reductions partOf, Residency arrays) {
        held = arrays;
        named = device;
        choice = null;
        reduction = partOf;
        try {
            launch(acquired, toRun, items, result);
        } finally {
            reduction = null;
            held = null;
        }
    }

    @Override
    protected NativeDevice firstDevice() {
        if (named != AbstractDevice.AUTOMATIC) {
            return startAt(named);
        }
        if (!Settings.isPlacementFixed()) {
            return chooseDevice();
        }
        Devices.Selection selection = Devices.selected();
        report.because(selection.problem() == null ? "the settings name it" : selection.problem());
        return startAt(selection.accept());
    }

    @Override
    protected Refusal runOnDevice(NativeDevice device) {
        device.first().openInBackground();
        boolean hasChanged = kernel instanceof BuiltInKernel builtIn && builtIn.adaptTo(device.isDiscrete());
        if (launcher.specialization() != null && !hasChanged || bind()) {
            LaunchRequest request = launcher.prepare(device, range).mayQueue().residency(held);
            if (reduction != null) {
                reduction.leaveResultsOn(device, request);
            }
            if (launcher.launch(report)) {
                placement().builtFor(device);
                runHandedBack();
                return null;
            }
        }
        if (held != null) {
            throw new RefusedException(launcher.refusal());
        }
        return launcher.refusal();
    }

    @Override
    protected void afterRun() {
        if (choice == null) {
            return;
        }
        if (choice.kind().isDevice() && !report.onDevice()) {
            placement().recordRefusal(choice);
        } else if (reduction == null) {
            placement().record(choice, work, Math.max(1, report.runNanosSoFar() - startNanos), calls.isSteady());
        } else {
            reduction.afterwards(recorder(placement(), choice, work, startNanos, calls.isSteady()));
        }
    }

    private static LongConsumer recorder(Placement placement, Candidate place, double work, long startNanos,
        boolean isSteady) {
        return nanos -> placement.record(place, work, Math.max(1, nanos - startNanos), isSteady);
    }

    private Placement placement() {
        return Placement.of(BuiltInKernel.codeOf(kernel));
    }

    private NativeDevice chooseDevice() {
        Placement placement = placement();
        long items = range.items();
        if (ResidentScope.isAnyOpen() || placement.isWorthBinding(items, !(kernel instanceof BuiltInKernel))) {
            survey(placement);
        }
        if (launcher.specialization() != null && Loan.keeperOf(launcher.binding()) instanceof NativeDevice keeper) {
            report.because("it keeps the arrays");
            return keeper;
        }
        work = placement.work(items);
        choice = placement.choose(items, work, calls, report);
        threadLimit = choice.threads();
        NativeDevice wanted = placement.takeWanted();
        if (wanted != null) {
            buildInBackground(placement, wanted);
        }
        // A device needs the binding at every launch, and Java only now and then.
        startNanos = choice.kind().isDevice() ? 0 : report.runNanosSoFar();
        return choice.device();
    }

    /** If the device refuses, its first launch finds that out too, and says why. */
    private void buildInBackground(Placement placement, NativeDevice device) {
        Launcher builder = Launcher.forAnotherThread();
        Runnable end = () -> {
            builder.close();
            placement.builtFor(device);
        };
        boolean hasStarted = false;
        try {
            if (builder.bind(reduction == null ? kernel : reduction.copyFor(device), "run", OwnFields.RACE)) {
                builder.prepare(device, range);
                BackgroundBuilds.start(builder::build, end);
                hasStarted = true;
            }
        } finally {
            // The placement asks only once, so it must not be left waiting.
            if (!hasStarted) {
                end.run();
            }
        }
    }

    /** Tells the placement whether the kernel translates, what binding it costs, and how much work this launch is. */
    private void survey(Placement placement) {
        boolean isBound = bind();
        placement.recordBinding(isBound ? null : launcher.refusal(), report.runNanosSoFar(),
            isBound ? launcher.binding().table().objects.length - 1 : 0);
        if (!isBound) {
            report.refused(launcher.refusal());
            announce(BuiltInKernel.codeOf(kernel), launcher.refusal());
        } else if (placement.isWorthEstimating(range.items())) {
            LaunchRequest request = launcher.prepare(null, range);
            if (launcher.estimate()) {
                placement.recordEstimate(range.items(), request.work(), request.bytesUp() + request.bytesDown());
                placement.recordArithmetic(range.items(), request.floatWork(), request.doubleWork());
            }
        }
    }
}
