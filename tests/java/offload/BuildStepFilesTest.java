package offload;

import static offload.OffloadToolsTest.JAR;
import static offload.OffloadToolsTest.ON_DEVICE;
import static offload.OffloadToolsTest.java;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import jcl.internal.offload.BuildStep;
import offload.Builds.Compiler;
import offload.Builds.Exit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The build step changes the classes with {@code Offload} methods, and nothing else about the user's files. */
class BuildStepFilesTest {
    private static final String NAME = "offload/Scale.class";
    private static final String SCRIPT = "#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n";
    private static final Exit REWROTE_ONE = new Exit(0, "jcl: rewrote 1 class\n");
    private static final Item FIRST = new Item("z.txt", bytesOf("first"), ZipEntry.DEFLATED);
    private static final Item LAST = new Item("a.txt", bytesOf("last"), ZipEntry.STORED);
    private static byte[] plain;
    private static byte[] rewritten;

    @TempDir
    private Path folder;

    private record Item(String name, byte[] contents, int method) {
    }

    @BeforeAll
    static void compile(@TempDir Path classes) throws Exception {
        Path file = Builds.compile(Builds.sourceOf(Scale.class), Compiler.JAVAC, classes).resolve(NAME);
        plain = Files.readAllBytes(file);
        BuildStep.main(new String[] {file.toString()});
        rewritten = Files.readAllBytes(file);
    }

    @ParameterizedTest
    @CsvSource({"app.jar, false", "app, false", "app.jar, true"})
    void aLaunchScriptStaysInFront(String name, boolean offsetsCountTheScript) throws Exception {
        Path jar = Files.write(folder.resolve(name), withScript(application(plain), offsetsCountTheScript));
        assertEquals(REWROTE_ONE, java("-jar", JAR, jar));
        byte[] result = Files.readAllBytes(jar);
        assertArrayEquals(bytesOf(SCRIPT), Arrays.copyOf(result, SCRIPT.length()));
        assertEquals(describe(application(rewritten)), describe(result, SCRIPT.length()));
        assertEquals(ON_DEVICE, java("-cp", JAR + ":" + jar, Scale.class.getName()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 70_000})
    void aJarOfStoredEntriesIsAsIfItHadBeenPackedAfterwards(int moreEntries) throws Exception {
        Item[] items = IntStream.rangeClosed(0, moreEntries + 1)
            .mapToObj(i -> new Item("file" + i, bytesOf("text"), ZipEntry.STORED)).toArray(Item[]::new);
        items[0] = new Item(NAME, plain, ZipEntry.STORED);
        Path jar = Files.write(folder.resolve("app.jar"), zip(items));
        assertEquals(REWROTE_ONE, java("-jar", JAR, jar));
        items[0] = new Item(NAME, rewritten, ZipEntry.STORED);
        assertArrayEquals(zip(items), Files.readAllBytes(jar));
    }

    @ParameterizedTest
    @ValueSource(ints = {ZipEntry.STORED, ZipEntry.DEFLATED})
    void bytesBetweenAnEntryAndTheDirectoryStay(int method) throws Exception {
        byte[] original = zip(new Item(NAME, plain, method));
        String block = "a block that belongs to no entry";
        String text = new String(original, StandardCharsets.ISO_8859_1);
        int directory = text.lastIndexOf("PK\1\2");
        ByteBuffer file = ByteBuffer.allocate(original.length + block.length()).order(ByteOrder.LITTLE_ENDIAN)
            .put(original, 0, directory).put(bytesOf(block)).put(original, directory, original.length - directory);
        file.putInt(text.lastIndexOf("PK\5\6") + block.length() + ZipFile.ENDOFF, directory + block.length());
        Path jar = Files.write(folder.resolve("app.jar"), file.array());
        assertEquals(REWROTE_ONE, java("-jar", JAR, jar));
        assertTrue(Files.readString(jar, StandardCharsets.ISO_8859_1).contains(block + "PK\1\2"));
        assertEquals(describe(zip(new Item(NAME, rewritten, method))), describe(Files.readAllBytes(jar)));
    }

    @Test
    void anEntryKeepsItsMode() throws Exception {
        Path jar = folder.resolve("app.jar");
        try (FileSystem files = FileSystems.newFileSystem(jar,
            Map.of("create", true, "enablePosixFileAttributes", true, "forceZIP64End", true))) {
            Files.setPosixFilePermissions(Files.write(files.getPath("Scale.class"), plain),
                PosixFilePermissions.fromString("rwxr-----"));
        }
        assertEquals(REWROTE_ONE, java("-jar", JAR, jar));
        try (FileSystem files = FileSystems.newFileSystem(jar, Map.of("enablePosixFileAttributes", true))) {
            assertArrayEquals(rewritten, Files.readAllBytes(files.getPath("Scale.class")));
            assertEquals("rwxr-----", modeOf(files.getPath("Scale.class")));
        }
    }

    @ParameterizedTest
    @CsvSource({"app.jar, BOOT-INF, 0", "app.war, WEB-INF, 8"})
    void anApplicationIsRewrittenWithItsLibraries(String name, String top, int method) throws Exception {
        Item other = new Item(top + "/lib/other.jar", zip(FIRST), method);
        Path jar = Files.write(folder.resolve(name), zip(new Item(top + "/classes/" + NAME, plain, ZipEntry.DEFLATED),
            new Item(top + "/lib/own.jar", zip(new Item(NAME, plain, ZipEntry.STORED)), method), other));
        assertEquals(new Exit(0, "jcl: rewrote 2 classes\n"), java("-jar", JAR, jar));
        assertEquals(describe(zip(new Item(top + "/classes/" + NAME, rewritten, ZipEntry.DEFLATED),
            new Item(top + "/lib/own.jar", zip(new Item(NAME, rewritten, ZipEntry.STORED)), method), other)),
            describe(Files.readAllBytes(jar)));
    }

    @Test
    void aSignedJarIsNeverChanged() throws Exception {
        Item signature = new Item("META-INF/acme.sf", bytesOf("Signature-Version: 1.0\n"), ZipEntry.DEFLATED);
        byte[] signed = zip(signature, new Item(NAME, plain, ZipEntry.DEFLATED));
        assertLeftAlone(signed, 2, "it is signed, so rewrite it before signing");
        assertLeftAlone(zip(signature, new Item(NAME, rewritten, ZipEntry.DEFLATED)), 0, "rewrote 0 classes");
        assertLeftAlone(zip(new Item("BOOT-INF/lib/signed.jar", signed, ZipEntry.STORED)), 0,
            "app.jar!/BOOT-INF/lib/signed.jar is left as it is");
    }

    @Test
    void aJarWithADamagedPartIsLeftWhole() throws Exception {
        Item good = new Item(NAME, plain, ZipEntry.STORED);
        assertLeftAlone(zip(good, new Item("Bad.class", Arrays.copyOf(plain, plain.length - 200), ZipEntry.DEFLATED)),
            2, "Bad.class: the class file is damaged");
        byte[] jar = zip(good);
        assertLeftAlone(Arrays.copyOf(jar, jar.length - 30), 2, "it is not a jar, or its end is missing");
        jar[plain.length / 2]++;
        assertLeftAlone(jar, 2, NAME + " is damaged");
    }

    @Test
    void aFullDiskLeavesTheOldJar() throws Exception {
        byte[] noise = new byte[1 << 20];
        new Random(1).nextBytes(noise);
        byte[] original = zip(new Item(NAME, plain, ZipEntry.DEFLATED), new Item("noise", noise, ZipEntry.STORED));
        Path jar = Files.write(folder.resolve("app.jar"), original);
        Exit exit = Builds.run("prlimit", "--fsize=" + noise.length / 2, System.getProperty("java.home") + "/bin/java",
            "-jar", JAR, jar.toString());
        assertEquals(2, exit.status(), exit.output());
        assertTrue(exit.output().startsWith("jcl: " + jar), exit.output());
        assertArrayEquals(original, Files.readAllBytes(jar));
        assertEquals(List.of(jar), filesIn(folder));
    }

    @ParameterizedTest
    @CsvSource({"app.jar, rwxr-x---", "app.jar, r--r--r--", "Scale.class, rw-rw----"})
    void aLinkStaysALinkAndItsTargetKeepsItsMode(String name, String mode) throws Exception {
        byte[] original = name.endsWith(".jar") ? application(plain) : plain;
        Path file = Files.write(folder.resolve(name), original);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
        Path cached = Files.createLink(folder.resolve("cached"), file);
        Path link = Files.createSymbolicLink(folder.resolve("link-" + name), Path.of(name));
        assertEquals(REWROTE_ONE, java("-jar", JAR, link));
        assertEquals(new Exit(0, "jcl: rewrote 0 classes\n"), java("-jar", JAR, file));
        assertTrue(Files.isSymbolicLink(link));
        assertEquals(mode, modeOf(file));
        assertArrayEquals(original, Files.readAllBytes(cached));
        assertEquals(3, filesIn(folder).size());
    }

    @Test
    void aFolderIsSearchedThroughLinksAndKeepsItsOtherFiles() throws Exception {
        Path classes = Files.createDirectory(folder.resolve("classes"));
        Path file = Files.write(classes.resolve("Scale.class"), plain);
        Path neighbour = Files.writeString(classes.resolve("Scale.class.new"), "mine");
        Files.createSymbolicLink(classes.resolve("loop"), classes);
        Files.createSymbolicLink(classes.resolve("Dangling.class"), Path.of("absent"));
        assertEquals(REWROTE_ONE, java("-jar", JAR, Files.createSymbolicLink(folder.resolve("link"), classes)));
        assertArrayEquals(rewritten, Files.readAllBytes(file));
        assertEquals("mine", Files.readString(neighbour));
    }

    private void assertLeftAlone(byte[] contents, int status, String phrase) throws Exception {
        Path jar = Files.write(folder.resolve("app.jar"), contents);
        Exit exit = java("-jar", JAR, jar);
        assertEquals(status, exit.status(), exit.output());
        assertTrue(exit.output().contains(phrase), exit.output());
        assertArrayEquals(contents, Files.readAllBytes(jar));
        assertEquals(List.of(jar), filesIn(folder));
    }

    private static byte[] application(byte[] classFile) throws IOException {
        return zip(FIRST, new Item(NAME, classFile, ZipEntry.DEFLATED), LAST);
    }

    private static byte[] zip(Item... items) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setComment("about the jar");
            for (Item item : items) {
                ZipEntry entry = new ZipEntry(item.name);
                entry.setMethod(item.method);
                entry.setTime(1_000_000_000_000L);
                entry.setComment("about " + item.name);
                CRC32 checksum = new CRC32();
                checksum.update(item.contents);
                entry.setCrc(checksum.getValue());
                entry.setSize(item.contents.length);
                zip.putNextEntry(entry);
                zip.write(item.contents);
            }
        }
        return bytes.toByteArray();
    }

    /** cat leaves the offsets as they were, and {@code zip -A} adds the script's length to them. */
    private static byte[] withScript(byte[] jar, boolean offsetsCountIt) {
        ByteBuffer file = ByteBuffer.allocate(SCRIPT.length() + jar.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put(bytesOf(SCRIPT)).put(jar);
        for (int i = 0; offsetsCountIt && i + Integer.BYTES <= file.capacity(); i++) {
            int offset = file.getInt(i) == ZipFile.CENSIG ? ZipFile.CENOFF
                : file.getInt(i) == ZipFile.ENDSIG ? ZipFile.ENDOFF : 0;
            if (offset != 0) {
                file.putInt(i + offset, file.getInt(i + offset) + SCRIPT.length());
            }
        }
        return file.array();
    }

    private List<String> describe(byte[] jar) throws IOException {
        return describe(jar, 0);
    }

    /** A jar as Java reads it: by its directory, and as a stream. */
    private List<String> describe(byte[] jar, int start) throws IOException {
        List<String> lines = new ArrayList<>();
        try (ZipFile file = new ZipFile(Files.write(Files.createTempFile(folder, "copy", ".jar"), jar).toFile());
            ZipInputStream stream = new ZipInputStream(new ByteArrayInputStream(jar, start, jar.length))) {
            lines.add(file.getComment());
            for (ZipEntry entry : file.stream().toList()) {
                byte[] contents = file.getInputStream(entry).readAllBytes();
                assertEquals(entry.getName(), stream.getNextEntry().getName());
                assertArrayEquals(contents, stream.readAllBytes());
                lines.add(List.of(entry, entry.getMethod(), entry.getTime(), entry.getComment(), entry.getCrc(),
                    Arrays.hashCode(contents)).toString());
            }
        }
        return lines;
    }

    private static List<Path> filesIn(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.toList();
        }
    }

    private static String modeOf(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }

    private static byte[] bytesOf(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
