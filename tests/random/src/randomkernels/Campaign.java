package randomkernels;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.jar.JarFile;

/** Runs the bundles of a jar on several workers, and counts what happened. It needs no compiler. */
final class Campaign {
    private static final int REPORTS_PER_SYMPTOM = 5;
    private static final int MAX_DETAIL = 500;
    private static final int PROGRESS_STEP = 1000;

    private final Path jar;
    private final Queue<Bundle> waiting = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> failures = new TreeMap<>();
    private final Map<String, Integer> traits = new TreeMap<>();
    private final Map<Family, Integer> agreed = new TreeMap<>();
    private int leftToJava;

    Campaign(Path jar) throws IOException {
        this.jar = jar;
        try (JarFile file = new JarFile(jar.toFile())) {
            file.stream().map(entry -> entry.getName().replace(".class", "")).filter(name -> !name.contains("$"))
                .map(Bundle::named).sorted(Comparator.comparingLong(Bundle::seed)).forEach(waiting::add);
        }
    }

    /** Starts no bundle after the time limit. True if some programs ran, and all of them agreed with the JVM. */
    boolean run(int jobs, Duration limit) {
        Instant start = Instant.now();
        List<CompletableFuture<Void>> workers = new ArrayList<>();
        for (int i = 0; i < jobs; i++) {
            workers.add(CompletableFuture.runAsync(() -> work(start.plus(limit)), job -> new Thread(job).start()));
        }
        workers.forEach(CompletableFuture::join);
        System.out.printf("%d programs agreed with the JVM in %d s: %s%n", sum(agreed),
            Duration.between(start, Instant.now()).toSeconds(), agreed);
        System.out.println("among them: " + traits);
        if (leftToJava > 0) {
            System.out.println(leftToJava + " more were left to Java, and so tested nothing");
        }
        if (!waiting.isEmpty()) {
            System.out.println(waiting.size() + " bundles were not started within the time limit");
        }
        failures.forEach((symptom, count) -> System.out.println(count + " failed: " + symptom));
        return failures.isEmpty() && !agreed.isEmpty();
    }

    private static int sum(Map<?, Integer> counts) {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    private void work(Instant deadline) {
        try (Worker worker = new Worker()) {
            while (Instant.now().isBefore(deadline)) {
                Bundle bundle = waiting.poll();
                if (bundle == null) {
                    return;
                }
                worker.run(jar, bundle, 0, bundle.size()).forEach(outcome -> count(bundle, outcome));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void count(Bundle bundle, Outcome outcome) {
        if (!outcome.failed() && outcome.traits().contains(Outcome.LEFT_TO_JAVA)) {
            leftToJava++;
        } else if (!outcome.failed()) {
            agreed.merge(bundle.family(), 1, Integer::sum);
            outcome.traits().forEach(trait -> traits.merge(trait, 1, Integer::sum));
            if (sum(agreed) % PROGRESS_STEP == 0) {
                System.out.println(sum(agreed) + " so far: " + traits);
            }
        } else if (failures.merge(outcome.symptom(), 1, Integer::sum) <= REPORTS_PER_SYMPTOM) {
            String detail = outcome.detail().substring(0, Math.min(outcome.detail().length(), MAX_DETAIL));
            System.out.println(outcome.verdict() + " " + bundle.name() + " " + outcome.program() + ": " + detail);
        }
    }
}
