package kernels;

import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jcl.internal.aparapi.VisibleDevices;
import kernels.workloads.Workload;
import measure.Chunks;
import measure.Clock;
import measure.Figures;
import measure.Settings;

/**
 * One measurement, in a JVM of its own whose class path decides which implementation of {@code com.aparapi} it has.
 * Its arguments are the kind of measurement, the workload, and a folder for arrays or the number of the round.
 */
public final class Measure {
    /** Aparapi needs a fixed group on NVIDIA's driver. jcl is measured without one. */
    private static final int GROUP = Integer.getInteger("group", 0);
    private static final Clock CLOCK = Clock.warming(500);
    private static final int FIRST_LAUNCHES = 4;
    private static final int TIMES_THE_ITEMS = 10;
    private static final double SLOW_MILLIS = 1000;

    private final Entry entry;
    private final Figures figures;

    private Measure(Entry entry) {
        this.entry = entry;
        figures = new Figures(entry);
    }

    public static void main(String[] args) throws IOException {
        Measure measure = new Measure(Entry.named(args[1]));
        switch (args[0]) {
            case "streams" -> measure.streams(Path.of(args[2]));
            case "kernel" -> measure.kernel(Path.of(args[2]));
            case "first" -> measure.figures.put("round" + args[2], Clock.once(launch(measure.create())));
            case "memory" -> measure.memory();
            default -> throw new IllegalArgumentException("no measurement is called " + args[0]);
        }
        measure.figures.print();
        Runtime.getRuntime().halt(0);
    }

    private Workload create() {
        return entry.create(Settings.SHRINK);
    }

    /**
     * The stream over indices gives the answers for all peers. It must be the first in this JVM, or the JIT would not
     * inline its body. If it is slow, its first run is the only one.
     */
    private void streams(Path folder) throws IOException {
        Workload workload = create();
        workload.disturb();
        ArrayFiles.writeJob(folder, entry, workload);
        Figures.awaitTurn();

        int items = workload.width() * workload.height();
        Runnable byIndex = () -> IntStream.range(0, items).parallel().forEach(workload::item);
        double once = Clock.once(byIndex);
        ArrayFiles.writeExpected(folder, workload);
        double indices = once > SLOW_MILLIS ? once : CLOCK.median(byIndex);

        Runnable byChunk = () -> Chunks.forEach(items, workload.chunkSize(), workload::chunk);
        workload.spoilOutputs();
        byChunk.run();
        figures.put("differing", ArrayFiles.differing(folder, workload));
        double chunks = CLOCK.median(byChunk);
        figures.put("whole", Math.min(indices, chunks)).put("indices", indices).put("chunks", chunks);
    }

    private void kernel(Path folder) throws IOException {
        Workload kernel = create();
        Workload explicit = create();
        explicit.setExplicit(true);
        launch(kernel).run();
        Figures.awaitTurn();

        figures.put("whole", warmMedian(launch(kernel)));
        kernel.disturb();
        launch(kernel).run();
        long differing = ArrayFiles.differing(folder, kernel);
        boolean onDevice = kernel.getTargetDevice() instanceof OpenCLDevice;
        kernel.dispose();

        figures.put("resident", warmMedian(launch(explicit)));
        explicit.disturb();
        forEach(explicit.inputs(), explicit::put, explicit::put);
        forEach(explicit.outputs(), explicit::put, explicit::put);
        launch(explicit).run();
        forEach(explicit.outputs(), explicit::get, explicit::get);
        figures.put("differing", Math.max(differing, ArrayFiles.differing(folder, explicit)));
        figures.put("tolerance", kernel.tolerance());
        figures.put("fallback", onDevice && explicit.getTargetDevice() instanceof OpenCLDevice ? 0 : 1);
    }

    /** The growth of the process beyond a JVM that holds the arrays and has only opened the device. */
    private void memory() throws IOException {
        Workload usual = create();
        Workload large = entry.create((double) Settings.SHRINK / TIMES_THE_ITEMS);
        large.disturb();
        usual.disturb();
        Device device = large.getTargetDevice();
        VisibleDevices.withId(device.getDeviceId()).first().open();
        double before = statusMib("VmRSS:");
        figures.put("large", warmMedian(launch(large)));
        figures.put("growth", statusMib("VmHWM:") - before);
        figures.put("held", before);
        figures.put("whole", warmMedian(launch(usual)));
        figures.put("fallback", large.isRunningCL() ? 0 : 1);
    }

    private static double statusMib(String key) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith(key))
                .mapToLong(line -> Long.parseLong(line.replaceAll("[^0-9]", ""))).sum() / 1024.0;
    }

    private static void forEach(Object[] arrays, Consumer<int[]> ofInts, Consumer<float[]> ofFloats) {
        for (Object array : arrays) {
            if (array instanceof int[] ints) {
                ofInts.accept(ints);
            } else {
                ofFloats.accept((float[]) array);
            }
        }
    }

    private static Runnable launch(Workload kernel) {
        int width = kernel.width();
        int height = kernel.height();
        if (height > 1) {
            return () -> kernel.execute(Range.create2D(width, height));
        }
        return GROUP > 0 && width % GROUP == 0
                ? () -> kernel.execute(Range.create(width, GROUP)) : () -> kernel.execute(width);
    }

    /** The first launches may still build variants, or lock pages. */
    private static double warmMedian(Runnable launch) {
        Clock.repeat(FIRST_LAUNCHES, launch);
        return CLOCK.median(launch);
    }
}
