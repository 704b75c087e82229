package runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import jcl.internal.base.Platform;
import jcl.internal.command.Main;
import jcl.internal.runtime.ComputeDevice;
import offload.Scale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import support.FreshJvm;

/** The cache, the unpacked library and the commands. tests/platforms/check runs this on other systems too. */
class PlatformTest {
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000_000_000L);

    @TempDir
    Path folder;

    /** Stands for {@code java -jar jcl.jar --doctor}. */
    public static final class Doctor {
        private Doctor() {
        }

        public static void main(String[] arguments) {
            Main.main(new String[] {"--doctor"});
        }
    }

    /** Stands for {@code java -jar jcl.jar $JAR}. */
    public static final class Rewrite {
        private Rewrite() {
        }

        public static void main(String[] arguments) {
            Main.main(new String[] {System.getenv("JAR")});
        }
    }

    @Test
    void anEntryIsUsedAgainUnlessItIsDamagedOrOthersCanWriteIt() throws Exception {
        Path cache = oddlyNamed().resolve("new cache");
        Map<String, String> environment = Map.of("JCL_CACHE", cache.toString());
        launch(environment);
        List<Path> entries = files(cache);
        assertFalse(entries.isEmpty());
        List<Path> links = new ArrayList<>();
        for (Path entry : entries) {
            links.add(Files.createLink(folder.resolve(entry.getFileName()), entry));
            Files.setLastModifiedTime(entry, LONG_AGO);
        }
        launch(environment);
        for (int i = 0; i < entries.size(); i++) {
            assertTrue(Files.isSameFile(links.get(i), entries.get(i)), "it was written again");
            assertTrue(Files.getLastModifiedTime(entries.get(i)).compareTo(LONG_AGO) > 0, "it was not read");
        }

        Path entry = entries.get(0);
        letOthersWrite(entry);
        launch(environment);
        assertFalse(Files.isSameFile(links.get(0), entry), "it was trusted");

        byte[] whole = Files.readAllBytes(entry);
        Files.write(entry, Arrays.copyOf(whole, whole.length / 2));
        launch(environment);
        assertEquals(entries, files(cache));
        assertTrue(Files.size(entry) > whole.length / 2);
    }

    @Test
    void aCacheThatOthersCanWriteIsNotUsed() throws Exception {
        Path cache = Files.createDirectory(folder.resolve("shared"));
        letOthersWrite(cache);
        launch(Map.of("JCL_CACHE", cache.toString()));
        assertEquals(List.of(), files(cache));
    }

    @Test
    void theSystemsOwnFoldersAreUsedAndCleanedUp() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("temporary files"));
        if (Platform.IS_WINDOWS) {
            Path leftover = Files.createDirectory(temporary.resolve("jcl-1f"));
            Files.writeString(leftover.resolve("jcljni.dll"), "of a JVM that has ended");
            Files.setLastModifiedTime(leftover, LONG_AGO);
        }
        launch(Map.of("JCL_CACHE", "on", Platform.IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME", folder.toString()),
            "-Djava.io.tmpdir=" + temporary);
        assertFalse(files(folder.resolve("jcl")).isEmpty());
        assertFalse(Files.exists(temporary.resolve("jcl-1f")));
        assertEquals(Platform.IS_WINDOWS ? 1 : 0, files(temporary).size());
    }

    @Test
    void theTemporaryFolderMayBeInAnyScript() throws Exception {
        String temporary = oddlyNamed().toString();
        if (Platform.IS_WINDOWS) {
            launch(Map.of("TMP", temporary));
        } else {
            launch(Map.of(), "-Djava.io.tmpdir=" + temporary);
        }
    }

    @Test
    void theJvmStillCatchesItsFaultsAfterALaunch() throws Exception {
        assumeTrue(Platform.IS_WINDOWS, "ProcessTest does this elsewhere");
        FreshJvm.run(SignalStress.class, Map.of("JCL_CACHE", "off"));
    }

    @Test
    void underWinePoclIsLeftOutUnlessItLeavesDivisionAlone() throws Exception {
        assumeTrue(Platform.IS_WINDOWS && System.getenv("WINEPREFIX") != null
            && ComputeDevice.find("Portable") != null, "this is not PoCL under Wine");
        String output = FreshJvm.run(ProcessTest.OneLaunch.class, Map.of("POCL_SIGFPE_HANDLER", "1"));
        assertTrue(output.contains("in Java") && output.contains("POCL_SIGFPE_HANDLER=0"), output);
    }

    @Test
    void anUnknownPlatformRunsInJavaWithOneLine() throws Exception {
        String output = FreshJvm.run(ProcessTest.OneLaunch.class, Map.of(), "-Dos.arch=vax");
        assertEquals(1, output.lines().filter(line -> line.contains("Running in Java")).count(), output);
        assertTrue(output.matches("(?s).*in Java: this jar has no native library for [a-z]+-vax; .*"), output);
    }

    @Test
    void theBuildStepReplacesAJar() throws Exception {
        String name = "offload/Scale.class";
        Path jar = folder.resolve("app.jar");
        try (InputStream plain = Scale.class.getResourceAsStream("/" + name);
            ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry(name));
            plain.transferTo(out);
        }
        assertEquals("jcl: rewrote 1 class", FreshJvm.run(Rewrite.class, Map.of("JAR", jar.toString())).strip());
        assertEquals("jcl: rewrote 0 classes", FreshJvm.run(Rewrite.class, Map.of("JAR", jar.toString())).strip());
    }

    @Test
    void theDoctorNamesTheDeviceAndItsSpeed() throws Exception {
        String output = FreshJvm.run(Doctor.class, Map.of());
        for (String words : List.of("JVM:", Platform.name(), "Device:", "Driver:", "Self-test:", "times as fast",
            "jcl is ready")) {
            assertTrue(output.contains(words), output);
        }
    }

    @Test
    void theDoctorNamesALibraryThatDoesNotLoad() throws Exception {
        Path broken = Files.writeString(folder.resolve(System.mapLibraryName("broken")), "This is no library.");
        String output = FreshJvm.run(List.of(), 1, Doctor.class, Map.of(), "-Djcl.library=" + broken);
        assertTrue(output.contains("Problem: jcl's native library could not be loaded"), output);
    }

    @Test
    void theDoctorNoticesASettingThatNamesNoDevice() throws Exception {
        for (String strict : List.of("off", "on")) {
            String output = FreshJvm.run(List.of(), 1, Doctor.class, Map.of(), "-Djcl.device=abacus",
                "-Djcl.strict=" + strict);
            assertTrue(output.contains("Problem: jcl.device") && output.contains("abacus"), output);
        }
        assertTrue(FreshJvm.run(Doctor.class, Map.of(), "-Djcl.device=java").contains("jcl is ready"));
    }

    @Test
    void theDoctorSaysWhatToInstall() throws Exception {
        assumeFalse(Platform.IS_WINDOWS || Platform.name().startsWith("macos"), "only Linux can hide its drivers");
        String output = FreshJvm.run(List.of(), 1, Doctor.class, Map.of("OCL_ICD_VENDORS", folder.toString()));
        assertTrue(output.contains("Problem: no OpenCL device") && output.contains("pocl-opencl-icd"), output);
    }

    private static void launch(Map<String, String> environment, String... options) throws Exception {
        String output = FreshJvm.run(ProcessTest.OneLaunch.class, environment, options);
        assertTrue(output.contains("on the device"), output);
    }

    /** Under the C locale, a JVM can name no file outside ASCII. */
    private Path oddlyNamed() throws IOException {
        try {
            return Files.createDirectory(folder.resolve("кэш и 缓存"));
        } catch (InvalidPathException onlyAscii) {
            return Files.createDirectory(folder.resolve("with a space"));
        }
    }

    private static void letOthersWrite(Path file) throws IOException {
        if (!Platform.IS_WINDOWS) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxrwxrwx"));
            return;
        }
        AclFileAttributeView view = Files.getFileAttributeView(file, AclFileAttributeView.class);
        List<AclEntry> entries = new ArrayList<>(view.getAcl());
        entries.add(AclEntry.newBuilder().setType(AclEntryType.ALLOW).setPermissions(AclEntryPermission.values())
            .setPrincipal(file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("Everyone"))
            .build());
        view.setAcl(entries);
    }

    private static List<Path> files(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.sorted().toList();
        }
    }
}
