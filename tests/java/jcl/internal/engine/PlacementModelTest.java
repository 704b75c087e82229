package jcl.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcl.Device;
import jcl.internal.engine.Candidate.Kind;
import jcl.internal.runtime.Forced;
import jcl.internal.fallback.ParallelLoop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Placement against made-up machines, so that no clock is involved. */
class PlacementModelTest {
    private static final double WORK_PER_ITEM = 10;

    private final Placement placement = new Placement(1);
    private final RunOfCalls run = new RunOfCalls();

    /** The nanoseconds that a launch of so many items takes in a place. */
    private interface Machine {
        double nanos(Kind kind, long items);
    }

    PlacementModelTest() {
        placement.recordBinding(null, 0, 0);
        placement.recordEstimate(1, WORK_PER_ITEM, 0);
    }

    private static Machine machine(double nanosPerItem, double deviceSpeedup) {
        return (kind, items) -> switch (kind) {
            case CALLER -> 100 + items * nanosPerItem;
            case POOL -> 8000 + items * nanosPerItem / 2;
            default -> 25_000 + items * nanosPerItem / deviceSpeedup;
        };
    }

    private List<Kind> launch(int times, long items, Machine machine) {
        List<Kind> places = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            double work = placement.work(items);
            Candidate candidate = placement.choose(items, work, run, new LaunchReport(""));
            placement.record(candidate, work, (long) machine.nanos(candidate.kind(), items), run.isSteady());
            places.add(candidate.kind());
        }
        return places;
    }

    private void assertNearTheBest(int times, long items, Machine machine) {
        double best = Stream.of(Kind.values()).mapToDouble(kind -> machine.nanos(kind, items)).min().orElseThrow();
        double mean = launch(times, items, machine).stream().mapToDouble(kind -> machine.nanos(kind, items)).average()
            .orElseThrow();
        assertTrue(mean < 1.1 * best, items + " items take " + mean + " ns, against " + best);
    }

    private void makeDeviceReady() {
        placement.builtFor((NativeDevice) Device.all().get(0));
    }

    @ParameterizedTest
    @CsvSource({"0.1, 0.5", "0.1, 4", "30, 1", "30, 20", "1000, 1.5", "1000, 500"})
    void everySizeSettlesOnItsBestPlace(double nanosPerItem, double deviceSpeedup) {
        makeDeviceReady();
        for (long items = 10; items <= 100_000_000; items *= 10) {
            launch(20, items, machine(nanosPerItem, deviceSpeedup));
            assertNearTheBest(3000, items, machine(nanosPerItem, deviceSpeedup));
        }
    }

    @Test
    void aPlaceThatStartedSlowlyGetsAnotherChance() {
        Machine warm = machine(1, 1);
        launch(10, 1000, (kind, items) -> warm.nanos(kind, items) * (kind == Kind.CALLER ? 100 : 1));
        launch(2000, 1000, warm);
        assertNearTheBest(500, 1000, warm);
    }

    @Test
    void onePauseDoesNotUnseatTheWinner() {
        launch(50, 1000, machine(1, 1));
        launch(1, 1000, (kind, items) -> 50e6);
        assertEquals(List.of(Kind.CALLER), launch(1, 1000, machine(1, 1)));
    }

    @Test
    void onePauseDoesNotSpoilTheModelForOtherSizes() {
        makeDeviceReady();
        launch(50, 10, machine(1, 1));
        launch(1, 100, (kind, items) -> 500e6);
        launch(20, 1000, machine(1, 1));
        assertNearTheBest(500, 1000, machine(1, 1));
    }

    @Test
    void doublesInSoftwareAreNotWorthATrial() {
        makeDeviceReady();
        assumeFalse(Device.all().get(0).isGpu());
        placement.recordArithmetic(1, 0, WORK_PER_ITEM / 2);
        Forced.set(Forced.WEAK);
        try {
            assertTrue(launch(20, 10_000_000, machine(3, 0.1)).stream().noneMatch(Kind::isDevice));
        } finally {
            Forced.set();
        }
        assertTrue(launch(20, 10_000_000, machine(3, 50)).stream().anyMatch(Kind::isDevice));
    }

    @Test
    void aDeviceIsBuiltForOnlyOnceThatHasPaid() {
        List<Kind> places = launch(100, 1_000_000, machine(100, 50));
        assertTrue(places.subList(0, 4).stream().noneMatch(Kind::isDevice), places.toString());
        assertTrue(places.subList(50, 100).stream().allMatch(Kind::isDevice), places.toString());
    }

    private static int runsBeforeADevice(int kernels) {
        Placement batch = new Placement(kernels);
        batch.recordEstimate(1, WORK_PER_ITEM, 0);
        for (int runs = 0;; runs++) {
            Candidate place = batch.choose(1_000_000, 1e7, new RunOfCalls(), new LaunchReport(""));
            if (place.kind().isDevice()) {
                return runs;
            }
            batch.record(place, 1e7, 20_000_000, true);
        }
    }

    @Test
    void aBatchPaysForTheBuildOfEachKernel() {
        makeDeviceReady();
        assertTrue(runsBeforeADevice(20) > 5 * runsBeforeADevice(1));
    }

    @Test
    void aBatchIsNotTriedOnADeviceIfItsCopiesAloneWouldLose() {
        makeDeviceReady();
        placement.recordEstimate(1, WORK_PER_ITEM, 1000);
        assertTrue(launch(100, 10_000_000, machine(10, 0.1)).stream().noneMatch(Kind::isDevice));
    }

    @Test
    void manyObjectsWithLittleWorkAreNeitherTriedOnADeviceNorWalkedAgain() {
        int objects = 4_000_000;
        makeDeviceReady();
        placement.recordBinding(null, 1000, objects);
        assertTrue(launch(100, objects, machine(2.0 / ParallelLoop.THREADS, 1)).stream().noneMatch(Kind::isDevice));
        assertTrue(IntStream.range(0, 100).noneMatch(launch -> placement.isWorthBinding(objects, false)));
    }

    @Test
    void javaIsTriedThoughItsModelLosesToAReadyDevice() {
        makeDeviceReady();
        double modelled = 1e8 * WORK_PER_ITEM * 0.15 / ParallelLoop.THREADS;
        assertNearTheBest(300, 100_000_000, (kind, items) -> switch (kind) {
            case CALLER -> 10 * modelled;
            case POOL -> 0.4 * modelled;
            default -> 0.8 * modelled;
        });
    }

    @Test
    void javaIsTriedThoughTheWorkIsOverestimated() {
        makeDeviceReady();
        placement.recordEstimate(1, 3000, 0);
        Machine machine = (kind, items) -> kind.isDevice() ? 200e3 : 60e3;
        launch(2000, 65_536, machine);
        assertNearTheBest(2000, 65_536, machine);
    }

    @Test
    void aHugeLaunchGoesToTheDeviceAtOnce() {
        assertTrue(launch(1, 1L << 40, machine(3, 50)).get(0).isDevice());
    }

    @Test
    void shortLaunchesNeverAddUpToADevice() {
        assertTrue(launch(500_000, 1000, machine(3, 50)).stream().noneMatch(Kind::isDevice));
    }
}
