package api;

import java.util.Arrays;
import java.util.SplittableRandom;
import jcl.Device;
import jcl.Resident;
import jcl.ops.Matrices;
import jcl.ops.Matrix;
import jcl.ops.Sequences;
import measure.Clock;
import measure.Figures;

/** Times jcl.ops on resident data, beside {@link Arrays#parallelSort}. The other peers are in ops.c. */
public final class Ops {
    /** Long enough for the JIT to compile the launch path, and for a GPU to raise its clock. */
    private static final Clock CLOCK = Clock.warming(1000);
    private static final Device DEVICE = Device.best();

    private Ops() {
    }

    /** The arguments are the matrices' side and the number of ints. */
    public static void main(String[] args) {
        System.setProperty("jcl.strict", "true");
        int[] numbers = new SplittableRandom(1).ints(Integer.parseInt(args[1])).toArray();
        product(Integer.parseInt(args[0]));
        prefixSum(numbers);
        sort(numbers);
    }

    private static void product(int side) {
        SplittableRandom random = new SplittableRandom(2);
        Matrix left = new Matrix(side, side);
        Matrix right = new Matrix(side, side);
        Matrix product = new Matrix(side, side);
        for (int i = 0; i < side * side; i++) {
            left.values()[i] = random.nextFloat(-1, 1);
            right.values()[i] = random.nextFloat(-1, 1);
        }
        double millis;
        try (Resident data = DEVICE.keep(left.values(), right.values(), product.values())) {
            millis = onDevice(() -> { }, () -> Matrices.on(DEVICE).multiply(left, right, product));
            data.pull(product.values());
        }
        boolean isRight = random.ints(1000, 0, side * side).allMatch(i -> {
            float sum = 0;
            for (int k = 0; k < side; k++) {
                sum = Math.fma(left.values()[i / side * side + k], right.values()[k * side + i % side], sum);
            }
            return sum == product.values()[i];
        });
        report("product", millis, isRight);
    }

    private static void prefixSum(int[] terms) {
        int[] sums = new int[terms.length];
        double millis;
        try (Resident data = DEVICE.keep(terms, sums)) {
            millis = onDevice(() -> { }, () -> Sequences.on(DEVICE).prefixSum(terms, sums));
            data.pull(sums);
        }
        int[] expected = terms.clone();
        Arrays.parallelPrefix(expected, Integer::sum);
        report("prefix-sum", millis, Arrays.equals(expected, sums));
    }

    private static void sort(int[] shuffled) {
        int[] keys = new int[shuffled.length];
        Sequences sequences = Sequences.on(DEVICE);
        double millis;
        try (Resident data = DEVICE.keep(shuffled, keys)) {
            millis =
                onDevice(() -> DEVICE.forEach(keys.length, i -> keys[i] = shuffled[i]), () -> sequences.sort(keys));
            data.pull(keys);
        }
        int[] expected = new int[keys.length];
        double javaMillis = CLOCK.median(() -> System.arraycopy(shuffled, 0, expected, 0, keys.length),
            () -> Arrays.parallelSort(expected));
        report("sort", millis, Arrays.equals(expected, keys));
        new Figures("sort").put("base", javaMillis).print();
    }

    private static double onDevice(Runnable prepare, Runnable work) {
        work.run();
        return CLOCK.median(Forms.waiting(prepare), Forms.waiting(work));
    }

    private static void report(String name, double millis, boolean isRight) {
        new Figures(name).put("time", millis).put("differing", isRight ? 0 : 1).print();
    }
}
