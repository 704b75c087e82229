import com.aparapi.Kernel;
import java.util.Arrays;

/** Prints the median microseconds to make, run and dispose another instance of a class that has run before. */
public final class InstanceCost {
    private static final int ITEMS = 4;
    private static final long NANOS = 3_000_000_000L;

    private InstanceCost() {
    }

    private static final class Scale extends Kernel {
        final int[] values = new int[ITEMS];
        int factor;

        @Override
        public void run() {
            values[getGlobalId()] = getGlobalId() * factor;
        }
    }

    public static void main(String[] args) {
        long[] times = new long[100_000];
        time(0);
        int count = 0;
        for (long end = System.nanoTime() + NANOS; count < times.length && System.nanoTime() < end; count++) {
            times[count] = time(count);
        }
        Arrays.sort(times, count / 2, count);
        System.out.println(times[(count / 2 + count) / 2] / 1e3);
    }

    private static long time(int factor) {
        long start = System.nanoTime();
        Scale kernel = new Scale();
        kernel.factor = factor;
        kernel.execute(ITEMS);
        boolean ranOnDevice = kernel.isRunningCL();
        kernel.dispose();
        long elapsed = System.nanoTime() - start;
        if (!ranOnDevice || kernel.values[ITEMS - 1] != (ITEMS - 1) * factor) {
            throw new AssertionError("wrong, or not on a device: " + Arrays.toString(kernel.values));
        }
        return elapsed;
    }
}
