package jcl.internal.engine;

import java.util.function.LongConsumer;
import jcl.Device;
import jcl.internal.base.Rethrow;
import jcl.internal.fallback.ItemFault;
import jcl.internal.guard.OwnFields;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.kernels.FinalCombine;
import jcl.internal.kernels.Fold;
import jcl.internal.kernels.Reduction;
import jcl.internal.observe.Events;
import jcl.internal.resident.Loan;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.DeviceException;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.Residency;
import jcl.internal.runtime.TemporaryCopy;

/**
 * Runs the two stages of a reduction outside a batch: the launch over its terms, and the combining of that launch's
 * results. A GPU does both, so that only the answer comes back. Otherwise Java combines, unless the user's combiner may
 * read arrays that a device keeps.
 */
public final class Reductions {
    /** So many come back in one copy as fast as the answer would, while a second launch doubles the time. */
    private static final int FEW_RESULTS = 64;

    private final Fold fold;
    private final Reduction reduction;
    private final long[] answer = new long[1];
    /** Null unless the results of the first stage stay on its device. */
    private TemporaryCopy results;
    /** Null unless automatic placement wants the time of both stages. */
    private LongConsumer timer;

    private Reductions(Fold fold) {
        this.fold = fold;
        reduction = new Reduction(fold);
    }

    /** Gives the answer's bits. */
    public static long run(Fold fold, Device device) {
        return run(fold, (AbstractDevice) device, null);
    }

    /** The residency is null unless a {@link LoopRun} holds the arrays. */
    static long run(Fold fold, AbstractDevice device, Residency held) {
        return new Reductions(fold).runOn(device, held);
    }

    private long runOn(AbstractDevice device, Residency held) {
        try {
            LaunchReport report;
            try (Launcher launcher = Launcher.acquire()) {
                report = Engine.run(launcher, reduction, reduction.range(), device, this, held);
            }
            FinalCombine combine = reduction.finalCombine(answer);
            if (results == null || !report.onDevice() || !combineOnDevice(combine, report)) {
                combineFromJava(combine, report);
            }
            report.endLater();
            if (timer != null) {
                timer.accept(report.runNanosSoFar());
            }
            return answer[0];
        } finally {
            if (results != null) {
                results.close();
            }
        }
    }

    void afterwards(LongConsumer takesNanos) {
        timer = takesNanos;
    }

    /** The kernel of the first stage, in the form that the device would run. */
    Reduction copyFor(NativeDevice device) {
        Reduction copy = new Reduction(fold);
        copy.adaptTo(device.isDiscrete());
        return copy;
    }

    /** Called as the first stage is about to start on a device. */
    void leaveResultsOn(NativeDevice device, LaunchRequest request) {
        try {
            if (device.isDiscrete() && reduction.resultCount() > FEW_RESULTS) {
                results = new TemporaryCopy(device.first(), reduction.results());
                results.lendTo(request);
            }
        } catch (DeviceException cannotOpen) {
            // The launch finds that out too, and is refused with the reason.
        }
    }

    /** If the device refuses, this brings the results back, and gives false. */
    private boolean combineOnDevice(FinalCombine combine, LaunchReport report) {
        try (Launcher launcher = Launcher.acquire()) {
            LaunchReport second = new LaunchReport("").asSecondStage();
            if (launcher.bind(combine, "run", OwnFields.RACE) && launcher.knowsAllCode()) {
                second.addCompileNanos(launcher.translationNanos());
                results.lendTo(launcher.prepare((NativeDevice) report.device(), FinalCombine.RANGE).share(null));
                if (launcher.launch(second)) {
                    second.end();
                    Events.launched(BuiltInKernel.codeOf(combine), 1, second);
                    report.add(second);
                    return true;
                }
            }
            report.addBytesDown(results.pull());
            return false;
        } catch (ItemFault fault) {
            throw Rethrow.unchecked(fault.toException(Engine.describeItem(combine, FinalCombine.RANGE, fault, true)));
        } catch (DeviceException problem) {
            throw Launcher.failure((NativeDevice) report.device(), problem.getMessage());
        }
    }

    private void combineFromJava(FinalCombine combine, LaunchReport report) {
        if (!fold.hasUsersCombiner() || reduction.resultCount() <= 1 || !ResidentScope.isAnyOpen()
            || !mayUseKeptArrays(combine)) {
            combine.pairUp();
            return;
        }
        try {
            report.device().execute(combine, FinalCombine.RANGE);
        } finally {
            Engine.setLastLaunch(report);
        }
    }

    private static boolean mayUseKeptArrays(FinalCombine combine) {
        try (Launcher launcher = Launcher.acquire()) {
            return !launcher.bind(combine, "run", OwnFields.RACE) || !launcher.knowsAllCode()
                || Loan.keeperOf(launcher.binding()) != null;
        }
    }
}
