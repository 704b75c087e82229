package samples;

import java.io.IOException;
import java.util.Random;
import jcl.Batch;
import jcl.Device;
import jcl.Resident;
import jcl.ops.Matrices;
import jcl.ops.Matrix;
import jcl.ops.Network;

/**
 * Learns to read digits that it draws itself. A fixed layer of random filters finds features, and gradient descent
 * trains the dense layer after it, with all data staying on the device.
 */
public final class Digits {
    private static final int CLASSES = 10;
    private static final int FILTERS = 16;
    private static final int FILTER_SIDE = 5;
    private static final int HELD_BACK = 1000;
    private static final float RATE = 0.5f;
    private static final float MOMENTUM = 0.9f;

    private final Device device = Device.best();
    private final Network features;
    private final Matrix weights;
    private final float[] biases = new float[CLASSES];

    private Digits(Random random) {
        float[] filters = new float[FILTERS * FILTER_SIDE * FILTER_SIDE];
        for (int i = 0; i < filters.length; i++) {
            filters[i] = (float) random.nextGaussian() / FILTER_SIDE;
        }
        features = Network.input(1, Handwriting.SIDE, Handwriting.SIDE)
            .convolution(FILTER_SIDE, 1, 2, filters, new float[FILTERS]).relu().maxPool(4, 3);
        weights = new Matrix(features.outputSize(), CLASSES);
    }

    private void train(Handwriting examples, int rounds) {
        int[] digits = examples.digits();
        Matrix seen = new Matrix(digits.length, weights.rows());
        Matrix seenByFeature = new Matrix(weights.rows(), digits.length);
        Matrix errors = new Matrix(digits.length, CLASSES);
        Matrix gradient = new Matrix(weights.rows(), CLASSES);
        float[] velocity = new float[weights.values().length];

        Batch round = device.batch().scratch(errors.values(), gradient.values());
        Network.input(weights.rows(), 1, 1).dense(weights, biases).softmax()
            .addTo(round, seen.values(), errors.values());
        round.forEach(digits.length, i -> errors.values()[i * CLASSES + digits[i]] -= 1);
        Matrices.in(round).multiply(seenByFeature, errors, gradient);
        round.forEach(velocity.length, i -> {
            velocity[i] = MOMENTUM * velocity[i] - RATE * gradient.values()[i] / digits.length;
            weights.values()[i] += velocity[i];
        });

        try (Resident data = device.keep(weights.values(), velocity, seen.values(), seenByFeature.values(), digits)) {
            features.run(device, examples.pixels(), seen.values());
            Matrices.on(device).transpose(seen, seenByFeature);
            for (int done = 1; done <= rounds; done++) {
                round.run();
                Report.progress("training", done, rounds);
            }
            data.pull(weights.values());
        }
    }

    private double accuracy(Handwriting page) {
        int[] digits = page.digits();
        float[] odds = new float[digits.length * CLASSES];
        features.dense(weights, biases).softmax().run(device, page.pixels(), odds);
        int right = 0;
        for (int i = 0; i < digits.length; i++) {
            int guess = 0;
            for (int digit = 1; digit < CLASSES; digit++) {
                guess = odds[i * CLASSES + digit] > odds[i * CLASSES + guess] ? digit : guess;
            }
            right += guess == digits[i] ? 1 : 0;
        }
        return (double) right / digits.length;
    }

    public static void main(String[] args) throws IOException {
        boolean small = Options.parse(args).small();
        int examples = small ? 1000 : 5000;
        System.out.printf("Digits: learning from %d drawings%n", examples);
        Random random = new Random(1);
        Digits reader = new Digits(random);
        Report.line("device", "%s", reader.device.name());
        reader.train(Handwriting.draw(examples, random), small ? 80 : 300);

        double accuracy = reader.accuracy(Handwriting.draw(HELD_BACK, random));
        Report.line("accuracy", "%.1f%% on %d drawings that it has not seen", 100 * accuracy, HELD_BACK);
        Report.check(accuracy > 0.9, "it reads more than nine in ten");
    }
}
