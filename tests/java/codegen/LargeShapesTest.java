package codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import support.Sources;
import support.Strict;

/** Kernels that would pass the drivers' limits on nesting or on arguments if they were translated naively. */
@ExtendWith(Strict.class)
class LargeShapesTest {
    /** Enough to take the paths for large kernels; a driver needs many seconds to build hundreds. */
    private static final int RUN_COUNT = 56;
    private static final int TRANSLATED_COUNT = 1000;
    private static final int SCALARS = 600;

    @TempDir
    Path folder;

    private static String repeat(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining("\n"));
    }

    /** The members must include {@code int item(int i)}. */
    private void compile(String members) throws IOException {
        Path source = Files.writeString(folder.resolve("Large.java"), """
            public class Large extends jcl.Kernel {
                final int[] out = new int[64];
                public void run() { out[getGlobalId()] += item(getGlobalId()); }
                %s
            }""".formatted(members));
        Sources.javac(folder, source, "-g");
    }

    /** Returns the OpenCL. */
    private String agree(String members) throws IOException {
        compile(members);
        try (URLClassLoader loader = Sources.loaderOf(folder)) {
            return Twins.agree(() -> instantiate(loader), Range.of(64)).source();
        }
    }

    private void agreesAndStaysShallow(IntFunction<String> members) throws IOException, InterruptedException {
        agree(members.apply(RUN_COUNT));
        compile(members.apply(TRANSLATED_COUNT));
        Process translator = new ProcessBuilder("build/jcl-translate", folder.resolve("Large.class").toString())
            .redirectErrorStream(true).start();
        String source = new String(translator.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, translator.waitFor(), source);
        assertFalse(source.contains("    ".repeat(40)), "it nests 40 deep");
    }

    private static Kernel instantiate(ClassLoader loader) {
        try {
            return (Kernel) loader.loadClass("Large").getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void manyEarlyExits() throws IOException, InterruptedException {
        agreesAndStaysShallow(count -> "int item(int i) { int v = i;"
            + repeat(count, k -> "v = v * 3 + %d; if (v %% 97 == 0) return v / 7 + %d;".formatted(k, k))
                + "return v; }");
    }

    @Test
    void manyElseIfs() throws IOException, InterruptedException {
        agreesAndStaysShallow(count -> "int item(int i) {"
            + repeat(Math.min(count, 300), k -> "if (i == %d) out[i] = %d; else".formatted(k, k * k))
            + " out[i] = -1; return out[i]; }");
    }

    @Test
    void manyCasesThatFallThrough() throws IOException, InterruptedException {
        agreesAndStaysShallow(count ->
            "int item(int i) { int v = 1, w = 0; for (int r = 0; r < i % 3; r++) switch (i + r) {"
            + repeat(count, k -> "case %d: out[i] ^= v += %d; %s"
                .formatted(k, k, k % 20 == 19 ? "if (v > 400) continue; w++;" : ""))
            + "} return v * w; }");
    }

    @Test
    void moreScalarsThanFitAsArguments() throws IOException {
        String[] types = {"int", "long", "float", "double", "byte"};
        String source = agree(repeat(SCALARS, k -> "%s f%d = %d;".formatted(types[k % 5], k, k % 200 - 100))
            + "int item(int i) { int v = i;" + repeat(SCALARS, k -> "v ^= (int) f%d << %d;".formatted(k, k % 24))
                + "return v; }");
        assertTrue(source.contains("parameters["));
    }

    @Test
    void nestingPastLimitIsRefused() {
        Throwable refusal = assertThrows(FallbackException.class, () -> agree("int item(int i) {"
            + repeat(80, "while (out[i]++ < %d) {"::formatted) + "}".repeat(80) + "return 0; }"));
        assertTrue(refusal.getMessage().contains("deep"), refusal.getMessage());
    }

    @Test
    void anyJavaNameWillDo() throws IOException {
        agree("""
            int kernel = 3, M_PI = 4, fault = 5, \\u00e9 = 6, \\u00e8 = 7, firstId = 8, get_global_id = 9, $ = 10;
            int item(int float4) {
                int min = Math.min(float4, kernel), NAN = min * M_PI, t = NAN % fault, t_2 = t ^ firstId, __ = t_2 >> $;
                int global = __ + \\u00e9 * \\u00e8, as_int = global * get_global_id, linux = as_int + float4;
                return linux * t * t_2 * NAN * min * global * as_int;
            }""");
    }
}
