package runtime;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import jcl.internal.runtime.ComputeDevice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import support.FreshJvm;

/** A driver that jcl has not been tested on must earn its trust. */
class SelfTestTest {
    @TempDir
    Path cache;

    /** Prints the verdict of the best device, or why there is none. */
    static final class Ask {
        public static void main(String[] arguments) {
            ComputeDevice device = ComputeDevice.find(null);
            System.out.println(device == null ? ComputeDevice.absence() : device.verdict() + ".");
        }
    }

    @Test
    void aPassIsRemembered() throws IOException, InterruptedException {
        assertSays("it passed jcl's self-test.", "untested");
        assertSays("it passed jcl's self-test earlier.", "untested");
    }

    @Test
    void aWrongAnswerLeavesTheDeviceOut() throws IOException, InterruptedException {
        assertSays("is left out, since it failed jcl's self-test, at integer arithmetic (0x", "untested,miscompute");
        assertSays("it failed jcl's self-test earlier, at integer arithmetic (0x", "untested,miscompute");
    }

    /** A full disk, or a missing linker, also keeps a driver from compiling. */
    @Test
    void aFailedBuildIsNotRemembered() throws IOException, InterruptedException {
        assumeTrue(ComputeDevice.find(null).platformVersion().contains("PoCL"));
        String output = FreshJvm.run(Ask.class, Map.of("POCL_EXTRA_BUILD_FLAGS", "-Dself_test=0"),
            "-Djcl.cache=" + cache, "-Djcl.internal.force=untested");
        assertTrue(output.contains("it failed jcl's self-test, at compiling"), output);
        assertSays("it passed jcl's self-test.", "untested");
    }

    private void assertSays(String words, String forced) throws IOException, InterruptedException {
        String output = FreshJvm.run(Ask.class, Map.of(), "-Djcl.cache=" + cache, "-Djcl.internal.force=" + forced);
        assertTrue(output.contains(words), output);
    }
}
