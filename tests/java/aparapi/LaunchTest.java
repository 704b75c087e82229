package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertOnDevice;
import static aparapi.Kernels.assertRanIn;
import static aparapi.Kernels.inMode;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import aparapi.Kernels.Accumulator;
import aparapi.Kernels.UsesStrings;
import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.exception.AparapiKernelFailedException;
import com.aparapi.internal.kernel.KernelRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Launches, passes, entries and faults. */
@Timeout(60)
class LaunchTest {
    static class Passes extends Kernel {
        final int[] rows = new int[4 * N];

        @Override
        public void run() {
            int from = getPassId() * N;
            rows[from + N + getGlobalId()] = rows[from + (getGlobalId() + 1) % N] * 10 + getPassId() + 1;
        }

        void clear() {
            rows[getGlobalId()] = -1;
        }
    }

    static class Ids extends Kernel {
        final int[] visits = new int[6 * 4 * 10];

        @Override
        public void run() {
            int cell = (getGlobalId(2) * 4 + getGlobalId(1)) * 6 + getGlobalId(0);
            visits[cell] += 1000 + 100 * getGroupId(0) + 10 * getLocalId(1) + getGroupId(2);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void executeWaitsAndReturnsTheKernel(EXECUTION_MODE mode) {
        Accumulator kernel = inMode(new Accumulator(), mode);
        assertSame(kernel, kernel.execute(N));
        assertArrayEquals(kernel.in, kernel.total);
        assertRanIn(mode, kernel);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void noItemsOrNoPassesDoNothingAndKeepTheDevice(EXECUTION_MODE mode) {
        Accumulator kernel = inMode(new Accumulator(), mode);
        kernel.execute(0).execute(N, 0).execute(Range.create2D(N, 0)).execute(N);
        assertArrayEquals(kernel.in, kernel.total);
        assertRanIn(mode, kernel);
    }

    @Test
    void threadsMayShareAnInstanceOrHaveTheirOwn() {
        Accumulator shared = new Accumulator();
        List<CompletableFuture<Accumulator>> runs = new ArrayList<>();
        for (int thread = 0; thread < 4; thread++) {
            runs.add(CompletableFuture.supplyAsync(() -> {
                Accumulator own = new Accumulator();
                for (int round = 0; round < 25; round++) {
                    shared.execute(N);
                    own.execute(N);
                }
                return own;
            }, task -> new Thread(task).start()));
        }
        runs.forEach(run -> assertArrayEquals(ints(N, i -> 25 * i), run.join().total));
        assertArrayEquals(ints(N, i -> 100 * i), shared.total);
        assertOnDevice(shared);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void eachPassSeesTheOneBefore(EXECUTION_MODE mode) {
        Passes kernel = inMode(new Passes(), mode);
        kernel.execute(N, 3);
        assertArrayEquals(ints(4 * N, i -> new int[] {0, 1, 12, 123}[i / N]), kernel.rows);
        assertEquals(KernelRunner.PASS_ID_COMPLETED_EXECUTION, kernel.getCurrentPass());
        assertRanIn(mode, kernel);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void anotherThreadCancelsBetweenPasses(EXECUTION_MODE mode) {
        Accumulator kernel = inMode(new Accumulator(), mode);
        CompletableFuture<Kernel> run = CompletableFuture.supplyAsync(() -> kernel.execute(N, Integer.MAX_VALUE));
        while (kernel.getCurrentPass() < 3 && !run.isDone()) {
            Thread.yield();
        }
        assertTrue(kernel.isExecuting());
        kernel.cancelMultiPass();
        run.join();
        int passes = kernel.total[1];
        assertTrue(passes > 3 && passes < Integer.MAX_VALUE);
        assertArrayEquals(ints(N, i -> i * passes), kernel.total);
        assertEquals(KernelRunner.CANCEL_STATUS_TRUE, kernel.getCancelState());
        assertFalse(kernel.isExecuting());

        kernel.execute(N, 2);
        assertEquals(passes + 2, kernel.total[1]);
        assertEquals(KernelRunner.CANCEL_STATUS_FALSE, kernel.getCancelState());
        assertRanIn(mode, kernel);
    }

    @Test
    void thePassIsMinusTwoWhileALaunchIsPrepared() {
        List<Integer> seen = new ArrayList<>();
        new UsesStrings() {
            @Override
            public boolean isAllowDevice(Device device) {
                seen.add(getCurrentPass());
                return device.getType() == Device.TYPE.JTP;
            }
        }.execute(Range.create(N));
        assertEquals(Set.of(KernelRunner.PASS_ID_PREPARING_EXECUTION), Set.copyOf(seen));
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void aNamedEntryRunsInPlaceOfRun(EXECUTION_MODE mode) {
        Passes kernel = inMode(new Passes(), mode);
        kernel.execute("clear", Range.create(N));
        assertArrayEquals(ints(4 * N, i -> i < N ? -1 : 0), kernel.rows);
        assertRanIn(mode, kernel);
        assertThrows(IllegalArgumentException.class, () -> kernel.execute("missing", Range.create(N)));
    }

    @Test
    void anEntryObjectRunsItsOwnBody() {
        class WithEntry extends Accumulator {
            final Entry negate = new Entry() {
                @Override
                public void run() {
                    total[getGlobalId()] = -getGlobalId();
                }
            };
        }
        WithEntry kernel = new WithEntry();
        assertSame(kernel, kernel.negate.execute(Range.create(N)));
        assertArrayEquals(ints(N, i -> -i), kernel.total);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void everyCellOfThreeDimensionsRunsOnceWithItsIds(EXECUTION_MODE mode) {
        Ids kernel = inMode(new Ids(), mode);
        kernel.execute(Range.create3D(6, 4, 10, 3, 2, 2));
        assertArrayEquals(ints(240, c -> 1000 + 100 * (c % 6 / 3) + 10 * (c / 6 % 2) + c / 24 / 2), kernel.visits);
        assertRanIn(mode, kernel);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void groupsThatDoNotDivideLoseNoItem(EXECUTION_MODE mode) {
        Accumulator kernel = inMode(new Accumulator(), mode);
        kernel.execute(Range.create(5, 2));
        assertArrayEquals(ints(N, i -> i < 5 ? i : 0), kernel.total);
        assertRanIn(mode, kernel);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void aGroupMayBeLargerThanAnyDevicesIfTheKernelIgnoresIt(EXECUTION_MODE mode) {
        Accumulator kernel = inMode(new Accumulator(), mode);
        kernel.in = ints(10_000, i -> i);
        kernel.total = new int[10_000];
        kernel.execute(Range.create(10_000, 10_000));
        assertArrayEquals(kernel.in, kernel.total);
        assertRanIn(mode, kernel);
    }

    @Test
    void aBadRangeThrowsAndDoesNotCostTheDevice() {
        Ids kernel = new Ids();
        assertThrows(IllegalArgumentException.class, () -> kernel.execute(Range.create(5, 2)));
        assertThrows(IllegalArgumentException.class, () -> kernel.execute(-1));
        assertOnDevice(new Ids().execute(Range.create3D(6, 4, 10, 3, 2, 2)));

        Ids inJava = inMode(new Ids(), EXECUTION_MODE.JTP);
        Throwable thrown = assertThrows(AparapiKernelFailedException.class, () -> inJava.execute(Range.create(5, 2)));
        assertTrue(thrown.getCause() instanceof IllegalArgumentException);
        assertTrue(thrown.getMessage().matches(".*LaunchTest.java:[0-9]+\\)"), thrown.getMessage());
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void aBadIndexNamesTheItemTheLineAndTheMigrationPage(EXECUTION_MODE mode) {
        Accumulator kernel = inMode(new Accumulator(), mode);
        kernel.in = new int[N - 1];
        Throwable thrown = assertThrows(AparapiKernelFailedException.class, () -> kernel.execute(Range.create(N, 8)));
        assertEquals(ArrayIndexOutOfBoundsException.class, thrown.getCause().getClass());
        String message = thrown.getMessage();
        assertTrue(message.startsWith("Pass Id: 0 - Group IDs: [7, 0, 0] - Global IDs: [63, 0, 0], Local"), message);
        assertTrue(message.matches(".*Kernels.java:[0-9]+.*docs/migration.md.*"), message);
        assertRanIn(mode, kernel);
    }

    @Test
    void aProgramMayRunItemsItself() {
        Passes kernel = new Passes();
        kernel.getKernelState().setGlobalId(0, 5);
        kernel.getKernelState().setPassId(1);
        kernel.run();
        assertArrayEquals(ints(4 * N, i -> i == 2 * N + 5 ? 2 : 0), kernel.rows);
    }
}
