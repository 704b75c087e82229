package offload;

import java.util.Random;

/**
 * Writes a random annotated method in the shape of a solver: steps of loops, with code between them that touches the
 * arrays in every way, and that may throw. Most loops are in methods that all share, since each costs a build.
 */
final class SolverGenerator {
    private static final int INLINE_LOOPS_EVERY = 16;
    private static final int MAX_DEPTH = 2;
    private static final String SHARED = """
        static int[] shared;
        static volatile int flag;
        int[] own;
        @jcl.Offload static void mix(int[] from, int[] to, int k) {
            for (int i = 1; i < to.length; i++) to[i] = (to[i] + from[i] * 3 + k) & 0xffff;
        }
        @jcl.Offload static long total(int[] of) {
            long sum = 0;
            for (int i = 0; i < of.length; i++) sum += of[i] * (i & 7);
            return sum;
        }
        @jcl.Offload static void divide(int[] values, int by) {
            for (int i = 2; i < values.length - 2; i++) values[i] = values[i] + 100000 / (i - by) & 0xffff;
        }
        @jcl.Offload static void spread(int[] from, int[][] rows, int by) {
            for (int y = 1; y < rows.length; y++)
                for (int x = 1; x < rows.length; x++) rows[y][x] += from[y * rows.length + x] / (y - by);
        }
        @jcl.Offload static void recurse(int[] from, int[] to, int depth) {
            mix(from, to, depth);
            if (depth > 0) recurse(to, from, depth - 1);
            to[depth] ^= from[depth + 1];
        }
        @jcl.Offload void mixOwn(int[] from) { mix(from, own, 1); own[3]++; }
        @jcl.Offload static synchronized void locked(int[] values) { mix(values, values, 2); }
        static int peek(int[] values, int at) { return values[at]; }
        static void poke(int[] values, int at) { values[at] += 5; }
        static int around(int[] from, int[] to) { mix(from, to, 9); return to[11]++; }
        static int twice(int number) { return 2 * number; }
        @Override public String toString() { return "" + own[5]++; }
        """;

    private final Random random;
    private final boolean hasInlineLoops;
    private int names;

    private SolverGenerator(long seed) {
        random = new Random(new Random(seed).nextLong());
        hasInlineLoops = seed % INLINE_LOOPS_EVERY == 0;
    }

    /** A class {@code offload.RandomSolvers} with a method for each seed, which takes the arguments of Outcome. */
    static String source(long firstSeed, int count) {
        StringBuilder source = new StringBuilder("package offload;\npublic class RandomSolvers {\n" + SHARED);
        for (long seed = firstSeed; seed < firstSeed + count; seed++) {
            source.append(new SolverGenerator(seed).method("seed" + seed));
        }
        return source + "}\n";
    }

    private String method(String name) {
        return "@jcl.Offload public static String " + name + "(int[] a, int[] b, int[][] m, int n) {\n"
            + "int[] c = " + pick("a", "b", "b.clone()", "a.clone()") + ";\n"
            + "RandomSolvers o = new RandomSolvers(); o.own = " + array() + "; shared = " + array() + ";\n"
            + "long s = 3; String text = \"\"; int step = 0;\n" + statements(1, 0)
            + pick("for (; step < 4; step++) {\n", "while (step++ < 3) {\n") + loop() + statements(5, 0) + "}\n"
            + statements(1, 0) + "return s + text + " + pick("c[9]", "java.util.Arrays.hashCode(c)") + ";\n}\n";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String array() {
        return pick("a", "b", "c");
    }

    private String anyArray() {
        return pick(array(), array(), array(), "o.own", "shared", "m[" + pick("1", "step") + "]");
    }

    private String index() {
        return pick("0", "7", "step", "n - 1", "(int) (s & 127)");
    }

    /** It is 3 in one step at most, where a division by it then fails. */
    private String divisor() {
        return pick("-1", "-1", "(step == 2 ? 3 : -1)", "(step == 1 ? n - 2 : -1)");
    }

    private String statements(int count, int depth) {
        StringBuilder all = new StringBuilder();
        for (int i = 0; i < count; i++) {
            all.append(random.nextInt(5) < 2 ? loop() : random.nextInt(4) == 0 && depth < MAX_DEPTH ? block(depth + 1)
                : touch());
        }
        return all.toString();
    }

    private String loop() {
        String i = "i" + names++;
        if (hasInlineLoops && random.nextBoolean()) {
            return ("for (int # = 0; # < " + pick("a.length", "n * n - (b[7] & 3)", "twice(n)") + "; #++) "
                + pick(array() + "[#] += " + array() + "[#] & 9", "s += " + array() + "[#]",
                    array() + "[#] ^= 999 / (# - " + divisor() + ")") + ";\n").replace("#", i);
        }
        return switch (random.nextInt(9)) {
            case 0, 1 -> "s += total(" + anyArray() + ");\n";
            case 2, 3 -> "divide(" + array() + ", " + divisor() + ");\n";
            case 4 -> "spread(" + array() + ", m, " + divisor() + ");\n";
            case 5 -> pick("recurse(" + array() + ", " + array() + ", 2);\n", "o.mixOwn(" + array() + ");\n");
            default -> "mix(" + array() + ", " + anyArray() + ", (int) s);\n";
        };
    }

    private String block(int depth) {
        String body = "{\n" + statements(3, depth) + "}";
        return switch (random.nextInt(5)) {
            case 0 -> "if (" + pick("step == 1", anyArray() + "[" + index() + "] % 2 == 0") + ") " + body + "\n";
            case 1 -> "synchronized (o) " + body + "\n";
            case 2 -> "try " + body + " finally {\n" + statements(1, depth) + "}\n";
            default -> "try " + body + " catch (RuntimeException e" + names++ + ") {\n" + statements(2, depth) + "}\n";
        };
    }

    private String touch() {
        String element = anyArray() + "[" + index() + "]";
        String name = "t" + names++;
        return pick("s += " + element, "s += " + element, element + " = step", element + " += 2",
            "int[] # = a; a = b; b = #", "c = " + pick("c.clone()", "new int[n * n]", array()), "o.own = " + array(),
            "int[] # = m[1]; m[1] = m[2]; m[2] = #", "s += peek(" + anyArray() + ", " + index() + ")",
            "poke(" + anyArray() + ", " + index() + ")", "s += around(" + array() + ", " + array() + ")",
            "System.arraycopy(" + anyArray() + ", 1, " + anyArray() + ", 4, 99)",
            "java.util.Arrays.fill(" + anyArray() + ", 3, 50, step)",
            "System.arraycopy(" + anyArray() + ", " + index() + ", " + array() + ", " + index() + ", "
                + pick("5", "n * n - n", "n * n") + ")",
            "java.util.Arrays.fill(" + anyArray() + pick("", ", n, n * n + step - 2") + ", step)",
            "text += String.format(\"%s\", " + pick("o", element) + ")",
            "text += o", "text += \"at\" + " + element,
            "s += java.util.Arrays.stream(" + anyArray() + ").parallel().max().getAsInt()",
            "s += flag", "locked(" + array() + ")", "s += (long) Math.sqrt(twice(step))",
            "for (int # = 1; # < 40; #++) " + anyArray() + "[#] += " + anyArray() + "[# - 1] & 3 + (int) s++",
            "for (int # = 1; # < 9; # *= 2) s = s * 3 + m[#][#]",
            "for (int # = 1; # < 99; # += #) { s += " + anyArray() + "[#]; mix(a, b, 1); }",
            "if (step == 2 && " + element + " % 3 == 0) " + pick("return text + s", "s += a[-1]",
                "throw new IllegalStateException(\"at \" + " + element + ")")).replace("#", name) + ";\n";
    }
}
