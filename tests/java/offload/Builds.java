package offload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import jcl.internal.offload.BuildStep;

/** Compiles a source file of this package, and loads it as it is and as the build step leaves it. */
record Builds(Class<?> plain, Class<?> rewritten) {
    enum Compiler { JAVAC, JAVAC_8_WITHOUT_DEBUG, ECJ }

    record Exit(int status, String output) {
    }

    static Path sourceOf(Class<?> type) {
        return Path.of("tests/java/offload", type.getSimpleName() + ".java");
    }

    static Builds of(Path source, Compiler compiler, Path folder) throws Exception {
        String name = "offload." + source.getFileName().toString().replace(".java", "");
        Path plain = compile(source, compiler, folder.resolve("plain"));
        Path rewritten = Files.createDirectories(folder.resolve("rewritten/offload"));
        try (Stream<Path> files = Files.list(plain.resolve("offload"))) {
            for (Path file : files.filter(file -> isPartOf(name, "offload." + file.getFileName())).toList()) {
                Files.copy(file, rewritten.resolve(file.getFileName()));
            }
        }
        BuildStep.main(new String[] {rewritten.toString()});
        return new Builds(load(plain, name), load(rewritten.getParent(), name));
    }

    /** Whether a class, or its file, is the named one or nested in it. */
    private static boolean isPartOf(String name, String other) {
        return other.equals(name) || other.equals(name + ".class") || other.startsWith(name + "$");
    }

    static Path compile(Path source, Compiler compiler, Path folder) throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(switch (compiler) {
            case JAVAC -> List.of("-g", "--release", "17");
            case JAVAC_8_WITHOUT_DEBUG -> List.of("-g:none", "--release", "8", "-Xlint:-options", "-nowarn");
            case ECJ -> List.of("-g", "-17", "-nowarn");
        });
        options.addAll(List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d",
            Files.createDirectories(folder).toString(), source.toString()));
        if (compiler == Compiler.ECJ) {
            options.add(0, "ecj");
            assertEquals(new Exit(0, ""), run(options.toArray(String[]::new)));
        } else {
            assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, options.toArray(String[]::new)));
        }
        return folder;
    }

    static Exit run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Exit(process.waitFor(), output);
    }

    private static Class<?> load(Path folder, String name) throws IOException, ClassNotFoundException {
        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Builds.class.getClassLoader()) {
            @Override
            protected synchronized Class<?> loadClass(String wanted, boolean resolve) throws ClassNotFoundException {
                Class<?> loaded = findLoadedClass(wanted);
                return loaded != null ? loaded
                    : isPartOf(name, wanted) ? findClass(wanted) : super.loadClass(wanted, resolve);
            }
        };
        return loader.loadClass(name);
    }

    /** The public methods of the class as it is. */
    List<Method> methods() {
        return Arrays.stream(plain.getMethods()).filter(method -> method.getDeclaringClass() == plain)
            .sorted(Comparator.comparing(Method::getName)).toList();
    }

    Method rewritten(Method method) {
        try {
            return rewritten.getMethod(method.getName(), method.getParameterTypes());
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }
}
