package api;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jcl.Batch;
import jcl.Device;
import jcl.Resident;
import measure.Clock;
import measure.Settings;

/** Shows how the time of ten steps over objects grows with ten times as many. */
public final class ManyObjects {
    private static final int STEPS = 10;
    private static final int RUNS = 5;
    private static final Device DEVICE = Device.best();

    private ManyObjects() {
    }

    public static void main(String[] arguments) {
        System.setProperty("jcl.strict", "true");
        int many = 4_000_000 / Settings.SHRINK;
        compare("calls", many, ManyObjects::call);
        compare("batch", many, particles -> {
            Batch batch = DEVICE.batch();
            batch.repeat(STEPS, round -> round.forEach(particles.length, i -> particles[i].move())).run();
        });
        compare("keep", many, particles -> {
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
        Forms.print(name, medianMillis(many / 10, 4 * RUNS, steps), medianMillis(many, RUNS, steps));
    }

    private static double medianMillis(int count, int runs, Consumer<Particle[]> steps) {
        Particle[] particles = Stream.generate(Particle::new).limit(count).toArray(Particle[]::new);
        double[] millis = new double[runs];
        Arrays.setAll(millis, run -> Clock.once(() -> steps.accept(particles)));
        return Clock.medianOf(millis, runs);
    }
}
