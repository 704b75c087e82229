package runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Opens the device and runs kernels while other threads do what the JVM implements with signals. The divisions start
 * before anything dereferences null, since the first such signal would put the JVM's handlers back.
 */
public final class SignalStress {
    private static volatile int zero;
    private static volatile int[] nothing;
    private static volatile boolean isOver;

    private SignalStress() {
    }

    public static void main(String[] arguments) {
        List<CompletableFuture<Void>> others = new ArrayList<>(List.of(repeat(SignalStress::divide)));
        try {
            OnDevice.square(OnDevice.randomInts(1024), new int[1024]);
            divide();
            others.add(repeat(SignalStress::dereference));
            others.add(repeat(SignalStress::streamAndCollect));
            for (int round = 0; round < 20; round++) {
                OnDevice.smear(64, OnDevice.randomInts(64 * 64), new int[64 * 64]);
            }
        } finally {
            isOver = true;
        }
        others.forEach(CompletableFuture::join);
    }

    private static CompletableFuture<Void> repeat(Runnable action) {
        return OnDevice.onNewThread(() -> {
            do {
                action.run();
            } while (!isOver);
        });
    }

    private static void divide() {
        try {
            int quotient = 7 / zero;
            throw new AssertionError("7 / 0 gave " + quotient);
        } catch (ArithmeticException expected) {
            Thread.yield();
        }
    }

    private static void dereference() {
        try {
            int length = nothing.length;
            throw new AssertionError("null has length " + length);
        } catch (NullPointerException expected) {
            Thread.yield();
        }
    }

    private static void streamAndCollect() {
        long sum = IntStream.range(0, 100_000).parallel().boxed().mapToLong(Integer::longValue).sum();
        OnDevice.require(sum == 4_999_950_000L, "a parallel stream gave " + sum);
        System.gc();
    }
}
