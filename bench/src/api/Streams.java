package api;

import java.util.stream.IntStream;
import jcl.Launch;
import jcl.Parallel;
import measure.Clock;
import measure.Figures;
import measure.Settings;

/** Times parallel streams beside their lambda forms, with default settings. It needs jcl's agent. */
public final class Streams {
    private static final Clock CLOCK = Clock.warming(700);
    private static final double PATIENCE_MILLIS = 15_000;

    private Streams() {
    }

    public static void main(String[] arguments) {
        int size = (1 << 24) / Settings.SHRINK;

        Workload mandelbrot = new Workload.Mandelbrot(size);
        int side = (int) Math.ceil(Math.sqrt(size));
        int[] counts = (int[]) mandelbrot.arrays()[0];
        compare(mandelbrot,
            () -> IntStream.range(0, size).parallel().forEach(i -> Workload.Mandelbrot.item(i, side, counts)));

        int bodies = 65_536 / Settings.SIDE_SHRINK;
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

    /** It also shows how many calls stayed in Java before one reached a device, and how long they took. */
    private static void compare(Workload workload, Runnable stream) {
        Launch earlier = Launch.last();
        double until = 0;
        int calls = 0;
        for (double time = Clock.once(stream); Launch.last() == earlier && until < PATIENCE_MILLIS; calls++) {
            until += time;
            time = Clock.once(stream);
        }
        Parallel.Body body = workload.lambda();
        Runnable lambda = () -> Parallel.forEach(workload.items(), body);
        // Automatic placement, too, starts in Java.
        for (double spent = Clock.once(lambda); !Launch.last().onDevice() && spent < PATIENCE_MILLIS;) {
            spent += Clock.once(lambda);
        }
        Forms.compare(CLOCK, workload.name(), lambda, stream);
        earlier = Launch.last();
        stream.run();
        new Figures(workload.name()).put("calls", calls).put("until", until)
            .put("place", Launch.last() == earlier ? "Java" : Launch.last().device()).print();
    }
}
