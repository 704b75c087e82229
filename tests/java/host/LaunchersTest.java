package host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kernels whose classes do not lie on the class path. Each runs in a fresh, strict JVM that must print no warning. */
class LaunchersTest {
    private static final String JCL = Path.of("build/jcl.jar").toAbsolutePath().toString();
    private static final String PROGRAM = """
        package app;

        public class Main {
            private record Scale(int factor) { }
            private static final class Cell {
                private boolean z; private byte b = -1; private char c = 65535; private short s = -2; private int i = 3;
                private long j = 1L << 40; private float f = -0.5f; private double d = 0.25;
            }
            private static final class Odd extends RuntimeException {
                private Odd(long value) { super("odd " + value); }
            }
            private static float last;

            public static void main(String[] args) {
                Scale scale = new Scale(2);
                Cell[] cells = {new Cell(), new Cell()};
                java.util.function.IntUnaryOperator plain = value -> value * scale.factor();
                jcl.Parallel.forEach(2, i -> {
                    Cell x = cells[i];
                    x.z = !x.z; x.i = plain.applyAsInt(x.b + x.c + x.s + x.i); x.b--; x.c--; x.s--; x.j++; x.f *= 3;
                    x.d += i;
                });
                Cell x = cells[1];
                System.out.println(java.util.List.of(x.z, x.b, (int) x.c, x.s, x.i, x.j, x.f, x.d));
                jcl.Parallel.forEach(1, i -> last = cells[0].f);
                try {
                    new jcl.Kernel() {
                        @Override public void run() { throw new Odd(cells[1].j); }
                    }.execute(1);
                } catch (Odd odd) {
                    int line = odd.getStackTrace()[0].getLineNumber();
                    System.out.println(last + ", " + odd.getMessage() + ", line " + line);
                }
            }
        }
        """;
    private static final String EXPECTED = """
        [true, -2, 65534, -3, 131070, 1099511627777, -1.5, 1.25]
        -1.5, odd 1099511627777, line 28
        """;

    @TempDir
    Path folder;

    private String run(String tool, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", tool).toString());
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().put("JCL_STRICT", "true");
        Process process = builder.start();
        try {
            assertTrue(process.waitFor(3, TimeUnit.MINUTES), "it did not finish");
        } finally {
            process.destroyForcibly();
        }
        assertEquals(0, process.exitValue(), Files.readString(output));
        return Files.readString(output);
    }

    private String write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @Test
    void theSourceLauncher() throws Exception {
        assertEquals(EXPECTED,
            run("java", "--enable-native-access=ALL-UNNAMED", "-cp", JCL, write("app/Main.java", PROGRAM)));
    }

    @Test
    void aNamedModuleThatOpensNothing() throws Exception {
        String classes = folder.resolve("classes").toString();
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-p", JCL, "-d", classes,
            write("module-info.java", "module app { requires jcl; }"), write("app/Main.java", PROGRAM)));
        assertEquals(EXPECTED,
            run("java", "--enable-native-access=jcl", "-p", JCL + ":" + classes, "-m", "app/app.Main"));
    }

    @Test
    void jshellWithAMethodThatIsReplacedBetweenLaunches() throws Exception {
        String script = write("script.jsh", """
            int[] out = new int[3];
            int step = 10;
            int f(int i) { return i * step; }
            void show() {
                jcl.Parallel.forEach(3, i -> out[i] = f(i));
                System.out.println(java.util.Arrays.toString(out));
            }
            show();
            step = 20;
            show();
            int f(int i) { return i - step; }
            show();
            /exit
            """);
        // Otherwise jshell announces that it made a folder for its preferences.
        Files.createDirectories(folder.resolve(".java/.userPrefs"));
        assertEquals("[0, 10, 20]\n[0, 20, 40]\n[-20, -19, -18]\n", run("jshell", "-J-XX:TieredStopAtLevel=1",
            "-J-Djava.util.prefs.userRoot=" + folder,
            "-R--enable-native-access=ALL-UNNAMED", "--no-startup", "--class-path", JCL, script));
    }
}
