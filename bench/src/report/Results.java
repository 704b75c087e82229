package report;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The raw figures of a run. Each line of their file has a source, a row and pairs such as {@code whole=1.5}, with tabs
 * between them. Lines for the same row add up, and a later value replaces an earlier one.
 */
public final class Results {
    private final Map<String, Map<String, Row>> sources = new LinkedHashMap<>();

    public record Row(String name, Map<String, String> values) {
        /** NaN if there is none. */
        public double get(String key) {
            return Double.parseDouble(values.getOrDefault(key, "NaN"));
        }

        /** NaN too if the work did not run where it should. */
        double time(String key) {
            return get("fallback") > 0 ? Double.NaN : get(key);
        }

        public boolean isEmpty() {
            return values.isEmpty();
        }
    }

    /** Returns what the line alone says. */
    public Row add(String line) {
        String[] fields = line.split("\t");
        Row added = new Row(fields[1], new LinkedHashMap<>());
        for (int i = 2; i < fields.length; i++) {
            int equals = fields[i].indexOf('=');
            added.values.put(fields[i].substring(0, Math.max(0, equals)), fields[i].substring(equals + 1));
        }
        sources.computeIfAbsent(fields[0], source -> new LinkedHashMap<>())
            .computeIfAbsent(added.name, name -> new Row(name, new LinkedHashMap<>())).values.putAll(added.values);
        return added;
    }

    public Set<String> sources() {
        return sources.keySet();
    }

    public Collection<Row> rows(String source) {
        return sources.getOrDefault(source, Map.of()).values();
    }

    /** Empty if there is none. */
    public Row row(String source, String name) {
        return sources.getOrDefault(source, Map.of()).getOrDefault(name, new Row(name, Map.of()));
    }

    String machine() {
        Row row = row("machine", "setting");
        return row.values.get("device") + ", " + row.values.get("cores") + " host cores, Java " + row.values.get("java")
            + (row.get("shrink") > 1 ? ", 1/" + row.values.get("shrink") + " of the work" : "");
    }
}
