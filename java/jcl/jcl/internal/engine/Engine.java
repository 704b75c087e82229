package jcl.internal.engine;

import java.util.Objects;
import jcl.Kernel;
import jcl.Launch;
import jcl.Range;
import jcl.internal.base.Rethrow;
import jcl.internal.fallback.ItemFault;
import jcl.internal.kernels.FinalCombine;
import jcl.internal.kernels.Reduction;
import jcl.internal.runtime.Residency;

/** Takes each single launch of the {@code jcl} API, and remembers the latest launch of each thread. */
public final class Engine {
    private static final ThreadLocal<Launch> LAST = new ThreadLocal<>();

    private Engine() {
    }

    public static Launch lastLaunch() {
        return LAST.get();
    }

    public static void setLastLaunch(Launch launch) {
        LAST.set(launch);
    }

    static Launch run(Kernel kernel, Range range, AbstractDevice device) {
        try (Launcher launcher = Launcher.acquire()) {
            return run(launcher, kernel, range, device, null, null);
        }
    }

    /**
     * @param launcher may have the kernel bound already
     * @param reduction null unless this is its first launch
     * @param held null unless a {@link LoopRun} holds the arrays
     */
    static LaunchReport run(Launcher launcher, Kernel kernel, Range range, AbstractDevice device, Reductions reduction,
        Residency held) {
        Objects.requireNonNull(kernel, "kernel");
        Objects.requireNonNull(range, "range");
        LaunchReport report =
            new LaunchReport(held == null ? "the caller named it" : "it keeps the arrays between the method's loops");
        try {
            launcher.singleLaunch().launchOn(device, launcher, kernel, range, report, reduction, held);
        } catch (ItemFault fault) {
            throw Rethrow.unchecked(fault.toException(describeItem(kernel, range, fault, report.onDevice())));
        } finally {
            LAST.set(report);
        }
        return report;
    }

    static String describeItem(Kernel kernel, Range range, ItemFault fault, boolean onDevice) {
        if (kernel instanceof FinalCombine) {
            return "the combiner";
        }
        return kernel instanceof Reduction reduction ? reduction.describe(fault.globalId()[0], onDevice)
            : fault.describeItem(range.dimensions());
    }
}
