package api;

import static api.Forms.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;
import measure.Clock;
import measure.Figures;
import measure.Settings;

/** Times new objects, lists, hand-backs and recursion, each beside the way to do without. */
public final class Language {
    /** Of eight operations each. */
    private static final int ROUNDS = 250;
    private static final int MAP_CALLS = 5;
    /** The two ray tracers add up their light in opposite orders. */
    private static final double TOLERANCE = 1e-4;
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
        mapBesideStream(4_000_000 / Settings.SHRINK);
        listBesideArray((1 << 20) / Settings.SHRINK);
        branchBesideNone((1 << 26) / Settings.SHRINK);
        recursionBesideLoop(2048 / Settings.SIDE_SHRINK);
    }

    /** A call takes too long for the clock's rounds. The median of a few counts the collections that they cause. */
    private static void mapBesideStream(int size) {
        Point[] points = IntStream.range(0, size).mapToObj(i -> new Point(i, 1, -i)).toArray(Point[]::new);
        double[] streamed = new double[MAP_CALLS];
        double[] mapped = new double[MAP_CALLS];
        for (int call = 0; call < MAP_CALLS; call++) {
            List<List<Point>> lists = new ArrayList<>();
            streamed[call] = Clock.once(
                () -> lists.add(IntStream.range(0, size).parallel().mapToObj(i -> points[i].turned()).toList()));
            mapped[call] = Clock.once(() -> lists.add(Parallel.map(size, i -> points[i].turned())));
            require(lists.get(1).equals(lists.get(0)));
        }
        Forms.print("map", Clock.medianOf(streamed, MAP_CALLS), Clock.medianOf(mapped, MAP_CALLS));
    }

    private static void listBesideArray(int size) {
        Particle[] array = IntStream.range(0, size).mapToObj(i -> new Particle()).toArray(Particle[]::new);
        List<Particle> list = new ArrayList<>(IntStream.range(0, size).mapToObj(i -> new Particle()).toList());
        compare("list", size, i -> array[i].move(), i -> list.get(i).move(), array, list);
        require(array[size - 1].position != 0 && list.get(size - 1).position != 0);
    }

    private static void branchBesideNone(int size) {
        float[] in = new float[size];
        float[] plain = new float[size];
        float[] logged = new float[size];
        Arrays.fill(in, 2);
        compare("hand-back", size, i -> plain[i] = (float) Math.sqrt(in[i]), i -> {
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
        compare("recursion", side * side, i -> looped[i] = tracer.byLoop(i),
            i -> recursed[i] = tracer.byRecursion(i), tracer, looped, recursed);
        require(IntStream.range(0, looped.length).allMatch(i -> Math.abs(looped[i] - recursed[i]) < TOLERANCE));
        new Figures("recursion").put("tolerance", TOLERANCE).print();
    }

    private static void compare(String name, int size, Parallel.Body base, Parallel.Body form, Object... kept) {
        Resident data = DEVICE.keep(kept);
        try (data) {
            Forms.compareKept(name, () -> DEVICE.forEach(size, base), () -> DEVICE.forEach(size, form));
            require(Launch.last().itemsInJava() == 0);
        }
    }
}
