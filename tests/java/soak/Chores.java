package soak;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Local;
import jcl.Parallel;
import jcl.Range;
import jcl.Resident;

/**
 * One small program for each way of using jcl. Each takes fresh data, and checks every answer. The soak runs them at
 * random, and {@code runtime.Mishaps} makes their driver calls fail.
 */
public final class Chores {
    private static final int GROUP = 16;
    private static final int MAX_OBJECTS = 5000;
    private static final int ROW = 64;
    private static final int LARGE_LOOP = 1 << 15;
    /** After so many launches without a wait, a thread of its own hands them to the driver. */
    private static final int LONG_RUN = 12;

    private final Device device;
    private final SplittableRandom random;
    private final Consumer<Launch> onLaunch;
    private final Map<String, Consumer<int[]>> chores = new TreeMap<>();

    static final class Rotate extends Kernel {
        final int[] data;
        @Local
        final int[] shared = new int[GROUP];

        Rotate(int[] data) {
            this.data = data;
        }

        @Override
        public void run() {
            shared[getLocalId()] = data[getGlobalId()];
            barrier();
            data[getGlobalId()] = shared[(getLocalId() + 1) % GROUP];
        }
    }

    static final class Cell {
        int value;
    }

    record Pair(int number, int[] halves) {
    }

    /** {@code onLaunch} hears of the launches that were meant for the device. */
    public Chores(Device device, long seed, Consumer<Launch> onLaunch) {
        this.device = device;
        this.onLaunch = onLaunch;
        random = new SplittableRandom(seed);
        chores.putAll(Map.of("lambda", this::lambda, "automatic", this::automatic, "groups", this::groups,
            "objects", this::objects, "sum", this::sum, "resident", this::resident, "batch", this::batch,
            "fault", this::fault, "buffer", this::buffer));
        chores.putAll(Map.of("queued", this::queued, "ranges", this::ranges, "kept objects", this::keptObjects,
            "fused rounds", this::fusedRounds, "condition", this::condition, "cancel", this::cancel,
            "argMax", this::argMax, "row sums", this::rowSums));
        chores.putAll(Map.of("hand-back", this::handBack, "stored objects", this::storedObjects, "grid", this::grid,
            "held arrays", this::heldArrays, "undone loop", this::undoneLoop, "streams", this::streams));
    }

    List<String> names() {
        return List.copyOf(chores.keySet());
    }

    /** Does one of those, and gives its name. Sizes are spread over all magnitudes up to 8 MiB. */
    String doOneOf(List<String> names) {
        String name = names.get(random.nextInt(names.size()));
        run(name, 1 + random.nextInt(1 << random.nextInt(1, 22)));
        return name;
    }

    public void run(String name, int size) {
        int seed = random.nextInt();
        chores.get(name).accept(IntStream.range(0, size).map(i -> seed + i * 0x9e3779b9).toArray());
    }

    private void lambda(int[] in) {
        int[] out = new int[in.length];
        onLaunch.accept(device.forEach(in.length, i -> out[i] = in[i] * in[i]));
        check(out, i -> in[i] * in[i]);
    }

    private void automatic(int[] in) {
        int[] out = new int[in.length];
        Parallel.forEach(in.length, i -> out[i] = in[i] % (i + 1));
        check(out, i -> in[i] % (i + 1));
    }

    private void groups(int[] in) {
        int[] data = Arrays.copyOf(in, in.length / GROUP * GROUP);
        onLaunch.accept(device.execute(new Rotate(data), Range.of(data.length).groupSize(GROUP)));
        check(data, i -> in[i / GROUP * GROUP + (i + 1) % GROUP]);
    }

    private void objects(int[] in) {
        Cell[] cells = cells(in.length);
        onLaunch.accept(device.forEach(cells.length, i -> cells[i].value -= in[i]));
        check(valuesOf(cells), i -> -in[i]);
    }

    private void sum(int[] in) {
        require(device.sumLong(in.length, i -> in[i]) == Arrays.stream(in).asLongStream().sum(), "a sum is wrong");
        onLaunch.accept(Launch.last());
    }

    private void resident(int[] in) {
        int[] out = new int[in.length];
        Parallel.Body add = i -> out[i] += in[i];
        try (Resident data = device.keep(in, out)) {
            onLaunch.accept(device.forEach(in.length, add));
            Device.java().forEach(in.length, add);
            onLaunch.accept(device.forEach(in.length, add));
            data.pull(out);
            check(out, i -> 3 * in[i]);
            onLaunch.accept(device.forEach(in.length, add));
        }
        check(out, i -> 4 * in[i]);
    }

    private void batch(int[] in) {
        int last = in.length - 1;
        int[] middle = new int[in.length];
        int[] out = new int[in.length];
        device.batch().scratch(middle).forEach(in.length, i -> middle[i] = ~in[i])
            .forEach(in.length, i -> out[i] = middle[last - i]).submit().join().forEach(onLaunch);
        check(out, i -> ~in[last - i]);
    }

    private void fault(int[] in) {
        int culprit = random.nextInt(in.length);
        try {
            device.forEach(in.length, i -> in[i] /= i - culprit);
            require(false, "a division by zero threw nothing");
        } catch (ArithmeticException expected) {
            require(expected.getSuppressed()[0].getMessage().endsWith(" " + culprit), "the wrong item threw");
            onLaunch.accept(Launch.last());
        }
    }

    private void buffer(int[] in) {
        int size = Math.min(in.length, 1 << 16);
        IntBuffer out = ByteBuffer.allocateDirect(size * Integer.BYTES).order(ByteOrder.nativeOrder()).asIntBuffer();
        onLaunch.accept(device.forEach(size, i -> out.put(i, in[i] >> 3)));
        check(IntStream.range(0, size).map(out::get).toArray(), i -> in[i] >> 3);
    }

    private void queued(int[] in) {
        int rounds = LONG_RUN + in.length % 256;
        int[] out = new int[in.length];
        try (Resident data = device.keep(in, out)) {
            for (int round = 0; round < rounds; round++) {
                int factor = round;
                onLaunch.accept(device.forEach(in.length, i -> out[i] = 3 * out[i] + factor * in[i]));
            }
            data.pull(out);
        }
        int factor = IntStream.range(0, rounds).reduce(0, (sum, round) -> 3 * sum + round);
        check(out, i -> factor * in[i]);
    }

    private void ranges(int[] in) {
        int from = random.nextInt(in.length);
        int to = random.nextInt(from, in.length) + 1;
        int[] out = new int[in.length];
        Parallel.Body add = i -> out[i] += in[i];
        try (Resident data = device.keep(in, out)) {
            onLaunch.accept(device.forEach(in.length, add));
            data.pull(out, from, to);
            for (int i = from; i < to; i++) {
                out[i] *= 5;
            }
            data.push(out, from, to);
            onLaunch.accept(device.forEach(in.length, add));
        }
        check(out, i -> (i >= from && i < to ? 6 : 2) * in[i]);
    }

    private void keptObjects(int[] in) {
        Cell[] cells = cells(in.length);
        Parallel.Body add = i -> cells[i].value += in[i];
        try (Resident data = device.keepAll()) {
            onLaunch.accept(device.forEach(cells.length, add));
            onLaunch.accept(device.forEach(cells.length, add));
            data.pull(cells);
            check(valuesOf(cells), i -> 2 * in[i]);
            cells[0] = new Cell();
            data.push(cells);
            onLaunch.accept(device.forEach(cells.length, add));
        }
        check(valuesOf(cells), i -> (i == 0 ? 1 : 3) * in[i]);
    }

    private void fusedRounds(int[] in) {
        int[] middle = new int[in.length];
        int[] out = new int[in.length];
        long[] sum = new long[1];
        device.batch().scratch(middle)
            .repeat(3, round -> round.forEach(in.length, i -> middle[i] = out[i] + in[i])
                .forEach(in.length, i -> out[i] = 2 * middle[i]))
            .sumLong(in.length, i -> out[i], sum).run().forEach(onLaunch);
        check(out, i -> 14 * in[i]);
        require(sum[0] == Arrays.stream(out).asLongStream().sum(), "a batch's sum is wrong");
    }

    private void condition(int[] in) {
        int[] left = {3};
        int[] out = new int[in.length];
        device.batch().repeatWhile(left, 10, round -> round.forEach(in.length, i -> out[i] += in[i])
            .forEach(1, i -> left[i]--)).submit().join().forEach(onLaunch);
        check(out, i -> 3 * in[i]);
    }

    private void cancel(int[] in) {
        int[] counts = new int[in.length];
        CompletableFuture<List<Launch>> done = device.batch()
            .repeat(1_000_000, round -> round.forEach(in.length, i -> counts[i]++)).submit();
        LockSupport.parkNanos(random.nextInt(2_000_000));
        done.cancel(false);
        Throwable thrown = done.handle((launches, failure) -> failure).join();
        require(thrown instanceof CancellationException, "a cancelled batch ended with " + thrown);
        check(counts, i -> counts[0]);
    }

    private void argMax(int[] in) {
        int best = device.argMax(in.length, i -> in[i]);
        onLaunch.accept(Launch.last());
        require(in[best] == Arrays.stream(in).max().orElseThrow(), "argMax is wrong");
    }

    /** A GPU deals such loops among teams. */
    private void rowSums(int[] in) {
        int[] sums = new int[Math.min(in.length, GROUP)];
        int width = in.length / sums.length;
        onLaunch.accept(device.forEach(sums.length, row -> {
            int sum = 0;
            for (int k = 0; k < width; k++) {
                sum += in[row * width + k];
            }
            sums[row] += sum;
        }));
        check(sums, row -> Arrays.stream(in, row * width, (row + 1) * width).sum());
    }

    private void handBack(int[] in) {
        int culprit = random.nextInt(in.length);
        int[] out = new int[in.length];
        Launch launch = device.forEach(in.length, i -> out[i] += i == culprit ? ("#" + in[i]).length() : in[i]);
        onLaunch.accept(launch);
        check(out, i -> i == culprit ? ("#" + in[i]).length() : in[i]);
        require(!launch.onDevice() || launch.itemsInJava() == 1, "it was not one item that was handed back");
    }

    private void storedObjects(int[] in) {
        List<Pair> pairs = device.map(Math.min(in.length, MAX_OBJECTS),
            i -> new Pair(in[i], new int[] {in[i] >>> 16, in[i] & 0xffff}));
        onLaunch.accept(Launch.last());
        check(pairs.stream().mapToInt(Pair::number).toArray(), i -> in[i]);
        check(pairs.stream().mapToInt(pair -> pair.halves()[0] << 16 | pair.halves()[1]).toArray(), i -> in[i]);
    }

    /** A flat array of which only some rows are written, first by itself and then kept. */
    private void grid(int[] in) {
        int width = Math.min(in.length, ROW);
        int[][] grid = new int[in.length / width][width];
        Parallel.Body2D add = (x, y) -> {
            if (in[y] < 0) {
                grid[y][x] += in[y * width + x];
            }
        };
        onLaunch.accept(device.forEach(width, grid.length, add));
        try (Resident data = device.keep(grid)) {
            onLaunch.accept(device.forEach(width, grid.length, add));
            data.pull(grid[0]);
        }
        check(Arrays.stream(grid).flatMapToInt(Arrays::stream).toArray(), i -> in[i / width] < 0 ? 2 * in[i] : 0);
    }

    private void heldArrays(int[] in) {
        int[] totals = new int[in.length];
        runRewritten(in, () -> Loops.accumulate(in, totals, 3));
        check(totals, i -> 3 * in[i]);
    }

    private void undoneLoop(int[] in) {
        int culprit = random.nextInt(in.length);
        int[] out = new int[in.length];
        runRewritten(in, () -> {
            try {
                Loops.invertThenDivide(in, out, culprit);
                require(false, "a division by zero threw nothing");
            } catch (ArithmeticException expected) {
                check(out, i -> i < culprit ? ~in[i] / (i - culprit) : ~in[i]);
            }
        });
    }

    private void streams(int[] in) {
        int[] totals = Loops.tripled(in);
        runRewritten(in, () -> Loops.addOddOnes(in, totals));
        check(totals, i -> (3 + (in[i] & 1)) * in[i]);
    }

    /** Such code names no device, and even a fixed placement leaves it to Java if it is small or the heap is full. */
    private void runRewritten(int[] in, Runnable code) {
        // This launch in Java stays the last one if nothing has rewritten the code.
        Device.java().forEach(1, i -> { });
        code.run();
        if (in.length >= LARGE_LOOP && "device".equals(System.getProperty("jcl.placement"))
            && !Launch.last().reason().contains("the heap has")) {
            onLaunch.accept(Launch.last());
        }
    }

    private static Cell[] cells(int wanted) {
        return Stream.generate(Cell::new).limit(Math.min(wanted, MAX_OBJECTS)).toArray(Cell[]::new);
    }

    private static int[] valuesOf(Cell[] cells) {
        return Arrays.stream(cells).mapToInt(cell -> cell.value).toArray();
    }

    private static void check(int[] actual, IntUnaryOperator expected) {
        for (int i = 0; i < actual.length; i++) {
            if (actual[i] != expected.applyAsInt(i)) {
                throw new AssertionError("element " + i + " of " + actual.length + " is wrong after " + Launch.last());
            }
        }
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new AssertionError(complaint);
        }
    }
}
