package report;

import static report.Table.titled;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import report.Results.Row;

/** What is published of the parts that time jcl against itself, and of jcl.ops. A row without figures is left out. */
final class ApiReport {
    private static final List<String> PLACED = List.of("Squares", "Black-Scholes", "Mandelbrot");
    private static final List<String> CHOICES =
        List.of("automatic", "plain loop", "parallel stream", "Device.java()", "GPU", "CPU device");
    private static final int POWERS = 8;
    /** What automatic placement may spend on choosing. */
    private static final double ALLOWANCE_MILLIS = 0.002;

    private final Results gpu;
    private final Results cpu;
    private final Table table = new Table("---", List.of("What", "Result"));

    ApiReport(Results gpu, Results cpu) {
        this.gpu = gpu;
        this.cpu = cpu;
    }

    String section() {
        add("Automatic placement, less 2 µs, over the best fixed choice, at the worst size: squares; Black-Scholes; "
            + "Mandelbrot", "%s; %s; %s", worstPlacements(gpu));
        add("The same on PoCL", "%s; %s; %s", worstPlacements(cpu));
        add("A call of 10 items, placed automatically", "%s µs",
            1e3 * gpu.row("placement", "Squares 10").get("automatic"));
        Row steps = gpu.row("resident", "steps");
        add("One of 1,000 small steps: in a batch; as a launch", "%s µs; %s µs", steps.get("time"), steps.get("base"));
        Row sum = gpu.row("resident", "sum");
        add("`sumDouble` of resident floats; a copy of them", "%s GB/s; %s GB/s",
            sum.get("bytes") / sum.get("time") / 1e6, 2 * sum.get("bytes") / sum.get("base") / 1e6);
        addRange("A lambda over the same `Kernel` subclass", "lambdas", "", row -> row.get("ratio"));
        addRange("An `@Offload` loop over its lambda form", "offload", "", row -> row.get("ratio"));
        for (Row row : gpu.rows("solvers")) {
            add(titled("`@Offload` " + row.name(), row) + " over kept lambdas plus one copy each way", "%s",
                row.get("ratio"));
        }
        addRange("A parallel stream under the agent over its lambda form", "streams", "", row -> row.get("ratio"));
        addRange("What the agent adds to a short program", "agent", " ms", row -> row.get("time") - row.get("base"));
        add("`Parallel.map` of 4 million records over a parallel stream", "%s", ratio("language", "map"));
        add("An `ArrayList` over an array; a branch that could hand back over none", "%s; %s",
            ratio("language", "list"), ratio("language", "hand-back"));
        add(titled("A recursive ray tracer", gpu.row("language", "recursion")) + " over its loop form", "%s",
            ratio("language", "recursion"));
        add("Steps over 4 million objects over a tenth as many: as calls; as a batch; with `keep`", "%s; %s; %s",
            ratio("objects", "calls"), ratio("objects", "batch"), ratio("objects", "keep"));
        addOperation("product", "product of 4096² floats; CLBlast");
        addOperation("prefix-sum", "prefix sum of 2^26 ints; a copy on the device");
        addOperation("sort", "sort of 2^26 ints; `Arrays.parallelSort`");
        return table.toString();
    }

    String chart() {
        List<String> choices = CHOICES.stream()
            .filter(choice -> gpu.rows("placement").stream().anyMatch(row -> row.get(choice) > 0)).toList();
        return new Chart("Time against items: " + gpu.machine(), choices, PLACED,
            (row, choice, panel) -> gpu.row("placement", panel + " 1" + "0".repeat(row + 1)).get(choice)).lines(POWERS);
    }

    private static double[] worstPlacements(Results results) {
        return PLACED.stream().mapToDouble(name -> results.rows("placement").stream()
            .filter(row -> row.name().startsWith(name))
            .mapToDouble(row -> (row.get("automatic") - ALLOWANCE_MILLIS) / row.get("best")).max().orElse(Double.NaN))
            .toArray();
    }

    private double ratio(String source, String name) {
        return gpu.row(source, name).get("ratio");
    }

    private void addOperation(String name, String title) {
        Row row = gpu.row("ops", name);
        add("`jcl.ops`, resident: " + title, Double.isNaN(row.get("base")) ? "%s ms; not measured" : "%s ms; %s ms",
            row.get("differing") > 0 ? Double.NaN : row.get("time"), row.get("base"));
    }

    private void addRange(String title, String source, String unit, ToDoubleFunction<Row> figure) {
        DoubleSummaryStatistics range = gpu.rows(source).stream().mapToDouble(figure).summaryStatistics();
        add(title, "%s to %s" + unit, range.getMin(), range.getMax());
    }

    private void add(String title, String pattern, double... figures) {
        if (DoubleStream.of(figures).anyMatch(Double::isFinite)) {
            table.add(title, pattern.formatted(DoubleStream.of(figures).mapToObj(Table::number).toArray()));
        }
    }
}
