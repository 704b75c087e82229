package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jcl.Atomics;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Properties;
import support.Strict;
import support.Warnings;

@ExtendWith(Strict.class)
class KeptObjectsTest {
    /** Enough for references to be frozen, and for several threads to pack. */
    private static final int SIZE = 70_000;

    private final Device device = Device.best();
    private final Body[] bodies = newBodies();
    private final Parallel.Body advance = i -> bodies[i].x += bodies[i].speed;

    static final class Body {
        int x;
        int speed;
        Body next;
    }

    static final class Model {
        final List<int[]> layers = new ArrayList<>(List.of(new int[] {1, 2}, new int[] {3, 4}));
        int scale = 1;
    }

    private static Body[] newBodies() {
        Body[] all = new Body[SIZE];
        Arrays.setAll(all, i -> new Body());
        IntStream.range(0, SIZE).forEach(i -> all[i].speed = i);
        return all;
    }

    private void assertPositions(IntUnaryOperator expected) {
        assertArrayEquals(IntStream.range(0, SIZE).map(expected).toArray(),
            Arrays.stream(bodies).mapToInt(body -> body.x).toArray());
    }

    private static void assertMovesNothing(Launch launch) {
        assertEquals(0, launch.bytesUp() + launch.bytesDown(), launch::toString);
    }

    @Test
    void objectsGoUpOnceAndComeBackWhenPulled() {
        try (Resident data = device.keep(bodies)) {
            assertEquals(2 * SIZE * Integer.BYTES, device.forEach(SIZE, advance).bytesUp());
            assertMovesNothing(device.forEach(SIZE, advance));
            assertMovesNothing(device.forEach(SIZE, i -> bodies[i].x++));
            assertPositions(i -> 0);
            data.pull(bodies);
            assertPositions(i -> 2 * i + 1);
            device.forEach(SIZE, advance);
        }
        assertPositions(i -> 3 * i + 1);
    }

    @Test
    void rangesAndSingleObjectsMoveAlone() {
        try (Resident data = device.keep(new int[1], (Object[]) bodies)) {
            device.forEach(SIZE, advance);
            data.pull(bodies, 10, 20);
            data.pull(bodies[30]);
            assertPositions(i -> i >= 10 && i < 20 || i == 30 ? i : 0);
            bodies[15].x = 0;
            bodies[30].x = 0;
            data.push(bodies, 15, 16);
            data.push(bodies[30]);
            device.forEach(SIZE, advance);
        }
        assertPositions(i -> i == 15 || i == 30 ? i : 2 * i);
    }

    @OnDeviceAndInJava
    void rangesOfArraysMoveAlone(Device where) {
        int[] values = new int[6];
        try (Resident data = where.keep(values)) {
            where.forEach(6, i -> values[i] = 1);
            data.pull(values, 1, 3);
            assertArrayEquals(where == device ? new int[] {0, 1, 1, 0, 0, 0} : new int[] {1, 1, 1, 1, 1, 1}, values);
            values[4] = 7;
            data.push(values, 4, 5);
            where.forEach(6, i -> values[i]++);
            assertThrows(IndexOutOfBoundsException.class, () -> data.pull(values, 3, 7));
            assertThrows(IndexOutOfBoundsException.class, () -> data.push(values, 3, 2));
        }
        assertArrayEquals(new int[] {2, 2, 2, 2, 8, 2}, values);
    }

    @Test
    void newReferencesCountFromThePush() {
        try (Resident data = device.keep(bodies)) {
            device.forEach(SIZE, advance);
            data.pull(bodies);
            Collections.reverse(Arrays.asList(bodies));
            bodies[0] = new Body();
            bodies[0].x = SIZE - 1;
            data.push(bodies);
            device.forEach(SIZE, i -> bodies[i].x += i);
            assertMovesNothing(device.forEach(SIZE, i -> bodies[i].x++));
        }
        assertPositions(i -> SIZE);
    }

    @Test
    void kernelsThatReachTheObjectsInOtherOrdersShareTheirColumns() {
        Body[] others = newBodies();
        IntStream.range(0, SIZE).forEach(i -> others[i].next = bodies[SIZE - 1 - i]);
        try (Resident data = device.keep(bodies, (Object) others)) {
            for (int round = 0; round < 4; round++) {
                Body[] from = round % 2 == 0 ? bodies : others;
                Body[] to = round % 2 == 0 ? others : bodies;
                List<Launch> launches = List.of(device.forEach(SIZE, advance),
                    device.forEach(SIZE, i -> to[i].x = from[i].x), device.forEach(SIZE, i -> others[i].next.x++));
                launches.stream().skip(round < 2 ? 3 : 0).forEach(KeptObjectsTest::assertMovesNothing);
            }
            data.pull(bodies);
            assertPositions(i -> 2 * i + 2);
        }
    }

    @Test
    void aFieldThatOneKernelWritesReachesAnotherAsAParameter() {
        Body one = bodies[7];
        int[] seen = new int[1];
        Resident data = device.keep(bodies);
        try (data) {
            device.forEach(SIZE, advance);
            device.forEach(1, i -> seen[0] = one.x);
            assertEquals(7, seen[0]);
        }
        device.batch().forEach(SIZE, advance).forEach(1, i -> seen[0] = one.x).run();
        assertEquals(14, seen[0]);
    }

    @Test
    void aStepIsFusedAndBackedUpWithTheFieldsThatEarlierOnesWrote() {
        Body one = bodies[0];
        int[] early = new int[9];
        int[] late = new int[8];
        device.batch().forEach(1, i -> one.x = 1).forEach(8, i -> early[i] = i)
            .forEach(8, i -> late[i] = early[i + one.x]).run();
        assertArrayEquals(new int[] {1, 2, 3, 4, 5, 6, 7, 0}, late);

        List<Launch> steps = device.batch().forEach(1, i -> one.x = 100).forEach(8, i -> {
            if (Atomics.add(late, i, one.x) < 0) {
                System.gc();
            }
        }).run();
        assertSame(device, steps.get(1).device());
        assertEquals(101, late[0]);
    }

    @Test
    void aHeapBufferStandsForItsArray() {
        IntBuffer buffer = IntBuffer.allocate(2);
        for (boolean keepsAll : new boolean[] {false, true}) {
            try (Resident data = keepsAll ? device.keepAll() : device.keep(buffer)) {
                for (int value = 1; value < 3; value++) {
                    data.push(buffer.put(1, value));
                    assertEquals(0, device.forEach(2, i -> buffer.put(i, 10 * buffer.get(i))).bytesDown());
                    data.pull(buffer);
                    assertEquals(10 * value, buffer.get(1));
                }
            }
        }
    }

    @Test
    void keepAllLeavesOutLaunchesFromInsideAKernel() {
        class Table {
            static final int[] CELLS = new int[2];
            static final int LAST = lastAfterFilling(Device.best(), CELLS);
        }

        int[] seen = new int[2];
        Resident data = device.keepAll();
        try (data) {
            Device.java().forEach(1, i -> seen[0] = lastAfterFilling(device, new int[2]));
            assertEquals(0, device.forEach(1, i -> seen[1] = Table.LAST).bytesDown());
        }
        assertArrayEquals(new int[] {1, 1}, seen);
    }

    private static int lastAfterFilling(Device where, int[] values) {
        where.forEach(2, i -> values[i] = i);
        return values[1];
    }

    @OnDeviceAndInJava
    void anObjectIsKeptWithAllThatItReaches(Device where) {
        Model model = new Model();
        int[] layer = model.layers.get(1);
        try (Resident data = where.keep(model)) {
            for (model.scale = 2; model.scale < 4; model.scale++) {
                assertEquals(0, where.forEach(2, i -> layer[i] *= model.scale).bytesDown());
            }
            data.pull(model);
            assertArrayEquals(new int[] {18, 24}, layer);
            int[] added = {5};
            model.layers.add(added);
            assertThrows(IllegalArgumentException.class, () -> data.pull(added));
            assertThrows(IllegalArgumentException.class, () -> data.pull(new Model()));
            assertThrows(IllegalArgumentException.class, () -> data.pull(model, 0, 1));
            data.push(model);
            assertEquals(0, where.forEach(1, i -> added[i]++).bytesDown());
        }
        assertArrayEquals(new int[] {6}, model.layers.get(2));
    }

    @Test
    void codeInJavaAndOnOtherObjectsSeesCurrentFields() {
        Body[] mixed = Arrays.copyOf(bodies, SIZE + 1);
        mixed[SIZE] = new Body();
        Resident data = device.keep(bodies);
        try (data) {
            device.forEach(SIZE, advance);
            Device.java().forEach(SIZE, advance);
            device.forEach(SIZE, advance);
            device.forEach(SIZE + 1, i -> mixed[i].x += mixed[i].speed);
            device.forEach(SIZE, advance);
            Properties.with("jcl.strict", "false", () -> Warnings.during(() -> device.forEach(SIZE, i -> {
                Body copy = new Body();
                copy.speed = Integer.parseInt("" + i);
                copy.x = bodies[i].x + i;
                bodies[i] = copy;
            })));
            device.forEach(SIZE, advance);
        }
        assertPositions(i -> 7 * i);
    }

    @Test
    void keepAllKeepsWhatThisThreadsLaunchesUse() {
        int[] heights = new int[SIZE];
        int[] scratch = new int[SIZE];
        int[] foreign = new int[1];
        try (Resident data = device.keepAll()) {
            Properties.with("jcl.strict", "false", () -> assertSame(device, Parallel.forEach(SIZE, advance).device()));
            assertMovesNothing(device.forEach(SIZE, advance));
            device.batch().scratch(scratch).forEach(SIZE, i -> scratch[i] = bodies[i].x)
                .forEach(SIZE, i -> heights[i] = scratch[i]).submit().join();
            assertEquals((long) SIZE * (SIZE - 1), device.sumLong(SIZE, i -> heights[i]));
            CompletableFuture.runAsync(() -> device.forEach(1, i -> foreign[0]++), task -> new Thread(task).start())
                .join();
            assertEquals(1, foreign[0]);
            assertEquals(0, heights[1]);
            data.pull(heights);
            data.pull(foreign);
            assertEquals(2, heights[1]);
            assertPositions(i -> 0);
        }
        assertPositions(i -> 2 * i);
        assertEquals(0, scratch[1]);
    }

    @Test
    void dataThatComesToBeKeptWhileAnotherThreadWritesItsOtherHalfIsNotStale() {
        int[] halves = new int[2];
        CompletableFuture<Void> hasBegun = new CompletableFuture<>();
        CompletableFuture<Void> isKept = new CompletableFuture<>();
        Resident data = device.keepAll();
        try (data) {
            CompletableFuture<Void> other = CompletableFuture.runAsync(() -> Device.java().forEach(1, i -> {
                hasBegun.complete(null);
                isKept.join();
                halves[1] = 2;
                bodies[1].x = 2;
            }), task -> new Thread(task).start());
            hasBegun.join();
            Parallel.Body increment = i -> bodies[i].x += ++halves[i];
            device.forEach(1, increment);
            isKept.complete(null);
            other.join();
            device.forEach(2, increment);
        }
        assertArrayEquals(new int[] {2, 3}, halves);
        assertPositions(i -> i == 0 ? 3 : i == 1 ? 5 : 0);
    }

    @Test
    void collectionsAndStringsCanBeKept() {
        List<Body> list = new ArrayList<>(Arrays.asList(bodies));
        String text = "ab".repeat(SIZE);
        Parallel.Body add = i -> list.get(i).x += text.charAt(i);
        Resident data = device.keep(list, text);
        try (data) {
            device.forEach(SIZE, add);
            assertMovesNothing(device.forEach(SIZE, add));
        }
        assertPositions(i -> 2 * text.charAt(i));
    }

    @Test
    void aBatchPacksItsObjectsOnce() {
        List<Launch> steps = device.batch().forEach(SIZE, advance).forEach(SIZE, advance).forEach(1, i -> { }).run();
        assertMovesNothing(steps.get(1));
        assertPositions(i -> 2 * i);
        assertThrows(ArithmeticException.class, () -> device.batch().forEach(SIZE, advance)
            .forEach(1, i -> bodies[i].x /= bodies[i].speed).forEach(SIZE, advance).run());
        assertPositions(i -> 3 * i);
    }

    @Test
    void distinctObjectsOfOneClassNeedNoHandles() {
        Parallel.Body own = i -> bodies[i].x += i;
        assertFalse(device.forEach(SIZE, own).source().contains("bodies["));
        bodies[SIZE - 1] = bodies[0];
        assertTrue(device.forEach(SIZE - 1, own).source().contains("bodies["));
        assertPositions(i -> i == SIZE - 1 ? 0 : 2 * i);
    }

    @Test
    void rowsOfALargeKeptArrayMayBeSwappedWithoutAPush() {
        for (int variety : new int[] {1, 3}) {
            int[][] rows = new int[70_000][];
            Arrays.setAll(rows, i -> new int[4 + i % variety]);
            Resident data = device.keep(rows);
            try (data) {
                for (int step = 0; step < 2; step++) {
                    device.forEach(rows.length, i -> rows[i][1] += i);
                    Collections.swap(Arrays.asList(rows), 1, 4);
                }
            }
            assertEquals(List.of(5, 4, 5), List.of(rows[1][1], rows[2][1], rows[4][1]));
        }
    }

    @OnDeviceAndInJava
    void aPlaneThatAKernelStoredIsNotKeptSoItsRowsMayChange(Device where) {
        int[][][] cube = new int[2][SIZE][1];
        int[][] plane = new int[SIZE][1];
        int[] row = {5};
        int[] seen = new int[3];
        Resident data = where.keep(new Model(), (Object) cube);
        try (data) {
            where.forEach(1, i -> cube[i] = plane);
            IntConsumer look = step -> where.forEach(1, i -> seen[step] = cube[i][0][0]);
            look.accept(0);
            where.forEach(1, i -> plane[i] = row);
            look.accept(1);
            plane[0] = new int[] {7};
            look.accept(2);
        }
        assertArrayEquals(new int[] {0, 5, 7}, seen);
    }

    @OnDeviceAndInJava
    void keepAllTakesAnArrayThatHoldsItself(Device where) {
        Object[][] arrays = {null, new Object[3]};
        arrays[0] = arrays;
        int[] lengths = new int[2];
        Resident data = where.keepAll();
        try (data) {
            where.forEach(2, i -> lengths[i] = arrays[i].length);
        }
        assertArrayEquals(new int[] {2, 3}, lengths);
    }

    @Test
    void rowsOfASmallKeptArrayMayBeSwappedWithoutAPush() {
        int[][] grids = {{1}, {0, 0}};
        Resident data = device.keep(grids);
        try (data) {
            for (int step = 0; step < 3; step++) {
                device.forEach(1, i -> grids[1][0] = grids[0][0] + 1);
                Collections.reverse(Arrays.asList(grids));
            }
        }
        assertEquals(4, grids[0][0]);
    }
}
