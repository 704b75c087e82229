package randomkernels;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles generated sources straight into a jar. */
final class Javac {
    /** The source is not Java. */
    static final class Rejected extends Exception {
        private static final long serialVersionUID = 1;

        Rejected(String diagnostics) {
            super(diagnostics);
        }
    }

    private static final List<String> OPTIONS = List.of("-g:source,lines", "-proc:none", "-Xlint:none", "-nowarn");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    private final JavaFileManager files =
        new ForwardingJavaFileManager<>(compiler.getStandardFileManager(null, null, null)) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind,
                FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/" + name), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
                    }
                };
            }
        };

    void compile(Map<String, String> sourcesByClass, JarOutputStream jar) throws IOException, Rejected {
        List<JavaFileObject> sources = sourcesByClass.entrySet().stream()
            .map(entry -> source(entry.getKey(), entry.getValue())).toList();
        StringWriter diagnostics = new StringWriter();
        classes.clear();
        if (!compiler.getTask(diagnostics, files, null, OPTIONS, null, sources).call()) {
            throw new Rejected(diagnostics.toString());
        }
        for (Map.Entry<String, ByteArrayOutputStream> entry : classes.entrySet()) {
            jar.putNextEntry(new JarEntry(entry.getKey() + ".class"));
            entry.getValue().writeTo(jar);
        }
    }

    private static JavaFileObject source(String name, String text) {
        return new SimpleJavaFileObject(URI.create("memory:/" + name + ".java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }
}
