package model;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcl.Batch;
import jcl.Device;
import jcl.Launch;
import jcl.Resident;
import jcl.internal.base.Settings;
import model.World.Keepable;
import model.World.Part;
import model.World.Path;
import model.World.Store;

/** One random run of launches, batches, scopes and Java's own writes, checked against the model after each. */
final class Sequence {
    private static final int ACTIONS = 14;
    /** The longer one is enough to be pinned and locked. */
    private static final int[] LENGTHS = {16, 1 << 17};
    private static final List<Executor> THREADS = Stream.<Executor>generate(() -> Executors.newSingleThreadExecutor(
        task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        })).limit(3).toList();

    private final long seed;
    private final SplittableRandom random;
    private final Device device = Device.best();
    private final World world;
    private final List<Scope> scopes = new ArrayList<>();
    private final List<Work> done = new ArrayList<>();
    private final List<String> history = Collections.synchronizedList(new ArrayList<>());

    private record Scope(Resident resident, List<Keepable> kept) {
    }

    /** A launch or a batch, which may use all those parts. */
    private record Work(Runnable task, List<Part> parts) {
    }

    Sequence(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        world = new World(random, LENGTHS[random.nextInt(200) == 0 ? 1 : 0]);
    }

    void run() {
        try {
            for (int action = 0; action < ACTIONS; action++) {
                int thread = random.nextInt(4 * THREADS.size());
                if (random.nextInt(12) == 0) {
                    runTogether();
                } else if (thread < THREADS.size()) {
                    history.add("on thread " + thread + ":");
                    CompletableFuture.runAsync(this::act, THREADS.get(thread)).join();
                } else {
                    act();
                }
                world.check();
            }
            while (!scopes.isEmpty()) {
                close(pick(scopes));
                world.check();
            }
        } catch (RuntimeException | AssertionError wrong) {
            scopes.forEach(scope -> scope.resident.close());
            throw new AssertionError("seed " + seed + " fails after\n" + String.join("\n", history), wrong);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void act() {
        int choice = random.nextInt(20);
        if (choice < 10) {
            runNewOrAgain(usableParts());
        } else if (choice < 11) {
            useScratch();
        } else if (choice < 14 || scopes.isEmpty()) {
            open();
        } else if (choice < 15) {
            close(pick(scopes));
        } else {
            useScope(pick(scopes), choice - 15);
        }
    }

    /** A batch that runs again may reuse what it found before, whatever has happened to the scopes since. */
    private void runNewOrAgain(List<Part> usable) {
        List<Work> fitting = done.stream().filter(work -> usable.containsAll(work.parts)).toList();
        if (fitting.isEmpty() || random.nextInt(3) > 0) {
            done.add(new Work(work(usable), usable));
            done.get(done.size() - 1).task.run();
            return;
        }
        Runnable task = pick(fitting).task;
        for (int times = 1 + random.nextInt(2); times > 0; times--) {
            task.run();
        }
    }

    private List<Part> usableParts() {
        return world.stores.stream().filter(store -> !store.isUnpushed).map(store -> new Part(store, 0, world.length))
            .toList();
    }

    /** Each thread gets some stores, and halves of others. */
    private void runTogether() {
        int cut = world.length / 2;
        List<List<Part>> shares = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Part part : usableParts()) {
            int owner = random.nextInt(shares.size());
            boolean isCut = random.nextBoolean();
            shares.get(owner).add(new Part(part.store(), 0, isCut ? cut : world.length));
            if (isCut) {
                shares.get((owner + 1) % shares.size()).add(new Part(part.store(), cut, world.length));
            }
        }
        history.add("together:");
        List<Runnable> tasks = new ArrayList<>();
        for (List<Part> share : shares) {
            List<Runnable> own = Stream.generate(() -> work(share)).limit(3).toList();
            Part unkept = share.stream().filter(part -> !part.store().isKept()).findFirst().orElse(null);
            int value = random.nextInt();
            tasks.add(() -> own.forEach(task -> {
                task.run();
                if (unkept != null) {
                    World.check(unkept, false);
                    World.write(unkept, value);
                }
            }));
        }
        CompletableFuture.allOf(Stream.of(0, 1, 2).map(i -> CompletableFuture.runAsync(tasks.get(i), THREADS.get(i)))
            .toArray(CompletableFuture<?>[]::new)).join();
    }

    /** A launch or a batch within those parts. All that is random about it is drawn now. */
    private Runnable work(List<Part> parts) {
        if (parts.isEmpty()) {
            return () -> { };
        }
        Device where = random.nextInt(8) == 0 ? Device.java() : device;
        List<Part> arrays = arraysAmong(parts);
        if (random.nextInt(4) == 0 && !arrays.isEmpty()) {
            return chain(where, arrays);
        }
        if (random.nextInt(3) > 0) {
            Step step = step(parts, parts);
            return () -> expect(where, List.of(step), 0, () -> List.of(where.forEach(step.size(), step.body())));
        }
        List<Step> steps = Stream.generate(() -> step(parts, parts)).limit(2 + random.nextInt(3)).toList();
        return record(where.batch(), steps, random.nextBoolean());
    }

    private static List<Part> arraysAmong(List<Part> parts) {
        return parts.stream().filter(part -> part.store().java instanceof Window.OfArray).toList();
    }

    /** A batch that may fuse: steps of one size over arrays, for some rounds, with a sum at the end of each. */
    private Runnable chain(Device where, List<Part> arrays) {
        int size = world.length >> 1 + random.nextInt(2);
        List<Step> round = new ArrayList<>(List.of(link(pick(arrays), arrays, size)));
        for (int more = 1 + random.nextInt(3); more > 0; more--) {
            round.add(link(random.nextBoolean() ? round.get(round.size() - 1).target() : pick(arrays), arrays, size));
        }
        int rounds = 1 + random.nextInt(3);
        Part summed = link(round.get(round.size() - 1).target(), arrays, size).source();
        Window terms = windowOn(summed);
        boolean isSubmitted = random.nextBoolean();
        long[] sum = new long[1];
        Batch batch = where.batch().repeat(rounds, steps -> {
            round.forEach(step -> steps.forEach(size, step.body()));
            steps.sumLong(size, i -> terms.get(i), sum);
        });
        return () -> {
            boolean hasRun = expect(where, round, rounds, () -> isSubmitted ? batch.submit().join() : batch.run());
            long expected = Arrays.stream(summed.store().truth, summed.first(), summed.end()).asLongStream().sum();
            if (hasRun && sum[0] != expected) {
                throw new AssertionError("the sum of " + summed + " is " + sum[0] + ", not " + expected);
            }
        };
    }

    /** A step from within a part to one of the arrays. Most start where their parts do, so that neighbours line up. */
    private Step link(Part from, List<Part> arrays, int size) {
        Part source = startOf(from, size);
        Part target = startOf(pick(arrays), size);
        target = target.overlaps(source) ? source : target;
        Step.Kind kind = random.nextInt(12) == 0 ? Step.Kind.FAULT
            : random.nextBoolean() ? Step.Kind.OVERWRITE : Step.Kind.UPDATE;
        return new Step(kind, windowOn(source), windowOn(target), source, target, random.nextInt(),
            kind + " " + target + " from " + source);
    }

    private Part startOf(Part part, int size) {
        int first = part.first() + (random.nextInt(5) > 0 ? 0 : random.nextInt(part.end() - part.first() - size + 1));
        return new Part(part.store(), first, first + size);
    }

    private static Window windowOn(Part part) {
        return new Window.OfArray(((Window.OfArray) part.store().java).array(), part.first());
    }

    private Runnable record(Batch batch, List<Step> steps, boolean isSubmitted) {
        steps.forEach(step -> batch.forEach(step.size(), step.body()));
        return () -> expect(batch.device(), steps, 1, () -> isSubmitted ? batch.submit().join() : batch.run());
    }

    /** The rounds are 0 for a launch outside a batch. Gives whether nothing threw. */
    private boolean expect(Device where, List<Step> steps, int rounds, Supplier<List<Launch>> action) {
        history.add((where == device ? "" : "in Java: ") + steps + (rounds > 1 ? " " + rounds + " times" : ""));
        List<Step> sound = steps.stream().takeWhile(step -> step.kind() != Step.Kind.FAULT).toList();
        boolean faults = sound.size() < steps.size();
        for (int round = 0; round < (faults ? 1 : Math.max(rounds, 1)); round++) {
            sound.forEach(Step::applyToModel);
        }
        try {
            List<Launch> launches = action.get();
            launches.forEach(Sequences::count);
            for (int i = 0; i < steps.size(); i++) {
                if (faults || where == device && steps.get(i).mustRunOnDevice() && !launches.get(i).onDevice()) {
                    throw new AssertionError(faults ? "nothing was thrown" : launches.get(i).toString());
                }
            }
        } catch (ArithmeticException | CompletionException thrown) {
            Throwable cause = thrown.getCause() == null ? thrown : thrown.getCause();
            // Hot code in Java throws one shared exception, which has no stack trace and takes no note.
            boolean namesStep = rounds > 0 && cause.getStackTrace().length > 0;
            if (!faults || !(cause instanceof ArithmeticException)
                || namesStep && !cause.getSuppressed()[0].getMessage().contains("of step " + sound.size())) {
                throw thrown;
            }
        }
        return !faults;
    }

    private Step step(List<Part> sources, List<Part> targets) {
        int choice = random.nextInt(16);
        Step.Kind kind = choice < 5 ? Step.Kind.OVERWRITE : choice < 7 ? Step.Kind.DIVIDE
            : choice < 13 ? Step.Kind.UPDATE : choice < 14 ? Step.Kind.FAULT : Step.Kind.UNTRANSLATABLE;
        while (true) {
            int size = world.length >> random.nextInt(4);
            Path to = pick(world.paths);
            Path from = pick(world.paths);
            Part target = within(to.part(), targets, size);
            Part source = within(from.part(), sources, size);
            if (target != null && source != null && (source.equals(target) || !source.overlaps(target))) {
                return new Step(kind, from.window().apply(source.first()), to.window().apply(target.first()), source,
                    target, random.nextInt(), kind + " " + target + " by " + to.name() + " from " + source + " by "
                    + from.name());
            }
        }
    }

    /** Null if the path does not lead to that many of the allowed elements. */
    private Part within(Part reached, List<Part> allowed, int size) {
        Part part = allowed.stream().filter(reached::overlaps).findFirst().orElse(null);
        int first = part == null ? 0 : Math.max(part.first(), reached.first());
        int room = part == null ? -1 : Math.min(part.end(), reached.end()) - first - size;
        int start = first + random.nextInt(Math.max(room, 0) + 1);
        return room < 0 ? null : new Part(part.store(), start, start + size);
    }

    /** The first step fills the scratch array, and the others may use it. Afterwards it holds anything. */
    private void useScratch() {
        Keepable scratch = pick(world.keepables);
        Part part = scratch.parts().get(0);
        Store input = world.stores.get(part.store() == world.stores.get(0) ? 1 : 0);
        if (!(scratch.object() instanceof int[] || scratch.object() instanceof IntBuffer)
            || part.store().isKept() || input.isUnpushed) {
            return;
        }
        Path to = pick(world.paths.stream().filter(path -> path.part().equals(part)).toList());
        List<Step> steps = new ArrayList<>(List.of(new Step(Step.Kind.OVERWRITE, input.java,
            to.window().apply(part.first()), new Part(input, 0, part.end() - part.first()), part, random.nextInt(),
            "fill the scratch " + scratch.name() + " by " + to.name())));
        boolean mayFuse = scratch.object() instanceof int[] && random.nextBoolean();
        for (int more = 1 + random.nextInt(3); mayFuse && more > 0; more--) {
            steps.add(link(part, arraysAmong(usableParts()), world.length >> (random.nextInt(4) == 0 ? 1 : 0)));
        }
        if (!mayFuse) {
            steps.add(step(usableParts(), usableParts()));
            steps.add(step(List.of(part), usableParts()));
        }
        record(device.batch().scratch(scratch.object()), steps, random.nextBoolean()).run();
        World.write(part, random.nextInt());
    }

    private void open() {
        // The check would take another thread's launch, on data that comes to be kept meanwhile, for Java.
        if (random.nextInt(6) == 0 && !Settings.isChecking()) {
            history.add("keep all");
            add(new Scope(device.keepAll(), world.keepables));
            return;
        }
        List<Keepable> kept = Stream.generate(() -> pick(world.keepables)).limit(1 + random.nextInt(6)).toList();
        history.add("keep " + kept.stream().map(Keepable::name).toList());
        add(new Scope(device.keep(kept.get(0).object(), kept.stream().map(Keepable::object).toArray()), kept));
    }

    private void add(Scope scope) {
        scopes.add(scope);
        count(scope, 1);
    }

    private void close(Scope scope) {
        history.add("close " + scope.kept.stream().map(Keepable::name).toList());
        scopes.remove(scope);
        scope.resident.close();
        count(scope, -1);
        world.check();
        world.stores.forEach(store -> store.isUnpushed &= store.isKept());
    }

    private static void count(Scope scope, int change) {
        scope.kept.stream().flatMap(kept -> kept.parts().stream()).forEach(part -> {
            int[] keepers = part.store().keepers;
            Arrays.setAll(keepers, i -> keepers[i] + (i >= part.first() && i < part.end() ? change : 0));
        });
    }

    private void useScope(Scope scope, int choice) {
        Keepable kept = pick(scope.kept);
        if (kept.isLinear() && random.nextInt(3) == 0) {
            useRange(scope, kept, choice);
            return;
        }
        if (choice < 4) {
            history.add("pull " + kept.name());
            scope.resident.pull(kept.object());
            kept.parts().forEach(part -> World.check(part, true));
        }
        Part part = pick(kept.parts());
        // The check would object if a kernel read another row of the same array.
        if (choice == 2 && !Settings.isChecking() && part.end() - part.first() == world.length) {
            history.add("write " + part + " without a push");
            World.write(part, random.nextInt());
            part.store().isUnpushed = true;
        } else if (choice >= 3) {
            history.add("write and push " + kept.name());
            (choice == 3 ? List.of(part) : kept.parts()).forEach(written -> World.write(written, random.nextInt()));
            scope.resident.push(kept.object());
            kept.parts().forEach(pushed -> pushed.store().isUnpushed &= pushed.end() - pushed.first() < world.length);
        }
    }

    private void useRange(Scope scope, Keepable kept, int choice) {
        Part whole = kept.parts().get(0);
        int from = random.nextInt(whole.end() - whole.first());
        int to = from + random.nextInt(whole.end() - whole.first() - from + 1);
        Part part = new Part(whole.store(), whole.first() + from, whole.first() + to);
        history.add((choice < 3 ? "pull " : "write and push ") + part + " of " + kept.name());
        if (choice < 3) {
            scope.resident.pull(kept.object(), from, to);
            World.check(part, true);
        } else {
            World.write(part, random.nextInt());
            scope.resident.push(kept.object(), from, to);
        }
    }
}
