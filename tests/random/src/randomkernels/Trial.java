package randomkernels;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import jcl.Device;
import jcl.FallbackException;
import jcl.Launch;
import jcl.Range;
import jcl.Resident;
import randomkernels.Outcome.Verdict;

/** Runs one program on the device and on the JVM, and compares. */
final class Trial {
    private static final int LAUNCHES = Integer.getInteger("random.launches", 1);

    private final Bundle bundle;
    private final Class<? extends World> kernelClass;
    private final int program;
    private final Set<String> traits = new TreeSet<>();
    private long dataSeed;
    private boolean isSpoiled;

    Trial(Bundle bundle, Class<? extends World> kernelClass, int program) {
        this.bundle = bundle;
        this.kernelClass = kernelClass;
        this.program = program;
    }

    /** The launches of one kind follow each other, so that variants which take turns each get both kinds. */
    Outcome run() throws ReflectiveOperationException {
        for (boolean spoiled : bundle.family().hasMatrices() ? List.of(false, true) : List.of(false)) {
            for (int launch = 0; launch < LAUNCHES; launch++) {
                dataSeed = bundle.seed() + ((long) launch << 32);
                isSpoiled = spoiled;
                Outcome outcome = runWithout(Set.of());
                if (outcome.failed()) {
                    return outcome;
                }
            }
        }
        return outcome(Verdict.AGREED, "");
    }

    private Outcome runWithout(Set<Integer> skippedItems) throws ReflectiveOperationException {
        World expected = newWorld(skippedItems);
        Map<Integer, RuntimeException> faults = Reference.play(expected);
        if (isSpoiled && faults.isEmpty()) {
            return outcome(Verdict.AGREED, "");
        }
        World actual = newWorld(skippedItems);
        Launch launch;
        try {
            launch = execute(actual);
        } catch (RuntimeException | Error thrown) {
            return judgeException(thrown, faults);
        }
        if (!launch.onDevice() && !mayHandBack()) {
            return outcome(Verdict.FELL_BACK, launch.reason());
        }
        if (!faults.isEmpty()) {
            return outcome(Verdict.WRONG_EXCEPTION, "none, but Java throws " + someOf(faults));
        }
        traits.addAll(rewritesOf(launch));
        return compare(expected.state(), actual.state());
    }

    private boolean mayHandBack() {
        return bundle.family().features.contains(Feature.HAND_BACKS);
    }

    /** Programs that may hand back take turns to run alone, in a scope and in a batch. */
    private Launch execute(World world) {
        if (!mayHandBack()) {
            return world.launch();
        }
        Device device = Device.best();
        Range range = bundle.layout().range();
        Resident kept = program % 3 != 1 ? null : device.keep(world.intOutput, world.pairOutput, world.totals,
            world.rows, world.cells, world.vecOutput, world.counterOutput, world.boxOutput, world.rowOutput);
        try (kept) {
            return program % 3 == 2 ? device.batch().execute(world, range).run().get(0) : device.execute(world, range);
        } catch (FallbackException stopped) {
            // Either all items have run, or the launch was undone so that Java can run it.
            Launch launch = Launch.last();
            if (!launch.onDevice()) {
                Device.java().execute(world, range);
            }
            return launch;
        }
    }

    /** The names that stand between the bytes that were copied and the reason, without their numbers. */
    private static List<String> rewritesOf(Launch launch) {
        if (!launch.onDevice()) {
            return List.of(launch.reason().contains("synchronized") ? "launch handed back" : Outcome.LEFT_TO_JAVA);
        }
        String list = launch.toString().replace(" (" + launch.reason() + ")", "").replaceFirst(".*? up, \\d+ down", "");
        return Arrays.stream(list.split("[,()]")).map(name -> name.replaceAll("( of| by)? \\d+", "").strip())
            .filter(name -> !name.isEmpty()).toList();
    }

    private World newWorld(Set<Integer> skippedItems) throws ReflectiveOperationException {
        World world = kernelClass.getConstructor().newInstance();
        world.fill(dataSeed, bundle, program);
        skippedItems.forEach(id -> world.programOfItem[id] = -1);
        if (isSpoiled) {
            ((Matrices) world).spoil();
        }
        return world;
    }

    private Outcome judgeException(Throwable thrown, Map<Integer, RuntimeException> faults)
        throws ReflectiveOperationException {
        if (thrown instanceof FallbackException) {
            return outcome(Verdict.FELL_BACK, thrown.getMessage());
        }
        if (faults.values().stream().map(Trial::describe).noneMatch(describe(thrown)::equals)) {
            return outcome(Verdict.WRONG_EXCEPTION, describe(thrown) + ", but Java throws " + someOf(faults));
        }
        traits.add("faults");
        rewritesOf(Launch.last()).forEach(name -> traits.add("faults with " + name));
        // A fault leaves the outputs unspecified, so the other items' values need a launch of their own.
        return bundle.family().canSkipItems() ? runWithout(faults.keySet()) : outcome(Verdict.AGREED, "");
    }

    private static String someOf(Map<Integer, RuntimeException> faults) {
        return faults.isEmpty() ? "none"
            : faults.values().stream().map(Trial::describe).distinct().limit(3).collect(Collectors.joining(" or "));
    }

    /** The messages that the JVM makes up from its bytecode and class loaders are not part of the contract. */
    private static String describe(Throwable thrown) {
        boolean hasOwnMessage = !(thrown instanceof NullPointerException || thrown instanceof ClassCastException);
        String place = Arrays.stream(thrown.getStackTrace())
            .filter(frame -> !frame.getClassName().startsWith("java.") && !frame.getClassName().startsWith("jdk."))
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
            .findFirst().orElse("no line");
        String code = thrown instanceof Cast.Problem problem ? " " + problem.code : "";
        return (hasOwnMessage ? thrown.toString() : thrown.getClass().getName()) + code + " at " + place;
    }

    private Outcome compare(Map<String, Object> expected, Map<String, Object> actual) {
        for (String name : expected.keySet()) {
            if (Objects.deepEquals(expected.get(name), actual.get(name))) {
                continue;
            }
            for (int i = 0; i < Array.getLength(expected.get(name)); i++) {
                Object right = Array.get(expected.get(name), i);
                Object found = Array.get(actual.get(name), i);
                if (!Objects.deepEquals(right, found)) {
                    return outcome(Verdict.WRONG_VALUE, name + "[" + i + "]: device, Java = "
                        + Arrays.deepToString(new Object[] {found, right}) + " over "
                        + (bundle.family().hasMatrices() ? bundle.sizes() : bundle.layout()));
                }
            }
        }
        return outcome(Verdict.AGREED, "");
    }

    private Outcome outcome(Verdict verdict, String detail) {
        return new Outcome(program, verdict, List.copyOf(traits), detail);
    }
}
