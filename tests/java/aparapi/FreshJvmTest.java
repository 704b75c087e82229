package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import aparapi.Kernels.Accumulator;
import aparapi.Kernels.UsesStrings;
import com.aparapi.Config;
import com.aparapi.Kernel;
import com.aparapi.ProfileInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.FreshJvm;

/** What a process decides once: properties, and whether it has OpenCL. */
class FreshJvmTest {
    /** Runs a kernel that a device can take and, twice, one that it cannot. */
    static final class Program {
        private Program() {
        }

        public static void main(String[] args) {
            Level consoleLevel = Logger.getLogger("").getHandlers()[0].getLevel();
            Accumulator kernel = new Accumulator();
            kernel.setExplicit(true);
            kernel.execute(N).get(kernel.total);
            assertArrayEquals(kernel.in, kernel.total);
            assertThrows(ArithmeticException.class, () -> System.out.println(7 / kernel.total[0]));
            System.out.println("mode=" + kernel.getExecutionMode() + " device=" + kernel.isRunningCL());
            System.out.println(kernel.getProfileInfo().stream().map(ProfileInfo::getLabel).toList());

            new UsesStrings().execute(N).execute(N);
            assertEquals(consoleLevel, Logger.getLogger("").getHandlers()[0].getLevel());
            System.out.println("level=" + Logger.getLogger(Config.getLoggerName()).getLevel());
        }
    }

    /** Gives its fields new arrays whose rows the device has written, and then more than the device can hold. */
    static final class Regrouping extends Kernel {
        int[][] rows = {new int[N], new int[N + 1]};
        int[] row = rows[0];

        @Override
        public void run() {
            rows[0][getGlobalId()]++;
            rows[1][getGlobalId()] += 10;
            row[getGlobalId()] += 100;
        }

        public static void main(String[] args) {
            Regrouping kernel = new Regrouping();
            kernel.setExplicit(true);
            assertOnDevice(kernel.execute(N));
            kernel.rows = kernel.rows.clone();
            assertOnDevice(kernel.execute(N));
            kernel.row = kernel.rows[1];
            assertOnDevice(kernel.execute(N).get(kernel.rows));
            assertEquals(List.of(203, 130), List.of(kernel.rows[0][1], kernel.rows[1][1]));

            kernel.row = new int[1 << 22];
            kernel.execute(N).get(kernel.rows).get(kernel.row);
            assertEquals(List.of(204, 140, 100), List.of(kernel.rows[0][1], kernel.rows[1][1], kernel.row[1]));
        }
    }

    private static String run(Map<String, String> environment, String... options) throws Exception {
        return FreshJvm.run(Program.class, environment, options);
    }

    private static void assertHas(String output, String... parts) {
        for (String part : parts) {
            assertTrue(output.contains(part), () -> part + " is not in:\n" + output);
        }
    }

    /** Newer JVMs add warnings of their own, about native access. */
    private static List<String> warnings(String output) {
        return output.lines().filter(line -> line.startsWith("WARNING: Running")).toList();
    }

    @Test
    void byDefaultARefusalIsOneWarningWithItsLine() throws Exception {
        String output = run(Map.of());
        assertHas(output, "mode=AUTO device=true\n[]\n", "level=WARNING");
        assertEquals(1, warnings(output).size(), output);
        assertTrue(warnings(output).get(0).matches(".*UsesStrings in Java: .*Kernels.java:[0-9]+.*"), output);
    }

    @Test
    void propertiesTurnOnReportsAndOldOnesAreIgnored() throws Exception {
        String output = run(Map.of(), Stream.of("enableShowGeneratedOpenCL=true", "enableExecutionModeReporting=true",
                "dumpProfileOnExecution=true", "dumpProfilesOnExit=true", "dumpFlags=true", "enableProfiling=true",
                "logLevel=SEVERE", "enable.NEW=true", "disableUnsafe=true")
                .map("-Dcom.aparapi."::concat).toArray(String[]::new));
        assertHas(output, "kernel void", "execution complete", "KernelDeviceProfile{", "[[ Accumulator ]]",
                "com.aparapi.enableNEW=true", "exec(), total]", "in, ", "level=SEVERE", "device=true");
        assertEquals(List.of(), warnings(output));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void profilingChangesNoResult(boolean isOn) throws Exception {
        FreshJvm.run(Regrouping.class, Map.of(), "-Djcl.memory=4m", "-Dcom.aparapi.enableProfiling=" + isOn);
    }

    @Test
    void theExecutionModePropertyIsAListInAnyCase() throws Exception {
        assertHas(run(Map.of(), "-Dcom.aparapi.executionMode=acc,Seq"), "mode=SEQ device=false");
    }

    @ParameterizedTest
    @ValueSource(strings = {"JTP", "SEQ"})
    void theFirstLaunchMayAskForJava(String mode) throws Exception {
        assertHas(run(Map.of(), "-Dcom.aparapi.executionMode=" + mode), "mode=" + mode + " device=false");
    }

    @Test
    void withoutOpenClKernelsRunInJava(@TempDir Path noDrivers) throws Exception {
        String output = run(Map.of("OCL_ICD_VENDORS", noDrivers.toString()), "-Djcl.device=cpu");
        assertHas(output, "mode=AUTO device=false");
        assertEquals(1, warnings(output).size(), output);
    }

    @Test
    void withoutTheNativeLibraryKernelsRunInJava(@TempDir Path empty) throws Exception {
        String output = run(Map.of(), "-Djcl.library=" + empty.resolve("missing.so"));
        assertHas(output, "mode=AUTO device=false");
        assertEquals(1, warnings(output).size(), output);
    }
}
