package jcl.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import jcl.Kernel;
import jcl.Range;
import jcl.internal.base.IdentitySets;
import jcl.internal.guard.OwnFields;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.kernels.ForEach;
import jcl.internal.kernels.Reduction;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.translation.Memory;

/**
 * Plans which steps of a batch run as one launch, before the first of them runs.
 *
 * <p>Neighbouring lambdas over the same range are translated as one kernel. If no item of that kernel touches what
 * another writes, it gives what the steps would; and if none can fault, nothing shows that they were fused. A step that
 * runs in Java may change the fields that this depends on, so {@link #holds} is asked again at each launch.
 */
final class Fusion {
    /** The translator lets a method nest within itself only so often. */
    private static final int MAX_PARTS = 8;
    /** Items of fewer operations than this are bound by memory, whose traffic fusing saves. */
    private static final double LIGHT_ITEM = 200;
    /** Otherwise it saves only a launch, which is not worth the loss of a long kernel's rewrites. */
    private static final double SHORT_LAUNCH = 1e9;
    /** A GPU gives each of so few long items a team, and spends much of the launch in starting and ending. */
    private static final int FEW_ITEMS = 1 << 14;
    /** By lambda: whether it used only arrays when first seen. Binding objects is too slow to do for a trial. */
    private static final ClassValue<AtomicReference<Boolean>> USES_ONLY_ARRAYS = new ClassValue<>() {
        @Override
        protected AtomicReference<Boolean> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    private final Launcher launcher;
    /** Of the kernel that {@link #holds} was last asked about. */
    private double work;
    private boolean hasFused;
    private boolean isPlanLasting = true;
    /** The scratch arrays that none of the steps seen so far reads. They are seen from the last to the first. */
    private final Set<Object> dead = IdentitySets.create();
    private long translationNanos;

    /** Ends a trial at a static initialiser, which must run after the steps before its own. */
    private static final class TooEarly extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Until the launcher is closed, it runs no static initialiser. */
    Fusion(Launcher launcher) {
        this.launcher = launcher;
        launcher.beforeInitializers(type -> {
            throw new TooEarly();
        });
    }

    List<Step> plan(List<Step> steps, List<Object> scratch) {
        List<Step> planned = group(steps);
        isPlanLasting &= !hasFused || scratch.isEmpty();
        // Any other kind of step might change which arrays the later ones read.
        if (hasFused && !scratch.isEmpty() && planned.stream().allMatch(this::isPlain)) {
            // A buffer's bytes may be read through another view.
            scratch.stream().filter(leaf -> leaf.getClass().isArray()).forEach(dead::add);
            findDeadScratch(planned);
        }
        return planned;
    }

    /** Whether the steps may be fused now. If so, their kernel stays bound. */
    boolean holds(Step.Fused fused) {
        if (!bindPlain(fused.kernel())) {
            return false;
        }
        LaunchRequest request = launcher.prepare(null, fused.range());
        boolean isFusable = launcher.isFusable();
        work = request.work();
        // A reduction has few items and no rewrites, which suits only light terms.
        return isFusable && (work < LIGHT_ITEM * fused.range().items() || fused.fold() == null && work < SHORT_LAUNCH);
    }

    /** Whether it translates, hands nothing back, and uses only arrays. */
    boolean bindPlain(Kernel kernel) {
        try {
            launcher.bind(kernel, "run", OwnFields.RACE);
        } catch (TooEarly initializerIsDue) {
            isPlanLasting = false;
            return false;
        }
        translationNanos += launcher.translationNanos();
        if (!launcher.knowsAllCode()) {
            return false;
        }
        List<Memory> memories = launcher.specialization().memories();
        for (int i = 0; i < memories.size(); i++) {
            Memory memory = memories.get(i);
            if (memory.isTable() || memory.kind() == Memory.Kind.COLUMN || memory.kind() == Memory.Kind.STATIC) {
                return false;
            }
        }
        return true;
    }

    /** Whether the plan may serve the batch's later runs. Which scratch is dead must be found anew each time. */
    boolean isPlanLasting() {
        return isPlanLasting;
    }

    long translationNanos() {
        return translationNanos;
    }

    private List<Step> group(List<Step> steps) {
        List<Step> planned = new ArrayList<>(steps.size());
        for (Step step : steps) {
            Step.Fused longer = planned.isEmpty() ? null : join(planned.get(planned.size() - 1), step);
            if (longer != null && holds(longer) && !addsSecondHeavyPart(longer, step)) {
                hasFused = true;
                planned.set(planned.size() - 1, longer);
            } else if (step instanceof Step.Loop loop) {
                planned.add(new Step.Loop(group(loop.body()), loop.rounds(), loop.condition()));
            } else {
                planned.add(step);
            }
        }
        return planned;
    }

    /**
     * Call just after {@link #holds}. Two long loops may each want a rewrite of their own, which is worth more than a
     * launch. Two calls of one lambda, over few items, want the same.
     */
    private boolean addsSecondHeavyPart(Step.Fused fused, Step last) {
        double light = LIGHT_ITEM * fused.range().items();
        double whole = work;
        boolean repeats = fused.range().items() <= FEW_ITEMS && fused.range().dimensions() == 1
            && codeOf(fused.parts().get(fused.parts().size() - 2)) == codeOf(last);
        if (repeats || whole < 2 * light || !bindPlain(kernelOf(last))) {
            return false;
        }
        LaunchRequest request = launcher.prepare(null, fused.range());
        return launcher.isFusable() && request.work() > light && whole - request.work() > light;
    }

    /** Null unless the two are worth a trial. */
    private Step.Fused join(Step earlier, Step next) {
        if (earlier instanceof Step.Single single && single.kernel() instanceof ForEach kernel) {
            return append(List.of(single), kernel, single.range(), next);
        }
        return earlier instanceof Step.Fused fused && fused.fold() == null && fused.parts().size() < MAX_PARTS
            ? append(fused.parts(), fused.kernel(), fused.range(), next) : null;
    }

    private Step.Fused append(List<Step> parts, ForEach kernel, Range range, Step next) {
        Step.Reduce reduce = next instanceof Step.Reduce last && !last.fold().hasUsersCombiner() ? last : null;
        ForEach added = null;
        if (reduce != null && isSame(range, Range.of(reduce.fold().size()))) {
            added = ForEach.overTerms(reduce.fold());
        } else if (next instanceof Step.Single single && single.kernel() instanceof ForEach body
            && isSame(range, single.range()) && usesOnlyArrays(body)) {
            added = body;
        }
        if (added == null || parts.size() == 1 && !usesOnlyArrays(kernel)) {
            return null;
        }
        List<Step> all = new ArrayList<>(parts);
        all.add(next);
        return new Step.Fused(all, kernel.then(added), range, reduce == null ? null : kernel.feeding(reduce.fold()),
            IdentitySets.create());
    }

    private static boolean isSame(Range one, Range other) {
        return one.items() > 0 && one.items() == other.items() && one.dimensions() == other.dimensions()
            && one.globalSize(0) == other.globalSize(0) && one.globalSize(1) == other.globalSize(1);
    }

    private boolean usesOnlyArrays(ForEach kernel) {
        AtomicReference<Boolean> known = USES_ONLY_ARRAYS.get(BuiltInKernel.codeOf(kernel));
        if (known.get() == null) {
            boolean isPlain = bindPlain(kernel);
            if (launcher.specialization() == null && launcher.refusal() == null) {
                // An initialiser is due, so the next batch must ask again.
                return false;
            }
            known.set(isPlain);
        }
        return known.get();
    }

    private void findDeadScratch(List<Step> steps) {
        for (int i = steps.size() - 1; i >= 0 && !dead.isEmpty(); i--) {
            Step step = steps.get(i);
            if (step instanceof Step.Fused fused) {
                fused.deadScratch().addAll(dead);
            }
            // In a loop, each step comes after every other.
            noteReads(step);
            if (step instanceof Step.Loop loop) {
                findDeadScratch(loop.body());
            }
        }
    }

    private boolean isPlain(Step step) {
        return step instanceof Step.Loop loop ? loop.body().stream().allMatch(this::isPlain)
            : bindPlain(kernelOf(step));
    }

    private static Class<?> codeOf(Step step) {
        return BuiltInKernel.codeOf(kernelOf(step));
    }

    private static Kernel kernelOf(Step step) {
        if (step instanceof Step.Reduce reduce) {
            return new Reduction(reduce.fold());
        }
        return step instanceof Step.Fused fused ? fused.kernel() : ((Step.Single) step).kernel();
    }

    private void noteReads(Step step) {
        if (step instanceof Step.Loop loop) {
            dead.remove(loop.condition());
            loop.body().forEach(this::noteReads);
            return;
        }
        if (dead.isEmpty() || !bindPlain(kernelOf(step))) {
            dead.clear();
            return;
        }
        List<Memory> memories = launcher.specialization().memories();
        for (int i = 0; i < memories.size(); i++) {
            if (memories.get(i).isRead() && memories.get(i).isRows()) {
                dead.clear();
            } else if (memories.get(i).isRead()) {
                dead.remove(launcher.binding().memories()[i]);
            }
        }
    }
}
