package soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import jcl.Device;

/** Does {@link Chores} from many threads while collections run. {@code tests/soak/long} starts it. */
public final class Soak {
    private static final long COLLECTION_MILLIS = 200;
    private static final int STAGES = 10;
    /** By then the kernels are built, and the caches of buffers are full. */
    private static final int WARM_STAGES = 5;
    private static final double ALLOWED_GROWTH = 1.1;

    private final Map<String, LongAdder> done = new ConcurrentHashMap<>();
    private final List<Chores> workers = new ArrayList<>();

    Soak(Device device, int threads) {
        for (int seed = 0; seed < threads; seed++) {
            workers.add(new Chores(device, seed));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Duration stage = Duration.ofSeconds(Long.parseLong(arguments[0])).dividedBy(STAGES);
        Soak soak = new Soak(Device.best(), Integer.parseInt(arguments[1]));
        System.out.println(Device.best());
        long warmPeak = 0;
        long megabytes = 0;
        for (int i = 0; i < STAGES; i++) {
            soak.run(stage);
            megabytes = residentMegabytes();
            warmPeak = i < WARM_STAGES ? Math.max(warmPeak, megabytes) : warmPeak;
            System.out.printf("%3d%%: %d chores right, %d MiB resident, %d threads%n", 100 * (i + 1) / STAGES,
                soak.counts().values().stream().mapToLong(Long::longValue).sum(), megabytes, Thread.activeCount());
        }
        System.out.println(soak.counts());
        if (megabytes > ALLOWED_GROWTH * warmPeak) {
            throw new AssertionError("memory grew from " + warmPeak + " to " + megabytes + " MiB");
        }
    }

    /** Throws if any answer is wrong. */
    void run(Duration time) throws InterruptedException, ExecutionException {
        long end = System.nanoTime() + time.toNanos();
        ExecutorService threads = Executors.newFixedThreadPool(workers.size());
        List<Future<?>> results = new ArrayList<>();
        for (Chores chores : workers) {
            results.add(threads.submit(() -> {
                while (System.nanoTime() < end) {
                    done.computeIfAbsent(chores.doOne(), name -> new LongAdder()).increment();
                }
            }));
        }
        threads.shutdown();
        while (!threads.awaitTermination(COLLECTION_MILLIS, TimeUnit.MILLISECONDS)) {
            System.gc();
        }
        for (Future<?> result : results) {
            result.get();
        }
    }

    /** How often each chore has been done. */
    Map<String, Long> counts() {
        Map<String, Long> counts = new TreeMap<>();
        done.forEach((name, count) -> counts.put(name, count.sum()));
        return counts;
    }

    private static long residentMegabytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmRSS:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024).sum();
    }
}
