package offload;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes a random annotated method. Its iterations may or may not be independent, and some of them throw. */
final class LoopGenerator {
    private static final int MAX_DEPTH = 3;

    private final Random random;
    private final List<String> counters = new ArrayList<>();
    private int handlers;

    private LoopGenerator(long seed) {
        random = new Random(new Random(seed).nextLong());
    }

    /** A class {@code offload.RandomLoops} with a method for each seed, which takes the arguments of Outcome. */
    static String source(long firstSeed, int count) {
        StringBuilder source = new StringBuilder("package offload;\npublic class RandomLoops {\n");
        for (long seed = firstSeed; seed < firstSeed + count; seed++) {
            source.append(new LoopGenerator(seed).method("seed" + seed));
        }
        return source + "}\n";
    }

    private String method(String name) {
        return "@jcl.Offload public static String " + name + "(int[] a, int[] b, int[][] m, int n) {\n"
            + "int[] c = " + pick("a", "b", "b.clone()", "a.clone()") + ";\n"
            + "int s = 3, low = 99, t = 0; long wide = -1;\n"
            + loop() + pick("", "", "a[1] += s;\n", loop())
            + "return s + \" \" + low + \" \" + wide + \" \" + c[9]" + pick("", "", "", "", " + t") + ";\n}\n";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String loop() {
        String i = "i" + counters.size();
        String low = pick("0", "0", "1", "n / 8", counters.isEmpty() ? "2" : counter());
        String high = pick("n", "n", "n - 1", "m.length", "m[0].length", "5", "n + 1");
        String head = pick(
            "for (int " + i + " = " + low + "; " + i + " < " + high + "; " + i + "++)",
            "for (int " + i + " = " + low + "; " + i + " < " + high + "; " + i + "++)",
            "for (int " + i + " = " + low + "; " + high + " - 1 >= " + i + "; " + i + " += 3)",
            "for (int " + i + " = " + high + " - 1; " + i + " >= " + low + "; " + i + "--)",
            "for (int " + i + " = " + high + " - 1; " + i + " > 0; " + i + " = " + i + " - 2)",
            "for (int " + i + " = 0; " + i + " != " + high + "; " + i + "++)");
        counters.add(i);
        boolean nests = counters.size() < MAX_DEPTH && random.nextInt(counters.size() + 1) == 0;
        String body = nests ? pick("", "", statement()) + loop() : statement() + pick("", "", statement());
        counters.remove(i);
        return head + " {\n" + body + "}\n";
    }

    private String statement() {
        return switch (random.nextInt(16)) {
            case 0 -> "if (" + condition() + ") {\n" + statement() + "} else {\n" + statement() + "}\n";
            case 1 -> "if (" + condition() + ") " + pick("continue", "continue", "continue", "break") + ";\n";
            case 2 -> "if (" + condition() + " && " + condition() + ") throw new IllegalStateException(\"at \" + "
                + counter() + ");\n";
            case 3 -> "try {\n" + statement() + "} catch (ArithmeticException e" + handlers++ + ") {\n"
                + statement() + "}\n";
            case 4 -> "t = " + value() + ";\n" + element() + " = t * t;\n";
            case 5, 6 -> pick("s += #", "s -= #", "s = # + s - 1", "s++", "wide += #", "s = # - s", "s += # + s",
                "wide = Math.max(wide, #)", "low = Math.min(#, low)").replace("#", value()) + ";\n";
            case 7 -> pick("if (# < low) low = #", "if (low >= #) low = #", "if (wide < #) wide = #",
                "if (# > low) low = #", "if (# < low) low = # + 1").replace("#", value()) + ";\n";
            default -> element() + pick(" = ", " += ", " ^= ") + value() + ";\n";
        };
    }

    private String counter() {
        return counters.get(random.nextInt(counters.size()));
    }

    private String element() {
        String outer = counters.get(0);
        String inner = counters.get(counters.size() - 1);
        String cell = counters.size() == 1 ? outer : outer + " * n + " + inner;
        if (random.nextInt(4) == 0) {
            return "m[" + pick(outer, outer, outer, inner, "0") + "][" + pick(inner, inner, "1", outer) + "]";
        }
        return pick("a", "b", "c") + "[" + (random.nextInt(3) > 0 ? cell : pick(cell + " + 1", "2 * (" + cell + ")",
            "2 * (" + cell + ") + 1", inner + " * n + " + outer, "n * n - 1 - " + counter(), counter(), "7",
            "b[" + counter() + "]", counter() + " / 2")) + "]";
    }

    private String condition() {
        return value() + pick(" % 3 == 0", " > 11", " < 2");
    }

    private String value() {
        return switch (random.nextInt(8)) {
            case 0, 1 -> counter();
            case 2, 3 -> "(" + value() + pick(" + ", " * ", " - ", " + ", " / ") + value() + ")";
            case 4 -> pick("n", "17");
            default -> element();
        };
    }
}
