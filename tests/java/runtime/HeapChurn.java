package runtime;

import java.util.ArrayList;
import java.util.List;

/**
 * Launches on large arrays, often enough to get them locked, while the heap grows, shrinks and is compacted. New
 * arrays land on the addresses of dead ones, and a survivor is moved about. The argument is the arrays' size in MiB.
 */
public final class HeapChurn {
    private static final int ROUNDS = 8;
    private static final int LAUNCHES_IN_A_ROW = 3;

    private HeapChurn() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        int length = (arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5) << 18;
        List<int[]> ballast = new ArrayList<>(List.of(new int[length]));
        int[] survivor = new int[length];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < round % 3 * 4; i++) {
                ballast.add(new int[length]);
            }
            squareRepeatedly(new int[length], new int[length]);
            squareRepeatedly(survivor, new int[length]);
            if (round % 4 == 3) {
                survivor = survivor.clone();
            }
            ballast.clear();
            System.gc();
            // Collectors give memory back on a thread of their own.
            Thread.sleep(arguments.length > 1 ? Long.parseLong(arguments[1]) : 20);
        }
    }

    private static void squareRepeatedly(int[] numbers, int[] squares) {
        for (int launch = 0; launch < LAUNCHES_IN_A_ROW; launch++) {
            OnDevice.square(numbers, squares);
        }
    }
}
