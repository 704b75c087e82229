package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jcl.Batch;
import jcl.Device;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** A batch that has run often remembers its launches, and still sees every change. */
@ExtendWith(Strict.class)
class RerunTest {
    private static final int SIZE = 64;
    private static int shift;

    private final Device device = Device.best();
    private final int[] out = new int[SIZE];
    private final int[] middle = new int[SIZE];
    private int[] in = IntStream.range(0, SIZE).toArray();
    private int factor = 1;
    private IntUnaryOperator function = x -> x;

    private void assertEachRunGives(Batch batch, IntUnaryOperator expected) {
        for (int run = 0; run < 4; run++) {
            out[1] = -1;
            batch.run();
            assertArrayEquals(IntStream.range(0, SIZE).map(expected).toArray(), out);
        }
    }

    @Test
    void fieldsAreReadAtEachRun() {
        Batch batch = device.batch().forEach(SIZE, i -> out[i] = function.applyAsInt(in[i]) * factor + shift);
        assertEachRunGives(batch, i -> i);
        factor = 3;
        assertEachRunGives(batch, i -> 3 * i);
        shift = 5;
        assertEachRunGives(batch, i -> 3 * i + 5);
        in = new int[SIZE];
        assertEachRunGives(batch, i -> 5);
        function = x -> x + 1;
        assertEachRunGives(batch, i -> 8);
        in = new int[1];
        assertThrows(ArrayIndexOutOfBoundsException.class, batch::run);
    }

    @Test
    void anArrayThatItsFieldHasLeftCanBeCollected() {
        Batch batch = device.batch().forEach(SIZE, i -> out[i] = in[i]);
        assertEachRunGives(batch, i -> i);
        Reference<int[]> old = new WeakReference<>(in);
        in = new int[SIZE];
        System.gc();
        assertNull(old.get());
        assertEachRunGives(batch, i -> 0);
    }

    @Test
    void rowsAndLimitsAreReadAtEachRun() {
        int[][] rows = {in};
        IntBuffer buffer = IntBuffer.allocate(9);
        Batch batch = device.batch().forEach(SIZE, i -> middle[i] = rows[0][i])
            .forEach(SIZE, i -> out[i] = middle[SIZE - 1 - i] + buffer.limit());
        assertEachRunGives(batch, i -> SIZE - 1 - i + 9);
        rows[0] = new int[SIZE];
        buffer.limit(4);
        assertEachRunGives(batch, i -> 4);
    }

    @Test
    void stepsPartOnceTheirItemsMeet() {
        factor = 0;
        Batch batch = device.batch().forEach(SIZE, i -> middle[i] = in[i])
            .forEach(SIZE, i -> out[i] = middle[(i + factor) % SIZE]);
        assertEachRunGives(batch, i -> i);
        factor = 7;
        in = IntStream.range(0, SIZE).map(i -> -i).toArray();
        assertEachRunGives(batch, i -> -((i + 7) % SIZE));
    }

    @Test
    void aLateFaultNamesItsRound() {
        in[0] = 6;
        Batch batch = device.batch().repeat(9, round -> round.forEach(1, i -> out[i] = 60 / in[i]--));
        String where = assertThrows(ArithmeticException.class, batch::run).getSuppressed()[0].getMessage();
        assertTrue(where.contains("in round 6"), where);
    }

    @Test
    void scopesMayComeAndGo() {
        Batch batch = device.batch().forEach(SIZE, i -> out[i] += in[i]);
        Runnable fourRuns = () -> IntStream.range(0, 4).forEach(run -> batch.run());
        fourRuns.run();
        try (Resident all = device.keepAll()) {
            fourRuns.run();
            assertEquals(4, out[1]);
            all.pull(out);
            assertEquals(8, out[1]);
        }
        fourRuns.run();
        assertEquals(12, out[1]);
    }
}
