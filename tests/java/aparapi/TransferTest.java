package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertOnDevice;
import static aparapi.Kernels.inMode;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import aparapi.Kernels.Accumulator;
import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Explicit transfers, and the end of a kernel's arrays. */
class TransferTest {
    private static Accumulator explicit() {
        Accumulator kernel = new Accumulator();
        kernel.setExplicit(true);
        return kernel;
    }

    @Test
    void implicitLaunchesMoveEverythingAndIgnorePutAndGet() {
        Accumulator kernel = new Accumulator();
        kernel.execute(N);
        kernel.total[1] = 50;
        kernel.get(kernel.total).put(kernel.in).execute(N);
        assertArrayEquals(ints(N, i -> i == 1 ? 51 : 2 * i), kernel.total);
        assertOnDevice(kernel);
    }

    @Test
    void theFirstLaunchUploadsAndOnlyGetDownloads() {
        Accumulator kernel = explicit();
        kernel.get(kernel.total).execute(N);
        kernel.put(new int[3]).get(new float[3]);
        assertArrayEquals(new int[N], kernel.total);
        kernel.get(kernel.total);
        assertArrayEquals(kernel.in, kernel.total);
        assertOnDevice(kernel);
    }

    @Test
    void putMarksAnArrayAndTheNextLaunchSendsIt() {
        Accumulator kernel = explicit();
        kernel.execute(N);
        kernel.in[1] = 100;
        kernel.factor = 2;
        kernel.execute(N).get(kernel.total);
        assertEquals(3, kernel.total[1]);

        kernel.put(kernel.in);
        kernel.in[1] = 1000;
        kernel.execute(N).get(kernel.total);
        assertEquals(2003, kernel.total[1]);
        assertOnDevice(kernel);
    }

    @Test
    void aNewArrayInAFieldGoesUpWithoutPut() {
        Accumulator kernel = explicit();
        kernel.execute(N);
        kernel.in = ints(2 * N, i -> 7);
        kernel.execute(N).get(kernel.total);
        assertArrayEquals(ints(N, i -> i + 7), kernel.total);
    }

    @Test
    void arraysThatSwapFieldsKeepWhatTheDeviceWrote() {
        Accumulator kernel = explicit();
        for (int step = 0; step < 4; step++) {
            kernel.execute(N);
            int[] sums = kernel.total;
            kernel.total = kernel.in;
            kernel.in = sums;
        }
        kernel.get(kernel.in);
        assertArrayEquals(ints(N, i -> 5 * i), kernel.in);
    }

    @Test
    void theDevicesCopySurvivesCollections() {
        Accumulator kernel = explicit();
        kernel.execute(N);
        System.gc();
        kernel.execute(N).get(kernel.total);
        assertArrayEquals(ints(N, i -> 2 * i), kernel.total);
    }

    @Test
    void twoFieldsWithOneArrayShareItsCopy() {
        Accumulator kernel = explicit();
        kernel.total = kernel.in;
        kernel.execute(N).execute(N).get(kernel.in);
        assertArrayEquals(ints(N, i -> 4 * i), kernel.in);
        assertOnDevice(kernel);
    }

    @Test
    void explicitModeMayBeginAfterTheFirstLaunch() {
        Accumulator kernel = new Accumulator();
        kernel.execute(N).setExplicit(true);
        kernel.execute(N);
        assertEquals(1, kernel.total[1]);
        kernel.get(kernel.total);
        assertEquals(2, kernel.total[1]);
    }

    @Test
    void leavingExplicitModeBringsBackWhatTheDeviceHeld() {
        Accumulator kernel = explicit();
        kernel.execute(N).setExplicit(false);
        assertArrayEquals(kernel.in, kernel.total);
        assertOnDevice(kernel.execute(N));
        assertArrayEquals(ints(N, i -> 2 * i), kernel.total);
    }

    @Test
    void resultsOutliveALaunchThatUsesOtherArrays() {
        class TwoSteps extends Accumulator {
            void clearInput() {
                in[getGlobalId()] = 0;
            }
        }
        TwoSteps kernel = new TwoSteps();
        kernel.setExplicit(true);
        kernel.execute(N).execute("clearInput", Range.create(N));
        assertOnDevice(kernel.execute(N).get(kernel.total));
        assertArrayEquals(ints(N, i -> i), kernel.total);
    }

    @Test
    void aLaunchInJavaSeesWhatTheDeviceHeld() {
        Accumulator kernel = explicit();
        kernel.execute(N);
        inMode(kernel, EXECUTION_MODE.JTP).execute(N).get(kernel.total);
        inMode(kernel, EXECUTION_MODE.AUTO).execute(N).get(kernel.total);
        assertArrayEquals(ints(N, i -> 3 * i), kernel.total);
    }

    @Test
    void rowsStayOnTheDeviceAndAtomicsMoveAtEachLaunch() {
        class Grid extends Kernel {
            final float[][] cells = new float[N][2];
            final AtomicInteger[] visits = {new AtomicInteger()};

            @Override
            public void run() {
                cells[getGlobalId()][1] += 0.5f;
                atomicInc(visits[0]);
            }
        }
        Grid kernel = new Grid();
        kernel.setExplicit(true);
        kernel.execute(N).execute(N);
        assertEquals(2 * N, kernel.visits[0].get());
        assertEquals(0, kernel.cells[9][1]);
        kernel.get(kernel.cells);
        assertEquals(1, kernel.cells[9][1]);

        kernel.cells[9][1] = 10;
        kernel.put(kernel.cells).execute(N).get(kernel.cells);
        assertEquals(10.5f, kernel.cells[9][1]);
        assertOnDevice(kernel);
    }

    @Test
    void disposeEndsExplicitModeButNotTheKernel() {
        Accumulator kernel = explicit();
        kernel.execute(N).dispose();
        kernel.dispose();
        assertFalse(kernel.isExplicit());
        assertOnDevice(kernel.execute(N));
        assertArrayEquals(kernel.in, kernel.total);
    }

    @Test
    void cleanUpArraysKeepsTheResultsInAFinalField() {
        class Sums extends Kernel {
            final int[] sums = new int[N];
            int[] steps = ints(N, i -> i);

            @Override
            public void run() {
                sums[getGlobalId()] += ++steps[getGlobalId()];
            }
        }
        Sums kernel = new Sums();
        int[] reused = kernel.steps;
        kernel.setExplicit(true);
        assertOnDevice(kernel.execute(N));
        reused[0] = -1;
        kernel.cleanUpArrays();
        kernel.get(kernel.sums);
        assertArrayEquals(ints(N, i -> i + 1), kernel.sums);
        assertEquals(-1, reused[0]);
    }

    @Test
    void anAutomaticCleanUpDoesNotTakeTheResultsBeforeGet() {
        Accumulator kernel = explicit();
        int[] total = kernel.total;
        kernel.setAutoCleanUpArrays(true);
        assertOnDevice(kernel.execute(N).get(total));
        assertArrayEquals(ints(N, i -> i), total);
    }

    @Test
    void cleanUpArraysShrinksThoseThatTheKernelUses() {
        class WithSpare extends Accumulator {
            int[] spare = new int[N];
        }
        WithSpare kernel = new WithSpare();
        int[] total = kernel.total;
        kernel.execute(N).cleanUpArrays();
        assertEquals(List.of(1, 1, N), List.of(kernel.in.length, kernel.total.length, kernel.spare.length));

        kernel.in = total;
        kernel.total = total;
        kernel.setAutoCleanUpArrays(true);
        kernel.execute(N);
        assertEquals(1, kernel.total.length);
        assertArrayEquals(ints(N, i -> 2 * i), total);
    }
}
