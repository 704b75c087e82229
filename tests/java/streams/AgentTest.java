package streams;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcl.Launch;
import jcl.Offload;
import org.junit.jupiter.api.Test;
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
    }

    @Test
    void aMistypedOptionIsNamed() throws Exception {
        String output = FreshJvm.run(List.of(), 2, Programs.class, Map.of(), AGENT + "=stream=com.acme");
        assertTrue(output.startsWith("jcl: the option is \"stream=com.acme\", but must be streams="), output);
    }

    @Test
    void anOffloadMethodNeedsNoOptionAndMovesToTheDeviceByItself() throws Exception {
        assertEquals("", FreshJvm.run(Patient.class, Map.of(), AGENT));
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
