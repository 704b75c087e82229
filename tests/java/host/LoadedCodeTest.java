package host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.FreshJvm;
import support.Sources;
import support.Strict;

/** The device runs the code that the JVM runs, whatever the class file says. */
@ExtendWith(Strict.class)
class LoadedCodeTest {
    private static final String NAME = "Step";
    private static final String PLUS = "return value + 1000000;";
    private static final String MINUS = "return value - 1000000;";
    private static final int WOVEN_TERM = 12_346;

    @TempDir
    Path folder;

    /** Turns the class's addition into a subtraction, in the way that its option names. */
    public static final class Agent implements ClassFileTransformer {
        private static final Agent INSTANCE = new Agent();
        private static Instrumentation tools;

        public static void premain(String way, Instrumentation instrumentation) {
            tools = instrumentation;
            tools.addTransformer(INSTANCE, !way.equals("once"));
        }

        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
            return name != null && name.endsWith("$Woven") ? subtracting(file) : null;
        }

        public static void main(String[] arguments) {
            if (Boolean.getBoolean("withdraws")) {
                assertEquals(0, new Woven().applyAsInt(WOVEN_TERM));
                tools.removeTransformer(INSTANCE);
            }
            int[] out = new int[1];
            IntUnaryOperator woven = new Woven();
            Launch launch = Device.best().forEach(1, i -> out[i] = woven.applyAsInt(WOVEN_TERM));
            System.out.println(out[0] + (launch.onDevice() ? " on the device" : " in Java"));
        }
    }

    static final class Woven implements IntUnaryOperator {
        @Override
        public int applyAsInt(int value) {
            return value + WOVEN_TERM;
        }
    }

    /** Replaces {@code sipush WOVEN_TERM, iadd}. */
    private static byte[] subtracting(byte[] file) {
        String push = "\u0011" + (char) (WOVEN_TERM >> 8) + (char) (WOVEN_TERM & 255);
        return new String(file, ISO_8859_1).replace(push + (char) 96, push + (char) 100).getBytes(ISO_8859_1);
    }

    private Path compile(String body) throws IOException {
        Path source = Files.writeString(folder.resolve(NAME + ".java"), "public class " + NAME
            + " implements java.util.function.IntUnaryOperator {\npublic int applyAsInt(int value) {\n" + body + "}}");
        Sources.javac(folder, source);
        return folder.resolve(NAME + ".class");
    }

    private IntUnaryOperator load(String body) throws Exception {
        compile(body);
        return (IntUnaryOperator) Sources.loaderOf(folder).loadClass(NAME).getConstructor().newInstance();
    }

    private static int onDevice(IntUnaryOperator step, int value) {
        int[] out = new int[1];
        Parallel.forEach(1, i -> out[i] = step.applyAsInt(value));
        return out[0];
    }

    @ParameterizedTest
    @ValueSource(strings = {MINUS, "return value + 2000000;", "return other(); } int other() { return 1;"})
    void aClassFileThatIsRebuiltAfterLoading(String newBody) throws Exception {
        IntUnaryOperator step = load(PLUS);
        compile(newBody);
        assertEquals(1_000_001, onDevice(step, 1));
    }

    @Test
    void aClassFileThatIsHalfWrittenOrGone() throws Exception {
        IntUnaryOperator halved = load(PLUS);
        IntUnaryOperator gone = load(MINUS);
        Path file = compile(PLUS);
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(bytes, bytes.length - 20));
        assertEquals(1_000_001, onDevice(halved, 1));
        Files.delete(file);
        assertEquals(-999_999, onDevice(gone, 1));
    }

    @Test
    void aRebuildThatOnlyMovesATryBlock() throws Exception {
        String rest = "value = 10 / (value + 1);\n} catch (ArithmeticException e) {\nreturn -1;\n}\nreturn value;";
        IntUnaryOperator step = load("value = 10 / value;\ntry {\n" + rest);
        compile("try {\nvalue = 10 / value;\n" + rest);
        assertEquals(3, assertThrows(ArithmeticException.class, () -> onDevice(step, 0)).getStackTrace()[0]
            .getLineNumber());
    }

    @Test
    void aLoaderThatChangesItsClasses() throws Exception {
        byte[] file = Files.readAllBytes(compile("return value + " + WOVEN_TERM + ";"));
        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}) {
            @Override
            protected Class<?> findClass(String name) {
                return defineClass(name, subtracting(file), 0, file.length);
            }
        };
        assertEquals(0, onDevice((IntUnaryOperator) loader.loadClass(NAME).getConstructor().newInstance(), WOVEN_TERM));
    }

    @ParameterizedTest
    @ValueSource(strings = {"once", "again"})
    void anAgentThatChangesAClass(String way) throws Exception {
        String output = FreshJvm.run(Agent.class, Map.of(), agentOption(way));
        assertTrue(output.contains("0 on the device"), output);
    }

    @Test
    void aChangeThatTheJvmCannotRepeatRunsInJava() throws Exception {
        String output = FreshJvm.run(Agent.class, Map.of(), agentOption("again"), "-Dwithdraws=true");
        assertTrue(output.contains("\n0 in Java") && output.contains("runs other code for " + Woven.class.getName()),
            output);
    }

    private String agentOption(String way) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Agent.class.getName());
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = folder.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar + "=" + way;
    }
}
