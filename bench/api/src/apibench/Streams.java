package apibench;

import java.util.Arrays;
import java.util.stream.IntStream;
import jcl.Launch;
import jcl.Parallel;

/** Times parallel streams beside their lambda forms, with default settings. It needs jcl's agent. */
public final class Streams {
    private static final double SECONDS = 1;
    private static final double PATIENCE_NANOS = 15e9;

    private Streams() {
    }

    public static void main(String[] arguments) {
        int shrink = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1;
        int size = (1 << 24) / shrink;
        System.out.printf("%-13s %9s %9s %9s %10s %10s %6s  %s%n", "milliseconds", "in Java", "calls", "until",
            "lambda", "stream", "ratio", "place");

        Workload mandelbrot = new Workload.Mandelbrot(size);
        int side = (int) Math.ceil(Math.sqrt(size));
        int[] counts = (int[]) mandelbrot.arrays()[0];
        compare(mandelbrot,
            () -> IntStream.range(0, size).parallel().forEach(i -> Workload.Mandelbrot.item(i, side, counts)));

        int bodies = 65_536 / (int) Math.sqrt(shrink);
        Workload gravity = new Workload.NBody(bodies);
        float[] position = (float[]) gravity.arrays()[0];
        float[] acceleration = (float[]) gravity.arrays()[1];
        compare(gravity, () -> IntStream.range(0, bodies).parallel()
            .forEach(i -> Workload.NBody.item(i, bodies, position, acceleration)));

        Workload options = new Workload.BlackScholes(size);
        float[] spot = (float[]) options.arrays()[0];
        float[] call = (float[]) options.arrays()[1];
        float[] put = (float[]) options.arrays()[2];
        compare(options,
            () -> IntStream.range(0, size).parallel().forEach(i -> Workload.BlackScholes.item(i, spot, call, put)));
    }

    /** It also shows the best call in Java, and how many calls and how long it took to reach a device. */
    private static void compare(Workload workload, Runnable stream) {
        Launch earlier = Launch.last();
        long start = System.nanoTime();
        long now = start;
        double inJava = Double.POSITIVE_INFINITY;
        int calls = 0;
        for (stream.run(); Launch.last() == earlier && now - start < PATIENCE_NANOS; stream.run()) {
            inJava = Math.min(inJava, System.nanoTime() - now);
            now = System.nanoTime();
            calls++;
        }
        System.out.printf("%-13s %9.1f %9d %9.0f", workload.name(), inJava / 1e6, calls, (now - start) / 1e6);
        Parallel.Body body = workload.lambda();
        Runnable[] forms = {() -> Parallel.forEach(workload.items(), body), stream};
        Arrays.stream(forms).forEach(form -> Clock.warmUp(SECONDS, form));
        Lambdas.print(Clock.sideBySide(SECONDS, forms));
        earlier = Launch.last();
        stream.run();
        System.out.println("  " + (Launch.last() == earlier ? "Java" : Launch.last().device()));
    }
}
