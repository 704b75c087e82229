package conformance;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The parent's end of a {@link Worker} process, which is started again whenever it is needed. */
final class Child {
    private static final int TIMEOUT_SECONDS = Integer.parseInt(System.getenv().getOrDefault("CASE_TIMEOUT", "60"));
    private static final boolean VERBOSE = System.getenv("VERBOSE") != null;
    /** -Xcheck:jni and Oclgrind print what they find and carry on, so their words must fail the case. */
    private static final Pattern COMPLAINT = Pattern.compile(
            "WARNING in native method|WARNING: JNI|Calling other JNI functions|handler modified|^\\tKernel: ");

    private final List<String> command = new ArrayList<>();
    private final Path file;
    private Process process;
    private BlockingQueue<Playback> answers;

    Child(String role, Path scratch) {
        file = scratch.resolve(role + ".playback");
        command.addAll(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx1g",
                "-XX:ErrorFile=" + scratch.resolve("crash-%p.log"), "-XX:-CreateCoredumpOnCrash",
                "-cp", System.getProperty("java.class.path")));
        String options = System.getenv().getOrDefault("JAVA_OPTS", "").strip();
        if (!options.isEmpty()) {
            command.addAll(List.of(options.split("\\s+")));
        }
        command.addAll(List.of(Worker.class.getName(), role, file.toString()));
    }

    Playback play(Entry entry) throws IOException, InterruptedException {
        if (process == null) {
            start();
        }
        new PrintStream(process.getOutputStream(), true).println(entry.key());
        Playback answer = answers.poll(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        if (answer == null || answer.outcome() == Outcome.CRASH) {
            stop();
        }
        return answer != null ? answer : Playback.failed(Outcome.CRASH, "no answer in " + TIMEOUT_SECONDS + " s");
    }

    void stop() throws InterruptedException {
        if (process != null) {
            process.destroyForcibly().waitFor();
            process = null;
        }
    }

    private void start() throws IOException {
        Process started = new ProcessBuilder(command).redirectErrorStream(true).start();
        BlockingQueue<Playback> queue = new LinkedBlockingQueue<>();
        Thread reader = new Thread(() -> collect(started, queue));
        reader.setDaemon(true);
        reader.start();
        process = started;
        answers = queue;
    }

    private void collect(Process worker, BlockingQueue<Playback> queue) {
        String signal = "";
        String complaint = null;
        try (BufferedReader lines = worker.inputReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.contains(Worker.DONE)) {
                    queue.add(complaint == null ? Playback.readFrom(file) : Playback.failed(Outcome.ERROR, complaint));
                } else if (VERBOSE) {
                    System.err.println(line);
                }
                if (complaint == null && COMPLAINT.matcher(line).find()) {
                    complaint = "a checker complained (VERBOSE=1 shows it all): " + line;
                }
                if (line.startsWith("#  SIG")) {
                    signal = " of " + line.split("\\s+")[1];
                }
            }
            queue.add(Playback.failed(Outcome.CRASH, "the JVM died" + signal + " (exit " + worker.waitFor() + ")"));
        } catch (IOException | ClassNotFoundException | InterruptedException e) {
            queue.add(Playback.failed(Outcome.CRASH, "lost the JVM: " + e));
        }
    }
}
