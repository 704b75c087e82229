package jcl.internal.engine;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcl.Kernel;
import jcl.Launch;
import jcl.Range;
import jcl.internal.base.Refusal;
import jcl.internal.base.Rethrow;
import jcl.internal.fallback.ItemFault;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.kernels.FinalCombine;
import jcl.internal.kernels.Fold;
import jcl.internal.kernels.Reduction;
import jcl.internal.observe.Events;
import jcl.internal.observe.Profile;
import jcl.internal.resident.KeptObjects;
import jcl.internal.resident.Reachability;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.DeviceException;
import jcl.internal.runtime.DeviceQueue;
import jcl.internal.runtime.Forced;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.Outcome;
import jcl.internal.runtime.Residency;

/**
 * One run of a batch's steps. They are queued on the device without waiting. A step that falls back waits for those
 * before it, runs in Java, and leaves those after it to a new queue.
 */
final class BatchRun extends KernelLaunch {
    /** After so many launches the run looks for a fault, so that a long loop ends soon after one. */
    private static final int MAX_UNCONFIRMED = 4096;

    private final BatchPlacement place;
    private final AbstractDevice target;
    private final Recording recording;
    /** Holds the arrays that no scope keeps; null in Java. */
    private final Residency own;
    /** By the step's number; null until it has run. */
    private final LaunchReport[] reports;
    /** Likewise, its latest launch, or null. Runs may race for an element, since each checks what it finds. */
    private final RepeatedLaunch[] launches;
    /** By step. The rounds of a reduction share its scratch. */
    private final Map<Step, Reduction> reductions = new IdentityHashMap<>();
    private final Consumer<Class<?>> yielder = this::yieldTo;
    /** Null while nothing is queued. */
    private DeviceQueue queue;
    private final List<Queued> queued = new ArrayList<>();
    /** The launch under way; after an {@link ItemFault}, the launch that it belongs to. */
    private Turn current;
    private boolean isFaultFromDevice;
    private long bytesDown;
    private long planningNanos;
    private boolean mayQueue;
    /** See {@link RepeatedLaunch#user}. A pooled thread uses the scopes only for one run. */
    private Object user;
    private volatile boolean isCancelled;

    /** One launch of a step. The round is that of the innermost loop, or -1 outside all. */
    private record Turn(int step, int round, Kernel kernel, Range range) {
    }

    private record Queued(Turn turn, FaultSource faults) {
    }

    /** What a batch held when it was submitted. Its runs share it until something more is recorded. */
    static final class Recording {
        private final List<Step> steps;
        private final int stepCount;
        private final List<Object> scratch;
        /** Held weakly, since they refer to data that the steps' fields may have let go of. */
        private volatile WeakReference<RepeatedLaunch[]> launches = new WeakReference<>(null);
        private volatile List<Step> lastingPlan;
        private volatile boolean hasRun;

        Recording(List<Step> steps, int stepCount, Collection<Object> scratch) {
            this.steps = List.copyOf(steps);
            this.stepCount = stepCount;
            this.scratch = List.copyOf(scratch);
        }

        private RepeatedLaunch[] holdLaunches() {
            RepeatedLaunch[] held = launches.get();
            if (held == null) {
                held = new RepeatedLaunch[stepCount];
                launches = new WeakReference<>(held);
            }
            return held;
        }
    }

    BatchRun(BatchPlacement place, Recording recording) {
        this.place = place;
        target = place.target();
        this.recording = recording;
        reports = new LaunchReport[recording.stepCount];
        launches = recording.holdLaunches();
        own = target instanceof NativeDevice device ? new Residency(device.first()) : null;
        for (int i = 0; own != null && i < recording.scratch.size(); i++) {
            own.keepScratch(recording.scratch.get(i));
        }
    }

    /** If it may queue, steps that use only kept arrays and cannot fault may still be running afterwards. */
    List<Launch> run(boolean mayQueue) {
        this.mayQueue = mayQueue;
        user = mayQueue ? Thread.currentThread() : new Object();
        long start = System.nanoTime();
        try {
            try {
                runAll(own == null || Forced.PLAIN.isSet() ? recording.steps : plan(), -1);
            } finally {
                // If this throws too, its fault is the earlier one, and rightly takes the other's place.
                drain(false);
            }
        } catch (ItemFault fault) {
            throw Rethrow.unchecked(fault.toException(
                Engine.describeItem(current.kernel, current.range, fault, isFaultFromDevice) + " of step "
                    + current.step + (current.round < 0 ? "" : ", in round " + current.round)));
        }
        recording.hasRun = true;
        Arrays.setAll(reports, i -> reports[i] != null ? reports[i] : new LaunchReport("it ran for no round"));
        if (reports.length > 0) {
            reports[0].addEarlierCompileNanos(planningNanos);
            reports[reports.length - 1].addBytesDown(bytesDown);
        }
        if (!isCancelled) {
            place.record(Arrays.asList(reports), System.nanoTime() - start);
        }
        return List.of(reports);
    }

    /** No more steps start. Any thread may call it. */
    void cancel() {
        isCancelled = true;
    }

    private List<Step> plan() {
        if (recording.lastingPlan != null) {
            return recording.lastingPlan;
        }
        try (Launcher trials = Launcher.acquire()) {
            Fusion fusion = new Fusion(trials);
            List<Step> planned = fusion.plan(recording.steps, recording.scratch);
            if (fusion.isPlanLasting()) {
                recording.lastingPlan = planned;
            }
            planningNanos = fusion.translationNanos();
            return planned;
        }
    }

    private void runAll(List<? extends Step> list, int round) {
        for (int i = 0; i < list.size() && !isCancelled; i++) {
            Step step = list.get(i);
            if (queued.size() >= MAX_UNCONFIRMED) {
                confirm();
            }
            if (step instanceof Step.Single single) {
                Turn turn = new Turn(single.number(), round, single.kernel(), single.range());
                if (!repeat(turn, 1)) {
                    runTurn(turn);
                }
            } else if (step instanceof Step.Reduce reduce) {
                runReduction(reduce, round);
            } else if (step instanceof Step.Loop loop) {
                runLoop(loop);
            } else if (!runFused((Step.Fused) step, round)) {
                runAll(((Step.Fused) step).parts(), round);
            }
        }
    }

    private void runLoop(Step.Loop loop) {
        for (int round = 0; round < loop.rounds() && !isCancelled && holds(loop.condition()); round++) {
            runAll(loop.body(), round);
        }
    }

    private boolean holds(int[] condition) {
        if (condition == null) {
            return true;
        }
        confirm();
        try {
            if (queue != null) {
                synchronized (target.residency()) {
                    own.pull(condition, 0, 1);
                }
            }
            ResidentScope.allOpen().forEach(scope -> scope.residency().pull(condition, 0, 1));
        } catch (DeviceException problem) {
            throw Launcher.failure(target, problem.getMessage());
        }
        return condition[0] != 0;
    }

    /** Throws the fault of any step so far. */
    private void confirm() {
        try {
            if (queue != null && !queue.confirm()) {
                drain(true);
            }
            queued.clear();
        } catch (DeviceException problem) {
            throw Launcher.failure(target, problem.getMessage());
        }
    }

    private void runReduction(Step.Reduce step, int round) {
        Reduction reduction = reductionFor(step, step.fold());
        long[] results = reduction.results();
        runTurn(new Turn(step.number(), round, reduction, reduction.range()));
        if (own != null && reduction.results() != results) {
            // It has run in Java, which lays the results out in another way.
            reductions.remove(step);
            own.release(results);
        }
        runTurn(new Turn(step.number(), round, reduction.finalCombine(step.result()), FinalCombine.RANGE));
    }

    /** Gives false, and runs nothing, if the steps cannot be fused after all or the device refuses their kernel. */
    private boolean runFused(Step.Fused fused, int round) {
        int first = ((Step.Single) fused.parts().get(0)).number();
        Reduction reduction = fused.fold() == null ? null : reductionFor(fused, fused.fold());
        Turn turn = reduction == null ? new Turn(first, round, fused.kernel(), fused.range())
            : new Turn(first, round, reduction, reduction.range());
        if (!repeat(turn, fused.parts().size()) && !launchFused(fused, turn)) {
            return false;
        }
        if (fused.parts().get(fused.parts().size() - 1) instanceof Step.Reduce last) {
            runTurn(new Turn(last.number(), round, reduction.finalCombine(last.result()), FinalCombine.RANGE));
        }
        return true;
    }

    private boolean launchFused(Step.Fused fused, Turn turn) {
        LaunchReport turnReport = new LaunchReport(place.reason());
        current = turn;
        try (Launcher bound = Launcher.acquire()) {
            bound.bindsStepsOf(own);
            Fusion fusion = new Fusion(bound);
            if (!fusion.holds(fused) || fused.fold() != null && !fusion.bindPlain(turn.kernel)) {
                return false;
            }
            turnReport.addCompileNanos(fusion.translationNanos());
            bound.discardStoresTo(fused.deadScratch());
            if (!enqueue((NativeDevice) target, bound, turnReport)) {
                return false;
            }
        }
        end(turn, BuiltInKernel.codeOf(turn.kernel), fused.parts().size(), turnReport);
        return true;
    }

    /** Launches so many fused steps as they last were. Gives false, and runs nothing, unless that still holds. */
    private boolean repeat(Turn turn, int parts) {
        RepeatedLaunch known = launches[turn.step];
        if (known == null || !known.holds(turn.kernel, target, user) || !openQueue(known.device())) {
            return false;
        }
        LaunchReport turnReport = new LaunchReport(place.reason());
        current = turn;
        try (Launcher bare = Launcher.acquire()) {
            if (!settleQueued(bare.repeat(known, turn.range, queue), bare.request(), known.faults(), turnReport)) {
                return false;
            }
        }
        end(turn, known.code(), parts, turnReport);
        return true;
    }

    private void end(Turn turn, Class<?> code, int parts, LaunchReport turnReport) {
        turnReport.end();
        Events.launched(code, turn.range.items(), turnReport);
        note(turn, turnReport);
        for (int part = 1; part < parts; part++) {
            note(new Turn(turn.step + part, turn.round, turn.kernel, turn.range),
                turnReport.forStepFusedWith(turn.step));
        }
    }

    private Reduction reductionFor(Step step, Fold fold) {
        return reductions.computeIfAbsent(step, unknown -> {
            Reduction reduction = new Reduction(fold);
            if (target instanceof NativeDevice device) {
                reduction.adaptTo(device.isDiscrete());
                own.keepScratch(reduction.results());
            }
            return reduction;
        });
    }

    private void runTurn(Turn turn) {
        LaunchReport turnReport = new LaunchReport(place.reason());
        if (turn.kernel instanceof FinalCombine) {
            turnReport.asSecondStage();
        }
        current = turn;
        try (Launcher acquired = Launcher.acquire()) {
            launch(acquired, turn.kernel, turn.range, turnReport);
        } finally {
            note(turn, turnReport);
        }
    }

    /** A step's report describes its latest round, apart from the totals, and never a reduction's second launch. */
    private void note(Turn turn, LaunchReport turnReport) {
        LaunchReport earlier = reports[turn.step];
        if (turn.kernel instanceof FinalCombine) {
            earlier.add(turnReport);
        } else {
            reports[turn.step] = earlier == null ? turnReport : turnReport.add(earlier);
        }
        Engine.setLastLaunch(reports[turn.step]);
    }

    @Override
    protected NativeDevice firstDevice() {
        threadLimit = place.threads();
        return startAt(target);
    }

    @Override
    protected Refusal runOnDevice(NativeDevice device) {
        launcher.bindsStepsOf(own);
        launcher.beforeInitializers(yielder);
        if (!bind() || !enqueue(device, launcher, report)) {
            bringArraysBack();
            return launcher.refusal();
        }
        if (launcher.handedBack() != null) {
            bringArraysBack();
            runHandedBack();
        }
        return null;
    }

    /** Lets Java see what the steps so far have written. */
    private void bringArraysBack() {
        drain(true);
        own.evictAll();
    }

    /** Queues the current turn, whose kernel is bound. Gives false if the device refuses it. */
    private boolean enqueue(NativeDevice device, Launcher bound, LaunchReport turnReport) {
        // Java may have to undo such a step, or to finish it.
        boolean runsAlone = bound.specialization().handBacks().mayTakeLaunch() || bound.binding().journal() != null;
        if (runsAlone) {
            bringArraysBack();
        }
        LaunchRequest request = bound.prepare(device, current.range).share(null);
        if (current.range.items() > 0 && !runsAlone && openQueue(device)) {
            Outcome outcome = bound.run(queue);
            FaultSource faults = FaultSource.of(bound.binding());
            if (outcome == Outcome.DONE && isLikelyToRecur()) {
                launches[current.step] = bound.toRepeat(user, faults);
            }
            return settleQueued(outcome, request, faults, turnReport);
        }
        Outcome outcome = bound.run(null);
        if (outcome == Outcome.REFUSED) {
            return false;
        }
        turnReport.ranOn(device, request);
        if (outcome == Outcome.FAULTED) {
            isFaultFromDevice = true;
            throw bound.exceptionFor(request.fault());
        }
        return true;
    }

    /** A reduction's kernels are new in each run, and so is the user of a submitted batch. */
    private boolean isLikelyToRecur() {
        return (recording.hasRun && mayQueue || current.round > 0) && !(current.kernel instanceof Reduction)
            && !(current.kernel instanceof FinalCombine);
    }

    /** Takes the outcome of the current turn, which was given to the queue. Gives false if it was refused. */
    private boolean settleQueued(Outcome outcome, LaunchRequest request, FaultSource faults, LaunchReport turnReport) {
        while (queued.size() < queue.stepCount()) {
            queued.add(new Queued(current, faults));
        }
        if (outcome == Outcome.REFUSED) {
            return false;
        }
        turnReport.ranOn((NativeDevice) target, request);
        if (outcome == Outcome.FAULTED) {
            drain(false);
        }
        return true;
    }

    /** A static initialiser that a step triggers runs after the earlier steps, and sees what they wrote. */
    private void yieldTo(Class<?> initialized) {
        if (KeptObjects.areIn(own) || !own.isEmpty() && !Reachability.among(initialized, own.keptLeaves()).isEmpty()) {
            bringArraysBack();
        }
    }

    /** If the device cannot be opened, a plain launch finds that out too, and is refused with the reason. */
    private boolean openQueue(NativeDevice device) {
        try {
            queue = queue != null ? queue : DeviceQueue.forBatch(device.residency(), own);
            return true;
        } catch (DeviceException cannotOpen) {
            return false;
        }
    }

    /** Ends the queue, brings its arrays back, and throws the fault of any step in it. */
    private void drain(boolean needsScratch) {
        if (queue == null) {
            return;
        }
        DeviceQueue finishing = queue;
        queue = null;
        LaunchRequest request = new LaunchRequest();
        long start = System.nanoTime();
        Outcome outcome = finishing.finish(request, needsScratch, mayQueue);
        Profile.moved("end of batch", target, 0, request.bytesDown(), start);
        Queued faulted = outcome == Outcome.FAULTED ? queued.get(request.faultStep()) : null;
        queued.clear();
        bytesDown += request.bytesDown();
        if (outcome == Outcome.FAILED) {
            throw Launcher.failure(target, request.reason());
        }
        if (faulted != null) {
            current = faulted.turn;
            isFaultFromDevice = true;
            throw faulted.faults.exceptionFor(request.fault());
        }
    }
}
