package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import jcl.Atomics;
import jcl.Batch;
import jcl.Device;
import jcl.Parallel;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** A call stores only what its items may write, and every name for some data leads to its current contents. */
@Timeout(120)
@ExtendWith(Strict.class)
class CoherenceTest {
    private static int[] shelved;

    private final Device device = Device.best();

    private record Accounts(int[] balances) {
        @Override
        public String toString() {
            return Arrays.toString(balances);
        }
    }

    private static IntBuffer directInts(int count) {
        return ByteBuffer.allocateDirect(4 * count).order(ByteOrder.nativeOrder()).asIntBuffer();
    }

    @Test
    void threadsOnTheirOwnRowsBothGetTheirResults() {
        double[][] grid = new double[4][20_000];
        int rounds = 100;
        CompletableFuture.allOf(IntStream.range(0, 2).mapToObj(thread -> CompletableFuture.runAsync(() -> {
            int[] rows = {thread, thread + 2};
            for (int round = 0; round < rounds; round++) {
                device.forEach(20_000, 2, (x, y) -> grid[rows[y]][x] += 1);
            }
        }, task -> new Thread(task).start())).toArray(CompletableFuture<?>[]::new)).join();
        for (double[] row : grid) {
            assertEquals(rounds * 20_000.0, Arrays.stream(row).sum());
        }
    }

    @Test
    void anExceptionIsBuiltFromWhatTheDeviceWrote() {
        int[] balances = new int[2];
        Accounts accounts = new Accounts(balances);
        Resident data = device.keep(balances);
        try (data) {
            device.forEach(2, i -> balances[i] = 5 - 7 * i);
            assertEquals("in [5, -2]", assertThrows(IllegalStateException.class, () -> device.forEach(2, i -> {
                if (balances[i] < 0) {
                    throw new IllegalStateException("in " + accounts);
                }
            })).getMessage());
            device.forEach(2, i -> balances[i]++);
        }
        assertArrayEquals(new int[] {6, -1}, balances);
    }

    @Test
    void rowsThatAreOnlyReadDoNotComeBack() {
        double[][] in = new double[4][4];
        double[][] out = new double[4][4];
        Parallel.Body2D add = (x, y) -> out[y][x] = in[y][x] + 1;
        assertEquals(128, device.forEach(4, 4, add).bytesDown());
        Resident data = device.keep(in, (Object) out);
        try (data) {
            device.forEach(4, 3, add);
            in[0][0] = 5;
            out[3][0] = 6;
        }
        assertArrayEquals(new double[] {5, 1, 6}, new double[] {in[0][0], out[0][0], out[3][0]});
    }

    @Test
    void everyWayOfWritingARowBringsItBack() {
        int[][] rows = {{3, 2, 3}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {}, {9, 9, 9}};
        Resident data = device.keep(rows);
        try (data) {
            device.forEach(1, i -> {
                rows[0][0] = 1;
                Arrays.fill(rows[1], 4);
                System.arraycopy(rows[0], 0, rows[2], 1, 2);
                Atomics.add(rows[3], 1, 7);
            });
            rows[5][0] = 8;
        }
        assertArrayEquals(new int[][] {{1, 2, 3}, {4, 4, 4}, {0, 1, 2}, {0, 7, 0}, {}, {8, 9, 9}}, rows);
    }

    @Test
    void arraysInsideManyObjectsComeBackOneByOne() {
        record Body(float[] position, float[] velocity) {
        }

        Body[] bodies = new Body[300_000];
        Arrays.setAll(bodies, i -> new Body(new float[1], new float[] {i}));
        Resident data = device.keep(Arrays.stream(bodies).flatMap(body -> Arrays.stream(
            new float[][] {body.position, body.velocity})).toArray(float[][]::new));
        try (data) {
            device.forEach(bodies.length / 2, i -> bodies[2 * i].position[0] += bodies[2 * i].velocity[0]);
            Arrays.stream(bodies).forEach(body -> body.velocity[0] = -1);
        }
        for (int i = 0; i < bodies.length; i++) {
            assertEquals(i % 2 == 0 ? i : 0, bodies[i].position[0]);
            assertEquals(-1, bodies[i].velocity[0]);
        }
    }

    @Test
    void whatLiesBetweenTwoLaunchesWritesIsLeftAlone() {
        int[] values = new int[30];
        Resident data = device.keep(values);
        try (data) {
            device.forEach(10, i -> values[i] = 1);
            device.forEach(10, i -> values[20 + i] = 3);
            values[15] = 2;
        }
        assertEquals(42, Arrays.stream(values).sum());
    }

    @OnDeviceAndInJava
    void aStepReadsWhatAnEarlierOneWroteThroughAnotherView(Device where) {
        IntBuffer all = directInts(8);
        IntBuffer tail = all.slice(4, 4);
        int[] out = new int[4];
        where.batch().forEach(8, i -> all.put(i, 7 + i)).forEach(4, i -> out[i] = tail.get(i)).run();
        assertArrayEquals(new int[] {11, 12, 13, 14}, out);
    }

    @Test
    void aViewOfAnotherTypeSeesAKeptBuffer() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder());
        IntBuffer ints = bytes.asIntBuffer();
        Resident data = device.keep(ints);
        try (data) {
            device.forEach(4, i -> ints.put(i, 0x01010101));
            device.forEach(8, i -> bytes.put(i, (byte) (bytes.get(i) + 1)));
            device.forEach(4, i -> ints.put(i, 2 * ints.get(i)));
        }
        assertEquals(IntBuffer.wrap(new int[] {0x04040404, 0x04040404, 0x02020202, 0x02020202}), ints);
    }

    @Test
    void pushingPartOfAViewDoesNotHideWhatAnotherViewHolds() {
        IntBuffer whole = ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder()).asIntBuffer();
        IntBuffer end = whole.slice(2, 2);
        int[] seen = new int[4];
        try (Resident data = device.keep(whole, end)) {
            device.forEach(4, i -> seen[i] = whole.get(i));
            device.forEach(2, i -> end.put(i, 7));
            whole.put(0, 5);
            data.push(whole, 0, 1);
            device.forEach(4, i -> seen[i] = whole.get(i));
        }
        assertArrayEquals(new int[] {5, 0, 7, 7}, seen);
    }

    @Test
    void pushingOneViewOfAListDoesNotHideWhatWasWrittenToAnother() {
        for (boolean pushesAll : new boolean[] {true, false}) {
            IntBuffer[] views = {directInts(4), directInts(4)};
            IntBuffer end = views[1].slice(2, 2);
            int[] seen = new int[8];
            Parallel.Body read = i -> seen[i] = views[i / 4].get(i % 4);
            try (Resident data = device.keep(views, end)) {
                device.forEach(8, read);
                device.forEach(2, i -> end.put(i, 7));
                views[0].put(0, 5);
                if (pushesAll) {
                    data.push(views[0]);
                } else {
                    data.push(views[0], 0, 1);
                }
                device.forEach(8, read);
            }
            int[] inJava = new int[8];
            Arrays.setAll(inJava, i -> views[i / 4].get(i % 4));
            assertArrayEquals(new int[] {5, 0, 0, 0, 0, 0, 7, 7}, inJava);
            assertArrayEquals(inJava, seen);
        }
    }

    private static Parallel.Body copy(int[] in, int[] out, int first) {
        return i -> out[first + i] = in[first + i];
    }

    @Test
    void aBatchDoesNotReadTheCopyOfAnotherThreadsBatch() throws InterruptedException {
        int[] in = new int[8];
        int[] out = new int[8];
        device.batch().forEach(4, copy(in, out, 0)).run();
        Batch busy = device.batch();
        for (int step = 0; step < 20_000; step++) {
            busy.forEach(4, copy(in, out, 0));
        }
        CompletableFuture<?> first = busy.submit();
        Thread.sleep(50);
        CompletableFuture.runAsync(() -> {
            in[4] = 42;
            device.batch().forEach(4, copy(in, out, 4)).run();
        }, task -> new Thread(task).start()).join();
        assertEquals(42, out[4]);
        first.join();
        assertEquals(42, out[4]);
    }

    private static final class ReadInScope {
        static final int SEEN = shelved[0]++;
    }

    private static final class ReadInBatch {
        static final int SEEN = shelved[0]++;
    }

    @Test
    void aStaticInitialiserSeesKeptArraysAndIsSeen() {
        int[] values = new int[2];
        shelved = values;
        Resident data = device.keep(values);
        try (data) {
            device.forEach(1, i -> values[0] = 7);
            device.forEach(1, i -> values[1] = 100 * ReadInScope.SEEN + values[0]);
        }
        assertArrayEquals(new int[] {8, 708}, values);
    }

    @Test
    void aStaticInitialiserSeesTheEarlierStepsOfABatch() {
        int[] values = new int[2];
        shelved = values;
        device.batch().forEach(1, i -> values[0] = 7)
            .forEach(1, i -> values[1] = 100 * ReadInBatch.SEEN + values[0]).run();
        assertArrayEquals(new int[] {8, 708}, values);
    }
}
