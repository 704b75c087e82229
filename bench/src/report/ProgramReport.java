package report;

import static report.Table.checked;
import static report.Table.number;
import static report.Table.titled;

import java.util.List;
import java.util.stream.Collectors;
import report.Results.Row;

/** What is published of the whole programs. */
record ProgramReport(Results results) {
    /** The table has every ratio, so only the large ones are named again. */
    private static final double LARGE_RATIO = 1.5;

    String section() {
        Table table = new Table("program", "kept", "PyTorch eager", "best", "kept/best", "by hand", "plain", "java",
            "auto");
        for (Row row : results.rows("programs")) {
            table.add(titled(row.name(), row), checked(row, "kept"), torch(row, "eager"), torch(row, "best"),
                ratio(row), byHand(row), checked(row, "plain"), row.time("java"), row.time("auto"));
        }
        String losses = results.rows("programs").stream().filter(row -> ratio(row) > LARGE_RATIO).map(Row::name)
            .collect(Collectors.joining(", "));
        StringBuilder text = new StringBuilder(table + "\n");
        if (!losses.isEmpty()) {
            text.append("jcl takes over " + LARGE_RATIO + " times as long as PyTorch's best on " + losses + ".\n");
        }
        List<Row> llamas = results.rows("llama").stream().filter(row -> row.get("differing") == 0).toList();
        if (!llamas.isEmpty()) {
            text.append("\n").append(titled("Tokens a second from a Llama-shaped transformer", llamas.get(0)))
                .append(llamas.stream().map(row -> number(1000 / row.time("warm")) + " for `" + row.name() + "`")
                    .collect(Collectors.joining(", ", ": ", ".\n")));
        }
        return text.toString();
    }

    String chart() {
        List<Row> rows = List.copyOf(results.rows("programs"));
        Chart.Values speeds = (i, series, panel) -> torch(rows.get(i), "best") / switch (series) {
            case "by hand" -> byHand(rows.get(i));
            case "PyTorch eager" -> torch(rows.get(i), "eager");
            default -> rows.get(i).time("kept");
        };
        return new Chart(results.machine(), List.of("jcl, kept", "by hand", "PyTorch eager"),
            List.of("times as fast as PyTorch's best"), speeds)
            .bars(rows.stream().map(row -> titled(row.name(), row)).toList());
    }

    private double ratio(Row row) {
        return row.time("kept") / torch(row, "best");
    }

    private double torch(Row row, String key) {
        return results.row("torch", row.name()).get(key);
    }

    private double byHand(Row row) {
        return results.row("cuda", row.name()).get("time");
    }
}
