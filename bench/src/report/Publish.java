package report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the tables, between their marks, and the charts. Its argument is the checkout. */
public final class Publish {
    private Publish() {
    }

    public static void main(String[] args) throws IOException {
        Path root = Path.of(args[0]);
        Results gpu = read(root.resolve("bench/results/gpu.tsv"));
        Results cpu = read(root.resolve("bench/results/cpu.tsv"));
        Path page = root.resolve("docs/performance.md");

        replace(root.resolve("README.md"), "headline", new KernelReport(gpu).headline());
        replace(page, "gpu", new KernelReport(gpu).section(true));
        replace(page, "cpu", new KernelReport(cpu).section(false));
        replace(page, "programs", new ProgramReport(gpu).section());
        replace(page, "api", new ApiReport(gpu, cpu).section());

        Files.writeString(page.resolveSibling("performance-gpu.svg"), new KernelReport(gpu).chart());
        Files.writeString(page.resolveSibling("performance-cpu.svg"), new KernelReport(cpu).chart());
        Files.writeString(page.resolveSibling("performance-programs.svg"), new ProgramReport(gpu).chart());
        if (!gpu.rows("placement").isEmpty()) {
            Files.writeString(page.resolveSibling("placement.svg"), new ApiReport(gpu, cpu).chart());
        }
    }

    private static Results read(Path file) throws IOException {
        Results results = new Results();
        Files.readAllLines(file).forEach(results::add);
        return results;
    }

    private static void replace(Path page, String name, String section) throws IOException {
        String text = Files.readString(page);
        String mark = "<!-- " + name + " results -->\n";
        int start = text.indexOf(mark);
        int end = text.indexOf("<!-- end of " + name + " results -->");
        if (start < 0 || end < start) {
            throw new IllegalStateException(page + " lacks the marks of the " + name + " results");
        }
        Files.writeString(page, text.substring(0, start) + mark + section + text.substring(end));
    }
}
