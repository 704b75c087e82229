package runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import jcl.Device;
import jcl.Launch;
import jcl.Range;
import jcl.Resident;
import jcl.internal.engine.LaunchReport;
import jcl.internal.resident.KeptObjects;
import jcl.internal.resident.ResidentScope;
import jcl.internal.runtime.Forced;
import soak.Chores;

/** Fails each driver call and allocation in turn under the public API, with tests/c/preload/mishaps.c preloaded. */
public final class Mishaps {
    private static final int SIZE = 1024;
    private static final int MAX_MISSES = 8;
    private static final Map<String, Integer> OUTCOMES = new TreeMap<>();

    private Mishaps() {
    }

    /** Dies while its second kernel is saved. */
    public static final class Killed {
        private Killed() {
        }

        public static void main(String[] arguments) throws InterruptedException {
            start();
            OnDevice.square(new int[SIZE], new int[SIZE]);
            dieWhileWriting();
            OnDevice.smear(8, new int[64], new int[64]);
            Thread.sleep(60_000);
        }
    }

    /** Sweeps the soak's programs, each of which must give its answer or an IllegalStateException. */
    public static final class InChores {
        private static final int LARGE_LOOP = 1 << 15;

        private InChores() {
        }

        public static void main(String[] arguments) {
            start();
            System.setProperty("jcl.placement", "device");
            Forced.set(Forced.COPIES);
            for (String name : List.of("ranges", "kept objects", "condition", "argMax", "hand-back", "stored objects",
                "grid")) {
                sweepChore(name, SIZE, launch -> true);
            }
            sweepChore("queued", SIZE, LaunchReport::wasQueued);
            sweepChore("fused rounds", SIZE, launch -> launch.reason().contains("fused"));
            sweepChore("held arrays", LARGE_LOOP, launch -> launch.reason().contains("keeps the arrays"));
            sweepChore("undone loop", LARGE_LOOP, launch -> launch.reason().contains("keeps the arrays"));
            sweepChore("streams", LARGE_LOOP, launch -> true);
            Forced.set(Forced.COPIES, Forced.PIECES, Forced.FUNCTIONS);
            sweepChore("row sums", SIZE, launch -> launch.source().contains("jcl_part"));
            Forced.set(Forced.COPIES, Forced.TEAMS);
            sweepChore("row sums", SIZE, launch -> launch.rewrites().contains("teams"));
            System.out.println(OUTCOMES);
        }

        /** Some launch must show that the chore takes the path that it is meant for. */
        private static void sweepChore(String name, int size, Predicate<LaunchReport> showsPath) {
            Device device = Device.best();
            List<LaunchReport> launches = new ArrayList<>();
            Runnable undisturbed = () -> new Chores(device, 0, launch -> launches.add(OnDevice.checked(launch)))
                .run(name, size);
            undisturbed.run();
            OnDevice.require(launches.stream().anyMatch(showsPath), name + " took another path: " + launches);
            int failures = 0;
            // The same program may make more calls another time, as when it takes another kind of team.
            for (int point = 1, misses = 0; misses < MAX_MISSES; point++) {
                for (boolean isLasting : new boolean[] {false, true}) {
                    Attempt attempt = attempt(name, point, isLasting,
                        () -> new Chores(device, 0, launch -> { }).run(name, size));
                    misses = attempt.hasFailed() ? 0 : misses + 1;
                    failures += attempt.hasFailed() ? 1 : 0;
                    // The device must have recovered.
                    undisturbed.run();
                }
            }
            OnDevice.require(failures > 0, "nothing failed in the sweep " + name);
            OnDevice.require(!ResidentScope.isAnyOpen() && !KeptObjects.areAny(), name + " left something kept");
        }
    }

    /** Whether the failing point was reached, and what came out of the call, or null. */
    private record Attempt(boolean hasFailed, Throwable thrown) {
    }

    /** In explicit mode its second launch, of another program, must bring back what the first one wrote. */
    static final class Switching extends com.aparapi.Kernel {
        private IntConsumer body;

        void count(int[] counts) {
            int[] ids = new int[SIZE];
            setExplicit(true);
            try {
                body = i -> counts[i]++;
                execute(SIZE);
                body = i -> ids[i] = i;
                execute(SIZE);
                get(counts);
            } finally {
                dispose();
            }
        }

        @Override
        public void run() {
            body.accept(getGlobalId());
        }
    }

    private static native void install();

    private static native void failAt(int point, boolean isLasting);

    /** Gives whether the failing point was reached. */
    private static native boolean stopFailing();

    private static native void dieWhileWriting();

    public static void main(String[] arguments) {
        start();
        Device device = Device.best();
        Consumer<int[]> single = counts -> device.execute(new Count(counts), Range.of(SIZE));
        sweepOpening(single);
        sweep("warm", single);
        sweep("resident", counts -> {
            try (Resident kept = device.keep(counts)) {
                single.accept(counts);
                kept.pull(counts);
            }
        });
        sweep("queued", counts -> {
            try (Resident kept = device.keep(counts)) {
                device.forEach(SIZE / 2, i -> counts[i]++);
                device.forEach(SIZE / 2, i -> counts[SIZE / 2 + i]++).totalTime();
                kept.pull(counts);
            } catch (IllegalStateException failure) {
                throw new IllegalStateException("one of two launches may be partly written", failure);
            }
        });
        sweep("batch", counts -> device.batch().forEach(SIZE, i -> counts[i]++).submit().join());
        sweep("explicit", counts -> new Switching().count(counts));
        sweep("first", counts -> device.execute(Count.unseen(counts), Range.of(SIZE)));
        Device both = Device.sharing(Device.all());
        sweep("shared", counts -> both.execute(new Count(counts), Range.of(SIZE)));
        OnDevice.require(Launch.last().deviceCount() == 2, "it was not shared: " + Launch.last());
        System.out.println(OUTCOMES);
        for (String lone : List.of("opening", "warm", "first")) {
            OnDevice.require(!OUTCOMES.containsKey(lone + ": exception"), lone + " could have fallen back");
        }
    }

    private static void start() {
        Device.all();
        System.load(System.getenv("LD_PRELOAD"));
        install();
    }

    /** A device opens only once, so the failures last, and come later each time until it gets through. */
    private static void sweepOpening(Consumer<int[]> call) {
        Device.java().execute(new Count(new int[SIZE]), SIZE);
        boolean hasFailedToOpen = false;
        for (int point = 1; survives("opening", point, true, call); point++) {
            hasFailedToOpen |= Launch.last().reason().contains("open");
        }
        OnDevice.require(hasFailedToOpen, "the device never failed to open");
    }

    private static void sweep(String name, Consumer<int[]> call) {
        int point = 1;
        while (survivesWarm(name, point, false, call) && survivesWarm(name, point, true, call)) {
            point++;
        }
        OnDevice.require(point > 1, "nothing failed in the sweep " + name);
    }

    private static boolean survivesWarm(String name, int point, boolean isLasting, Consumer<int[]> call) {
        // The device must have recovered from the previous failure.
        call.accept(new int[SIZE]);
        return survives(name, point, isLasting, call);
    }

    /** Gives false once the point lies beyond the call's end. */
    private static boolean survives(String name, int point, boolean isLasting, Consumer<int[]> call) {
        int[] counts = new int[SIZE];
        Attempt attempt = attempt(name, point, isLasting, () -> call.accept(counts));
        Throwable thrown = attempt.thrown();
        int least = thrown == null ? 1 : 0;
        OnDevice.require(Arrays.stream(counts).allMatch(count -> count >= least && count <= 1),
            name + " is wrong after a failure at point " + point);
        OnDevice.require(thrown == null || thrown.getMessage().contains("may be partly written")
            || Arrays.stream(counts).distinct().count() == 1, name + " did not admit its effects: " + thrown);
        OnDevice.require(attempt.hasFailed() || Launch.last().onDevice(), name + " stayed in Java: " + Launch.last());
        return attempt.hasFailed();
    }

    private static Attempt attempt(String name, int point, boolean isLasting, Runnable call) {
        Throwable thrown = null;
        failAt(point, isLasting);
        try {
            call.run();
        } catch (RuntimeException | AssertionError failure) {
            thrown = failure instanceof CompletionException ? failure.getCause() : failure;
        }
        boolean hasFailed = stopFailing();
        if (thrown != null && !(hasFailed && thrown instanceof IllegalStateException)) {
            throw new AssertionError(name + " went wrong after a failure " + (isLasting ? "from" : "at") + " point "
                + point, thrown);
        }
        OUTCOMES.merge(name + ": " + (thrown != null ? "exception" : "right"), 1, Integer::sum);
        return new Attempt(hasFailed, thrown);
    }
}
