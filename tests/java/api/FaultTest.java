package api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Local;
import jcl.Range;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** Each line that must be at the top of a stack trace is found by the comment at its end. */
@Timeout(120)
class FaultTest {
    private static final int ITEMS = 64;
    private static final int CULPRIT = 37;

    static class Faulty extends Kernel {
        final int[] out = new int[ITEMS];
        final int[] indices = IntStream.range(0, ITEMS).toArray();
        final int[] divisors = IntStream.range(1, ITEMS + 1).toArray();
        final int[] amounts = new int[ITEMS];
        final int[] wantsAbsent = new int[ITEMS];
        int[] absent;

        @Override
        public void run() {
            int i = getGlobalId();
            out[indices[i]] = i; // index
            out[i] /= divisors[i]; // divisor
            if (wantsAbsent[i] != 0) {
                out[i] = absent[0]; // null
            }
            requirePositive(amounts[i]);
        }

        private void requirePositive(int amount) {
            if (amount < 0) {
                throw new IllegalArgumentException("negative: " + amount); // throw
            }
        }
    }

    static class BesideBarrier extends Faulty {
        @Local
        final int[] shared = new int[16];

        @Override
        public void run() {
            for (int round = 0; round < 3; round++) {
                shared[getLocalId()] = 100 / (divisors[getGlobalId()] + round - 1); // beside a barrier
                barrier();
                out[getGlobalId()] += shared[15 - getLocalId()];
                barrier();
            }
        }
    }

    @OnDeviceAndInJava
    void badIndex(Device device) {
        Faulty kernel = new Faulty();
        kernel.indices[CULPRIT] = 99;
        Throwable thrown = expect(ArrayIndexOutOfBoundsException.class, "index", () -> device.execute(kernel, ITEMS));
        assertEquals("Index 99 out of bounds for length 64", thrown.getMessage());
    }

    @OnDeviceAndInJava
    void zeroDivisor(Device device) {
        Faulty kernel = new Faulty();
        kernel.divisors[CULPRIT] = 0;
        Throwable thrown = expect(ArithmeticException.class, "divisor", () -> device.execute(kernel, ITEMS));
        assertEquals("/ by zero", thrown.getMessage());
    }

    @OnDeviceAndInJava
    void nullArray(Device device) {
        Faulty kernel = new Faulty();
        kernel.wantsAbsent[CULPRIT] = 1;
        expect(NullPointerException.class, "null", () -> device.execute(kernel, ITEMS));
    }

    @OnDeviceAndInJava
    void throwInACallee(Device device) {
        Faulty kernel = new Faulty();
        kernel.amounts[CULPRIT] = -5;
        Throwable thrown = expect(IllegalArgumentException.class, "throw", () -> device.execute(kernel, ITEMS));
        assertEquals("negative: -5", thrown.getMessage());
        assertEquals("run", thrown.getStackTrace()[1].getMethodName());
        kernel.amounts[CULPRIT] = 5;
        device.execute(kernel, ITEMS);
        assertEquals(0, kernel.out[CULPRIT]);
    }

    @OnDeviceAndInJava
    void aFaultBesideABarrierReleasesItsGroup(Device device) {
        BesideBarrier kernel = new BesideBarrier();
        Arrays.fill(kernel.divisors, 9);
        kernel.divisors[CULPRIT] = 0;
        expect(ArithmeticException.class, "beside a barrier",
            () -> device.execute(kernel, Range.of(ITEMS).groupSize(16)));
    }

    @OnDeviceAndInJava
    void aLambdaNamesBothIds(Device device) {
        int[] out = new int[12];
        Throwable thrown = assertThrows(ArithmeticException.class, () -> device.forEach(4, 3, (x, y) -> {
            out[y * 4 + x] = 1 / (y * 4 + x - 6); // lambda
        }));
        assertEquals(Marks.lineOf(FaultTest.class, "lambda"), thrown.getStackTrace()[0].getLineNumber());
        assertEquals("thrown by item (2, 1)", thrown.getSuppressed()[0].getMessage());
    }

    @OnDeviceAndInJava
    void aReductionNamesItsTerm(Device device) {
        Throwable thrown = assertThrows(ArithmeticException.class, () -> device.sumLong(1000, i -> 1 / (i - 777)));
        assertEquals("thrown by term 777", thrown.getSuppressed()[0].getMessage());
    }

    private static Throwable expect(Class<? extends Throwable> type, String mark, Executable launch) {
        Throwable thrown = assertThrows(type, launch);
        assertEquals("FaultTest.java", thrown.getStackTrace()[0].getFileName());
        assertEquals(Marks.lineOf(FaultTest.class, mark), thrown.getStackTrace()[0].getLineNumber());
        assertEquals(1, thrown.getSuppressed().length);
        assertEquals("thrown by item " + CULPRIT, thrown.getSuppressed()[0].getMessage());
        return thrown;
    }
}
