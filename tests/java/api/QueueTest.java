package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;
import jcl.internal.engine.LaunchReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

@ExtendWith(Strict.class)
class QueueTest {
    private static final int SIZE = 1024;

    private final Device device = Device.best();
    private final int[] counts = new int[SIZE];
    private final int[] others = IntStream.range(0, SIZE).toArray();
    private final Parallel.Body count = i -> counts[i]++;

    private static boolean wasQueued(Launch launch) {
        return ((LaunchReport) launch).wasQueued();
    }

    private void assertCounted(int times) {
        assertArrayEquals(IntStream.range(0, SIZE).map(i -> times).toArray(), counts);
    }

    @Test
    void onlyLaunchesOnKeptDataThatCannotThrowAreQueued() {
        assertFalse(wasQueued(device.forEach(SIZE, count)));
        int[] loose = new int[SIZE];
        try (Resident data = device.keep(counts, others)) {
            assertTrue(wasQueued(device.forEach(SIZE, count)));
            assertFalse(wasQueued(device.forEach(SIZE, i -> counts[others[i]]++)));
            assertTrue(wasQueued(device.forEach(SIZE, count)));
            assertFalse(wasQueued(device.forEach(SIZE, i -> loose[i] = counts[i])));
            assertEquals(4, loose[SIZE - 1]);
            data.pull(counts);
            assertCounted(4);
        }
    }

    @Test
    void aLongRunEndsAtTheReductionOrTheClose() {
        Resident data = device.keep(counts);
        try (data) {
            IntStream.range(0, 1500).forEach(step -> device.forEach(SIZE, count));
            assertEquals(1500L * SIZE, device.sumLong(SIZE, i -> counts[i]));
            IntStream.range(0, 100).parallel().forEach(step -> device.forEach(SIZE, count));
        }
        assertCounted(1600);
    }

    @Test
    void anExceptionComesOutOfItsOwnCallAndStopsNoOther() {
        Resident data = device.keep(counts, others);
        try (data) {
            device.forEach(SIZE, count);
            assertThrows(ArithmeticException.class, () -> device.forEach(SIZE, i -> others[i] = 1 / others[i]));
            device.forEach(SIZE, count);
            assertThrows(ArithmeticException.class, () -> device.batch().forEach(SIZE, count)
                .forEach(SIZE, i -> others[i] = 1 / others[i]).forEach(SIZE, count).run());
            device.forEach(SIZE, count);
            device.batch().forEach(SIZE, i -> counts[i] += 1 / (others[i] * 0 + 1)).run();
        }
        assertCounted(5);
    }

    @Test
    void aPullWaitsForALaunchThatWritesTheSameBoxAgain() {
        int side = 256;
        int[][] grid = new int[side][side];
        Parallel.Body2D slowCount = (x, y) -> {
            int hash = x;
            for (int i = 0; i < 200; i++) {
                hash = hash * hash + y;
            }
            grid[y + 1][x + 1] += 2 + (hash & 1);
        };
        try (Resident data = device.keep(grid)) {
            for (int round = 1; round <= 5; round++) {
                device.forEach(side - 2, side - 2, slowCount).totalTime();
                IntStream.range(0, 4).forEach(step -> device.forEach(side - 2, side - 2, slowCount));
                data.pull(grid);
                assertEquals(10 * round, grid[side - 3][1]);
            }
        }
    }

    @Test
    void aPushComesAfterTheLaunchesBeforeIt() {
        try (Resident data = device.keep(counts, others)) {
            for (int round = 1; round <= 20; round++) {
                Arrays.fill(others, round);
                data.push(others);
                device.forEach(SIZE, i -> counts[i] += others[i]);
            }
        }
        assertCounted(210);
    }

    @Test
    void aQueuedLaunchCountsItsKernelOnceHoweverLateItIsAsked() {
        Resident data = device.keep(counts);
        Launch launch;
        Duration first;
        List<Launch> steps;
        try (data) {
            launch = device.forEach(SIZE, count);
            first = launch.totalTime();
            steps = device.batch().forEach(SIZE, count).run();
        }
        assertEquals(first, launch.totalTime());
        assertTrue(first.compareTo(launch.compileTime()) > 0 && !steps.get(0).totalTime().isZero());
        assertCounted(2);
    }
}
