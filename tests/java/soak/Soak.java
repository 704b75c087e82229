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
import jcl.Launch;
import jcl.internal.runtime.ComputeDevice;
import jcl.internal.runtime.Forced;

/** Does {@link Chores} from many threads while collections run. {@code tests/soak/long} starts it. */
public final class Soak {
    private static final long COLLECTION_MILLIS = 200;
    private static final int STAGES = 10;
    /** By then the kernels are built, and the caches of buffers are full. */
    private static final int WARM_STAGES = 5;
    private static final double ALLOWED_GROWTH = 1.1;
    /** Or by this many MiB. How many idle buffers the device has varies with the latest sizes. */
    private static final Map<String, Integer> SLACK = Map.of("heap", 8, "process", 0, "device", 128);

    private final Map<String, LongAdder> done = new ConcurrentHashMap<>();
    private final List<Chores> workers = new ArrayList<>();

    Soak(Device device, int threads) {
        for (int seed = 0; seed < threads; seed++) {
            workers.add(new Chores(device, seed, Soak::requireDevice));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Duration stage = Duration.ofSeconds(Long.parseLong(arguments[0])).dividedBy(STAGES);
        Soak soak = new Soak(Device.best(), Integer.parseInt(arguments[1]));
        System.out.println(Device.best());
        Map<String, Long> warmPeaks = new TreeMap<>();
        Map<String, Long> megabytes = Map.of();
        for (int i = 0; i < STAGES; i++) {
            choosePaths(i);
            soak.run(soak.workers.get(0).names(), stage);
            megabytes = megabytes();
            if (i < WARM_STAGES) {
                megabytes.forEach((kind, size) -> warmPeaks.merge(kind, size, Math::max));
            }
            System.out.printf("%3d%%: %d chores right, %d threads, MiB %s%n", 100 * (i + 1) / STAGES,
                soak.counts().values().stream().mapToLong(Long::longValue).sum(), status("Threads:"), megabytes);
        }
        System.out.println(soak.counts());
        megabytes.forEach((kind, size) -> {
            long peak = warmPeaks.get(kind);
            if (size > Math.max(ALLOWED_GROWTH * peak, peak + SLACK.get(kind))) {
                throw new AssertionError("the " + kind + "'s memory grew from " + peak + " to " + size + " MiB");
            }
        });
        System.out.println("Memory is flat: the first half's peaks were " + warmPeaks);
    }

    /** Stages take turns in placing calls automatically, and in treating a CPU like a GPU. */
    private static void choosePaths(int stage) {
        System.setProperty("jcl.placement", stage % 2 == 0 ? "device" : "auto");
        if (stage % 4 < 2 && !Device.best().isGpu()) {
            Forced.set(Forced.COPIES);
        } else {
            Forced.set();
        }
    }

    /** Throws if any answer is wrong. */
    void run(List<String> names, Duration time) throws InterruptedException, ExecutionException {
        long end = System.nanoTime() + time.toNanos();
        ExecutorService threads = Executors.newFixedThreadPool(workers.size());
        List<Future<?>> results = new ArrayList<>();
        for (Chores chores : workers) {
            results.add(threads.submit(() -> {
                while (System.nanoTime() < end) {
                    done.computeIfAbsent(chores.doOneOf(names), name -> new LongAdder()).increment();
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

    private static void requireDevice(Launch launch) {
        if (!launch.onDevice()) {
            throw new AssertionError("a launch fell back: " + launch);
        }
    }

    /** The process's size shows neither the heap, which is resident from the start, nor a GPU's memory. */
    private static Map<String, Long> megabytes() throws IOException {
        // The first collection leaves what has been used through a soft reference since the one before.
        System.gc();
        System.gc();
        Runtime jvm = Runtime.getRuntime();
        return new TreeMap<>(Map.of("heap", (jvm.totalMemory() - jvm.freeMemory()) >> 20,
            "process", status("VmRSS:") >> 10,
            "device", ComputeDevice.all().stream().mapToLong(ComputeDevice::allocatedBytes).sum() >> 20));
    }

    private static long status(String key) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith(key))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }
}
