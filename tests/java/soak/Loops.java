package soak;

import java.util.stream.IntStream;
import jcl.Offload;

/** Plain Java, which {@code -javaagent:jcl.jar=streams=soak.Loops} puts on a device. */
final class Loops {
    private Loops() {
    }

    /** Adds {@code steps} times each number to its total, on arrays that the device holds. */
    @Offload
    static void accumulate(int[] numbers, int[] totals, int steps) {
        int[] next = new int[totals.length];
        for (int step = 0; step < steps; step++) {
            totals[0]++;
            for (int i = 0; i < numbers.length; i++) {
                next[i] = totals[i] + numbers[i];
            }
            System.arraycopy(next, 0, totals, 0, totals.length);
            totals[0]--;
        }
    }

    /** Its second loop faults, and must be undone on data that only the device has. */
    @Offload
    static void invertThenDivide(int[] numbers, int[] results, int culprit) {
        for (int i = 0; i < numbers.length; i++) {
            results[i] = ~numbers[i];
        }
        for (int i = 0; i < numbers.length; i++) {
            results[i] /= i - culprit;
        }
    }

    static int[] tripled(int[] numbers) {
        return IntStream.range(0, numbers.length).parallel().map(i -> 3 * numbers[i]).toArray();
    }

    static void addOddOnes(int[] numbers, int[] totals) {
        IntStream.range(0, numbers.length).parallel().filter(i -> (numbers[i] & 1) == 1)
            .forEach(i -> totals[i] += numbers[i]);
    }
}
