package language;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import support.Sources;

/** The idioms in tests/compilers/idioms, as each compiler spells them. A newer JDK tests more targets. */
class CompilersTest extends AgainstJava {
    private static final Path IDIOMS = Path.of("tests/compilers/idioms");
    private static final int[] LANGUAGE_LEVELS = {8, 17, 21};

    @TempDir
    private Path classes;

    static IntStream releases() {
        return IntStream.rangeClosed(8, Runtime.version().feature());
    }

    @ParameterizedTest
    @MethodSource("releases")
    void javac(int release) throws IOException, ReflectiveOperationException {
        for (int level : LANGUAGE_LEVELS) {
            if (level <= release) {
                Sources.javac(classes, sourceOf(level), "--release", Integer.toString(release), "-g:none");
                check(level);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    void ecj(int level) throws IOException, InterruptedException, ReflectiveOperationException {
        Process ecj = new ProcessBuilder("ecj", "-" + level, "-g", "-nowarn", "-proc:none", "-d", classes.toString(),
            sourceOf(level).toString()).inheritIO().start();
        assertEquals(0, ecj.waitFor());
        check(level);
    }

    private static Path sourceOf(int level) {
        return IDIOMS.resolve("Java" + level + ".java");
    }

    private void check(int level) throws IOException, ReflectiveOperationException {
        try (URLClassLoader loader = Sources.loaderOf(classes)) {
            loader.setDefaultAssertionStatus(true);
            IntToLongFunction idioms =
                (IntToLongFunction) loader.loadClass("Java" + level).getConstructor().newInstance();
            agrees(i -> out[i] = idioms.applyAsLong(i));
        }
    }
}
