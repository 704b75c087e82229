package api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Finds a line of a test's source by the comment at its end. */
final class Marks {
    private Marks() {
    }

    static int lineOf(Class<?> test, String mark) {
        try {
            List<String> lines = Files.readAllLines(Path.of("tests/java/api", test.getSimpleName() + ".java"));
            return 1 + IntStream.range(0, lines.size()).filter(i -> lines.get(i).endsWith("// " + mark)).findFirst()
                .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
