package harness;

import harness.Processes.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jcl.Device;
import kernels.Entry;
import measure.Figures;
import report.Table;

/** Runs the parts that the command line names. It goes on after a part that fails, and then ends with status 1. */
public final class Run {
    private static final String MEASURE = "kernels.Measure";
    private static final int FIRST_CALLS = 3;
    private static final int PROGRAM_JVMS = 3;

    private final Options options;
    private final Device device;
    private final Processes processes;

    private Run(Options options, Device device) throws IOException {
        this.options = options;
        this.device = device;
        processes = new Processes(options, device.isGpu());
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        try {
            Device device = Device.best();
            System.exit(new Run(new Options(args, device.isGpu()), device).runParts() ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.print(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
        }
    }

    private boolean runParts() throws IOException, InterruptedException {
        processes.hear("machine", Figures.MARK + "setting\tdevice=" + device.name() + "\tcores="
            + Runtime.getRuntime().availableProcessors() + "\tjava=" + Runtime.version().feature() + "\tshrink="
            + options.shrink);
        for (Part part : options.parts) {
            run(part);
        }
        processes.results.sources().forEach(
            source -> System.out.print("\n## " + source + "\n\n" + Table.of(processes.results.rows(source))));
        System.out.println("\nTimes are in milliseconds. The figures are in " + options.out + ".");
        if (!processes.failures.isEmpty()) {
            System.out.println("Failed: " + String.join(", ", processes.failures) + ".");
        }
        return processes.failures.isEmpty();
    }

    private void run(Part part) throws IOException, InterruptedException {
        String name = part.toString();
        String checkout = System.getProperty("checkout");
        if (part.needsCheckout() && checkout.isEmpty()) {
            throw new IllegalArgumentException(name + " runs only in a checkout");
        }
        switch (part) {
            case KERNELS -> kernels();
            case TORCH -> onCuda(name, "with_torch.py");
            case CUDA -> onCuda(name, "by_hand.py");
            case PROGRAMS -> programs();
            case LLAMA -> processes.run(processes.onJcl(name, "programs.Llama",
                options.namesOr(options.shrink == 1 ? "1b" : "tiny", 16, "f32,q8", "batch")));
            case OPS -> ops();
            case FIRST -> firstCalls();
            case MEMORY -> {
                for (String workload : options.namesOr(Entry.SQUARES)) {
                    processes.run(processes.onJcl(name, MEASURE, "memory", workload));
                }
            }
            case SPARK -> processes.run(Processes.command(name, checkout + "/scripts/spark", "bench", options.names));
            case TRANSLATION ->
                processes.run(Processes.command(name, checkout + "/bench/translation/measure", options.names));
            default -> processes.run(processes.onJcl(name, "-Xmx6g", "-javaagent:" + Processes.STAGE + "/jcl/jcl.jar"
                + (part == Part.STREAMS ? "=streams=api.Streams" : ""), "api." + part.apiClass, options.names));
        }
    }

    private void kernels() throws IOException, InterruptedException {
        List<Entry> chosen = options.namesOr((Object[]) Entry.values()).stream().map(Entry::named).toList();
        for (Entry plain : chosen.stream().map(Entry::plain).distinct().toList()) {
            Path folder = Files.createTempDirectory("bench-arrays");
            List<Job> jobs = new ArrayList<>(List.of(processes.onJcl("stream", MEASURE, "streams", plain, folder)));
            if (options.wants("jcl")) {
                chosen.stream().filter(entry -> entry.plain() == plain)
                    .forEach(entry -> jobs.add(processes.onJcl("jcl", MEASURE, "kernel", entry, folder)));
            }
            if (wantsAparapi()) {
                jobs.add(processes.onAparapi("aparapi", MEASURE, "kernel", plain, folder));
            }
            if (options.wants("hand")) {
                jobs.add(Processes.command("opencl", Processes.PEERS.resolve("bench-by-hand"), deviceType(),
                    options.windowMillis, Processes.PEERS.resolve("by_hand.cl"), folder));
            }
            processes.run(jobs.toArray(Job[]::new));
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }

    /** Round 0 fills the caches, and does not count. The peers take turns. */
    private void firstCalls() throws IOException, InterruptedException {
        for (String workload : options.namesOr(Entry.MANDELBROT)) {
            for (int round = 0; round <= FIRST_CALLS; round++) {
                if (options.wants("jcl")) {
                    processes.run(processes.onJcl("jcl-first", MEASURE, "first", workload, round));
                }
                if (wantsAparapi()) {
                    processes.run(processes.onAparapi("aparapi-first", MEASURE, "first", workload, round));
                }
            }
        }
    }

    private boolean wantsAparapi() {
        boolean isDeviceNamed = System.getenv("JCL_DEVICE") != null
            || options.jclOptions.stream().anyMatch(option -> option.startsWith("-Djcl.device="));
        if (isDeviceNamed && options.wants("aparapi")) {
            throw new IllegalArgumentException("Aparapi would ignore jcl.device; hide the other drivers from all peers "
                + "with OCL_ICD_VENDORS instead");
        }
        return options.wants("aparapi");
    }

    /** After a program that crashes or hangs its JVM, a new one takes the rest. */
    private void programs() throws IOException, InterruptedException {
        List<String> left = options.namesOr((Object[]) programs.Entry.values());
        left.forEach(programs.Entry::named);
        for (int jvm = 0; jvm < PROGRAM_JVMS && !left.isEmpty(); jvm++) {
            processes.run(processes.onJcl("programs", "programs.Programs", left));
            left = left.stream().dropWhile(name -> !processes.results.row("programs", name).isEmpty()).skip(1).toList();
        }
    }

    private void ops() throws IOException, InterruptedException {
        int side = 4096 / (int) Math.sqrt(options.shrink);
        int ints = (1 << 26) / options.shrink;
        processes.run(processes.onJcl("ops", "api.Ops", side, ints));
        processes.run(Processes.command("ops", Processes.PEERS.resolve("bench-ops"), deviceType(),
            options.windowMillis, side, ints));
    }

    private void onCuda(String source, String script) throws IOException, InterruptedException {
        if (device.name().contains("NVIDIA") && options.shrink == 1) {
            processes.run(Processes.command(source, "python3", Processes.PEERS.resolve(script), options.names));
        } else {
            processes.hear(source, "left out, since it runs only on an NVIDIA GPU at the full sizes");
        }
    }

    private String deviceType() {
        return device.isGpu() ? "gpu" : "cpu";
    }
}
