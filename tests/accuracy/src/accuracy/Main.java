package accuracy;

import accuracy.Reference.Value;
import accuracy.Trial.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jcl.Device;
import jcl.internal.runtime.Forced;

/** The accuracy check. {@code tests/accuracy/run} says how to call it. */
public final class Main {
    private static final int SAMPLE = 1 << 14;
    private static final int ROUND = 1 << 24;
    private static final int PRINTED_REFERENCES = 2000;
    private static final List<Forced> GIVEN = Stream.of(Forced.values()).filter(Forced::isSet).toList();

    private final Map<String, String> checksums = new TreeMap<>();
    private final List<String> failures = new ArrayList<>();
    private final List<Function> functions;
    private final boolean updates;

    private Main(List<String> options) {
        List<Function> named = Stream.of(Function.values()).filter(each -> options.contains(each.label())).toList();
        functions = named.isEmpty() ? List.of(Function.values()) : named;
        updates = options.contains("--update");
    }

    /** The first argument is the file of checksums. */
    public static void main(String[] arguments) throws IOException {
        Path recorded = Path.of(arguments[0]);
        List<String> options = Arrays.asList(arguments);
        Main check = new Main(options);
        Files.readAllLines(recorded).forEach(line -> check.checksums.put(line.split(": ")[0], line.split(": ")[1]));
        if (options.contains("--references")) {
            check.printReferences();
        } else if (options.contains("--full")) {
            int share = options.indexOf("--share");
            check.tryAll(share < 0 ? 1 : Integer.parseInt(options.get(share + 1)));
        } else {
            check.trySample();
        }
        if (check.updates) {
            Files.write(recorded,
                check.checksums.entrySet().stream().map(entry -> entry.getKey() + ": " + entry.getValue()).toList());
        }
        check.failures.forEach(failure -> System.out.println("FAILED: " + failure));
        System.exit(check.failures.isEmpty() ? 0 : 1);
    }

    private void trySample() {
        List<List<Forced>> ways = GIVEN.isEmpty()
            ? List.of(List.of(Forced.PLAIN), List.of(Forced.LANES), List.of(Forced.PLAIN, Forced.WEAK))
            : List.of(GIVEN);
        for (List<Forced> forced : ways) {
            Forced.set(forced.toArray(Forced[]::new));
            System.out.println(forced + " on " + Device.best().name());
            for (boolean isFloat : new boolean[] {true, false}) {
                Trial trial = new Trial(Device.best(), Device.java(), isFloat, SAMPLE);
                for (Function function : functions) {
                    Outcome outcome = trial.run(function, SAMPLE, 1, false);
                    String name = report(function, isFloat, outcome);
                    String checksum = "%016x".formatted(outcome.checksum());
                    if (updates && forced == ways.get(0)) {
                        checksums.put(name, checksum);
                    } else if (!checksum.equals(checksums.get(name))) {
                        failures.add(name + " does not have the recorded bits with " + forced);
                    }
                }
            }
        }
    }

    private void tryAll(int share) {
        System.out.println("one in " + share + " on " + Device.best().name());
        // The fastest variant is not worth the builds.
        Forced.set(Stream.concat(GIVEN.stream(), Stream.of(Forced.PLAIN)).toArray(Forced[]::new));
        Stream.of(true, false).parallel().forEach(isFloat -> {
            Trial trial = new Trial(Device.best(), Device.best(), isFloat, Math.max(ROUND / share, SAMPLE));
            for (Function function : functions) {
                boolean isEveryFloat = isFloat && !function.takesTwo();
                long count = isEveryFloat ? 1L << 33 : isFloat ? 1L << 30 : 1L << 27;
                report(function, isFloat, trial.run(function, count, share, isEveryFloat));
            }
        });
    }

    /** Returns the name of the function with its precision. */
    private synchronized String report(Function function, boolean isFloat, Outcome outcome) {
        String name = (isFloat ? "float " : "double ") + function.label();
        String worst = (function.takesTwo() ? "%a, %a" : "%a").formatted(outcome.x(), outcome.y());
        System.out.printf("%-12s %6.4f ulp at %-46s %d out of order, checksum %016x%n", name, outcome.error(), worst,
            outcome.disorders(), outcome.checksum());
        double bound = isFloat ? 1 : function.bound;
        if (outcome.error() >= bound) {
            failures.add(name + " is over its bound of " + bound);
        }
        if (outcome.error() == 0) {
            failures.add(name + " shows not even a rounding, so nothing was measured");
        }
        if (function.isMonotonic && outcome.disorders() > 0) {
            failures.add(name + " is not monotonic");
        }
        return name;
    }

    /** It leaves out those that are far outside the range of a double, which are only roughly right. */
    private void printReferences() {
        long[] xs = new long[1];
        long[] ys = new long[1];
        for (Function function : functions) {
            for (int k = 0; k < PRINTED_REFERENCES; k++) {
                Arguments.put(function, false, 2L * k, xs, ys, 0);
                double x = Double.longBitsToDouble(xs[0]);
                double y = Double.longBitsToDouble(ys[0]);
                Value value = Reference.of(function, x, y);
                if (Math.abs(value.exponent()) < 1200 && value.fraction().high() != 0) {
                    System.out.printf("%s %a %a %a %a %d%n", function.label(), x, y, value.fraction().high(),
                        value.fraction().low(), value.exponent());
                }
            }
        }
    }
}
