import java.util.Arrays;
import java.util.function.IntToLongFunction;
import jcl.Launch;
import jcl.Parallel;

/** Kernels on more than 2 GiB of data, checked element by element. tests/large/run starts it. */
public final class LargeData {
    private static final int ROWS = 2200;
    private static final int COLUMNS = 1 << 20;

    private LargeData() {
    }

    public static void main(String[] args) {
        oneArray();
        severalArrays();
        moreElementsInRowsThanAnIntCounts();
    }

    private static void oneArray() {
        long[] values = new long[280_000_000];
        for (int i = 0; i < values.length; i++) {
            values[i] = i;
        }
        Launch launch = Parallel.forEach(values.length, i -> values[i] *= values[i]);
        check("one long[]", values.length, i -> values[i] - (long) i * i);
        report("one long[]", 8L * values.length, launch);
    }

    private static void severalArrays() {
        int length = 200_000_000;
        int[] a = new int[length];
        int[] b = new int[length];
        int[] sum = new int[length];
        for (int i = 0; i < length; i++) {
            a[i] = i;
            b[i] = i >> 3;
        }
        Launch launch = Parallel.forEach(length, i -> sum[i] = a[i] + b[length - 1 - i]);
        check("three int[]", length, i -> sum[i] - i - (length - 1 - i >> 3));
        report("three int[]", 12L * length, launch);
    }

    private static void moreElementsInRowsThanAnIntCounts() {
        byte[][] rows = new byte[ROWS][];
        for (int y = 0; y < ROWS; y++) {
            rows[y] = new byte[COLUMNS - y];
            Arrays.fill(rows[y], (byte) y);
        }
        Launch launch = Parallel.forEach(COLUMNS, ROWS, (x, y) -> {
            if (x < rows[y].length) {
                rows[y][x] += (byte) x;
            }
        });
        long bytes = 0;
        for (int y = 0; y < ROWS; y++) {
            byte[] row = rows[y];
            int start = y;
            check("row " + y, row.length, x -> row[x] - (byte) (start + x));
            bytes += row.length;
        }
        report("a jagged byte[][]", bytes, launch);
    }

    private static void check(String what, int length, IntToLongFunction error) {
        for (int i = 0; i < length; i++) {
            if (error.applyAsLong(i) != 0) {
                throw new AssertionError(what + " is wrong at " + i);
            }
        }
    }

    private static void report(String what, long bytes, Launch launch) {
        System.out.printf("%s, %.2f GiB: right, on %s in %d ms%n", what, bytes / (double) (1 << 30),
            launch.device().name(), launch.totalTime().toMillis());
    }
}
