package jcl.internal.offload;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Loads the rewriter and ASM from the jar that jcl.jar carries, once some class needs them. */
final class RewriterLoader extends ClassLoader {
    private static final String JAR = "/META-INF/offload/rewriter.jar";
    private static final byte[] ANNOTATION = "Ljcl/Offload;".getBytes(StandardCharsets.UTF_8);
    /** It starts {@code parallelStream} and {@code parallelSetAll} too. */
    private static final byte[] PARALLEL = "parallel".getBytes(StandardCharsets.UTF_8);
    private static ClassRewriter rewriter;

    private final Map<String, byte[]> files = new HashMap<>();

    private RewriterLoader() throws IOException {
        super("jcl.rewriter", RewriterLoader.class.getClassLoader());
        try (InputStream resource = RewriterLoader.class.getResourceAsStream(JAR)) {
            if (resource == null) {
                throw new IOException(JAR + " is missing from jcl.jar");
            }
            ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(resource.readAllBytes()));
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                files.put(entry.getName(), entry.getSize() < 0 ? zip.readAllBytes()
                    : zip.readNBytes((int) entry.getSize()));
            }
        }
    }

    /** A quick test that passes over nearly every class that a program loads. */
    static boolean mentionsOffload(byte[] classFile) {
        return mentions(classFile, ANNOTATION);
    }

    static boolean mentionsParallel(byte[] classFile) {
        return mentions(classFile, PARALLEL);
    }

    private static boolean mentions(byte[] classFile, byte[] text) {
        for (int start = 0; start + text.length <= classFile.length; start++) {
            int matched = 0;
            while (matched < text.length && classFile[start + matched] == text[matched]) {
                matched++;
            }
            if (matched == text.length) {
                return true;
            }
        }
        return false;
    }

    static synchronized ClassRewriter rewriter() {
        if (rewriter == null) {
            try {
                RewriterLoader loader = new RewriterLoader();
                Module jcl = RewriterLoader.class.getModule();
                jcl.addExports("jcl.internal.offload.site", loader.getUnnamedModule());
                jcl.addExports("jcl.internal.offload", loader.getUnnamedModule());
                rewriter = (ClassRewriter) loader.loadClass("jcl.rewriter.Rewriter").getConstructor().newInstance();
            } catch (IOException | ReflectiveOperationException e) {
                throw new IllegalStateException("jcl's rewriter cannot be loaded: " + e, e);
            }
        }
        return rewriter;
    }

    /** Its own classes come first, since the program may have another version of ASM. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = files.get(name.replace('.', '/').concat(".class"));
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }
}
