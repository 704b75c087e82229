package runtime;

import static runtime.OnDevice.require;

import java.util.Arrays;
import jcl.Device;
import jcl.Launch;
import jcl.internal.engine.LaunchReport;
import jcl.internal.runtime.ComputeDevice;
import jcl.internal.runtime.Forced;

/** Runs on arrays far larger than {@code jcl.memory}, which the caller sets to 2 MiB. */
public final class LargeData {
    private static final int SIDE = 2048;
    private static final int BANDS = 8;
    private static final int BAND_WIDTH = 1024;
    private static final long CAP = 2 << 20;

    private LargeData() {
    }

    public static void main(String[] arguments) {
        int[] numbers = OnDevice.randomInts(SIDE * SIDE);
        int[] results = new int[numbers.length];
        for (int round = 0; round < 3; round++) {
            requireStreamed(OnDevice.square(numbers, results));
            requireStreamed(OnDevice.smear(SIDE, numbers, results));
        }
        int[] table = OnDevice.randomInts(256);
        int[] before = numbers.clone();
        requireStreamed(OnDevice.forEach(numbers.length, i -> numbers[i] += table[numbers[i] & 255]));
        OnDevice.requireEach(numbers, i -> before[i] + table[before[i] & 255]);

        long total = Device.best().reduceLong(numbers.length, 0, i -> numbers[i], Long::sum);
        requireStreamed(OnDevice.checked(Launch.last()));
        require(total == Arrays.stream(numbers).asLongStream().sum(), "the sum is " + total);

        Launch gather = Device.best().forEach(numbers.length, i -> results[i] = numbers[before[i] & SIDE * SIDE - 1]);
        OnDevice.requireEach(results, i -> numbers[before[i] & SIDE * SIDE - 1]);
        require(!gather.onDevice() && gather.reason().contains("its arrays take 48 MiB"), gather.toString());

        fillWithoutUploads();
        // A rewrite would put several values of y into each slice.
        Forced.set(Forced.PLAIN);
        markRowsThatEachSliceFills(numbers);
        handBackFromNoSlice(numbers);
    }

    /** No upload holds a kernel back until the buffer that it writes has come down. */
    private static void fillWithoutUploads() {
        int[][] rows = new int[SIDE][SIDE];
        for (int round = 1; round <= 20; round++) {
            int offset = round;
            requireStreamed(OnDevice.checked(Device.best().forEach(SIDE, SIDE, (x, y) -> rows[y][x] = y + offset)));
            for (int y = 0; y < SIDE; y++) {
                int expected = y + offset;
                OnDevice.requireEach(rows[y], x -> expected);
            }
        }
    }

    /** The launch skips rows, so it needs marks. Each slice has one row, and by itself would need none. */
    private static void markRowsThatEachSliceFills(int[] numbers) {
        int[][] rows = new int[2 * BANDS][BAND_WIDTH];
        int[][] expected = new int[2 * BANDS][BAND_WIDTH];
        requireStreamed(OnDevice.checked(
            Device.best().forEach(BAND_WIDTH, BANDS, (x, y) -> rows[2 * y][x] = sample(numbers, x, y))));
        for (int y = 0; y < BANDS; y++) {
            for (int x = 0; x < BAND_WIDTH; x++) {
                expected[2 * y][x] = sample(numbers, x, y);
            }
        }
        require(Arrays.deepEquals(expected, rows), "the rows are not Java's");
    }

    /** Only the plan of a single y shows that the branch is never taken. */
    private static void handBackFromNoSlice(int[] numbers) {
        int[] samples = new int[BAND_WIDTH * BANDS];
        requireStreamed(OnDevice.checked(Device.best().forEach(BAND_WIDTH, BANDS, (x, y) -> {
            int value = sample(numbers, x, y);
            if (y * (BANDS - 1 - y) > 20) {
                value = String.format("%d", value).length();
            }
            samples[y * BAND_WIDTH + x] = value;
        })));
        OnDevice.requireEach(samples, i -> sample(numbers, i % BAND_WIDTH, i / BAND_WIDTH));
    }

    /** Each y reads 384 KiB, so that a slice has room for only one. */
    private static int sample(int[] numbers, int x, int y) {
        return numbers[(y * BAND_WIDTH + x) * 96];
    }

    private static void requireStreamed(LaunchReport launch) {
        require(launch.slices() > 1, "it was not sliced");
        long held = ComputeDevice.find(null).allocatedBytes();
        require(held <= CAP, "the device holds " + held + " bytes");
    }
}
