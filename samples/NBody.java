package samples;

import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Launch;
import jcl.Resident;

/** Two galaxies collide. The bodies stay on the device, and their positions come back only to be drawn. */
public final class NBody {
    private static final float TIME_STEP = 0.02f;
    private static final float SOFTENING = 0.01f;
    private static final int STEPS_PER_FRAME = 4;
    private static final int FRAME_SIZE = 480;
    private static final double MAX_DRIFT = 0.01;

    private final int count;
    private final float[] mass;
    /** Like the velocity, x, y and z for each body in turn. */
    private final float[] position;
    private final float[] velocity;

    private NBody(int count) {
        this.count = count;
        mass = new float[count];
        position = new float[3 * count];
        velocity = new float[3 * count];
        Random random = new Random(1);
        for (int i = 0; i < count; i++) {
            place(i, random);
        }
    }

    /** Bodies 0 and 1 are the heavy centres, and each of the others circles one of them. */
    private void place(int i, Random random) {
        int side = i % 2 == 0 ? 1 : -1;
        double radius = i < 2 ? 0 : random.nextDouble(0.25, 0.9);
        double speed = i < 2 ? 0 : Math.sqrt(1 / radius);
        double angle = random.nextDouble(2 * Math.PI);
        mass[i] = i < 2 ? 1 : 0.1f / count;
        position[3 * i] = (float) (1.8 * side + radius * Math.cos(angle));
        position[3 * i + 1] = (float) (0.9 * side + radius * Math.sin(angle));
        position[3 * i + 2] = (float) (0.02 * radius * random.nextGaussian());
        velocity[3 * i] = (float) (-0.42 * side - speed * Math.sin(angle));
        velocity[3 * i + 1] = (float) (0.05 * side + speed * Math.cos(angle));
    }

    /** Half a step of motion. A leapfrog step is drift, kick, drift. */
    private void drift(int coordinate) {
        position[coordinate] += velocity[coordinate] * (TIME_STEP / 2);
    }

    private void kick(int i) {
        float ax = 0;
        float ay = 0;
        float az = 0;
        for (int j = 0; j < count; j++) {
            float dx = position[3 * j] - position[3 * i];
            float dy = position[3 * j + 1] - position[3 * i + 1];
            float dz = position[3 * j + 2] - position[3 * i + 2];
            float squared = dx * dx + dy * dy + dz * dz + SOFTENING;
            float pull = mass[j] / (squared * (float) Math.sqrt(squared));
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        velocity[3 * i] += ax * TIME_STEP;
        velocity[3 * i + 1] += ay * TIME_STEP;
        velocity[3 * i + 2] += az * TIME_STEP;
    }

    /** Its kinetic energy, and the potential energy that it shares with the bodies before it. */
    private double energyOf(int i) {
        double energy = 0;
        for (int axis = 0; axis < 3; axis++) {
            energy += 0.5 * velocity[3 * i + axis] * velocity[3 * i + axis];
        }
        for (int j = 0; j < i; j++) {
            double squared = SOFTENING;
            for (int axis = 0; axis < 3; axis++) {
                double distance = position[3 * j + axis] - position[3 * i + axis];
                squared += distance * distance;
            }
            energy -= mass[j] / Math.sqrt(squared);
        }
        return mass[i] * energy;
    }

    private Launch step(Device device) {
        device.forEach(3 * count, this::drift);
        Launch kicks = device.forEach(count, this::kick);
        device.forEach(3 * count, this::drift);
        return kicks;
    }

    private void stepWithStreams() {
        IntStream.range(0, 3 * count).parallel().forEach(this::drift);
        IntStream.range(0, count).parallel().forEach(this::kick);
        IntStream.range(0, 3 * count).parallel().forEach(this::drift);
    }

    private BufferedImage draw() {
        BufferedImage frame = new BufferedImage(FRAME_SIZE, FRAME_SIZE, BufferedImage.TYPE_BYTE_GRAY);
        WritableRaster pixels = frame.getRaster();
        for (int i = 0; i < count; i++) {
            int x = Math.round(FRAME_SIZE * (0.5f + position[3 * i] / 7));
            int y = Math.round(FRAME_SIZE * (0.5f - position[3 * i + 1] / 7));
            if (pixels.getBounds().contains(x, y)) {
                pixels.setSample(x, y, 0, Math.min(255, pixels.getSample(x, y, 0) + 130));
            }
        }
        return frame;
    }

    public static void main(String[] args) throws IOException {
        Options options = Options.parse(args);
        int count = options.small() ? 256 : 4096;
        int steps = options.small() ? 40 : 320;
        System.out.printf(Locale.ROOT, "N-body: %,d bodies, %d steps; the times are for one step%n", count, steps);
        NBody bodies = new NBody(count);
        NBody expected = new NBody(count);
        List<BufferedImage> frames = new ArrayList<>();

        Device device = Device.best();
        try (Resident data = device.keep(bodies.mass, bodies.position, bodies.velocity)) {
            Report.compare(() -> bodies.step(device), expected::stepWithStreams);
            data.pull(bodies.position);
            Report.check(Arrays.equals(bodies.position, expected.position),
                    "after those steps every position equals plain Java's, bit for bit");

            double energyBefore = device.sumDouble(count, bodies::energyOf);
            for (int step = 1; step <= steps; step++) {
                bodies.step(device);
                if (step % STEPS_PER_FRAME == 0) {
                    data.pull(bodies.position);
                    frames.add(bodies.draw());
                }
                Report.progress("simulating", step, steps);
            }
            double drift = Math.abs(device.sumDouble(count, bodies::energyOf) / energyBefore - 1);
            Report.check(drift < MAX_DRIFT, String.format(Locale.ROOT, "the energy drifted by %.4f%%", 100 * drift));
        }
        Pictures.writeGif(frames, options.folder().resolve("nbody.gif"));
    }
}
