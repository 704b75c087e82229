package randomkernels;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import randomkernels.Outcome.Verdict;

/** A JVM of its own that runs bundles, so that a crash or a hang costs one bundle. It inherits this JVM's options. */
final class Worker implements AutoCloseable {
    private static final String ANSWER = "outcome\t";
    private static final int PATIENCE_SECONDS = Integer.getInteger("random.patience", 300);

    private Process process;
    private BufferedReader answers;
    private PrintStream requests;

    /** Runs the programs from {@code first} up to {@code end}, but none after a crash or a fallback. */
    List<Outcome> run(Path jar, Bundle bundle, int first, int end) throws IOException {
        if (process == null) {
            start();
        }
        requests.println(jar + "\t" + bundle.name() + "\t" + first + "\t" + end);
        List<Outcome> outcomes = new ArrayList<>();
        for (int program = first; program < end; program++) {
            Outcome outcome = await(program);
            outcomes.add(outcome);
            if (endsBundle(outcome)) {
                break;
            }
        }
        return outcomes;
    }

    private static boolean endsBundle(Outcome outcome) {
        return outcome.verdict() == Verdict.CRASHED || outcome.verdict() == Verdict.FELL_BACK;
    }

    private void start() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java,
            "-XX:-OmitStackTraceInFastThrow", "-Djcl.strict=true", "-Djcl.placement=device"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        answers = process.inputReader(StandardCharsets.UTF_8);
        requests = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8);
    }

    private Outcome await(int program) throws IOException {
        ProcessHandle watched = process.toHandle();
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(watched::destroyForcibly,
            CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS));
        StringBuilder chatter = new StringBuilder();
        for (String line = answers.readLine(); line != null; line = answers.readLine()) {
            if (line.startsWith(ANSWER)) {
                watchdog.cancel(false);
                return Outcome.parse(line.substring(ANSWER.length()));
            }
            chatter.append(line).append(' ');
        }
        String cause = watchdog.cancel(false) ? "died: " : "hung: ";
        close();
        return new Outcome(program, Verdict.CRASHED, List.of(), cause + chatter);
    }

    @Override
    public void close() {
        if (process != null) {
            requests.close();
            process.onExit().join();
            process = null;
        }
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] request = line.split("\t");
            serve(Path.of(request[0]), Bundle.named(request[1]), Integer.parseInt(request[2]),
                Integer.parseInt(request[3]));
        }
        System.exit(0);
    }

    private static void serve(Path jar, Bundle bundle, int first, int end)
        throws IOException, ReflectiveOperationException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            Class<? extends World> kernelClass = loader.loadClass(bundle.name()).asSubclass(World.class);
            for (int program = first; program < end; program++) {
                Outcome outcome = new Trial(bundle, kernelClass, program).run();
                System.out.println("\n" + ANSWER + outcome.toLine());
                if (endsBundle(outcome)) {
                    return;
                }
            }
        }
    }
}
