package jcl.internal.offload;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** {@code java -jar jcl.jar}: does the {@link Agent}'s work on files, in place, for programs that cannot use one. */
public final class BuildStep {
    private static final String USAGE = """
        usage: java -jar jcl.jar [streams=PACKAGE,...] PATH...
               java -jar jcl.jar --doctor | --version
        Rewrites the @Offload methods in class files, folders of them, jars and wars, in place,
        and the parallel streams of the packages named.
        They then need no -javaagent. Doing it twice changes nothing.
        --doctor checks that this machine can run kernels, and says what to install if not.""";
    /** Only for jcl-translate, which sends a class file and reads all of the answer from the standard output. */
    private static final List<String> PREVIEW = List.of("--preview");
    private static final int BAD_INPUT = 2;
    /** Where a Spring Boot jar and a war keep the jars that they run with. */
    private static final Pattern LIBRARY = Pattern.compile("(BOOT-INF/lib|WEB-INF/lib|WEB-INF/lib-provided)/.+\\.jar");
    private static final Pattern SIGNATURE = Pattern.compile("META-INF/[^/]+\\.SF", Pattern.CASE_INSENSITIVE);

    private final StreamPackages streams;
    private int rewritten;

    private BuildStep(StreamPackages streams) {
        this.streams = streams;
    }

    public static void main(String[] args) {
        int status = run(List.of(args));
        // A build tool may call this in its own JVM.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static int run(List<String> args) {
        try {
            int options = !args.isEmpty() && args.get(0).startsWith(StreamPackages.OPTION) ? 1 : 0;
            if (args.equals(PREVIEW)) {
                System.out.write(RewriterLoader.rewriter().preview(System.in.readAllBytes()));
                System.out.flush();
            } else if (args.size() == options || args.get(options).startsWith("-")) {
                boolean wantsHelp = args.equals(List.of("--help")) || args.equals(List.of("-h"));
                (wantsHelp ? System.out : System.err).println(USAGE);
                return wantsHelp ? 0 : BAD_INPUT;
            } else {
                new BuildStep(StreamPackages.of(options == 0 ? null : args.get(0)))
                    .rewriteAll(args.subList(options, args.size()));
            }
            return 0;
        } catch (IOException | IllegalArgumentException e) {
            String problem = describe(e);
            if (args.equals(PREVIEW)) {
                System.out.println(problem);
            } else {
                System.err.println("jcl: " + problem);
            }
            return BAD_INPUT;
        }
    }

    private void rewriteAll(List<String> paths) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String path : paths) {
            files.addAll(filesOf(path));
        }
        for (Path file : files) {
            try {
                rewriteFile(file);
            } catch (IOException e) {
                throw new IOException(file + ": " + describe(e), e);
            }
        }
        System.out.println("jcl: rewrote " + rewritten + (rewritten == 1 ? " class" : " classes"));
    }

    private static List<Path> filesOf(String name) throws IOException {
        Path path = Path.of(name);
        if (name.isEmpty()) {
            throw new IOException("a path is empty; write . for the current folder");
        } else if (Files.isDirectory(path)) {
            return classFilesUnder(path);
        } else if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        throw new IOException(path
            + (Files.exists(path) ? " is not a class file, a folder or a jar" : " does not exist"));
    }

    /** It follows symbolic links, as a class loader does. */
    private static List<Path> classFilesUnder(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && isClass(file.toString())) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof FileSystemLoopException) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        Collections.sort(files);
        return files;
    }

    /** A jar may have any name, and one that starts with a script often has no suffix. */
    private void rewriteFile(Path file) throws IOException {
        if (isClass(file.toString())) {
            byte[] changed = rewriteClass(file.toString(), Files.readAllBytes(file));
            if (changed != null) {
                Replacement.apply(file, out -> out.write(changed));
            }
            return;
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            Replacement changed = rewriteJar(file.toString(), new Zip((position, bytes) -> {
                in.seek(position);
                in.readFully(bytes);
            }, in.length()), true);
            if (changed != null) {
                Replacement.apply(file, out -> {
                    // Windows does not replace a file that is open.
                    try (in) {
                        changed.writeTo(out);
                    }
                });
            }
        }
    }

    /** Null if there is nothing to do. */
    private Replacement rewriteJar(String place, Zip jar, boolean isOutermost) throws IOException {
        Map<Zip.Entry, byte[]> changes = new HashMap<>();
        for (Zip.Entry entry : jar.entries()) {
            String inner = place + "!/" + entry.name();
            byte[] changed = null;
            if (isClass(entry.name())) {
                byte[] original = jar.contents(entry);
                try {
                    changed = rewriteClass(inner, original);
                } catch (IOException e) {
                    throw new IOException(entry.name() + ": " + e.getMessage(), e);
                }
            } else if (isOutermost && LIBRARY.matcher(entry.name()).matches()) {
                changed = rewriteLibrary(inner, jar, entry);
            }
            if (changed != null) {
                changes.put(entry, changed);
            }
        }
        if (changes.isEmpty()) {
            return null;
        }
        if (jar.entries().stream().anyMatch(entry -> SIGNATURE.matcher(entry.name()).matches())) {
            throw new IOException("it is signed, so rewrite it before signing");
        }
        return out -> jar.copyTo(out, changes);
    }

    /** A library may be someone else's, so one that cannot be rewritten does not stop the build. */
    private byte[] rewriteLibrary(String place, Zip jar, Zip.Entry library) {
        int before = rewritten;
        try {
            Replacement changed = rewriteJar(place, jar.nested(library), false);
            if (changed == null) {
                return null;
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            changed.writeTo(bytes);
            return bytes.toByteArray();
        } catch (IOException e) {
            rewritten = before;
            passOver(place, e);
            return null;
        }
    }

    /** Null if there is nothing to do. */
    private byte[] rewriteClass(String place, byte[] original) throws IOException {
        boolean isAnnotated = RewriterLoader.mentionsOffload(original);
        if (!isAnnotated && (streams.isEmpty() || !RewriterLoader.mentionsParallel(original))) {
            return null;
        }
        try {
            byte[] changed = RewriterLoader.rewriter().rewrite(original, streams);
            rewritten += changed == null ? 0 : 1;
            return changed;
        } catch (ClassRewriter.UnsupportedVersionException e) {
            if (isAnnotated) {
                passOver(place, e);
            }
            return null;
        } catch (IllegalArgumentException e) {
            if (isAnnotated) {
                throw new IOException(e.getMessage(), e);
            }
            System.err.println("jcl: warning: " + place + " is left as it is: " + describe(e));
            return null;
        }
    }

    private static void passOver(String place, Exception reason) {
        System.err.println("jcl: warning: " + place + " is left as it is, and any @Offload method in it runs in Java: "
            + describe(reason));
    }

    /** The message of a FileSystemException is often just the file's name. */
    private static String describe(Exception problem) {
        return problem instanceof FileSystemException || problem.getMessage() == null ? problem.toString()
            : problem.getMessage();
    }

    private static boolean isClass(String name) {
        return name.endsWith(".class");
    }
}
