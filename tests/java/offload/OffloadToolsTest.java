package offload;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import offload.Builds.Compiler;
import offload.Builds.Exit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent, the build step and jcl-translate, each as a process of its own. */
class OffloadToolsTest {
    static final String JAR = "build/jcl.jar";
    private static final String TRANSLATE = "build/jcl-translate";
    static final Exit ON_DEVICE = new Exit(0, "6.0 device\n");

    @TempDir
    private Path folder;
    private Path classes;
    private Path classFile;

    @BeforeEach
    void compile() throws Exception {
        classes = Builds.compile(Builds.sourceOf(Scale.class), Compiler.JAVAC, folder.resolve("classes"));
        classFile = classes.resolve("offload/Scale.class");
    }

    static Exit java(Object... arguments) throws Exception {
        return Builds.run(Stream.concat(Stream.of(Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED", "-Djcl.strict=true"),
            Stream.of(arguments)).map(Object::toString).toArray(String[]::new));
    }

    @Test
    void withoutEitherTheMethodIsPlainJava() throws Exception {
        Exit exit = java("-cp", JAR + ":" + classes, Scale.class.getName());
        assertEquals(0, exit.status(), exit.output());
        assertTrue(exit.output().endsWith("6.0 plain\n"), exit.output());
        assertEquals(1, exit.output().lines().filter(line -> line.contains("offload.Scale are plain Java")).count());
    }

    @Test
    void theJarTellsItsVersion() throws Exception {
        String version = Builds.run(TRANSLATE, "--version").output().replace("jcl-translate", "jcl");
        assertEquals(new Exit(0, version), java("-jar", JAR, "--version"));
    }

    @Test
    void theAgentRewritesClassesAsTheyLoad() throws Exception {
        assertEquals(ON_DEVICE, java("-javaagent:" + JAR, "-cp", classes, Scale.class.getName()));
    }

    @Test
    void theAgentLeavesAPlugInThatCannotSeeJclInJava() throws Exception {
        Path source = Files.writeString(folder.resolve("PlugIn.java"), """
            public class PlugIn {
                @jcl.Offload
                public static float[] twice(float[] values) {
                    for (int i = 0; i < values.length; i++) {
                        values[i] *= 2;
                    }
                    return values;
                }

                public static void main(String[] args) throws Exception {
                    java.net.URL[] path = {PlugIn.class.getProtectionDomain().getCodeSource().getLocation()};
                    Class<?> apart = new java.net.URLClassLoader(path, null).loadClass("PlugIn");
                    Object doubled = apart.getMethod("twice", float[].class).invoke(null, new float[] {3});
                    System.out.println(((float[]) doubled)[0]);
                }
            }""");
        Builds.compile(source, Compiler.JAVAC, classes);
        Exit exit = java("-javaagent:" + JAR, "-cp", classes, "PlugIn");
        assertTrue(exit.output().contains("PlugIn in Java: its class loader cannot see jcl"), exit.output());
        assertTrue(exit.output().endsWith(java("-cp", classes, "PlugIn").output()), exit.output());
    }

    @Test
    void theAgentServesANamedModule() throws Exception {
        Path module = Files.writeString(folder.resolve("module-info.java"), "module scale { requires jcl; }");
        assertEquals(0, ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, "-p", JAR, "-d",
            classes.toString(), module.toString(), Builds.sourceOf(Scale.class).toString()));
        assertEquals(ON_DEVICE, java("-javaagent:" + JAR, "--enable-native-access=jcl", "-p", JAR + ":" + classes,
            "-m", "scale/" + Scale.class.getName()));
    }

    @Test
    void theBuildStepRewritesAJarOnce() throws Exception {
        Path jar = folder.resolve("scale.jar");
        assertEquals(0, ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, "cf", jar.toString(),
            "-C", classes.toString(), "."));
        assertEquals(new Exit(0, "jcl: rewrote 1 class\n"), java("-jar", JAR, jar));
        assertEquals(new Exit(0, "jcl: rewrote 0 classes\n"), java("-jar", JAR, jar));
        assertEquals(ON_DEVICE, java("-cp", JAR + ":" + jar, Scale.class.getName()));
    }

    @Test
    void theBuildStepKeepsTheVersionOfANewClassFile() throws Exception {
        int offset = 6;
        char java25 = 69;
        Files.write(classFile, ByteBuffer.wrap(Files.readAllBytes(classFile)).putChar(offset, java25).array());
        assertEquals(new Exit(0, "jcl: rewrote 1 class\n"), java("-jar", JAR, classFile));
        assertEquals(java25, ByteBuffer.wrap(Files.readAllBytes(classFile)).getChar(offset));
    }

    @ParameterizedTest
    @CsvSource({"99, too new", "51, too old"})
    void theBuildStepPassesOverAVersionThatItDoesNotKnow(int version, String reason) throws Exception {
        byte[] foreign = ByteBuffer.wrap(Files.readAllBytes(classFile)).putChar(6, (char) version).array();
        Path other = Files.write(classes.resolve("Foreign.class"), foreign);
        Exit exit = java("-jar", JAR, classes);
        assertEquals(0, exit.status(), exit.output());
        assertTrue(exit.output().startsWith("jcl: warning: " + other) && exit.output().contains(reason)
            && exit.output().endsWith("jcl: rewrote 1 class\n"), exit.output());
        assertArrayEquals(foreign, Files.readAllBytes(other));
    }

    @Test
    void theBuildStepNamesBadInputAndLeavesItAlone() throws Exception {
        byte[] whole = Files.readAllBytes(classFile);
        byte[] truncated = Arrays.copyOf(whole, whole.length - 200);
        Files.write(classFile, truncated);
        Path notAJar = Files.writeString(folder.resolve("text.jar"), "text");
        for (Path bad : new Path[] {classFile, notAJar, folder.resolve("absent")}) {
            Exit exit = java("-jar", JAR, bad);
            assertEquals(2, exit.status(), exit.output());
            assertTrue(exit.output().startsWith("jcl: " + bad) && exit.output().lines().count() == 1, exit.output());
        }
        assertArrayEquals(truncated, Files.readAllBytes(classFile));
    }

    @Test
    void theTranslatorShowsALoopsOpenCl() throws Exception {
        Exit exit = Builds.run(TRANSLATE, classFile.toString());
        assertEquals(0, exit.status(), exit.output());
        assertTrue(exit.output().startsWith("// The loop at line 13 of scale, in 1 dimension."), exit.output());
        assertTrue(exit.output().contains("] * factor;"), exit.output());
    }

    @Test
    void theTranslatorListsThePassesForAWrongName() throws Exception {
        Exit exit = Builds.run(TRANSLATE, "--dump-ir", "nonsense", classFile.toString());
        assertEquals(2, exit.status(), exit.output());
        assertTrue(exit.output().contains("no pass is called nonsense; try all, parse, "), exit.output());
    }

    @Test
    void theTranslatorSaysWhyALoopHasNone() throws Exception {
        Builds.compile(Builds.sourceOf(DependentLoops.class), Compiler.JAVAC, classes);
        Exit exit = Builds.run(TRANSLATE, "-cp", classes.toString(), "--source-path", "tests/java", "-o",
            folder.resolve("out.cl").toString(), DependentLoops.class.getName());
        assertEquals(1, exit.status(), exit.output());
        assertTrue(exit.output().contains("error: one iteration writes an element of 'a' that another may read"));
        assertTrue(exit.output().contains("a[i] = a[i - 1] + 1;"), exit.output());
        assertTrue(exit.output().contains("error: 'hash' carries a value"), exit.output());
        assertFalse(Files.readString(folder.resolve("out.cl")).contains("fromThePrevious"));
    }
}
