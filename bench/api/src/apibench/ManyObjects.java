package apibench;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jcl.Batch;
import jcl.Device;
import jcl.Resident;

/** Shows how the time of ten steps over objects grows with ten times as many. */
public final class ManyObjects {
    private static final int STEPS = 10;
    private static final int RUNS = 5;
    private static final Device DEVICE = Device.best();

    private ManyObjects() {
    }

    public static void main(String[] arguments) {
        System.setProperty("jcl.strict", "true");
        int many = 4_000_000 / (arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1);
        System.out.printf("%s, milliseconds%n%-24s %,10d %,10d %6s%n", DEVICE, "objects", many / 10, many, "ratio");
        compare("single calls", many, ManyObjects::call);
        compare("a batch", many, particles -> {
            Batch batch = DEVICE.batch();
            batch.repeat(STEPS, round -> round.forEach(particles.length, i -> particles[i].move())).run();
        });
        compare("keep, calls and close", many, particles -> {
            Resident scope = DEVICE.keep((Object) particles);
            try (scope) {
                call(particles);
            }
        });
    }

    private static void call(Particle[] particles) {
        for (int step = 0; step < STEPS; step++) {
            DEVICE.forEach(particles.length, i -> particles[i].move());
        }
    }

    private static void compare(String name, int many, Consumer<Particle[]> steps) {
        double few = medianMillis(many / 10, 4 * RUNS, steps);
        double all = medianMillis(many, RUNS, steps);
        System.out.printf("%-24s %10.2f %10.2f %6.1f%n", name, few, all, all / few);
    }

    private static double medianMillis(int count, int runs, Consumer<Particle[]> steps) {
        Particle[] particles = Stream.generate(Particle::new).limit(count).toArray(Particle[]::new);
        double[] millis = new double[runs];
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            steps.accept(particles);
            millis[run] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return millis[runs / 2];
    }
}
