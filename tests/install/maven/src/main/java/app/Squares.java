package app;

import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;

/** A user's first program. It fails unless both APIs give the right answer on an OpenCL device. */
public final class Squares extends Kernel {
    private static final int SIZE = 10_007;

    private final int[] numbers = IntStream.range(0, SIZE).toArray();
    private final int[] result = new int[SIZE];

    @Override
    public void run() {
        int i = getGlobalId();
        result[i] = numbers[i] * numbers[i];
    }

    public static void main(String[] args) {
        Squares squares = new Squares();
        Launch launch = Device.best().execute(squares, SIZE);

        int[] result = squares.result;
        com.aparapi.Kernel increment = new com.aparapi.Kernel() {
            @Override
            public void run() {
                result[getGlobalId()]++;
            }
        };
        increment.execute(SIZE);

        if (!IntStream.range(0, SIZE).allMatch(i -> result[i] == i * i + 1)) {
            throw new AssertionError("the result is wrong");
        }
        if (!launch.onDevice() || !increment.isRunningCL()) {
            throw new AssertionError("it did not run on a device: " + launch.reason());
        }
        System.out.println("right, on " + launch.device().name());
    }
}
