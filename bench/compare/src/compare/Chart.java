package compare;

import java.util.List;
import java.util.Locale;

/** Each peer's speed-up over Aparapi, as bars on a logarithmic scale, with a panel for each measure. */
final class Chart {
    private static final List<Peer> PEERS = List.of(Peer.JCL, Peer.HAND, Peer.STREAMS);
    private static final List<String> COLOURS = List.of("#1f6fb2", "#e08a1e", "#9a9a9a");
    private static final int LABEL_WIDTH = 130;
    private static final int PANEL_WIDTH = 330;
    private static final int GAP = 50;
    private static final int TOP = 92;
    private static final int BAR = 9;
    private static final int ROW = 36;
    /** The scale runs between these powers of two. Longer bars are cut, but keep their numbers. */
    private static final int LOWEST = -3;
    private static final int HIGHEST = 5;

    private final Results results;
    private final StringBuilder svg = new StringBuilder();

    Chart(Results results) {
        this.results = results;
    }

    String svg(String setting) {
        int width = LABEL_WIDTH + Results.MEASURES.size() * (PANEL_WIDTH + GAP);
        int height = TOP + results.entries().size() * ROW + 10;
        add("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif'>", width, height);
        add("<rect width='%d' height='%d' fill='white'/>", width, height);
        text(10, 20, 13, "start", "Times as fast as Aparapi: " + setting);
        for (int p = 0; p < PEERS.size(); p++) {
            add("<rect x='%d' y='33' width='12' height='12' fill='%s'/>", 10 + 140 * p, COLOURS.get(p));
            text(28 + 140 * p, 43, 12, "start", PEERS.get(p).toString());
        }
        int y = TOP;
        for (Entry entry : results.entries()) {
            text(10, y + 2 * BAR, 12, "start", entry.toString());
            y += ROW;
        }
        for (int panel = 0; panel < Results.MEASURES.size(); panel++) {
            panel(Results.MEASURES.get(panel), LABEL_WIDTH + GAP / 2 + panel * (PANEL_WIDTH + GAP), height - 10);
        }
        return svg.append("</svg>\n").toString();
    }

    private void panel(String measure, int left, int bottom) {
        text(left + PANEL_WIDTH / 2.0, TOP - 26, 13, "middle", measure);
        for (int power = LOWEST; power <= HIGHEST; power++) {
            double x = left + offset(Math.pow(2, power));
            add("<path d='M%.1f %dV%d' stroke='%s'/>", x, TOP - 4, bottom, power == 0 ? "#333" : "#e4e4e4");
            text(x, TOP - 8, 10, "middle", power < 0 ? "1/" + (1 << -power) : String.valueOf(1 << power));
        }
        int y = TOP;
        for (Entry entry : results.entries()) {
            for (int p = 0; p < PEERS.size(); p++) {
                double ratio = results.time(entry, Peer.APARAPI, measure) / results.time(entry, PEERS.get(p), measure);
                if (Double.isFinite(ratio)) {
                    bar(left, y + p * BAR, ratio, COLOURS.get(p));
                }
            }
            y += ROW;
        }
    }

    private void bar(int left, int y, double ratio, String colour) {
        double from = left + offset(1);
        double to = left + offset(ratio);
        add("<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'/>", Math.min(from, to), y, Math.abs(to - from),
                BAR - 1, colour);
        text(Math.max(from, to) + 3, y + BAR - 2, 9, "start", Table.number(ratio));
    }

    private static double offset(double ratio) {
        double power = Math.max(LOWEST, Math.min(HIGHEST, Math.log(ratio) / Math.log(2)));
        return (power - LOWEST) / (HIGHEST - LOWEST) * PANEL_WIDTH;
    }

    private void text(double x, int y, int size, String anchor, String words) {
        add("<text x='%.1f' y='%d' font-size='%d' text-anchor='%s'>%s</text>", x, y, size, anchor,
                words.replace("&", "&amp;").replace("<", "&lt;"));
    }

    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
