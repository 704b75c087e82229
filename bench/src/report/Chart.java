package report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A chart in SVG, on logarithmic scales. It has panels side by side, in which each series has a colour. */
final class Chart {
    /** One that is not finite is left out. */
    interface Values {
        double of(int row, String series, String panel);
    }

    private static final List<String> COLOURS = List.of("#1f6fb2", "#e08a1e", "#9a9a9a", "#009e73", "#cc79a7", "#333");
    private static final int PANEL_WIDTH = 330;
    private static final int GAP = 50;
    private static final int TOP = 92;
    private static final int BAR = 9;
    private static final int BAR_LABEL_WIDTH = 220;
    /** The scale of bars runs between these powers of two. Longer bars are cut, but keep their numbers. */
    private static final int LOWEST = -3;
    private static final int HIGHEST = 5;
    private static final List<String> TIME_LABELS = List.of("10 ns", "1 µs", "100 µs", "10 ms", "1 s");
    /** The pixels of a factor of ten in time. */
    private static final int DECADE = 27;

    private final String title;
    private final List<String> series;
    private final List<String> panels;
    private final Values values;
    private final StringBuilder svg = new StringBuilder();

    Chart(String title, List<String> series, List<String> panels, Values values) {
        this.title = title;
        this.series = series;
        this.panels = panels;
        this.values = values;
    }

    /** The values are ratios, and each row has a bar for each series. */
    String bars(List<String> rows) {
        int rowHeight = (series.size() + 1) * BAR;
        int bottom = TOP + rows.size() * rowHeight;
        begin(BAR_LABEL_WIDTH, bottom + 10);
        for (int row = 0; row < rows.size(); row++) {
            text(10, TOP + row * rowHeight + rowHeight / 2, 12, "start", rows.get(row));
        }
        for (String panel : panels) {
            int left = left(BAR_LABEL_WIDTH, panel);
            for (int power = LOWEST; power <= HIGHEST; power++) {
                double x = left + offset(Math.pow(2, power));
                add("<path d='M%.1f %dV%d' stroke='%s'/>", x, TOP - 4, bottom, power == 0 ? "#333" : "#e4e4e4");
                text(x, TOP - 8, 10, "middle", power < 0 ? "1/" + (1 << -power) : String.valueOf(1 << power));
            }
            for (int row = 0; row < rows.size(); row++) {
                for (int s = 0; s < series.size(); s++) {
                    bar(left, TOP + row * rowHeight + s * BAR, values.of(row, series.get(s), panel), COLOURS.get(s));
                }
            }
        }
        return svg.append("</svg>\n").toString();
    }

    /** The values are milliseconds for 10, 100, ... items. The first series is a broad band, under the others. */
    String lines(int powers) {
        int labelWidth = GAP / 2;
        int bottom = TOP + (2 * TIME_LABELS.size() - 1) * DECADE;
        double step = (double) PANEL_WIDTH / powers;
        begin(labelWidth, bottom + 30);
        for (String panel : panels) {
            int left = left(labelWidth, panel);
            for (int i = 0; i < TIME_LABELS.size(); i++) {
                add("<path d='M%d %dh%d' stroke='#e4e4e4'/>", left, bottom - 2 * i * DECADE, PANEL_WIDTH);
                text(left - 4, bottom - 2 * i * DECADE + 4, 10, "end", TIME_LABELS.get(i));
            }
            for (int row = 0; row < powers; row++) {
                text(left + (row + 0.5) * step, bottom + 18, 10, "middle", "10^" + (row + 1));
            }
            for (String line : series) {
                String points = IntStream.range(0, powers).filter(row -> values.of(row, line, panel) > 0)
                    .mapToObj(row -> format("%.0f,%.0f", left + (row + 0.5) * step,
                        bottom - DECADE * Math.log10(values.of(row, line, panel) * 1e5)))
                    .collect(Collectors.joining(" "));
                add("<polyline points='%s' fill='none' stroke='%s' %s/>", points, COLOURS.get(series.indexOf(line)),
                    series.indexOf(line) == 0 ? "stroke-width='9' opacity='0.35'" : "stroke-width='1.5'");
            }
        }
        return svg.append("</svg>\n").toString();
    }

    private void begin(int labelWidth, int height) {
        int width = labelWidth + panels.size() * (PANEL_WIDTH + GAP);
        add("<svg xmlns='http://www.w3.org/2000/svg' width='%d' viewBox='0 0 %d %d' font-family='sans-serif'>", width,
            width, height);
        add("<rect width='%d' height='%d' fill='white'/>", width, height);
        text(10, 20, 13, "start", title);
        for (int s = 0; s < series.size(); s++) {
            add("<rect x='%d' y='33' width='12' height='12' fill='%s'/>", 10 + 140 * s, COLOURS.get(s));
            text(28 + 140 * s, 43, 12, "start", series.get(s));
        }
        panels.forEach(panel -> text(left(labelWidth, panel) + PANEL_WIDTH / 2.0, TOP - 26, 13, "middle", panel));
    }

    private int left(int labelWidth, String panel) {
        return labelWidth + GAP / 2 + panels.indexOf(panel) * (PANEL_WIDTH + GAP);
    }

    private void bar(int left, int y, double ratio, String colour) {
        if (Double.isFinite(ratio)) {
            double from = left + offset(1);
            double to = left + offset(ratio);
            add("<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'/>", Math.min(from, to), y,
                Math.abs(to - from), BAR - 1, colour);
            text(Math.max(from, to) + 3, y + BAR - 2, 9, "start", Table.number(ratio));
        }
    }

    private static double offset(double ratio) {
        double power = Math.max(LOWEST, Math.min(HIGHEST, Math.log(ratio) / Math.log(2)));
        return (power - LOWEST) / (HIGHEST - LOWEST) * PANEL_WIDTH;
    }

    private void text(double x, int y, int size, String anchor, String words) {
        add("<text x='%.1f' y='%d' font-size='%d' text-anchor='%s'>%s</text>", x, y, size, anchor,
            words.replace("&", "&amp;").replace("<", "&lt;"));
    }

    private void add(String pattern, Object... arguments) {
        svg.append(format(pattern, arguments)).append('\n');
    }

    private static String format(String pattern, Object... arguments) {
        return String.format(Locale.ROOT, pattern, arguments);
    }
}
