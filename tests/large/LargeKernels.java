import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import jcl.Device;
import jcl.Launch;

/** Writes kernels that come to about 700 KB of OpenCL C as one function, and times their first launches. */
public final class LargeKernels {
    private static final int ITEMS = 4096;
    private static final List<String> SHAPES = List.of("calls", "tree", "objects", "straight", "cases");
    private static final String STEP = """
        record V(double x, double y, double z) {
            V add(V o) { return new V(x + o.x, y + o.y, z + o.z); }
            V times(double s) { return new V(x * s, y * s, z * s); }
            double dot(V o) { return x * o.x + y * o.y + z * o.z; }
            V cross(V o) { return new V(y * o.z - z * o.y, z * o.x - x * o.z, x * o.y - y * o.x); }
            V unit() { double length = Math.sqrt(dot(this)); return length == 0 ? this : times(1 / length); }
        }
        V step(V p, int[] seen, int k) {
            V q = new V(w[k % 1000], w[(k + 1) % 1000], 1);
            for (int r = 0; r < 2 + (k & 1); r++) {
                q = q.cross(p).add(p.times(0.5)).unit();
                if (q.dot(p) < 0) q = q.times(-1);
                seen[(k + r) % seen.length]++;
            }
            if (q.x > 2) System.out.println("odd " + k);
            if (Double.isNaN(q.y)) throw new IllegalStateException("bad " + k);
            V n = q.add(new V(in[k % in.length], seen[k & 7], 2)).unit();
            return n.dot(q) > 0.5 ? n.add(q).unit() : n.cross(q).add(p).unit();
        }
        """;

    private final Random random = new Random(1);

    private LargeKernels() {
    }

    private static String repeat(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining("\n", "\n", "\n"));
    }

    /** Fills in three different variables of the first {@code count}, and a number. */
    private String statement(String pattern, int count) {
        Object[] names = random.ints(0, count).distinct().limit(3).mapToObj(k -> (char) ('a' + k)).toArray();
        return pattern.formatted(names[0], names[1], names[2], random.nextInt(10, 50));
    }

    private String method(String name, int statements) {
        List<String> patterns = List.of("%1$s = %1$s * %4$d1 + (%2$s >>> %4$d);",
            "if ((%1$s & %4$d) != 0) { %2$s ^= %3$s + 1; x = x * 0.5 + %1$s %% 7; } else { %3$s -= %1$s >> 3; }",
            "%1$s += in[(%2$s & 0xffff) %% in.length];", "x = x * 0.25 + (%1$s & 255); %2$s ^= (int) x;");
        return "int " + name + "(int a, int b) { int c = a ^ 77, d = b + 5; double x = a & 63;"
            + repeat(statements, k -> statement(patterns.get(random.nextInt(patterns.size())), 4))
            + "return a + b + c + d + (int) x; }";
    }

    private String straightMethod(int number) {
        return "double s" + number + "(double a) { double b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5;"
            + repeat(1850, k -> statement("%1$s = %1$s * 0.%4$d + %2$s * w[" + random.nextInt(1000)
                + "] * 0.25 - %3$s / %4$d;", 6))
            + "return a + b + c + d + e + f; }";
    }

    private String members(String shape) {
        String item = "public long applyAsLong(int i) {";
        return switch (shape) {
            case "calls" -> method("large", 90) + item + "int v = i;"
                + repeat(55, "v += large(v, i + %d);"::formatted) + "return v; }";
            case "tree" -> method("f0", 6) + item + "return f6(i, in[i]); }" + repeat(6, k -> """
                int f%d(int a, int b) {
                    int p = f%d(a, b + 1);
                    if ((p & 7) != 0) p ^= f%<d(b, p);
                    return f%<d(p, a) + p;
                }""".formatted(k + 1, k));
            case "objects" -> STEP + item + "int[] seen = new int[8]; V p = new V(i, 1, 2).unit();"
                + repeat(150, "p = step(p, seen, in[i] + %d);"::formatted)
                + "return Double.doubleToLongBits(p.x) + seen[3]; }";
            case "straight" -> repeat(5, this::straightMethod) + item
                + "return Double.doubleToLongBits(s0(i) + s1(i) + s2(i) + s3(i) + s4(i)); }";
            case "cases" -> repeat(170, k -> method("case" + k, 25)) + item
                + "int v = i; for (int at = 0; at < 50; at++) switch (in[(i + at) % in.length] % 170) {"
                + repeat(170, "case %d -> v += case%<d(v, at);"::formatted) + "} return v; }";
            default -> throw new IllegalArgumentException(shape + " is not among " + SHAPES);
        };
    }

    private static double processorSeconds() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
    }

    private static void time(Path folder, String shape) throws IOException, ReflectiveOperationException {
        String name = "Large_" + shape;
        Path source = Files.writeString(folder.resolve(name + ".java"), """
            public class %s implements java.util.function.IntToLongFunction {
                final int[] in = new java.util.Random(1).ints(%d, 0, 1000).toArray();
                final double[] w = new java.util.Random(2).doubles(1000).toArray();
                %s
            }""".formatted(name, ITEMS, new LargeKernels().members(shape)));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-g", source.toString()) != 0) {
            throw new AssertionError(source + " does not compile");
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            IntToLongFunction item = (IntToLongFunction) loader.loadClass(name).getConstructor().newInstance();
            long[] out = new long[ITEMS];
            Device device = Device.best();
            double startOfWork = processorSeconds();
            long start = System.nanoTime();
            Launch launch = device.forEach(ITEMS, i -> out[i] = item.applyAsLong(i));
            double seconds = (System.nanoTime() - start) / 1e9;
            double work = processorSeconds() - startOfWork;
            if (!Arrays.equals(out, IntStream.range(0, ITEMS).mapToLong(item).toArray())) {
                throw new AssertionError(shape + " differs from Java");
            }
            System.out.printf("%-8s %5.1f s (%4.1f s of processor time), %4d KB of OpenCL C%n", shape, seconds, work,
                launch.source().length() / 1000);
        }
    }

    /** The arguments are an empty folder, and the shapes if not all. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        for (String shape : arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : SHAPES) {
            time(Path.of(arguments[0]), shape);
        }
    }
}
