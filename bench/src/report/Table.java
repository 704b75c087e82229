package report;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import report.Results.Row;

/** A Markdown table. Numbers get three significant digits, and NaN is a dash. */
public final class Table {
    private final StringBuilder text = new StringBuilder();

    /** All columns but the first are for numbers. */
    Table(String... columns) {
        this("--:", List.of(columns));
    }

    Table(String alignment, List<String> columns) {
        add(columns.toArray());
        text.append("|---").append(("|" + alignment).repeat(columns.size() - 1)).append("|\n");
    }

    /** Everything that the rows hold. */
    public static Table of(Collection<Row> rows) {
        List<String> keys = rows.stream().flatMap(row -> row.values().keySet().stream()).distinct().toList();
        Table table = new Table("--:", Stream.concat(Stream.of(""), keys.stream()).toList());
        for (Row row : rows) {
            table.add(Stream.concat(Stream.of(row.name()), keys.stream().map(key -> {
                String value = row.values().getOrDefault(key, "-");
                return value.matches("\\d+\\.\\d+") ? number(row.get(key)) : value;
            })).toArray());
        }
        return table;
    }

    static String number(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        int decimals = value == 0 ? 0 : Math.max(0, 2 - (int) Math.floor(Math.log10(Math.abs(value))));
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    /** A time, with a dagger if the answers were not the JVM's. */
    static String checked(Row row, String key) {
        return number(row.time(key)) + (row.get("differing") > 0 && row.time(key) > 0 ? "†" : "");
    }

    /** A title, with the tolerance of the row's check if it has one. */
    static String titled(String title, Row row) {
        double tolerance = row.get("tolerance");
        return tolerance > 0 ? title + " (tolerance " + BigDecimal.valueOf(tolerance).stripTrailingZeros().toString()
            .toLowerCase(Locale.ROOT) + ")" : title;
    }

    void add(Object... cells) {
        for (Object cell : cells) {
            text.append("| ").append(cell instanceof Double value ? number(value) : cell).append(' ');
        }
        text.append("|\n");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
