package randomkernels;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Programs that share a kernel class, and so an OpenCL build. The class's name is all it takes to make them again. */
record Bundle(Family family, long seed, int size) {
    static Bundle named(String name) {
        String[] parts = name.split("_");
        if (parts.length != 3) {
            throw new IllegalArgumentException(name + " is not of the form FAMILY_SEED_SIZE");
        }
        return new Bundle(Family.valueOf(parts[0]), Long.parseLong(parts[1]), Integer.parseInt(parts[2]));
    }

    String name() {
        return family + "_" + seed + "_" + size;
    }

    Layout layout() {
        return Layout.random(family, new SplittableRandom(~seed));
    }

    /** A node with a child for each program, which is a case of a switch. */
    Node programs() {
        SplittableRandom random = new SplittableRandom(seed);
        Node cases = new Node("cases");
        for (int i = 0; i < size; i++) {
            Node call = new Node(Node.STATEMENT, "\ncase " + i + " -> digests[id] = program" + i + "(id);");
            call.callee = new Generator(random.split(), "program" + i, family.features).program(family);
            cases.add(call);
        }
        return cases;
    }

    String source(Node programs) {
        Set<Node> methods = new LinkedHashSet<>();
        programs.collectCallees(methods);
        return indented("""
            import java.util.function.IntBinaryOperator;
            import randomkernels.World;

            public class %s extends World {
            @Override
            public void run() {
            item(%s);
            }

            @Override
            protected void item(int id) {
            switch (%s) {%s
            default -> { }
            }
            }
            %s}
            """.formatted(name(), layout().idExpression(), family.selector, programs,
                new Node("methods", methods.toArray())));
    }

    private static String indented(String source) {
        List<String> lines = new ArrayList<>();
        long depth = 0;
        for (String line : source.lines().map(String::strip).toList()) {
            lines.add("    ".repeat((int) (line.startsWith("}") ? depth - 1 : depth)) + line);
            depth += line.chars().map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum();
        }
        return String.join("\n", lines) + "\n";
    }
}
