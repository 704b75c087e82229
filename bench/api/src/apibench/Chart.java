package apibench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Time against items on logarithmic axes, as SVG: a panel for each workload and a line for each choice. */
final class Chart {
    private static final List<String> COLOURS =
        List.of("#bbbbbb", "#0072b2", "#56b4e9", "#009e73", "#d55e00", "#cc79a7");
    private static final List<String> TIME_LABELS = List.of("10 ns", "1 µs", "100 µs", "10 ms", "1 s");
    private static final int PANEL_WIDTH = 300;
    private static final int LEFT = 56;
    private static final int BOTTOM = 270;
    /** The pixels of a factor of ten. */
    private static final int ITEMS_DECADE = 32;
    private static final int TIME_DECADE = 27;
    private static final int MAX_POWER = 8;

    /** The points of each line, by panel. */
    private final Map<String, Map<String, StringBuilder>> panels = new LinkedHashMap<>();
    private final List<String> lines = new ArrayList<>();

    void add(String panel, String line, long items, double nanos) {
        if (!lines.contains(line)) {
            lines.add(line);
        }
        panels.computeIfAbsent(panel, name -> new LinkedHashMap<>()).computeIfAbsent(line, name -> new StringBuilder())
            .append(format("%d,%d ", x(Math.log10(items)), y(Math.log10(nanos))));
    }

    String toSvg() {
        StringBuilder svg = new StringBuilder(format("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='330' "
            + "font-family='sans-serif' font-size='11'>%n<rect width='100%%' height='100%%' fill='white'/>%n",
            PANEL_WIDTH * panels.size()));
        int left = 0;
        for (String panel : panels.keySet()) {
            svg.append(format("<g transform='translate(%d)'>%n<text x='%d' y='20' font-size='14'>%s</text>%n", left,
                LEFT, panel));
            drawAxes(svg);
            panels.get(panel).forEach((line, points) ->
                svg.append(format("<polyline points='%s' fill='none' %s/>%n", points, stroke(line))));
            svg.append("</g>\n");
            left += PANEL_WIDTH;
        }
        for (String line : lines) {
            int x = LEFT + 135 * lines.indexOf(line);
            svg.append(format("<path d='M%d 314h24' %s/><text x='%d' y='318'>%s</text>%n", x, stroke(line), x + 30,
                line));
        }
        return svg.append("</svg>\n").toString();
    }

    private static void drawAxes(StringBuilder svg) {
        for (int i = 0; i < TIME_LABELS.size(); i++) {
            int y = y(2 * i + 1);
            svg.append(format("<path d='M%d %dH%d' stroke='#eeeeee'/><text x='%d' y='%d' text-anchor='end'>%s</text>%n",
                LEFT, y, x(MAX_POWER), LEFT - 6, y + 4, TIME_LABELS.get(i)));
        }
        for (int power = 1; power <= MAX_POWER; power++) {
            svg.append(format("<text x='%d' y='%d' text-anchor='middle'>10<tspan dy='-4' font-size='8'>%d</tspan>"
                + "</text>%n", x(power), BOTTOM + 16, power));
        }
        svg.append(format("<text x='%d' y='%d' text-anchor='end'>items</text>%n", x(MAX_POWER), BOTTOM + 30));
    }

    /** Automatic placement is a broad band, under the lines that it should follow. */
    private String stroke(String line) {
        return format("stroke='%s' stroke-width='%s'", COLOURS.get(lines.indexOf(line)),
            line.equals(Placement.AUTOMATIC) ? "8" : "1.5");
    }

    private static int x(double logItems) {
        return LEFT + (int) Math.round((logItems - 1) * ITEMS_DECADE);
    }

    private static int y(double logNanos) {
        return BOTTOM - (int) Math.round((logNanos - 1) * TIME_DECADE);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
