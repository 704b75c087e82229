package streams;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import jcl.Launch;
import jcl.Offload;
import jcl.internal.offload.StreamPackages;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import streams.plain.Contract;
import streams.plain.Programs;
import support.FreshJvm;

/** Runs whole programs with and without the agent. */
final class AgentTest {
    private static final String AGENT = "-javaagent:build/jcl.jar";
    private static final String PLAIN = AGENT + "=streams=org.other,streams.plain";

    @Test
    void thirtyProgramsRunOnTheDeviceAndPrintTheSame() throws Exception {
        assertEquals(Programs.COUNT, compare(Programs.class));
    }

    @Test
    void theContractOfStreamsHolds() throws Exception {
        compare(Contract.class, "-Djcl.internal.force=copies");
    }

    /** Checks each pipeline's row of the profile against its line of the source, and gives how many there are. */
    private static int compare(Class<?> program, String... options) throws Exception {
        List<String> all = new ArrayList<>(List.of(PLAIN, "-Djcl.placement=device", "-Djcl.profile"));
        all.addAll(List.of(options));
        String[] output = FreshJvm.run(program, Map.of(), all.toArray(String[]::new)).split("jcl profile\n");
        assertEquals(FreshJvm.run(program, Map.of()), output[0]);
        List<String> source = Files.readAllLines(Path.of("tests/java", program.getName().replace('.', '/') + ".java"));
        List<String> wrong = new ArrayList<>();
        int pipelines = 0;
        for (int i = 0; i < source.size(); i++) {
            if (!source.get(i).contains(".parallel")) {
                continue;
            }
            pipelines++;
            String name = "pipeline at " + program.getSimpleName() + ".java:" + (i + 1) + " ";
            String row = output[1].lines().filter(line -> line.startsWith(name)).findFirst().orElse(null);
            if (!fits(row, source.get(i).replaceFirst("^.*?(// |$)", ""))) {
                wrong.add(source.get(i).strip() + "\n    " + row);
            }
        }
        assertEquals("", String.join("\n", wrong));
        return pipelines;
    }

    private static boolean fits(String row, String comment) {
        if (row == null || comment.equals("never")) {
            return row == null && comment.equals("never");
        }
        String place = row.split(" {2,}")[2];
        return comment.isEmpty() ? !place.contains("Java") : place.contains("Java")
            && place.equals("Java") == comment.startsWith("only ") && row.contains(comment.replaceFirst("^only ", ""));
    }

    @Test
    void aShortProgramLoadsNoNativeCode() throws Exception {
        String classes = FreshJvm.run(Programs.class, Map.of(), PLAIN, "-verbose:class");
        assertTrue(classes.contains("streams.StreamSite "));
        assertFalse(classes.contains("NativeLibrary source: file"));
        // These would only make it wait.
        assertEquals(List.of(), classes.lines()
            .filter(line -> line.matches(".* (jcl\\S*\\$Lambda|java.net.JarURLConnection).*")).toList());
    }

    @Test
    void aMistypedOptionIsNamed() throws Exception {
        String output = FreshJvm.run(List.of(), 2, Programs.class, Map.of(), AGENT + "=stream=com.acme");
        assertTrue(output.startsWith("jcl: the option is \"stream=com.acme\", but must be streams="), output);
    }

    @Test
    void theOptionMayBeSpeltAsOtherToolsSpellIt() {
        for (String option : List.of("streams=org.other, com.acme", "streams=com.acme,", "streams=com/acme/",
            "streams=com.acme.*", "streams=com/acme/**", "streams=\"com.acme\"", "streams=a,streams=com.acme")) {
            StreamPackages packages = StreamPackages.of(option);
            assertTrue(packages.hold("com/acme/deep/Main"), option);
            assertFalse(packages.hold("com/acmes/Main") || packages.hold("Main"), option);
        }
        for (String option : List.of("streams=", "streams=,", "com.acme", "streams=com.*.deep", "streams=.")) {
            assertThrows(IllegalArgumentException.class, () -> StreamPackages.of(option), option);
        }
    }

    @Test
    void aModuleNeedNotRequireJcl(@TempDir Path folder) throws Exception {
        Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module app { }");
        Path source = Files.writeString(folder.resolve("Main.java"), """
            package app;
            public class Main {
                public static void main(String[] arguments) {
                    System.out.print(java.util.stream.IntStream.range(0, 10).parallel().sum());
                }
            }""");
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", folder.toString(),
            descriptor.toString(), source.toString()));
        for (String roots : List.of("app", "app,jcl")) {
            // The class of the tests is only an argument here.
            assertEquals("45", FreshJvm.run(Programs.class, Map.of(), AGENT + "=streams=app", "--module-path",
                folder + File.pathSeparator + "build/jcl.jar", "--add-modules", roots, "--module", "app/app.Main"));
        }
    }

    @Test
    void anOffloadMethodNeedsNoOptionAndMovesToTheDeviceByItself() throws Exception {
        assertEquals("", FreshJvm.run(Patient.class, Map.of(), AGENT));
    }

    @Test
    void theProfileHasEachLoop() throws Exception {
        String table = FreshJvm.run(Loops.class, Map.of(), AGENT, "-Djcl.placement=device", "-Djcl.profile",
            "-Djcl.internal.force=copies");
        List<String[]> rows = table.lines().filter(line -> line.startsWith("loop at AgentTest.java:")).sorted()
            .map(line -> line.split(" {2,}")).toList();
        assertEquals(List.of("1", "1", "1"), rows.stream().map(row -> row[1]).toList(), table);
        assertFalse(rows.get(0)[2].contains("Java") || table.contains("lambda at"), table);
        assertTrue(rows.get(1)[9].matches("it ran in Java: .*another may read.*"), table);
        assertEquals("it ran in Java: a launch was not expected to pay", rows.get(2)[9], table);
    }

    @Test
    void anEmptyProfileSaysSo() throws Exception {
        String output = FreshJvm.run(Programs.class, Map.of(), AGENT + "=streams=com.acne", "-Djcl.profile");
        assertTrue(output.contains("jcl profile\nNo kernel or @Offload loop ran"), output);
    }

    @Test
    void theProfileCountsThePipelinesCallsThatRanInJava() throws Exception {
        String table = FreshJvm.run(Mover.class, Map.of(), AGENT, "-Djcl.profile");
        assertTrue(table.contains("1 of 3 calls ran in Java: it had not run for long enough"), table);
    }

    static final class Mover {
        public static void main(String[] arguments) {
            float[] values = new float[1 << 13];
            Patient.iterate(values);
            System.setProperty("jcl.placement", "device");
            Patient.iterate(values);
            Patient.iterate(values);
        }
    }

    /** It also has a stream see what a loop has just left on the device. */
    static final class Loops {
        @Offload
        static int run(int[] values, int none) {
            for (int i = 0; i < values.length; i++) {
                values[i] = i;
            }
            int sum = Arrays.stream(values).parallel().sum();
            for (int i = 1; i < values.length; i++) {
                values[i] += values[i - 1];
            }
            for (int i = 0; i < none; i++) {
                values[i] = 0;
            }
            return sum;
        }

        public static void main(String[] arguments) {
            int[] values = new int[1000];
            int sum = run(values, 0);
            assert sum == 499_500 && values[999] == sum;
        }
    }

    /** With default settings, it ends once a device has had a trial. */
    static final class Patient {
        @Offload
        static void iterate(float[] values) {
            IntStream.range(0, values.length).parallel().forEach(i -> {
                float x = i;
                for (int k = 0; k < 500; k++) {
                    x = x * 0.5f + k;
                }
                values[i] = x;
            });
        }

        public static void main(String[] arguments) throws InterruptedException {
            float[] first = new float[1 << 13];
            iterate(first);
            assert Launch.last() == null;
            while (Launch.last() == null) {
                Thread.sleep(50);
                float[] next = new float[first.length];
                iterate(next);
                assert Arrays.equals(first, next);
            }
            assert Launch.last().onDevice() && Launch.last().compileTime().isZero() : Launch.last();
        }
    }
}
