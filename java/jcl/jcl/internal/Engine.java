package jcl.internal;

import java.util.Objects;
import jcl.Kernel;
import jcl.Launch;
import jcl.Range;
import jcl.internal.fallback.Groups;
import jcl.internal.fallback.ItemFault;
import jcl.internal.fallback.Pool;
import jcl.internal.fallback.Rethrow;
import jcl.internal.host.OwnFields;
import jcl.internal.host.Refusal;
import jcl.internal.host.Specialization;
import jcl.internal.runtime.Job;

/** Runs a call of the {@code jcl} API: where the user said, or where {@link History} expects it to finish first. */
public final class Engine {
    private static final ThreadLocal<Launch> LAST = new ThreadLocal<>();

    private Engine() {
    }

    public static Launch lastLaunch() {
        return LAST.get();
    }

    static void setLastLaunch(Launch launch) {
        LAST.set(launch);
    }

    static Launch run(Kernel kernel, Range range, Place place) {
        Objects.requireNonNull(kernel, "kernel");
        Objects.requireNonNull(range, "range");
        Report report = new Report("the caller named it");
        try (Launcher launcher = Launcher.acquire()) {
            if (place != Place.AUTOMATIC) {
                runAt(place, launcher, kernel, range, report);
            } else if (Settings.isPlacementFixed()) {
                Devices.Selection selection = Devices.selected();
                report.because(selection.problem() == null ? "the settings name it" : selection.problem());
                runAt(selection.accept(), launcher, kernel, range, report);
            } else {
                runAnywhere(launcher, kernel, range, report);
            }
        } catch (ItemFault fault) {
            throw Rethrow.unchecked(fault.toException(describeItem(kernel, range, fault, report)));
        } finally {
            report.end();
            LAST.set(report);
            Events.launched(Work.codeOf(kernel), range.items(), report);
        }
        return report;
    }

    static String describeItem(Kernel kernel, Range range, ItemFault fault, Report report) {
        return kernel instanceof Reduction reduction ? reduction.describe(fault.globalId()[0], report.onDevice())
            : fault.describeItem(range.dimensions());
    }

    /** Binds the kernel, and throws if it is a data race. */
    static boolean bind(Launcher launcher, Kernel kernel, Report report) {
        boolean isBound = launcher.bind(kernel, "run", OwnFields.RACE);
        report.addCompileNanos(launcher.translationNanos());
        if (!isBound && launcher.refusal().kind() == Refusal.Kind.DATA_RACE) {
            throw new IllegalStateException(Log.describe(launcher.refusal()));
        }
        return isBound;
    }

    /** Reports the launcher's refusal, which leaves the call to Java. */
    static void noteRefusal(Launcher launcher, Kernel kernel, Report report) {
        report.refused(launcher.refusal());
        Log.fallingBack(Work.codeOf(kernel), launcher.refusal());
    }

    static void runInJava(Launcher launcher, Kernel kernel, Range range, int threadLimit, Report report) {
        Specialization known = launcher.specialization();
        if (known != null && known.seesGroup()) {
            Groups.requireEven(range);
        }
        int threads = Initializers.isRunning(Work.codeOf(kernel)) ? 1 : threadLimit;
        Loan loan = known != null ? Loan.toJava(launcher.binding()) : Loan.toUnknownCode(kernel);
        report.addBytesDown(loan.bytesDown());
        try {
            if (kernel instanceof Work work) {
                work.runInJava(range, threads);
            } else if (known != null) {
                KernelClass.of(kernel).runKnown(kernel, range, threads, launcher.binding());
            } else {
                KernelClass.of(kernel).runUnknown(kernel, range, threads);
            }
        } finally {
            loan.repay();
        }
    }

    /** Java needs a binding only to know which resident arrays are used, and that a user's kernel may be copied. */
    static void runOnJavaDevice(Launcher launcher, Kernel kernel, Range range, Report report) {
        if (Scope.isAnyOpen() || !(kernel instanceof Work)) {
            bind(launcher, kernel, report);
        }
        runInJava(launcher, kernel, range, Pool.THREADS, report);
    }

    private static void runAt(Place place, Launcher launcher, Kernel kernel, Range range, Report report) {
        if (place instanceof OpenClPlace device) {
            runOnDevice(device, launcher, kernel, range, report);
        } else {
            runOnJavaDevice(launcher, kernel, range, report);
        }
    }

    /** Gives false if it fell back. */
    private static boolean runOnDevice(OpenClPlace device, Launcher launcher, Kernel kernel, Range range,
        Report report) {
        device.first().openInBackground();
        boolean hasChanged = kernel instanceof Work work && work.adaptTo(device);
        if (launcher.specialization() != null && !hasChanged || bind(launcher, kernel, report)) {
            Job job = launcher.prepare(device, range);
            boolean hasRun = true;
            try {
                hasRun = launcher.launch();
            } finally {
                if (hasRun) {
                    report.ranOn(device, job);
                }
            }
            if (hasRun) {
                History.of(Work.codeOf(kernel)).builtFor(device);
                return true;
            }
        }
        noteRefusal(launcher, kernel, report);
        runInJava(launcher, kernel, range, Pool.THREADS, report);
        return false;
    }

    private static void runAnywhere(Launcher launcher, Kernel kernel, Range range, Report report) {
        History history = History.of(Work.codeOf(kernel));
        long items = range.items();
        if (Scope.isAnyOpen() || history.isWorthBinding(items, !(kernel instanceof Work))) {
            survey(launcher, kernel, range, history, report);
        }
        OpenClPlace keeper = launcher.specialization() == null ? null : Loan.keeperOf(launcher.binding());
        if (keeper != null) {
            report.because("it keeps the arrays");
            runOnDevice(keeper, launcher, kernel, range, report);
            return;
        }
        double work = history.work(items);
        Option option = history.choose(items, work, report);
        long start = report.runNanosSoFar();
        if (option.device() == null) {
            runInJava(launcher, kernel, range, option.threads(), report);
        } else if (!runOnDevice(option.device(), launcher, kernel, range, report)) {
            history.recordRefusal(option);
            return;
        }
        history.record(option, work, Math.max(1, report.runNanosSoFar() - start));
    }

    /** Tells the history whether the kernel translates, what binding it costs, and how much work this launch is. */
    private static void survey(Launcher launcher, Kernel kernel, Range range, History history, Report report) {
        boolean isBound = bind(launcher, kernel, report);
        history.recordBinding(isBound ? null : launcher.refusal(), report.runNanosSoFar());
        if (!isBound) {
            noteRefusal(launcher, kernel, report);
        } else if (history.isWorthEstimating(range.items())) {
            Job job = launcher.prepare(null, range);
            if (launcher.estimate()) {
                history.recordEstimate(range.items(), job.work(), job.bytesUp() + job.bytesDown());
            }
        }
    }
}
