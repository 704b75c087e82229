package harness;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import measure.Figures;

/** A measuring process. Each measurement has its own, since a peer can crash and a JIT remembers. */
final class Child {
    private final Process process;
    private final int patienceSeconds;
    private final Consumer<String> listener;
    /** An empty one marks the end. */
    private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();
    private boolean hasEnded;

    /** The listener gets each line that the process prints, on the thread that waits for it. */
    Child(ProcessBuilder builder, int patienceSeconds, Consumer<String> listener) throws IOException {
        process = builder.redirectErrorStream(true).start();
        this.patienceSeconds = patienceSeconds;
        this.listener = listener;
        new Thread(() -> {
            try {
                process.inputReader().lines().forEach(line -> lines.add(Optional.of(line)));
            } finally {
                lines.add(Optional.empty());
            }
        }).start();
    }

    /** Returns when the process has prepared, and waits in {@link Figures#awaitTurn}, or when it has ended. */
    void awaitReady() throws InterruptedException {
        for (String line = next(); line != null && !line.endsWith(Figures.READY); line = next()) {
            listener.accept(line);
        }
    }

    /** Gives the process its turn, and says whether it ended well. */
    boolean finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        while (!hasEnded) {
            awaitReady();
        }
        process.waitFor(patienceSeconds, TimeUnit.SECONDS);
        return process.destroyForcibly().waitFor() == 0;
    }

    /** Null at the end. */
    private String next() throws InterruptedException {
        Optional<String> line = hasEnded ? Optional.empty() : lines.poll(patienceSeconds, TimeUnit.SECONDS);
        if (line == null) {
            listener.accept("ended, since it printed nothing for " + patienceSeconds + " s");
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.toHandle().destroyForcibly();
        }
        hasEnded = line == null || line.isEmpty();
        return hasEnded ? null : line.get();
    }
}
