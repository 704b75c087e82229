package jcl.internal.engine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcl.internal.base.Settings;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.kernels.ForEach;
import jcl.internal.resident.ResidentScope;

/**
 * Where one run of a batch goes. A batch of {@link jcl.Device#automatic} is placed whole, as if it were one kernel,
 * since its steps share their copies. Its first run is on the best device, which tells how much work it is.
 */
final class BatchPlacement {
    private static final int MAX_BATCHES_PER_CLASS = 64;
    /** By the code of the first step, and then by a hash of that of all steps. */
    private static final ClassValue<Map<Integer, Placement>> KNOWN = new ClassValue<>() {
        @Override
        protected Map<Integer, Placement> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private AbstractDevice target;
    private String reason = "it is the batch's device";
    /** Null unless the batch is placed. */
    private Placement placement;
    private Candidate choice;
    private double work;
    private final Set<Class<?>> codes = new LinkedHashSet<>();
    private int hash;
    private long items;

    BatchPlacement(AbstractDevice device, boolean isAutomatic, List<Step> steps) {
        target = device;
        if (isAutomatic && device instanceof NativeDevice && !Settings.isPlacementFixed()
            && !ResidentScope.isAnyOpen() && survey(steps, 1) && items > 0) {
            Map<Integer, Placement> known = KNOWN.get(codes.iterator().next());
            placement = known.size() < MAX_BATCHES_PER_CLASS
                ? known.computeIfAbsent(hash, unknown -> new Placement(codes.size())) : known.get(hash);
        }
        if (placement != null && placement.isEstimated()) {
            LaunchReport explanation = new LaunchReport("");
            work = placement.work(items);
            choice = placement.choose(items, work, new RunOfCalls(), explanation);
            target = choice.kind().isDevice() ? choice.device() : AbstractDevice.JAVA;
            reason = target == device ? reason : "for the whole batch, " + explanation.reason();
        }
    }

    /** Gives false if a step is a {@link jcl.Kernel}, which may have been written for the device's groups. */
    private boolean survey(List<Step> steps, long rounds) {
        for (Step step : steps) {
            if (step instanceof Step.Single single && single.kernel() instanceof ForEach) {
                count(BuiltInKernel.codeOf(single.kernel()), rounds * single.range().items());
            } else if (step instanceof Step.Reduce reduce) {
                count(reduce.fold().terms().code(), rounds * reduce.fold().size());
            } else if (!(step instanceof Step.Loop loop) || !survey(loop.body(), rounds * loop.rounds())) {
                return false;
            }
        }
        return true;
    }

    private void count(Class<?> code, long more) {
        codes.add(code);
        hash = 31 * hash + code.hashCode();
        items += more;
    }

    AbstractDevice target() {
        return target;
    }

    String reason() {
        return reason;
    }

    /** The most threads that a step may take in Java. */
    int threads() {
        return choice == null ? ParallelLoop.THREADS : choice.threads();
    }

    /** Takes the reports of a run that has ended, and its time. */
    void record(List<LaunchReport> reports, long nanos) {
        if (placement == null) {
            return;
        }
        if (choice != null) {
            long compiling = reports.stream().mapToLong(report -> report.compileTime().toNanos()).sum();
            placement.record(choice, work, Math.max(1, nanos - compiling), true);
        } else if (target instanceof NativeDevice device) {
            placement.builtFor(device);
            placement.recordEstimate(items, reports.stream().mapToDouble(LaunchReport::work).sum(),
                reports.stream().mapToLong(report -> report.bytesUp() + report.bytesDown()).sum());
            placement.recordArithmetic(items, reports.stream().mapToDouble(LaunchReport::floatWork).sum(),
                reports.stream().mapToDouble(LaunchReport::doubleWork).sum());
        }
    }
}
