package harness;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import measure.Figures;
import report.Results;

/** Starts the measuring processes, and saves each line of figures as it comes, so that a later failure loses none. */
final class Processes {
    static final Path STAGE = Path.of(System.getProperty("stage"));
    static final Path PEERS = STAGE.resolve("peers");
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    final Results results = new Results();
    /** The sources that failed, gave a wrong answer or fell back. */
    final List<String> failures = new ArrayList<>();

    private final Options options;
    private final boolean isGpu;
    private final PrintStream file;
    private final long start = System.nanoTime();

    /** A process, and the name that its figures are saved under. */
    record Job(String source, ProcessBuilder builder) {
    }

    Processes(Options options, boolean isGpu) throws IOException {
        this.options = options;
        this.isGpu = isGpu;
        Files.createDirectories(options.out.toAbsolutePath().getParent());
        file = new PrintStream(Files.newOutputStream(options.out), true, StandardCharsets.UTF_8);
        Runtime.getRuntime().addShutdownHook(
            new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    }

    /** The words are strings, paths or numbers, or lists of them. */
    static Job command(String source, Object... words) {
        List<String> command = new ArrayList<>();
        for (Object word : words) {
            (word instanceof List<?> list ? list : List.of(word)).forEach(each -> command.add(each.toString()));
        }
        return new Job(source, new ProcessBuilder(command));
    }

    Job onJcl(String source, Object... words) {
        return java(source, "jcl", options.jclOptions, words);
    }

    /** Aparapi needs fixed groups on NVIDIA's driver, and libjsig, or PoCL's signal handlers may kill the JVM. */
    Job onAparapi(String source, Object... words) {
        Job job = java(source, "aparapi", List.of("-Dgroup=" + (isGpu ? 256 : 0)), words);
        job.builder.environment().put("LD_PRELOAD", JAVA_HOME.resolve("lib/libjsig.so").toString());
        return job;
    }

    private Job java(String source, String jars, List<String> jvmOptions, Object[] words) {
        return command(source, JAVA_HOME.resolve("bin/java"), "-cp", STAGE + "/classes:" + STAGE + "/" + jars + "/*",
            "--enable-native-access=ALL-UNNAMED", "-XX:MaxRAMPercentage=60", "-XX:-CreateCoredumpOnCrash",
            "-XX:ErrorFile=" + Path.of(System.getProperty("java.io.tmpdir"), "bench-crash-%p.log"),
            options.properties(), jvmOptions, command(source, words).builder.command());
    }

    /** The jobs prepare side by side. Then each in turn is timed and ends, while the rest are idle. */
    void run(Job... jobs) throws IOException, InterruptedException {
        Child[] children = new Child[jobs.length];
        for (int i = 0; i < jobs.length; i++) {
            String source = jobs[i].source;
            try {
                children[i] = new Child(jobs[i].builder, options.patienceSeconds, line -> hear(source, line));
            } catch (IOException e) {
                fail(source, e.getMessage());
            }
        }
        for (Child child : children) {
            if (child != null) {
                child.awaitReady();
            }
        }
        for (int i = 0; i < jobs.length; i++) {
            if (children[i] != null && !children[i].finish()) {
                fail(jobs[i].source, "its process failed");
            }
        }
    }

    void hear(String source, String line) {
        // A tool may have left its own last line unfinished.
        boolean isFigures = line.contains(Figures.MARK);
        String text = isFigures ? line.substring(line.indexOf(Figures.MARK) + Figures.MARK.length()) : line;
        System.err.printf("%4.0f s  %-14s %s%n", (System.nanoTime() - start) / 1e9, source, text.replace("\t", "  "));
        if (isFigures) {
            file.println(source + "\t" + text);
            Results.Row row = results.add(source + "\t" + text);
            if (row.get("differing") > 0 && !source.equals("aparapi") || row.get("fallback") > 0) {
                fail(source, row.name() + " is wrong, or fell back");
            }
        }
    }

    private void fail(String source, String reason) {
        hear(source, reason);
        failures.add(source);
    }
}
