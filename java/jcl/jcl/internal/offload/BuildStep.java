package jcl.internal.offload;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** {@code java -jar jcl.jar}: rewrites {@code Offload} methods in place, for programs that cannot use an agent. */
public final class BuildStep {
    private static final String USAGE = """
        usage: java -jar jcl.jar PATH...
        Rewrites the @Offload methods in class files, folders of them, and jars, in place.
        They then need no -javaagent. Doing it twice changes nothing.""";
    /** Only for jcl-translate, which sends a class file and reads all of the answer from the standard output. */
    private static final List<String> PREVIEW = List.of("--preview");
    private static final int BAD_INPUT = 2;

    private int rewritten;

    private BuildStep() {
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
            if (args.equals(PREVIEW)) {
                System.out.write(RewriterLoader.rewriter().preview(System.in.readAllBytes()));
                System.out.flush();
            } else if (args.isEmpty() || args.get(0).startsWith("-")) {
                boolean wantsHelp = args.equals(List.of("--help"));
                (wantsHelp ? System.out : System.err).println(USAGE);
                return wantsHelp ? 0 : BAD_INPUT;
            } else {
                new BuildStep().rewriteAll(args);
            }
            return 0;
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            // The message of a FileSystemException is often just the file's name.
            String problem = e instanceof FileSystemException ? e.toString() : e.getMessage();
            if (args.equals(PREVIEW)) {
                System.out.println(problem);
            } else {
                System.err.println("jcl: " + problem);
            }
            return BAD_INPUT;
        }
    }

    private void rewriteAll(List<String> paths) throws IOException {
        for (String path : paths) {
            rewriteInput(Path.of(path));
        }
        System.out.println("jcl: rewrote " + rewritten + (rewritten == 1 ? " class" : " classes"));
    }

    private void rewriteInput(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            rewriteFolder(path);
        } else if (!Files.exists(path)) {
            throw new IOException(path + " does not exist");
        } else if (path.toString().endsWith(".class")) {
            rewriteClass(path);
        } else if (path.toString().endsWith(".jar")) {
            rewriteJar(path);
        } else {
            throw new IOException(path + " is not a class file, a folder or a jar");
        }
    }

    private void rewriteJar(Path path) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(path)) {
            Path root = jar.getPath("/");
            if (!filesUnder(root, ".SF").isEmpty()) {
                throw new IOException("it is signed, so rewrite it before signing");
            }
            rewriteFolder(root);
        } catch (IOException e) {
            throw new IOException(path + ": " + e.getMessage(), e);
        }
    }

    private void rewriteFolder(Path folder) throws IOException {
        for (Path file : filesUnder(folder, ".class")) {
            rewriteClass(file);
        }
    }

    private static List<Path> filesUnder(Path folder, String suffix) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.toString().endsWith(suffix) && Files.isRegularFile(path)).toList();
        }
    }

    private void rewriteClass(Path file) throws IOException {
        byte[] original = Files.readAllBytes(file);
        byte[] changed;
        try {
            changed = RewriterLoader.mentionsOffload(original) ? RewriterLoader.rewriter().rewrite(original) : null;
        } catch (IllegalArgumentException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
        if (changed != null) {
            Path draft = Files.write(file.resolveSibling(file.getFileName() + ".new"), changed);
            Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
            rewritten++;
        }
    }
}
