package jcl.internal.offload;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads the rewriter and ASM from the jar that jcl.jar carries, once some class needs them. A program waits for this as
 * it starts, while the JVM still interprets.
 */
final class RewriterLoader extends ClassLoader {
    private static final String JAR = "META-INF/offload/rewriter.jar";
    private static final String ANNOTATION = "Ljcl/Offload;";
    /** The names of methods as constants, which start with their lengths. */
    private static final String PARALLEL = "\010parallel";
    private static final String PARALLEL_STREAM_OR_SET_ALL = "\016parallelS";
    private static ClassRewriter rewriter;

    private final ByteBuffer jar = ByteBuffer.wrap(readJar()).order(ByteOrder.LITTLE_ENDIAN);
    private final Map<String, ByteBuffer> files = new HashMap<>();

    /** The inner jar is not compressed, so each file lies right after its header. */
    private RewriterLoader() throws IOException {
        super("jcl.rewriter", RewriterLoader.class.getClassLoader());
        for (int header = 0; jar.getInt(header) == ZipFile.LOCSIG;) {
            int nameLength = jar.getChar(header + ZipFile.LOCNAM);
            int start = header + ZipFile.LOCHDR + nameLength + jar.getChar(header + ZipFile.LOCEXT);
            int size = jar.getInt(header + ZipFile.LOCSIZ);
            files.put(new String(jar.array(), header + ZipFile.LOCHDR, nameLength, StandardCharsets.ISO_8859_1),
                jar.slice(start, size));
            header = start + size;
        }
    }

    /** Asking for a resource would search every module of the JDK, and open jcl.jar again through a URL. */
    private static byte[] readJar() throws IOException {
        File own = ownJar();
        try (ZipFile zip = own == null ? null : new ZipFile(own)) {
            ZipEntry entry = zip == null ? null : zip.getEntry(JAR);
            try (InputStream in = entry != null ? zip.getInputStream(entry)
                : RewriterLoader.class.getResourceAsStream("/" + JAR)) {
                if (in == null) {
                    throw new IOException(JAR + " is missing from jcl.jar");
                }
                return in.readAllBytes();
            }
        }
    }

    /** Null if jcl's classes come from a folder, or from within another jar. */
    private static File ownJar() {
        CodeSource source = RewriterLoader.class.getProtectionDomain().getCodeSource();
        try {
            File file = source == null || source.getLocation() == null ? null : new File(source.getLocation().toURI());
            return file != null && file.isFile() ? file : null;
        } catch (URISyntaxException | IllegalArgumentException notAFile) {
            return null;
        }
    }

    /** A quick test that passes over nearly every class that a program loads. */
    static boolean mentionsOffload(byte[] classFile) {
        return new String(classFile, StandardCharsets.ISO_8859_1).contains(ANNOTATION);
    }

    static boolean mentionsParallel(byte[] classFile) {
        String text = new String(classFile, StandardCharsets.ISO_8859_1);
        return text.contains(PARALLEL) || text.contains(PARALLEL_STREAM_OR_SET_ALL);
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
        ByteBuffer bytes = files.get(name.replace('.', '/').concat(".class"));
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, null);
    }
}
