package harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line. */
final class Options {
    static final String USAGE = """
        usage: run PART[,PART...] [OPTION...] [NAME...]    (names choose workloads or programs)
        %s
          api          the parts from placement to lambdas
          all          all parts but the last two, which need a checkout
        options:
          --only LIST    for kernels and first, of jcl, aparapi and hand; streams always run, for the answers.
                         For programs, of kept, differing, plain, java and auto
          --shrink N     divide the work by N, a power of four: by default 1 on a GPU, else 64
          --warm MS      how long calls are made before each time is measured: by default each part chooses
          --window MS    how long each time is measured for: 200
          --patience S   end a process that prints nothing for this long: 120
          --out FILE     where the figures go, as they come: results.tsv beside the staged classes
          -X..., -D...   an option for jcl's JVMs
        """.formatted(Stream.of(Part.values()).map(part -> "  %-12s %s".formatted(part, part.purpose))
            .collect(Collectors.joining("\n")));
    private static final List<String> COLUMNS =
        List.of("jcl", "aparapi", "hand", "kept", "differing", "plain", "java", "auto");

    final List<Part> parts;
    final List<String> names = new ArrayList<>();
    final List<String> jclOptions = new ArrayList<>();
    List<String> only = List.of();
    int shrink;
    int windowMillis = 200;
    int patienceSeconds = 120;
    Path out = Path.of(System.getProperty("stage"), "results.tsv");
    private Integer warmMillis;

    /** Throws {@link IllegalArgumentException} for a bad one. */
    Options(String[] args, boolean isGpu) {
        if (args.length == 0 || args[0].startsWith("-")) {
            throw new IllegalArgumentException("name a part first");
        }
        parts = Stream.of(args[0].split(",")).flatMap(name -> Part.named(name).stream()).distinct().toList();
        shrink = isGpu ? 1 : 64;
        for (int i = 1; i < args.length; i++) {
            if (args[i].startsWith("-D") || args[i].startsWith("-X")) {
                jclOptions.add(args[i]);
            } else if (args[i].startsWith("-")) {
                set(args[i], ++i < args.length ? args[i] : "");
            } else {
                names.add(args[i]);
            }
        }
        if (Integer.bitCount(shrink) != 1 || Integer.numberOfTrailingZeros(shrink) % 2 != 0 || windowMillis < 1) {
            throw new IllegalArgumentException("--shrink must be a power of four, and --window at least 1");
        }
        if (!COLUMNS.containsAll(only)) {
            throw new IllegalArgumentException("unknown column among " + only);
        }
    }

    boolean wants(String column) {
        return only.isEmpty() || only.contains(column);
    }

    /** The names that were given, or else these. */
    List<String> namesOr(Object... usual) {
        return names.isEmpty() ? Stream.of(usual).map(String::valueOf).toList() : names;
    }

    /** For {@link measure.Settings}. */
    List<String> properties() {
        return List.of("-Dbench.shrink=" + shrink, "-Dbench.window=" + windowMillis,
            "-Dbench.warm=" + (warmMillis == null ? "" : warmMillis), "-Dbench.only=" + String.join(",", only));
    }

    private void set(String option, String value) {
        switch (option) {
            case "--only" -> only = List.of(value.split(","));
            case "--shrink" -> shrink = Integer.parseInt(value);
            case "--warm" -> warmMillis = Integer.parseInt(value);
            case "--window" -> windowMillis = Integer.parseInt(value);
            case "--patience" -> patienceSeconds = Integer.parseInt(value);
            case "--out" -> out = Path.of(value);
            default -> throw new IllegalArgumentException("unknown option " + option);
        }
    }
}
