package runtime;

import static runtime.OnDevice.require;

import jcl.Atomics;
import jcl.Launch;

/** Runs with {@code jcl.device=all} on a machine with two devices. */
public final class TwoDevices {
    private static final int SIDE = 512;

    private TwoDevices() {
    }

    public static void main(String[] arguments) {
        int[] numbers = OnDevice.randomInts(SIDE * SIDE);
        int[] results = new int[numbers.length];
        for (int round = 0; round < 4; round++) {
            requireShared(OnDevice.square(numbers, results));
            requireShared(OnDevice.smear(SIDE, numbers, results));
        }

        int[] counts = new int[4];
        Launch histogram = OnDevice.forEach(numbers.length, i -> Atomics.add(counts, i & 3, 1));
        OnDevice.requireEach(counts, i -> numbers.length / 4);
        require(histogram.deviceCount() == 1 && histogram.reason().contains("one device"), histogram.toString());

        numbers[numbers.length - 1] = 0;
        try {
            OnDevice.forEach(numbers.length, i -> results[i] = 1 / numbers[i]);
            require(false, "the second device's fault was lost");
        } catch (ArithmeticException expected) {
            requireShared(OnDevice.square(numbers, results));
        }
    }

    private static void requireShared(Launch launch) {
        require(launch.deviceCount() == 2, "it was not shared: " + launch.reason());
    }
}
