package runtime;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Starts a wide launch while narrow ones of the same kernel run. PoCL aborts unless they take turns. */
public final class Overlap {
    private Overlap() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        spin(1, 1);
        List<CompletableFuture<Void>> narrow = IntStream.range(0, 4)
            .mapToObj(thread -> OnDevice.onNewThread(() -> spin(1, 150_000_001))).toList();
        Thread.sleep(100);
        spin(7, 1);
        narrow.forEach(CompletableFuture::join);
    }

    private static void spin(int size, int rounds) {
        int[] states = new int[size];
        OnDevice.forEach(size, i -> {
            int state = 0;
            for (int round = 0; round < rounds; round++) {
                state = state * state + 1;
            }
            states[i] = state;
        });
        OnDevice.require(states[size - 1] % 2 != 0, "an odd count of rounds must leave an odd state");
    }
}
