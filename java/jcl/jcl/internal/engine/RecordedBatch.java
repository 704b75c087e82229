package jcl.internal.engine;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import jcl.Batch;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;
import jcl.Parallel.DoubleCombiner;
import jcl.Parallel.DoubleTerm;
import jcl.Parallel.FloatCombiner;
import jcl.Parallel.FloatTerm;
import jcl.Parallel.LongCombiner;
import jcl.Parallel.LongTerm;
import jcl.Range;
import jcl.internal.base.Daemons;
import jcl.internal.base.IdentitySets;
import jcl.internal.fallback.Item;
import jcl.internal.kernels.BuiltInKernel;
import jcl.internal.kernels.Fold;
import jcl.internal.kernels.ForEach;
import jcl.internal.kernels.KernelAccess;
import jcl.internal.observe.Profile;
import jcl.internal.resident.ResidentScope;

/** A batch as it is recorded. Each submission becomes a {@link BatchRun}. */
final class RecordedBatch implements Batch {
    private static final Executor THREADS = Daemons.pool("jcl-batch");
    /** Completes when the thread's latest batch has run, without waiting for the user's callbacks. */
    private static final ThreadLocal<CompletableFuture<Void>> LATEST =
        ThreadLocal.withInitial(() -> CompletableFuture.completedFuture(null));

    private final AbstractDevice device;
    private final boolean isAutomatic;
    private final List<Step> steps = new ArrayList<>();
    private final Set<Object> scratch = IdentitySets.create();
    private int stepCount;
    /** Null if something was recorded since the latest run. */
    private BatchRun.Recording recording;

    RecordedBatch(AbstractDevice device, boolean isAutomatic) {
        this.isAutomatic = isAutomatic;
        this.device = device;
    }

    @Override
    public Batch forEach(int size, Body body) {
        return add(new ForEach().of(body), Range.of(size));
    }

    @Override
    public Batch forEach(int width, int height, Body2D body) {
        return add(new ForEach().of(body), Range.of(width, height));
    }

    @Override
    public Batch forEach(int width, int height, int depth, Body3D body) {
        return add(new ForEach().of(body), Range.of(width, height, depth));
    }

    @Override
    public Batch execute(Kernel kernel, Range range) {
        return add(KernelAccess.copy(Objects.requireNonNull(kernel, "kernel"), null),
            Objects.requireNonNull(range, "range"));
    }

    @Override
    public Batch sumLong(int size, LongTerm term, long[] result) {
        return add(Fold.sumLong(size, term), result);
    }

    @Override
    public Batch minLong(int size, LongTerm term, long[] result) {
        return add(Fold.minLong(size, term), result);
    }

    @Override
    public Batch maxLong(int size, LongTerm term, long[] result) {
        return add(Fold.maxLong(size, term), result);
    }

    @Override
    public Batch reduceLong(int size, long identity, LongTerm term, LongCombiner combiner, long[] result) {
        return add(Fold.reduceLong(size, identity, term, combiner), result);
    }

    @Override
    public Batch sumDouble(int size, DoubleTerm term, double[] result) {
        return add(Fold.sumDouble(size, term), result);
    }

    @Override
    public Batch minDouble(int size, DoubleTerm term, double[] result) {
        return add(Fold.minDouble(size, term), result);
    }

    @Override
    public Batch maxDouble(int size, DoubleTerm term, double[] result) {
        return add(Fold.maxDouble(size, term), result);
    }

    @Override
    public Batch reduceDouble(int size, double identity, DoubleTerm term, DoubleCombiner combiner, double[] result) {
        return add(Fold.reduceDouble(size, identity, term, combiner), result);
    }

    @Override
    public Batch sumFloat(int size, FloatTerm term, float[] result) {
        return add(Fold.sumFloat(size, term), result);
    }

    @Override
    public Batch minFloat(int size, FloatTerm term, float[] result) {
        return add(Fold.minFloat(size, term), result);
    }

    @Override
    public Batch maxFloat(int size, FloatTerm term, float[] result) {
        return add(Fold.maxFloat(size, term), result);
    }

    @Override
    public Batch reduceFloat(int size, float identity, FloatTerm term, FloatCombiner combiner, float[] result) {
        return add(Fold.reduceFloat(size, identity, term, combiner), result);
    }

    @Override
    public Batch argMin(int size, DoubleTerm term, int[] result) {
        return add(Fold.argMin(size, term), result);
    }

    @Override
    public Batch argMax(int size, DoubleTerm term, int[] result) {
        return add(Fold.argMax(size, term), result);
    }

    @Override
    public Batch repeat(int rounds, Consumer<Batch> round) {
        return addLoop(null, rounds, round);
    }

    @Override
    public Batch repeatWhile(int[] condition, int maxRounds, Consumer<Batch> round) {
        requireElement(condition, "condition");
        return addLoop(condition, maxRounds, round);
    }

    @Override
    public Batch scratch(Object first, Object... more) {
        recording = null;
        scratch.addAll(ResidentScope.leavesOf(first, more));
        return this;
    }

    @Override
    public CompletableFuture<List<Launch>> submit() {
        BatchRun run = snapshot();
        ResidentScope.Proxy scopes = ResidentScope.proxyOfThisThread();
        BatchFuture result = new BatchFuture(run);
        CompletableFuture<Void> hasRun = new CompletableFuture<>();
        Item outer = Item.running();
        Runnable task = () -> Item.runWithin(outer, () -> runInBackground(run, scopes, hasRun, result));
        LATEST.get().thenRunAsync(task, THREADS).exceptionally(noThread -> {
            hasRun.complete(null);
            result.end(null, noThread);
            return null;
        });
        LATEST.set(hasRun);
        return result;
    }

    @Override
    public List<Launch> run() {
        LATEST.get().join();
        return snapshot().run(true);
    }

    @Override
    public Device device() {
        return device;
    }

    private static void runInBackground(BatchRun run, ResidentScope.Proxy scopes, CompletableFuture<Void> hasRun,
        BatchFuture result) {
        try {
            // A callback that ran on this pooled thread may have submitted this very batch.
            LATEST.remove();
            List<Launch> launches;
            scopes.begin();
            try {
                launches = run.run(false);
            } finally {
                scopes.end();
                hasRun.complete(null);
            }
            result.end(launches, null);
        } catch (Throwable thrown) {
            result.end(null, thrown);
        }
    }

    private BatchRun snapshot() {
        recording = recording != null ? recording : new BatchRun.Recording(steps, stepCount, scratch);
        return new BatchRun(new BatchPlacement(device, isAutomatic, steps), recording);
    }

    private Batch add(Kernel kernel, Range range) {
        Profile.recorded(BuiltInKernel.codeOf(kernel));
        return add(new Step.Single(stepCount++, kernel, range));
    }

    private Batch add(Fold fold, Object result) {
        requireElement(result, "result");
        Profile.recorded(fold.terms().code());
        return add(new Step.Reduce(stepCount++, fold, result));
    }

    private Batch addLoop(int[] condition, int rounds, Consumer<Batch> round) {
        if (rounds < 0) {
            throw new IllegalArgumentException("a batch cannot repeat a negative number of rounds: " + rounds);
        }
        int first = steps.size();
        int firstNumber = stepCount;
        Step loop = null;
        try {
            round.accept(this);
            loop = new Step.Loop(List.copyOf(steps.subList(first, steps.size())), rounds, condition);
        } finally {
            steps.subList(first, steps.size()).clear();
            recording = null;
            stepCount = loop == null ? firstNumber : stepCount;
        }
        return add(loop);
    }

    private Batch add(Step step) {
        steps.add(step);
        recording = null;
        return this;
    }

    private static void requireElement(Object array, String name) {
        if (Array.getLength(Objects.requireNonNull(array, name)) == 0) {
            throw new IllegalArgumentException("the array for the " + name + " has no element 0");
        }
    }
}
