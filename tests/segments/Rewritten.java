import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jcl.Launch;
import jcl.Offload;

/** Streams and loops that the agent rewrites throw over a segment only where the code as written does. */
public final class Rewritten {
    private static final int ITEMS = 1000;

    private interface Code {
        void run(int[] sums, boolean[] uses, MemorySegment ints);
    }

    private Rewritten() {
    }

    public static void main(String[] arguments) {
        if ("java".equals(System.getProperty("jcl.device"))) {
            confinedInJava();
            return;
        }
        check("stream", Rewritten::stream);
        check("readingLoop", Rewritten::readingLoop);
        check("writingLoop", Rewritten::writingLoop);
        check("heldLoops", Rewritten::heldLoops);
    }

    private static void stream(int[] sums, boolean[] uses, MemorySegment ints) {
        IntStream.range(0, ITEMS).parallel().forEach(i -> sums[i] += uses[0] ? ints.getAtIndex(JAVA_INT, i) : 1);
    }

    @Offload
    private static void readingLoop(int[] sums, boolean[] uses, MemorySegment ints) {
        for (int i = 0; i < ITEMS; i++) {
            sums[i] += uses[0] ? ints.getAtIndex(JAVA_INT, i) : 1;
        }
    }

    @Offload
    private static void writingLoop(int[] sums, boolean[] uses, MemorySegment ints) {
        for (int i = 0; i < ITEMS; i++) {
            if (uses[0]) {
                ints.setAtIndex(JAVA_INT, i, i);
            }
            sums[i]++;
        }
    }

    @Offload
    private static void heldLoops(int[] sums, boolean[] uses, MemorySegment ints) {
        for (int i = 0; i < ITEMS; i++) {
            sums[i] += 3;
        }
        for (int i = 0; i < ITEMS; i++) {
            sums[i] -= uses[0] ? ints.getAtIndex(JAVA_INT, i) : 2;
        }
    }

    @Offload
    private static long fillAndAdd(MemorySegment ints, int count) {
        for (int i = 0; i < count; i++) {
            ints.setAtIndex(JAVA_INT, i, 3);
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += ints.getAtIndex(JAVA_INT, i);
        }
        return sum;
    }

    /** The loops are long enough for the pool's threads to get a share. */
    private static void confinedInJava() {
        int count = 4_000_000;
        try (Arena arena = Arena.ofConfined()) {
            assert fillAndAdd(arena.allocate(JAVA_INT, count), count) == 3L * count;
        }
        System.out.println("confinedInJava passed");
    }

    private static void check(String name, Code code) {
        Consumer<MemorySegment> addsOne = ints -> {
            int[] sums = new int[ITEMS];
            code.run(sums, new boolean[] {false}, ints);
            assert Arrays.stream(sums).allMatch(sum -> sum == 1) : name;
        };
        MemorySegment ints;
        try (Arena arena = Arena.ofConfined()) {
            ints = arena.allocate(JAVA_INT, ITEMS);
            Launch earlier = Launch.last();
            addsOne.accept(ints);
            assert Launch.last() != earlier && Launch.last().onDevice() : name;
            CompletableFuture.completedFuture(ints).thenAcceptAsync(addsOne).join();
        }
        addsOne.accept(ints);
        try {
            code.run(new int[ITEMS], new boolean[] {true}, ints);
            throw new AssertionError(name + " threw nothing");
        } catch (IllegalStateException | WrongThreadException expected) {
            System.out.println(name + " passed");
        }
    }
}
