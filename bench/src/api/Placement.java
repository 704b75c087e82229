package api;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import measure.Chunks;
import measure.Clock;
import measure.Figures;
import measure.Settings;

/** Times automatic placement beside every fixed choice, for sizes from 10 items up, with all workloads in one JVM. */
public final class Placement {
    /** Automatic placement tries several places first. */
    private static final int TRIAL_CALLS = 20;
    private static final String AUTOMATIC = "automatic";
    private static final String GPU = "GPU";
    private static final String CPU_DEVICE = "CPU device";
    private static final int CHUNKS = 16 * Runtime.getRuntime().availableProcessors();
    /** There are over a hundred times to take, so their windows are short. */
    private static final Clock PLACING = new Clock(200, Settings.WINDOW_MILLIS / 4.0);
    private static final Clock FIXED = new Clock(75, Settings.WINDOW_MILLIS / 4.0);
    /** Ten times the items would then take over a second. */
    private static final double SLOW_MILLIS = 100;

    private Placement() {
    }

    public static void main(String[] arguments) {
        measure("Squares", Workload.Squares::new);
        measure("Black-Scholes", Workload.BlackScholes::new);
        measure("Mandelbrot", Workload.Mandelbrot::new);
    }

    private static <W extends Workload & Workload.Plain> void measure(String title, IntFunction<W> workloads) {
        Set<String> dropped = new HashSet<>();
        for (int size = 10; size <= 100_000_000 / Settings.SHRINK; size *= 10) {
            Map<String, Runnable> choices = choices(workloads.apply(size));
            Runnable automatic = choices.remove(AUTOMATIC);
            Clock.repeat(TRIAL_CALLS, automatic);
            Figures figures = new Figures(title + " " + size).put(AUTOMATIC, PLACING.median(automatic));
            String reason = Launch.last().reason();
            Map<String, Double> times = new LinkedHashMap<>();
            choices.keySet().removeAll(dropped);
            choices.forEach((name, choice) -> {
                // A device may build a variant for a new size.
                Clock.repeat(name.equals(GPU) || name.equals(CPU_DEVICE) ? 3 : 0, choice);
                times.put(name, FIXED.median(choice));
            });
            times.forEach(figures::put);
            double best = Collections.min(times.values());
            figures.put("best", best).put("reason", reason).print();
            times.values().removeIf(time -> time < SLOW_MILLIS || time == best);
            dropped.addAll(times.keySet());
        }
    }

    private static <W extends Workload & Workload.Plain> Map<String, Runnable> choices(W workload) {
        int items = workload.items();
        Parallel.Body body = workload.lambda();
        Map<String, Runnable> choices = new LinkedHashMap<>();
        choices.put(AUTOMATIC, () -> Parallel.forEach(items, body));
        choices.put("plain loop", () -> workload.loop(0, items));
        choices.put("parallel stream", () -> Chunks.forEach(items, items / CHUNKS + 1, workload::loop));
        choices.put("Device.java()", () -> Device.java().forEach(items, body));
        Device.all().forEach(device -> choices.putIfAbsent(label(device), () -> device.forEach(items, body)));
        return choices;
    }

    private static String label(Device device) {
        return device.isGpu() ? GPU : CPU_DEVICE;
    }
}
