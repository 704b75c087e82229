package streams;

import java.util.SplittableRandom;

/** Writes a class of random pipelines. Each is a method {@code pN()} that gives all that its pipeline did. */
final class PipelineGenerator {
    private static final String HEAD = """
        import java.util.*;
        import java.util.stream.*;

        public class NAME {
            record Pair(int a, double b) { }

            static int[] ints(int n) {
                return new SplittableRandom(n).ints(n).map(x -> x >> (x & 31)).toArray();
            }

            static long[] longs(int n) {
                return new SplittableRandom(n).longs(n).map(x -> x >> (x & 63)).toArray();
            }

            static double[] doubles(int n) {
                double[] odd = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, Double.MAX_VALUE};
                return Arrays.stream(ints(n)).mapToDouble(x -> n % 4 == 0 && x % 5 == 1 ? odd[x / 5 % 7] : x / 7.0)
                    .toArray();
            }

            static Pair[] pairs(int n) {
                return Arrays.stream(ints(n)).mapToObj(x -> new Pair(x, x / 3.0)).toArray(Pair[]::new);
            }

        """;

    private enum Type {
        INT("Int", "int"), LONG("Long", "long"), DOUBLE("Double", "double"), PAIR("Obj", "Pair");

        final String suffix;
        final String keyword;

        Type(String suffix, String keyword) {
            this.suffix = suffix;
            this.keyword = keyword;
        }
    }

    private SplittableRandom random;
    private Type type;

    String source(String name, long firstSeed, int count) {
        StringBuilder text = new StringBuilder(HEAD.replace("NAME", name));
        for (int i = 0; i < count; i++) {
            text.append("    public static Object p").append(i).append("() {\n").append(body(firstSeed + i))
                .append("    }\n");
        }
        return text.append("}\n").toString();
    }

    String body(long seed) {
        random = new SplittableRandom(seed);
        type = anyType();
        int size = random.nextInt(20) == 0 ? random.nextInt(3) : 1 + random.nextInt(1 << 2 + random.nextInt(16));
        String start = "int n = " + size + "; int[] table = ints(64); int[] seen = new int[256];\n";
        if (random.nextInt(12) == 0) {
            return start + type.keyword + "[] out = " + array() + ";\nArrays.parallelSetAll(out, x -> "
                + value(Type.INT, type) + ");\nreturn out;\n";
        }
        StringBuilder text = new StringBuilder(source());
        for (int stages = random.nextInt(5); stages > 0; stages--) {
            text.append("\n    ").append(stage());
        }
        return start + (random.nextInt(8) > 0 ? "return " + text + "\n    " + end() + ";\n"
            : text + "\n    .forEach(x -> seen[" + whole(type) + " & 255] = 1);\nreturn seen;\n");
    }

    private String array() {
        return type.keyword.toLowerCase() + "s(n)";
    }

    private String source() {
        if (type == Type.PAIR && random.nextBoolean()) {
            return String.format(pick("new ArrayList<>(List.of(%s))", "List.of(%s)", "Arrays.asList(%s)",
                "new LinkedList<>(List.of(%s))", "List.of(%s).subList(n / 3, n)"), array())
                + pick(".parallelStream()", ".stream().parallel()");
        }
        if ((type == Type.INT || type == Type.LONG) && random.nextBoolean()) {
            String first = pick("0", "1", "-77", type == Type.INT ? "Integer.MAX_VALUE - n" : "Long.MAX_VALUE - n");
            return type.suffix + "Stream." + pick("range(", "rangeClosed(") + first + ", " + first + " + n).parallel()";
        }
        return "Arrays.stream(" + array() + pick("", "", ", n / 4, n - n / 5") + ").parallel()";
    }

    private String stage() {
        if (random.nextInt(3) == 0) {
            return ".filter(x -> " + test() + ")";
        }
        Type from = type;
        type = anyType();
        return (type == from ? ".map" : ".mapTo" + type.suffix) + "(x -> " + value(from, type) + ")";
    }

    private String end() {
        String match = "." + pick("any", "all", "none") + "Match(x -> " + test() + ")";
        if (type == Type.PAIR) {
            return pick(match, ".count()", ".toList()", ".toArray()", ".toArray(Pair[]::new)",
                ".min(Comparator.comparingInt(p -> p.a() % 5))", ".max(Comparator.comparingDouble(Pair::b))",
                ".reduce((p, q) -> new Pair(q.a(), p.b() + q.b()))", ".reduce(1, (h, p) -> 31 * h + p.a(), Math::max)");
        }
        return pick(match, ".count()", ".sum()", ".sum()", ".min()", ".max()", ".average()", ".toArray()",
            ".reduce((p, q) -> q)", ".reduce(0, (p, q) -> p + q)", ".reduce(1, (p, q) -> 3 * p - q)");
    }

    private String test() {
        return pick(whole(type) + " % " + (2 + random.nextInt(5)) + " != 0", real(type) + " > " + random.nextInt(99),
            "table[" + whole(type) + " & 63] < 0", whole(type) + " != 12345", whole(type) + " == 12");
    }

    private String value(Type from, Type to) {
        String whole = whole(from);
        String real = real(from);
        return switch (to) {
            case INT -> pick(whole + " * 31 + n", whole + " >> 3", "table[" + whole + " & 63]", "(int) " + real,
                "Integer.bitCount(" + whole + ")", "1000 / (" + whole + " % 5000 - 4321)");
            case LONG -> pick(whole + " * 0x123456789L", "Math.round(" + real + ")", "(long) " + whole + " - n");
            case DOUBLE -> pick(real + " / 3", "Math.sqrt(Math.abs(" + real + "))", real + " * -0.0", "1 / " + real,
                real + " * " + whole + " + 0.1");
            case PAIR -> "new Pair(" + value(from, Type.INT) + ", " + value(from, Type.DOUBLE) + ")";
        };
    }

    private static String whole(Type from) {
        return from == Type.PAIR ? "x.a()" : from == Type.INT ? "x" : "((int) x)";
    }

    private static String real(Type from) {
        return from == Type.PAIR ? "x.b()" : from == Type.DOUBLE ? "x" : "((double) x)";
    }

    private Type anyType() {
        return Type.values()[random.nextInt(Type.values().length)];
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
