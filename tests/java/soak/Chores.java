package soak;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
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

/** What one thread of the soak does. Each chore takes fresh data of a random size, and checks every answer. */
final class Chores {
    private static final int GROUP = 16;

    private final Device device;
    private final SplittableRandom random;
    private final Map<String, Consumer<int[]>> chores = new TreeMap<>(Map.of("lambda", this::lambda,
        "automatic", this::automatic, "groups", this::groups, "objects", this::objects, "sum", this::sum,
        "resident", this::resident, "batch", this::batch, "fault", this::fault, "buffer", this::buffer));
    private final List<String> names = List.copyOf(chores.keySet());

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

    Chores(Device device, long seed) {
        this.device = device;
        random = new SplittableRandom(seed);
    }

    /** Does one, and gives its name. Sizes are spread over all magnitudes up to 8 MiB, to take each way of copying. */
    String doOne() {
        String name = names.get(random.nextInt(names.size()));
        int size = 1 + random.nextInt(1 << random.nextInt(1, 22));
        int seed = random.nextInt();
        chores.get(name).accept(IntStream.range(0, size).map(i -> seed + i * 0x9e3779b9).toArray());
        return name;
    }

    private void lambda(int[] in) {
        int[] out = new int[in.length];
        requireDevice(device.forEach(in.length, i -> out[i] = in[i] * in[i]));
        check(out, i -> in[i] * in[i]);
    }

    private void automatic(int[] in) {
        int[] out = new int[in.length];
        Parallel.forEach(in.length, i -> out[i] = in[i] % (i + 1));
        check(out, i -> in[i] % (i + 1));
    }

    private void groups(int[] in) {
        int[] data = Arrays.copyOf(in, in.length / GROUP * GROUP);
        requireDevice(device.execute(new Rotate(data), Range.of(data.length).groupSize(GROUP)));
        check(data, i -> in[i / GROUP * GROUP + (i + 1) % GROUP]);
    }

    private void objects(int[] in) {
        Cell[] cells = Stream.generate(Cell::new).limit(Math.min(in.length, 5000)).toArray(Cell[]::new);
        requireDevice(device.forEach(cells.length, i -> cells[i].value -= in[i]));
        check(Arrays.stream(cells).mapToInt(cell -> cell.value).toArray(), i -> -in[i]);
    }

    private void sum(int[] in) {
        require(device.sumLong(in.length, i -> in[i]) == Arrays.stream(in).asLongStream().sum(), "a sum is wrong");
        requireDevice(Launch.last());
    }

    private void resident(int[] in) {
        int[] out = new int[in.length];
        Parallel.Body add = i -> out[i] += in[i];
        try (Resident data = device.keep(in, out)) {
            requireDevice(device.forEach(in.length, add));
            Device.java().forEach(in.length, add);
            requireDevice(device.forEach(in.length, add));
            data.pull(out);
            check(out, i -> 3 * in[i]);
            requireDevice(device.forEach(in.length, add));
        }
        check(out, i -> 4 * in[i]);
    }

    private void batch(int[] in) {
        int last = in.length - 1;
        int[] middle = new int[in.length];
        int[] out = new int[in.length];
        device.batch().scratch(middle).forEach(in.length, i -> middle[i] = ~in[i])
            .forEach(in.length, i -> out[i] = middle[last - i]).submit().join().forEach(Chores::requireDevice);
        check(out, i -> ~in[last - i]);
    }

    private void fault(int[] in) {
        int culprit = random.nextInt(in.length);
        try {
            device.forEach(in.length, i -> in[i] /= i - culprit);
            require(false, "a division by zero threw nothing");
        } catch (ArithmeticException expected) {
            require(expected.getSuppressed()[0].getMessage().endsWith(" " + culprit), "the wrong item threw");
            requireDevice(Launch.last());
        }
    }

    private void buffer(int[] in) {
        int size = Math.min(in.length, 1 << 16);
        IntBuffer out = ByteBuffer.allocateDirect(size * Integer.BYTES).order(ByteOrder.nativeOrder()).asIntBuffer();
        requireDevice(device.forEach(size, i -> out.put(i, in[i] >> 3)));
        check(IntStream.range(0, size).map(out::get).toArray(), i -> in[i] >> 3);
    }

    private static void check(int[] actual, IntUnaryOperator expected) {
        for (int i = 0; i < actual.length; i++) {
            if (actual[i] != expected.applyAsInt(i)) {
                throw new AssertionError("element " + i + " of " + actual.length + " is wrong after " + Launch.last());
            }
        }
    }

    private static void requireDevice(Launch launch) {
        if (!launch.onDevice()) {
            throw new AssertionError("a launch fell back: " + launch);
        }
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new AssertionError(complaint);
        }
    }
}
