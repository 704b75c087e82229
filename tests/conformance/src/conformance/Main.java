package conformance;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Runs the selected cases in child JVMs and reports. Arguments: scratch folder, filter, group classes. */
public final class Main {
    private static final class Tally {
        private final int[] counts = new int[Outcome.values().length];
        private int passed;
        private int total;

        void add(Outcome outcome, boolean passes) {
            counts[outcome.ordinal()]++;
            passed += passes ? 1 : 0;
            total++;
        }

        @Override
        public String toString() {
            StringJoiner text = new StringJoiner(", ", "passed " + passed + " of " + total + " (", ")");
            for (Outcome outcome : Outcome.values()) {
                text.add(outcome.name().toLowerCase(Locale.ROOT) + " " + counts[outcome.ordinal()]);
            }
            return text.toString();
        }
    }

    private Main() {
    }

    public static void main(String[] args) throws Exception {
        List<Entry> entries = select(Arrays.copyOfRange(args, 2, args.length), args[1]);
        if (entries.isEmpty()) {
            System.err.println("no case matches '" + args[1] + "'");
            System.exit(2);
        }
        Map<String, Tally> groups = new LinkedHashMap<>();
        Tally all = new Tally();
        // The twins get a JVM that never launches a kernel: an OpenCL driver can change how plain
        // Java behaves in its process, for instance by taking over the signal for division by zero.
        Path scratch = Path.of(args[0]);
        Child twins = new Child("twin", scratch);
        Child subjects = new Child("subject", scratch);
        for (Entry entry : entries) {
            if (entry.needsFreshJvm()) {
                subjects.stop();
            }
            Playback result = subjects.play(entry).judgedAgainst(twins.play(entry));
            boolean passes = entry.passesWith(result.outcome());
            if (!passes) {
                System.out.printf("%-8s %s: %s%n", result.outcome(), entry.id(), result.detail());
            }
            groups.computeIfAbsent(entry.group(), group -> new Tally()).add(result.outcome(), passes);
            all.add(result.outcome(), passes);
            // Even a case that did not crash may have damaged its JVM.
            if (!result.outcome().isRight()) {
                subjects.stop();
            }
        }
        twins.stop();
        subjects.stop();
        groups.forEach((group, tally) -> System.out.printf("%-11s %s%n", group, tally));
        System.out.println(all);
        System.exit(all.passed == all.total ? 0 : 1);
    }

    /** The cases that any of the filters, which commas separate, selects. */
    private static List<Entry> select(String[] groupClasses, String filters) throws ReflectiveOperationException {
        List<Entry> all = new ArrayList<>();
        for (String groupClass : groupClasses) {
            all.addAll(Entry.allIn(groupClass));
        }
        return Arrays.stream(filters.toLowerCase(Locale.ROOT).split(","))
                .flatMap(filter -> select(all, filter).stream()).distinct().toList();
    }

    /** The group that the filter names or, if it names none, the cases whose id contains it. */
    private static List<Entry> select(List<Entry> all, String wanted) {
        List<Entry> group = all.stream().filter(entry -> entry.group().equals(wanted)).toList();
        return !group.isEmpty() ? group
                : all.stream().filter(entry -> entry.id().toLowerCase(Locale.ROOT).contains(wanted)).toList();
    }
}
