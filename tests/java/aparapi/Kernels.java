package aparapi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Kernels and checks that the tests of the shells share. Each distinct kernel costs a build, so they are few. */
final class Kernels {
    static final int N = 64;

    private Kernels() {
    }

    /** Adds to its output, so that a lost, repeated or stale run shows. */
    static class Accumulator extends Kernel {
        int[] in = ints(N, i -> i);
        int[] total = new int[N];
        int factor = 1;

        @Override
        public void run() {
            total[getGlobalId()] += in[getGlobalId()] * factor;
        }
    }

    /** No device can run this. */
    static class UsesStrings extends Kernel {
        final int[] lengths = new int[1009];

        @Override
        public void run() {
            lengths[getGlobalId()] = String.valueOf(getGlobalId()).length();
        }
    }

    /** Gives start + 1000, unless another item uses the two digits meanwhile. */
    static int countOn(int start, int[] digits) {
        digits[0] = start;
        digits[1] = 0;
        for (int i = 0; i < 1000; i++) {
            digits[i & 1]++;
        }
        return digits[0] + digits[1];
    }

    static int[] ints(int length, IntUnaryOperator element) {
        return IntStream.range(0, length).map(element).toArray();
    }

    static <K extends Kernel> K inMode(K kernel, EXECUTION_MODE mode) {
        kernel.setExecutionMode(mode);
        return kernel;
    }

    static OpenCLDevice device() {
        return (OpenCLDevice) Device.best();
    }

    static void assertOnDevice(Kernel kernel) {
        assertTrue(kernel.isRunningCL(), "it fell back to Java");
    }

    /** AUTO must have reached a device, and the other modes must not. */
    static void assertRanIn(EXECUTION_MODE mode, Kernel kernel) {
        assertEquals(mode == EXECUTION_MODE.AUTO, kernel.isRunningCL(), "whether it ran on a device");
    }
}
