package runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.FreshJvm;
import support.Pocl;

/** What a user sees when the driver, the memory, the disk or the JVM lets jcl down. */
class MishapTest {
    private static final int KILLED = 137;

    @TempDir
    Path folder;

    /** Runs a kernel on the device, and prints where the native library was loaded from. */
    public static final class Origin {
        private Origin() {
        }

        public static void main(String[] arguments) throws IOException {
            OnDevice.square(new int[64], new int[64]);
            Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.contains("libjcljni"))
                .forEach(System.out::println);
        }
    }

    @Test
    void aFailedDriverCallOrAllocationGivesTheAnswerOrAnException() throws Exception {
        FreshJvm.run(Mishaps.class, preloading(), "-Djcl.internal.force=plain,copies");
    }

    @Test
    void soItDoesWithKeptDataObjectsAndRewrittenCode() throws Exception {
        FreshJvm.run(Mishaps.InChores.class, preloading(), "-Djcl.cache=off",
            "-javaagent:build/jcl.jar=streams=soak.Loops");
    }

    @Test
    void aJvmKilledWhileItWritesTheCacheLeavesNoHalfEntry() throws Exception {
        FreshJvm.run(List.of(), KILLED, Mishaps.Killed.class, preloading());
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(1, files.filter(file -> !file.toString().endsWith(".jclbin")).count());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ro,mode=700", "size=4k,mode=700"})
    void aReadOnlyOrFullCacheDoesNoHarm(String mountOptions) throws Exception {
        FreshJvm.run(mounting(folder, mountOptions), 0, Origin.class, Map.of("JCL_CACHE", folder.toString()));
    }

    @Test
    void aNoexecTemporaryFolderIsPassedOver() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        assertPassedOver(temporary, mounting(temporary, "noexec"));
    }

    @Test
    void aTemporaryFolderWhereOthersCouldSwapTheLibraryIsPassedOver() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Files.setPosixFilePermissions(temporary, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertPassedOver(temporary, List.of());
    }

    @Test
    void deniedNativeAccessNamesTheFlag() throws Exception {
        Path home = FreshJvm.jdkFrom(24);
        assumeTrue(home != null, "only JDK 24 and later can deny native access");
        List<String> inPlaceOfOwnJava = List.of("sh", "-c", "shift; exec \"$0/bin/java\" \"$@\"", home.toString());
        String output = FreshJvm.run(inPlaceOfOwnJava, 0, ProcessTest.OneLaunch.class, Map.of(),
            "--illegal-native-access=deny");
        assertTrue(output.contains("in Java") && output.contains("--enable-native-access=ALL-UNNAMED"), output);
    }

    private void assertPassedOver(Path temporary, List<String> wrapper) throws IOException, InterruptedException {
        String output = FreshJvm.run(wrapper, 0, Origin.class, Map.of("XDG_RUNTIME_DIR", folder.toString()),
            "-Djava.io.tmpdir=" + temporary);
        assertTrue(output.contains(folder.resolve("jcl-").toString()), output);
    }

    /** The library wraps the functions of PoCL, and of no other driver. */
    private Map<String, String> preloading() {
        Pocl.assumeInstalled();
        Path library = Path.of("build", "libmishaps.so").toAbsolutePath();
        assumeTrue(Files.exists(library), "it needs scripts/build mishaps");
        return Map.of("LD_PRELOAD", library.toString(), "JCL_DEVICE", "cpu", "JCL_CACHE", folder.toString(),
            "POCL_DEVICES", "pthread pthread");
    }

    /** A wrapper whose command, and no other process, sees a file system with those options at that place. */
    private static List<String> mounting(Path place, String options) throws IOException, InterruptedException {
        List<String> wrapper = List.of("env", "unshare", "--map-root-user", "--mount", "sh", "-c",
            "mount -t tmpfs -o " + options + " tmpfs \"$0\" && exec \"$@\"", place.toString());
        List<String> trial = new ArrayList<>(wrapper);
        trial.add("true");
        assumeTrue(new ProcessBuilder(trial).start().waitFor() == 0, "this user cannot mount in a namespace");
        return wrapper;
    }
}
