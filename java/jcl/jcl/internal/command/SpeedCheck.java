package jcl.internal.command;

import java.util.Arrays;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.FallbackException;
import jcl.Launch;
import jcl.Parallel;

/** Times one kernel in Java and on devices, and compares the answers. It uses only ints, which every device has. */
final class SpeedCheck {
    private static final int ITEMS = 1 << 20;
    private static final int RUNS = 4;

    private final int[] expected = new int[ITEMS];
    private final double javaMillis =
        leastMillis(() -> IntStream.range(0, ITEMS).parallel().forEach(scrambler(expected)::run));
    private double deviceMillis;

    double javaMillis() {
        return javaMillis;
    }

    /** Of the latest device. */
    double deviceMillis() {
        return deviceMillis;
    }

    /** Returns what went wrong, or null. */
    String run(Device device) {
        int[] found = new int[ITEMS];
        try {
            deviceMillis = leastMillis(() -> device.forEach(ITEMS, scrambler(found)));
        } catch (FallbackException | IllegalStateException failure) {
            return "the kernel failed: " + failure.getMessage();
        }
        if (!Launch.last().onDevice()) {
            return "the kernel ran in Java: " + Launch.last().reason();
        }
        return Arrays.equals(expected, found) ? null : "the kernel gave a wrong answer";
    }

    private static Parallel.Body scrambler(int[] results) {
        int rounds = 64;
        return i -> {
            int bits = i;
            for (int round = 0; round < rounds; round++) {
                bits = (bits ^ bits >>> 15) * 0x2C1B3C6D + round;
            }
            results[i] = bits;
        };
    }

    private static double leastMillis(Runnable work) {
        long least = Long.MAX_VALUE;
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            work.run();
            least = Math.min(least, System.nanoTime() - start);
        }
        return least / 1e6;
    }
}
