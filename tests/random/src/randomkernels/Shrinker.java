package randomkernels;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/**
 * Cuts a failing bundle down for as long as it fails in the same way. Each edit swaps a node for nothing, for a
 * constant or for a node of its kind inside it, so that the program stays finite and free of races.
 */
final class Shrinker {
    private static final Map<String, String> CONSTANTS = Map.of(Node.STATEMENT, "", "int", "1", "long", "1L",
        "float", "1f", "double", "1d", "boolean", "true", "index", "0", "divisor", "3", "bound", "2");

    private final Bundle bundle;
    private final int program;
    private final Node programs;
    private final Worker worker;
    private final Javac javac = new Javac();
    private final Set<String> tried = new HashSet<>();
    private Outcome failure;

    Shrinker(Bundle bundle, int program, Worker worker) {
        this.bundle = bundle;
        this.program = program;
        this.programs = bundle.programs();
        this.worker = worker;
    }

    /** Returns the small source, headed by what goes wrong in it. */
    String shrink() throws IOException {
        failure = attempt(bundle.source(programs));
        if (failure == null || !failure.failed()) {
            throw new IllegalArgumentException("program " + program + " of " + bundle.name() + " does not fail");
        }
        isolateOneProgram();
        boolean hasShrunk = true;
        while (hasShrunk) {
            hasShrunk = shrinkAll(true) | shrinkAll(false);
        }
        return "// " + failure.verdict() + ": " + failure.detail() + "\n" + bundle.source(programs);
    }

    /** A refusal or a crash may come from any program of the bundle, though a wrong answer seldom does. */
    private void isolateOneProgram() throws IOException {
        List<Node> cases = new ArrayList<>(programs.children());
        cases.add(0, cases.remove(program));
        for (Node only : cases) {
            if (tryEdit(programs, new Node(programs.kind, only))) {
                return;
            }
        }
    }

    private boolean shrinkAll(boolean statementsOnly) throws IOException {
        Set<Node> roots = new LinkedHashSet<>(List.of(programs));
        programs.collectCallees(roots);
        boolean hasShrunk = false;
        for (Node root : roots) {
            hasShrunk |= shrinkChildren(root, statementsOnly);
        }
        return hasShrunk;
    }

    /** Goes backwards, since a declaration can go only after its uses. */
    private boolean shrinkChildren(Node parent, boolean statementsOnly) throws IOException {
        boolean hasShrunk = false;
        List<Node> children = parent.children();
        for (int i = children.size() - 1; i >= 0; i--) {
            Node child = children.get(i);
            if (!statementsOnly || child.kind.equals(Node.STATEMENT)) {
                hasShrunk |= replace(child);
            }
            hasShrunk |= shrinkChildren(child, statementsOnly);
        }
        return hasShrunk;
    }

    private boolean replace(Node node) throws IOException {
        Stream<Node> constant = Stream.ofNullable(CONSTANTS.get(node.kind)).map(text -> new Node(node.kind, text));
        List<Node> candidates = Stream.concat(constant, nearestOfKind(node, node.kind))
            .filter(candidate -> candidate.toString().length() < node.toString().length())
            .sorted(Comparator.comparingInt(candidate -> candidate.toString().length()))
            .toList();
        for (Node candidate : candidates) {
            if (tryEdit(node, candidate)) {
                return true;
            }
        }
        return false;
    }

    private static Stream<Node> nearestOfKind(Node node, String kind) {
        return node.children().stream()
            .flatMap(child -> child.kind.equals(kind) ? Stream.of(child) : nearestOfKind(child, kind));
    }

    private boolean tryEdit(Node node, Node replacement) throws IOException {
        List<Object> parts = node.parts;
        Node callee = node.callee;
        node.parts = replacement.parts;
        node.callee = replacement.callee;
        String source = bundle.source(programs);
        Outcome outcome = tried.add(source) ? attempt(source) : null;
        if (outcome != null && outcome.symptom().equals(failure.symptom())) {
            failure = outcome;
            return true;
        }
        node.parts = parts;
        node.callee = callee;
        return false;
    }

    /** Null if the source does not compile. */
    private Outcome attempt(String source) throws IOException {
        Path jar = Files.createTempFile("shrink", ".jar");
        try {
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
                javac.compile(Map.of(bundle.name(), source), out);
            }
            return worker.run(jar, bundle, program, program + 1).get(0);
        } catch (Javac.Rejected e) {
            return null;
        } finally {
            Files.delete(jar);
        }
    }
}
