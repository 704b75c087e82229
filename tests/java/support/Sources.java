package support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Compiles Java while the tests run. */
public final class Sources {
    private Sources() {
    }

    public static void javac(Path classes, Path source, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of("-proc:none", "-Xlint:-options", "-d", classes.toString(), source.toString()));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
    }

    public static URLClassLoader loaderOf(Path classes) throws IOException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()});
    }

    /** An instance of the class in the text. Its loader stays open, since the translator reads bytes from it. */
    public static Object instantiate(Path folder, String className, String text)
        throws IOException, ReflectiveOperationException {
        Files.createDirectories(folder);
        javac(folder, Files.writeString(folder.resolve(className + ".java"), text));
        return loaderOf(folder).loadClass(className).getConstructor().newInstance();
    }
}
