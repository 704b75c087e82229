package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.amd.aparapi.Config;
import com.amd.aparapi.Kernel;
import com.amd.aparapi.Range;
import com.amd.aparapi.exception.DeprecatedException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The older package, {@code com.amd.aparapi}. */
class AmdPackageTest {
    static class Squares extends Kernel {
        private int[] numbers = ints(N, i -> i - 9);
        private int[] result = new int[N];

        @Override
        public void run() {
            int i = getGlobalId();
            result[i] = numbers[i] * numbers[i];
        }
    }

    /** Its methods have the names of ones that {@code com.aparapi} added, and mean something else. */
    static class OwnNames extends Kernel {
        final float[] out = new float[N];
        @Local
        final float[] tile = new float[4];

        private float tanh(float x) {
            return x + 1;
        }

        static int popcount(int x) {
            return x * 2;
        }

        float fma(float a, float b, float c) {
            return a - b - c;
        }

        void localGlobalBarrier() {
            out[getGlobalId()] += 1000;
        }

        @Override
        public void run() {
            tile[getLocalId()] = fma(tanh(popcount(getGlobalId())), sqrt(4f), 3);
            try {
                globalBarrier();
            } catch (DeprecatedException e) {
                return;
            }
            out[getGlobalId()] = tile[3 - getLocalId()];
            localGlobalBarrier();
        }
    }

    @Test
    void theClassicExampleRunsOnTheDevice() {
        Squares kernel = new Squares();
        kernel.execute(N);
        assertArrayEquals(ints(N, i -> (i - 9) * (i - 9)), kernel.result);
        assertTrue(kernel.isRunningCL());
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP"})
    void aKernelMayDefineTheLaterMethodsItself(Kernel.EXECUTION_MODE mode) {
        OwnNames kernel = new OwnNames();
        kernel.setExecutionMode(mode);
        kernel.execute(Range.create(N, 4));
        assertArrayEquals(ints(N, i -> 2 * (i ^ 3) - 4 + 1000), ints(N, i -> (int) kernel.out[i]));
        assertEquals(mode == Kernel.EXECUTION_MODE.AUTO, kernel.isRunningCL());
    }

    @Test
    void itsPropertiesAndItsBarrierAreItsOwn() {
        assertEquals("com.amd.aparapi.logLevel", Config.getLoggerName());
        AtomicInteger trips = new AtomicInteger();
        Kernel.KernelState state = new Squares().getKernelState();
        state.setLocalBarrier(new CyclicBarrier(1, trips::incrementAndGet));
        state.awaitOnLocalBarrier();
        assertEquals(1, trips.get());
    }
}
