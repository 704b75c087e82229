package apibench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;

/** Times automatic placement beside every fixed choice, for sizes from 10 items up, with all workloads in one JVM. */
public final class Placement {
    static final String AUTOMATIC = "automatic";

    private static final String GPU = "GPU";
    private static final String CPU_DEVICE = "CPU device";
    private static final double SECONDS = 0.1;
    /** Ten times the items would then take over a second. */
    private static final double SLOW_NANOS = 0.1e9;
    private static final double ALLOWANCE_NANOS = 2e3;

    private Placement() {
    }

    public static void main(String[] arguments) throws IOException {
        long largest = arguments.length > 0 ? (long) Double.parseDouble(arguments[0]) : 100_000_000;
        Device.all().forEach(device -> System.out.println(label(device) + ": " + device));
        Chart chart = new Chart();
        measure("Squares", Workload.Squares::new, largest, chart);
        measure("Black-Scholes", Workload.BlackScholes::new, largest, chart);
        measure("Mandelbrot", Workload.Mandelbrot::new, largest, chart);
        if (arguments.length > 1) {
            Files.writeString(Path.of(arguments[1]), chart.toSvg());
        }
    }

    private static <W extends Workload & Workload.Plain> void measure(String title, IntFunction<W> workloads,
        long largest, Chart chart) {
        System.out.printf("%n%s, microseconds; the ratio is (automatic - 2) / best fixed%n%10s", title, "items");
        choices(workloads.apply(1)).keySet().forEach(name -> System.out.printf(" %15s", name));
        System.out.printf(" %6s%n", "ratio");
        Set<String> dropped = new HashSet<>();
        for (long size = 10; size <= largest; size *= 10) {
            Map<String, Double> times = new LinkedHashMap<>();
            String chosen = null;
            System.out.printf("%10d", size);
            for (Map.Entry<String, Runnable> choice : choices(workloads.apply((int) size)).entrySet()) {
                if (dropped.contains(choice.getKey())) {
                    System.out.printf(" %15s", "-");
                    continue;
                }
                boolean isAutomatic = choice.getKey().equals(AUTOMATIC);
                // Automatic placement tries several places first, and a device may build a variant for a new size.
                boolean isDevice = choice.getKey().equals(GPU) || choice.getKey().equals(CPU_DEVICE);
                Clock.warmUp(isAutomatic ? 2 * SECONDS : isDevice ? SECONDS / 4 : 0, choice.getValue());
                double nanos = Clock.median(SECONDS, choice.getValue());
                chosen = isAutomatic ? Launch.last().reason() : chosen;
                times.put(choice.getKey(), nanos);
                chart.add(title, choice.getKey(), size, nanos);
                System.out.printf(" %15.2f", nanos / 1e3);
            }
            double automatic = times.remove(AUTOMATIC);
            double best = Collections.min(times.values());
            times.values().removeIf(nanos -> nanos < SLOW_NANOS || nanos == best);
            dropped.addAll(times.keySet());
            System.out.printf(" %6.2f  %s%n", Math.max(0, automatic - ALLOWANCE_NANOS) / best, chosen);
        }
    }

    private static <W extends Workload & Workload.Plain> Map<String, Runnable> choices(W workload) {
        int items = workload.items();
        Parallel.Body body = workload.lambda();
        Map<String, Runnable> choices = new LinkedHashMap<>();
        choices.put(AUTOMATIC, () -> Parallel.forEach(items, body));
        choices.put("plain loop", workload::loop);
        choices.put("parallel stream", () -> IntStream.range(0, items).parallel().forEach(body::run));
        choices.put("Device.java()", () -> Device.java().forEach(items, body));
        Device.all().forEach(device -> choices.putIfAbsent(label(device), () -> device.forEach(items, body)));
        return choices;
    }

    private static String label(Device device) {
        return device.isGpu() ? GPU : CPU_DEVICE;
    }
}
