package report;

import static report.Table.checked;
import static report.Table.number;
import static report.Table.titled;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import measure.Clock;
import report.Results.Row;

/** What is published of the workloads on one device. */
record KernelReport(Results results) {
    private static final Map<String, String> PEERS =
        Map.of("aparapi", "Aparapi", "opencl", "OpenCL by hand", "stream", "parallel streams");
    /** Smaller differences are within the noise of one run. */
    private static final double NOTABLE_RATIO = 1.05;

    String section(boolean hasResident) {
        List<String> columns = new ArrayList<>(List.of("workload", "jcl", "Aparapi", "by hand", "streams"));
        columns.addAll(hasResident ? List.of("resident: jcl", "Aparapi", "by hand") : List.of());
        Table table = new Table("--:", columns);
        for (Row jcl : results.rows("jcl")) {
            table.add(Stream.of(titled(jcl.name(), jcl), checked(jcl, "whole"), checked(peer("aparapi", jcl), "whole"),
                checked(peer("opencl", jcl), "whole"), checked(peer("stream", jcl), "whole"), checked(jcl, "resident"),
                checked(peer("aparapi", jcl), "resident"), checked(peer("opencl", jcl), "resident"))
                .limit(columns.size()).toArray());
        }
        return results.machine() + ":\n\n" + table + "\n" + losses(hasResident) + firstCalls() + memory();
    }

    String chart() {
        List<Row> rows = List.copyOf(results.rows("jcl"));
        Map<String, String> sources = Map.of("jcl", "jcl", "by hand", "opencl", "streams", "stream");
        return new Chart("Times as fast as Aparapi: " + results.machine(), List.of("jcl", "by hand", "streams"),
            List.of("with copies", "resident"), (row, series, panel) -> {
                String key = panel.equals("resident") ? panel : "whole";
                Row found = series.equals("jcl") ? rows.get(row) : peer(sources.get(series), rows.get(row));
                return peer("aparapi", rows.get(row)).time(key) / found.time(key);
            }).bars(rows.stream().map(row -> titled(row.name(), row)).toList());
    }

    /** The README's table. */
    String headline() {
        Table table = new Table("", "jcl", "Aparapi 3.0", "PyTorch", "Parallel stream");
        addHeadline(table, "Mandelbrot, 4096²", "mandelbrot", "whole");
        addHeadline(table, "N-body, 65,536 bodies", "nbody", "whole");
        addHeadline(table, "Black-Scholes, 2^24 options", "blackscholes", "whole");
        addHeadline(table, "Squares of 2^25 ints", "squares", "whole");
        addHeadline(table, "Matrix product, 2048²", "matmul", "whole");
        addHeadline(table, "The same, on data kept on the GPU", "matmul", "resident");
        return "Milliseconds for a warm call, with its copies in all rows but the last (" + results.machine()
            + "). The fastest is bold.\n\n" + table + "\n† Not the JVM's answers. PyTorch's are not checked.\n";
    }

    private void addHeadline(Table table, String title, String name, String key) {
        Row jcl = results.row("jcl", name);
        List<Row> rows =
            List.of(jcl, peer("aparapi", jcl), results.row("torch", name + "-" + key), peer("stream", jcl));
        List<String> keys = List.of(key, key, "best", "whole");
        List<Object> cells = new ArrayList<>(List.of(titled(title, jcl)));
        double[] times = Stream.of(0, 1, 2, 3).mapToDouble(i -> rows.get(i).time(keys.get(i))).toArray();
        for (int i = 0; i < times.length; i++) {
            double time = times[i];
            String mark = time > 0 && DoubleStream.of(times).noneMatch(other -> other < time) ? "**" : "";
            cells.add(mark + checked(rows.get(i), keys.get(i)) + mark);
        }
        table.add(cells.toArray());
    }

    /** A form that only jcl runs, such as nbody-fast, is set against the peers' plain workload. */
    private Row peer(String source, Row jcl) {
        return results.row(source, jcl.name().split("-")[0]);
    }

    private String losses(boolean hasResident) {
        StringBuilder text = new StringBuilder();
        for (String key : hasResident ? List.of("whole", "resident") : List.of("whole")) {
            for (String source : List.of("stream", "aparapi", "opencl")) {
                List<String> losses = new ArrayList<>();
                for (Row jcl : results.rows("jcl")) {
                    double ratio = jcl.time(key) / peer(source, jcl).time(key);
                    if (ratio > NOTABLE_RATIO) {
                        losses.add(jcl.name() + " " + number(ratio));
                    }
                }
                if (!losses.isEmpty()) {
                    text.append("- To ").append(PEERS.get(source)).append(key.equals("whole") ? "" : ", resident")
                        .append(": ").append(String.join(", ", losses)).append(".\n");
                }
            }
        }
        return text.isEmpty() ? "No peer is more than 5% faster on any workload.\n"
            : "Losses of over 5%, as jcl's time over the peer's:\n\n" + text;
    }

    private String firstCalls() {
        StringBuilder text = new StringBuilder();
        for (Row jcl : results.rows("jcl-first")) {
            text.append("\nThe first call of %s in a new JVM, with warm caches, takes %s ms, and Aparapi's %s.\n"
                .formatted(jcl.name(), firstCall(jcl), firstCall(results.row("aparapi-first", jcl.name()))));
        }
        return text.toString();
    }

    /** Round 0 fills the caches. */
    private static String firstCall(Row row) {
        double[] times =
            row.values().keySet().stream().filter(key -> !key.equals("round0")).mapToDouble(row::get).toArray();
        return number(times.length == 0 ? Double.NaN : Clock.medianOf(times, times.length));
    }

    private String memory() {
        StringBuilder text = new StringBuilder();
        for (Row row : results.rows("memory")) {
            text.append("At ten times the items, %s takes %s times as long, and %s MiB beyond its arrays.\n"
                .formatted(row.name(), number(row.time("large") / row.time("whole")), number(row.get("growth"))));
        }
        return text.toString();
    }
}
