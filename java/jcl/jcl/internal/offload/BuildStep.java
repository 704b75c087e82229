package jcl.internal.offload;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code java -jar jcl.jar}: rewrites {@code Offload} methods in place, for programs that cannot use an agent. */
public final class BuildStep {
    private static final String USAGE = """
        usage: java -jar jcl.jar PATH...
        Rewrites the @Offload methods in class files, folders of them, and jars, in place.
        They then need no -javaagent. Doing it twice changes nothing.""";
    /** Only for jcl-translate, which gives a folder that holds the class as {@link #PREVIEWED}. */
    private static final String PREVIEW = "--preview";
    private static final String PREVIEWED = "input";
    private static final int BAD_INPUT = 2;

    private int rewritten;

    private BuildStep() {
    }

    public static void main(String[] args) {
        int status = run(List.of(args), System.out, System.err);
        // A build tool that calls this in its own JVM must survive it.
        if (status != 0) {
            System.exit(status);
        }
    }

    static int run(List<String> args, PrintStream out, PrintStream errors) {
        try {
            if (args.size() == 2 && args.get(0).equals(PREVIEW)) {
                preview(Path.of(args.get(1)));
            } else if (args.isEmpty() || args.get(0).startsWith("-")) {
                boolean wantsHelp = args.equals(List.of("--help"));
                (wantsHelp ? out : errors).println(USAGE);
                return wantsHelp ? 0 : BAD_INPUT;
            } else {
                BuildStep step = new BuildStep();
                for (String path : args) {
                    step.rewriteInput(Path.of(path));
                }
                out.println("jcl: rewrote " + step.rewritten + (step.rewritten == 1 ? " class" : " classes"));
            }
            return 0;
        } catch (IOException | IllegalArgumentException e) {
            errors.println("jcl: " + (e.getClass() == IOException.class || e instanceof RuntimeException
                ? e.getMessage() : e));
            return BAD_INPUT;
        }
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

    private static void preview(Path folder) throws IOException {
        Path input = folder.resolve(PREVIEWED);
        new BuildStep().rewriteClass(input);
        List<String> index = new ArrayList<>();
        Map<String, byte[]> kernels = RewriterLoader.rewriter().preview(Files.readAllBytes(input), index);
        for (Map.Entry<String, byte[]> kernel : kernels.entrySet()) {
            Files.write(folder.resolve(kernel.getKey()), kernel.getValue());
        }
        Files.write(folder.resolve("index"), index);
    }
}
