package compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The command line. */
final class Options {
    static final String USAGE = """
            usage: run [OPTION...] [WORKLOAD...]        (by default, all workloads)
              --parts LIST    of table, first, memory and launch; by default all, or with workloads named only the table
              --peers LIST    of jcl, aparapi, hand and tuned; streams always run, since they give the answers
              --shrink N      divide the work by N: by default 1 on a GPU, else 64
              --window MS     how long each time is measured for: 400
              --out FOLDER    where results.md and chart.svg go: results
              -X..., -D...    an option for jcl's JVMs
            """;
    private static final Set<String> PARTS = Set.of("table", "first", "memory", "launch");

    final List<Entry> entries = new ArrayList<>();
    final List<String> jclOptions = new ArrayList<>();
    List<Peer> peers = List.of(Peer.values());
    List<String> parts;
    /** 0 leaves it to the device. */
    double shrink;
    int windowMillis = 400;
    Path out = Path.of("results");

    /** Throws {@link IllegalArgumentException} for a bad one. */
    Options(String[] args) {
        for (int i = 0; i < args.length; i++) {
            if (args[i].startsWith("-D") || args[i].startsWith("-X")) {
                jclOptions.add(args[i]);
            } else if (args[i].startsWith("-")) {
                set(args[i], ++i < args.length ? args[i] : "");
            } else {
                entries.add(Entry.named(args[i]));
            }
        }
        if (parts == null) {
            parts = entries.isEmpty() ? List.copyOf(PARTS) : List.of("table");
        }
        if (!PARTS.containsAll(parts)) {
            throw new IllegalArgumentException("unknown part among " + parts);
        }
    }

    /** The workloads that were named, or else these. */
    List<Entry> entriesOr(Entry... usual) {
        return entries.isEmpty() ? List.of(usual) : entries;
    }

    private void set(String option, String value) {
        switch (option) {
            case "--parts" -> parts = List.of(value.split(","));
            case "--peers" -> peers = Stream.of(value.split(",")).map(Peer::named).toList();
            case "--shrink" -> shrink = Double.parseDouble(value);
            case "--window" -> windowMillis = Integer.parseInt(value);
            case "--out" -> out = Path.of(value);
            default -> throw new IllegalArgumentException("unknown option " + option);
        }
    }
}
