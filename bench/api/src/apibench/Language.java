package apibench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;

/** Times new objects, lists, hand-backs and recursion, each beside the way to do without. */
public final class Language {
    private static final double SECONDS = 0.2;
    /** Of eight operations each. */
    private static final int ROUNDS = 250;
    private static final int MAP_CALLS = 5;
    private static final Device DEVICE = Device.best();

    private record Point(double x, double y, double z) {
        Point turned() {
            Point point = this;
            for (int round = 0; round < ROUNDS; round++) {
                point = new Point(0.8 * point.x - 0.6 * point.y, 0.6 * point.x + 0.8 * point.y,
                    0.5 * point.z + point.x);
            }
            return point;
        }
    }

    private Language() {
    }

    public static void main(String[] arguments) {
        System.setProperty("jcl.strict", "true");
        int shrink = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1;
        System.out.printf("%s, milliseconds%n%-36s %9s %10s %10s %6s%n", DEVICE, "", "items", "first", "second",
            "ratio");
        mapBesideStream(4_000_000 / shrink);
        listBesideArray((1 << 20) / shrink);
        branchBesideNone((1 << 26) / shrink);
        recursionBesideLoop(2048 / (int) Math.sqrt(shrink));
    }

    /** A call takes too long for the clock's rounds. The median of a few counts the collections that they cause. */
    private static void mapBesideStream(int size) {
        Point[] points = IntStream.range(0, size).mapToObj(i -> new Point(i, 1, -i)).toArray(Point[]::new);
        double[][] nanos = new double[2][MAP_CALLS];
        for (int call = 0; call < MAP_CALLS; call++) {
            long start = System.nanoTime();
            List<Point> streamed = IntStream.range(0, size).parallel().mapToObj(i -> points[i].turned()).toList();
            long middle = System.nanoTime();
            List<Point> mapped = Parallel.map(size, i -> points[i].turned());
            nanos[1][call] = System.nanoTime() - middle;
            nanos[0][call] = middle - start;
            require(mapped.equals(streamed));
        }
        print("parallel stream, Parallel.map", size,
            Arrays.stream(nanos).mapToDouble(each -> Arrays.stream(each).sorted().toArray()[MAP_CALLS / 2]).toArray());
        System.out.println("  the last map: " + Launch.last());
    }

    private static void listBesideArray(int size) {
        Particle[] array = IntStream.range(0, size).mapToObj(i -> new Particle()).toArray(Particle[]::new);
        List<Particle> list = new ArrayList<>(IntStream.range(0, size).mapToObj(i -> new Particle()).toList());
        compare("array, ArrayList", size, i -> array[i].move(), i -> list.get(i).move(), array, list);
        require(array[size - 1].position != 0 && list.get(size - 1).position != 0);
    }

    private static void branchBesideNone(int size) {
        float[] in = new float[size];
        float[] plain = new float[size];
        float[] logged = new float[size];
        Arrays.fill(in, 2);
        compare("no branch, one that would hand back", size, i -> plain[i] = (float) Math.sqrt(in[i]), i -> {
            if (in[i] < 0) {
                System.err.println("item " + i + " is negative");
            }
            logged[i] = (float) Math.sqrt(in[i]);
        }, in, plain, logged);
        require(Arrays.equals(plain, logged));
    }

    private static void recursionBesideLoop(int side) {
        RayTracer tracer = new RayTracer(side);
        float[] looped = new float[side * side];
        float[] recursed = new float[side * side];
        compare("ray tracer as a loop, as a recursion", side * side, i -> looped[i] = tracer.byLoop(i),
            i -> recursed[i] = tracer.byRecursion(i), tracer, looped, recursed);
        require(IntStream.range(0, looped.length).allMatch(i -> Math.abs(looped[i] - recursed[i]) < 1e-4));
    }

    private static void compare(String names, int size, Parallel.Body first, Parallel.Body second, Object... kept) {
        Runnable[] forms = Clock.waiting(() -> DEVICE.forEach(size, first), () -> DEVICE.forEach(size, second));
        Resident data = DEVICE.keep(kept);
        try (data) {
            Arrays.stream(forms).forEach(form -> Clock.warmUp(SECONDS, form));
            print(names, size, Clock.sideBySide(SECONDS, forms));
            require(Launch.last().itemsInJava() == 0);
        }
    }

    private static void print(String names, int size, double[] nanos) {
        System.out.printf("%-36s %9d", names, size);
        Lambdas.print(nanos);
        System.out.println();
    }

    private static void require(boolean isRight) {
        if (!isRight) {
            throw new AssertionError("the answer is wrong");
        }
    }
}
