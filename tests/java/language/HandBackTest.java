package language;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import jcl.Atomics;
import jcl.Device;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.Launch;
import jcl.Local;
import jcl.Parallel.Body;
import jcl.Range;
import jcl.Resident;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Properties;
import support.Strict;
import support.Warnings;

/** An item that reaches code which the device cannot run goes to Java, and no effect is made twice or lost. */
@ExtendWith(Strict.class)
class HandBackTest {
    private static final int ITEMS = 1000;
    private static final int WIDTH = 4;
    private static final int RARE_ITEMS = 28;
    private static final Forced[][] PATHS = {{}, {Forced.COPIES, Forced.AUDIT}, {Forced.COPIES, Forced.SLICES},
        {Forced.COPIES, Forced.LANES}, {Forced.COPIES, Forced.TILES}};

    private final Device device = Device.best();

    static final class Cell {
        int value = 5;

        @Override
        public String toString() {
            return "cell " + value;
        }
    }

    static final class Search {
        volatile boolean isOver;
    }

    /** All that a body may touch. */
    static final class Data {
        final int[] in = new Random(1).ints(ITEMS, 0, 1000).toArray();
        final int[] out = new Random(2).ints(ITEMS, 0, 1000).toArray();
        final int[] wide = new Random(3).ints(ITEMS * WIDTH, 0, 1000).toArray();
        final int[] totals = new int[WIDTH];
        final boolean[] isRare = new boolean[ITEMS];
        final int[][] rows = IntStream.range(0, ITEMS).mapToObj(i -> new int[1 + i % 3]).toArray(int[][]::new);
        final int[][] table = new int[ITEMS][2];
        final Cell[] cells = IntStream.range(0, ITEMS).mapToObj(i -> new Cell()).toArray(Cell[]::new);
        final IntBuffer buffer =
            ByteBuffer.allocateDirect(4 * wide.length).order(ByteOrder.nativeOrder()).asIntBuffer();
        final AtomicInteger counter = new AtomicInteger();
        final int[] visits = new int[ITEMS];

        Data() {
            for (int i = 0; i < ITEMS; i += 37) {
                isRare[i] = true;
            }
        }

        synchronized void visit(int i) {
            visits[i] += 1 + out[i];
        }

        void visitIfRare(int i) {
            if (isRare[i]) {
                visit(i);
            }
        }

        Object[] contents() {
            int[] buffered = new int[wide.length];
            buffer.get(0, buffered);
            return new Object[] {out, wide, totals, rows, table, visits, buffered, counter.get(),
                Arrays.stream(cells).mapToInt(cell -> cell.value).toArray()};
        }
    }

    /** Runs the body twice over: on each path, then in a scope, then in a batch. */
    private void compare(Function<Data, Body> bodyOf, BiConsumer<String, Launch> check) {
        Data expected = new Data();
        IntStream.range(0, 2 * ITEMS).map(i -> i % ITEMS).forEach(bodyOf.apply(expected)::run);
        for (Forced[] path : PATHS) {
            Forced.set(path);
            Data data = new Data();
            check.accept(Arrays.toString(path), device.forEach(ITEMS, bodyOf.apply(data)));
            device.forEach(ITEMS, bodyOf.apply(data));
            assertArrayEquals(expected.contents(), data.contents(), Arrays.toString(path));
        }
        Forced.set(Forced.COPIES);
        Data kept = new Data();
        try (Resident resident = device.keep(kept.out, kept.wide, kept.totals, kept.rows, kept.visits, kept.buffer)) {
            check.accept("kept by " + resident, device.forEach(ITEMS, bodyOf.apply(kept)));
            device.forEach(ITEMS, bodyOf.apply(kept));
        }
        assertArrayEquals(expected.contents(), kept.contents(), "kept");
        Data batched = new Data();
        int[] out = batched.out;
        int[] visits = batched.visits;
        Body turn = i -> {
            out[i] = ~out[i];
            visits[i] = ~visits[i];
        };
        Body body = bodyOf.apply(batched);
        List<Launch> steps = device.batch().forEach(ITEMS, turn).forEach(ITEMS, turn).forEach(ITEMS, body)
            .forEach(ITEMS, turn).forEach(ITEMS, turn).forEach(ITEMS, body).run();
        check.accept("batched", steps.get(2));
        assertArrayEquals(expected.contents(), batched.contents(), "batched");
    }

    private void handsBackItems(Function<Data, Body> bodyOf) {
        compare(bodyOf, (path, launch) -> {
            assertTrue(launch.onDevice(), path);
            assertEquals(RARE_ITEMS, launch.itemsInJava(), path);
        });
    }

    /** The launch runs on the device while no item is rare. Strict mode keeps a hand-back from deterring the next. */
    private void handsBackLaunch(Function<Data, Body> bodyOf) {
        Data calm = new Data();
        Arrays.fill(calm.isRare, false);
        assertEquals(0, device.forEach(ITEMS, bodyOf.apply(calm)).itemsInJava());
        for (Forced[] path : PATHS) {
            Forced.set(path);
            Data data = new Data();
            Data fresh = new Data();
            try (Resident resident = device.keep(data.wide, data.totals)) {
                assertThrows(FallbackException.class, () -> device.forEach(ITEMS, bodyOf.apply(data)),
                    resident::toString);
            }
            System.arraycopy(data.out, 0, fresh.out, 0, ITEMS);
            assertArrayEquals(fresh.contents(), data.contents(), Arrays.toString(path));
        }
        leniently(() -> compare(bodyOf, (path, launch) -> assertFalse(launch.onDevice(), path)));
    }

    private static List<String> leniently(Runnable action) {
        return Warnings.during(() -> Properties.with("jcl.strict", "false", action));
    }

    @Test
    void beforeAnyStore() {
        handsBackItems(d -> i -> {
            d.visitIfRare(i);
            d.out[i] = d.in[i] * 3;
        });
    }

    @Test
    void aLaunchFindsNoMarksFromThoseBeforeIt() {
        Forced.set(Forced.COPIES);
        Data data = new Data();
        int[] likeMarks = new int[ITEMS / Integer.SIZE];
        int[] rareItems = {-1, -1, 5, 700, -1, 31, -1, 999};
        for (int turn = 0; turn < 2 * rareItems.length; turn++) {
            int rare = rareItems[turn % rareItems.length];
            IntStream.range(0, ITEMS).forEach(i -> data.isRare[i] = i == rare);
            if (turn >= rareItems.length) {
                device.forEach(likeMarks.length, i -> likeMarks[i] = -1);
            }
            assertEquals(rare < 0 ? 0 : 1, device.forEach(ITEMS, data::visitIfRare).itemsInJava(), "turn " + turn);
        }
    }

    @Test
    void afterAStoreThatIsRepeated() {
        handsBackItems(d -> i -> {
            for (int k = 0; k < WIDTH; k++) {
                d.wide[i * WIDTH + k] = d.in[i] + k;
            }
            d.visitIfRare(i);
        });
    }

    @Test
    void afterAStoreOverAValueThatOnlyJavaUses() {
        handsBackItems(d -> i -> {
            int old = d.out[i];
            d.out[i] = i;
            if (d.isRare[i]) {
                d.visit(i);
                d.cells[i].value += old;
            }
        });
    }

    @Test
    void afterAStoreOverAValueThatOnlyTextUses() {
        handsBackItems(d -> i -> {
            String old = "was " + d.cells[i];
            d.cells[i].value = 1000 + i;
            if (d.isRare[i]) {
                d.visit(i);
                d.out[i] = old.hashCode();
            }
        });
    }

    @Test
    void afterAStoreThatAVolatileFlagThenPrevents() {
        Search search = new Search();
        int[] stages = new int[ITEMS];
        Launch launch = device.forEach(ITEMS, i -> {
            if (search.isOver) {
                return;
            }
            stages[i] = 1;
            if (i % 500 == 0) {
                search.isOver = true;
            }
            stages[i] = 2;
        });
        assertEquals(2, launch.itemsInJava());
        assertEquals(0, Arrays.stream(stages).filter(stage -> stage == 1).count());
    }

    @Test
    void afterAStoreThatAnotherItemsFlagThenPrevents() {
        Data data = new Data();
        boolean[] isOver = new boolean[1];
        int[] stages = new int[ITEMS];
        Launch launch = device.forEach(ITEMS, i -> {
            if (isOver[0]) {
                return;
            }
            stages[i] = 1;
            data.visitIfRare(i);
            stages[i] = 2;
            if (i == ITEMS - 2) {
                isOver[0] = true;
            }
        });
        assertTrue(launch.onDevice());
        assertEquals(0, Arrays.stream(stages).filter(stage -> stage == 1).count());
    }

    @Test
    void afterUpdatesOfElementsRowsAndFields() {
        handsBackItems(d -> i -> {
            d.out[i]++;
            if (d.in[i] > 400) {
                d.rows[i][0] += d.out[i];
                d.out[i] *= 3;
                d.table[i][1] -= 2;
            }
            d.cells[i].value *= 2;
            d.buffer.put(i, d.buffer.get(i) + 7);
            d.visitIfRare(i);
            d.out[i] += 5;
        });
    }

    @Test
    void inALoopThatUpdatesOneElementUnderTwoNames() {
        handsBackItems(d -> i -> {
            int other = i * WIDTH + d.in[i] % 2;
            for (int k = 0; k < 5; k++) {
                if (k > 1) {
                    d.wide[i * WIDTH] += k;
                }
                d.wide[other] *= 3;
                if (k == d.in[i] % 5) {
                    d.visitIfRare(i);
                }
            }
        });
    }

    @Test
    void afterAtomicAdditions() {
        handsBackItems(d -> i -> {
            d.counter.incrementAndGet();
            for (int k = 0; k < d.in[i] % 4; k++) {
                Atomics.add(d.totals, i % WIDTH, k + 1);
            }
            d.visitIfRare(i);
        });
    }

    @Test
    void inHandlersAndForOneClassOfReceiver() {
        handsBackItems(d -> {
            Body[] bodies = {i -> d.out[i] -= 1000 / (d.in[i] % 2), d::visit};
            return i -> {
                try {
                    bodies[d.isRare[i] ? 1 : 0].run(i);
                } catch (ArithmeticException e) {
                    d.out[i] += 11;
                } finally {
                    d.cells[i].value++;
                }
            };
        });
    }

    @Test
    void updatesOfManyElementsHandBackTheLaunch() {
        handsBackLaunch(d -> i -> {
            for (int k = 0; k < WIDTH; k++) {
                d.wide[i * WIDTH + k] += k + 1;
                d.buffer.put(i * WIDTH + k, d.buffer.get(i * WIDTH + k) + 2);
            }
            d.rows[i][0]++;
            d.table[i][0]++;
            d.cells[i].value++;
            d.visitIfRare(i);
        });
    }

    @Test
    void aBufferIsRestoredEvenIfAReadOnlyViewHoldsIt() {
        for (int unwritten : new int[] {0, WIDTH}) {
            handsBackLaunch(d -> {
                IntBuffer source = d.buffer.asReadOnlyBuffer();
                IntBuffer target = d.buffer.slice(0, ITEMS * WIDTH - unwritten);
                return i -> {
                    for (int k = i * WIDTH; k < (i + 1) * WIDTH; k++) {
                        int value = source.get(k);
                        if (k < target.limit()) {
                            target.put(k, value + 2);
                        }
                    }
                    d.visitIfRare(i);
                };
            });
        }
    }

    @Test
    void undoingALaunchLeavesWhatItCannotWriteToOtherThreads() throws InterruptedException {
        Data d = new Data();
        Arrays.fill(d.wide, 0);
        int[] count = {0};
        AtomicBoolean isOver = new AtomicBoolean();
        Thread other = new Thread(() -> {
            for (; !isOver.get(); count[0]++) {
                d.rows[ITEMS - 1][0]++;
                d.table[ITEMS - 1][0]++;
                d.wide[d.wide.length - 1]++;
                LockSupport.parkNanos(10_000);
            }
        });
        other.start();
        try {
            for (int round = 0; round < 30; round++) {
                assertThrows(FallbackException.class, () -> device.forEach(ITEMS / 2, i -> {
                    for (int k = 0; k < WIDTH; k++) {
                        d.wide[i * WIDTH + k] += k + 1;
                    }
                    d.rows[i][0]++;
                    d.table[i][0]++;
                    d.visitIfRare(i);
                }));
            }
        } finally {
            isOver.set(true);
        }
        other.join();
        assertEquals(List.of(count[0], count[0], count[0]),
            List.of(d.rows[ITEMS - 1][0], d.table[ITEMS - 1][0], d.wide[d.wide.length - 1]));
        assertEquals(List.of(0, 0, 0), List.of(d.rows[0][0], d.table[0][0], d.wide[0]));
    }

    @Test
    void anAtomicWhoseResultIsUsedHandsBackTheLaunch() {
        handsBackLaunch(d -> i -> {
            d.wide[d.counter.getAndIncrement()]++;
            d.visitIfRare(i);
        });
    }

    @Test
    void inThreeDimensions() {
        Data data = new Data();
        Launch launch = device.forEach(5, 20, 10, (x, y, z) -> {
            int i = x + 5 * (y + 20 * z);
            data.out[i] = i;
            data.visitIfRare(i);
        });
        assertEquals(RARE_ITEMS, launch.itemsInJava());
        assertArrayEquals(IntStream.range(0, ITEMS).map(i -> data.isRare[i] ? i + 1 : 0).toArray(), data.visits);
    }

    @Test
    void aDimensionThatOnlyJavaUsesIsNotLost() {
        Data data = new Data();
        leniently(() -> device.forEach(10, 3, (x, y) -> {
            if (data.isRare[x]) {
                data.visit(y);
            }
        }));
        assertEquals(3, Arrays.stream(data.visits).filter(visits -> visits > 0).count());
    }

    @Test
    void reductionsCountEachTermOnce() {
        Data data = new Data();
        long[] sum = new long[1];
        leniently(() -> sum[0] = device.sumLong(ITEMS, i -> {
            data.cells[i].value++;
            data.visitIfRare(i);
            return data.cells[i].value;
        }));
        assertEquals(6 * ITEMS, sum[0]);
        assertArrayEquals(IntStream.range(0, ITEMS).map(i -> data.isRare[i] ? data.out[i] + 1 : 0).toArray(),
            data.visits);
    }

    @Test
    void aKernelWithBarriersHandsBackTheLaunch() {
        Data data = new Data();
        Kernel reverse = new Kernel() {
            @Local
            private final int[] group = new int[WIDTH];

            @Override
            public void run() {
                group[getLocalId(0)] = data.wide[getGlobalId(0)];
                data.visitIfRare(getGlobalId(0));
                barrier();
                data.wide[getGlobalId(0)] = group[WIDTH - 1 - getLocalId(0)];
            }
        };
        int[] before = data.wide.clone();
        leniently(() -> assertFalse(device.execute(reverse, Range.of(ITEMS).groupSize(WIDTH)).onDevice()));
        assertArrayEquals(IntStream.range(0, before.length).map(i -> before[i < ITEMS ? i ^ 3 : i]).toArray(),
            data.wide);
    }

    @Test
    void javasExceptionComesOut() {
        int[] values = new int[ITEMS];
        values[77] = 1;
        Exception thrown = assertThrows(NumberFormatException.class, () -> device.forEach(ITEMS, i -> {
            if (values[i] != 0) {
                synchronized (values) {
                    Integer.parseInt("x" + i);
                }
            }
        }));
        assertTrue(thrown.getMessage().contains("x77"));
        assertEquals("thrown by item 77", thrown.getSuppressed()[0].getMessage());
    }

    @Test
    void manyItemsAreAFallback() {
        Data data = new Data();
        Body body = data::visitIfRare;
        Arrays.fill(data.isRare, false);
        Arrays.fill(data.isRare, 0, ITEMS / 8, true);
        assertEquals(ITEMS / 8, device.forEach(ITEMS, body).itemsInJava());
        data.isRare[ITEMS / 8] = true;
        List<String> warnings = leniently(() -> {
            assertEquals(ITEMS / 8 + 1, device.forEach(ITEMS, body).itemsInJava());
            assertFalse(device.forEach(ITEMS, body).onDevice());
        });
        assertEquals(1, warnings.size());
        assertTrue(warnings.get(0).contains("synchronized"), warnings.get(0));
        assertThrows(FallbackException.class, () -> device.forEach(ITEMS, body));
        assertEquals(4 * (1 + data.out[0]), data.visits[0]);
    }

    static final class Lazy {
        private int[] table;

        int at(int index) {
            if (table == null) {
                table = IntStream.range(0, 16).toArray();
            }
            return table[index & 15];
        }
    }

    @Test
    void whatJavaInitialisedIsThereForTheNextLaunch() {
        Lazy lazy = new Lazy();
        int[] out = new int[ITEMS];
        Body body = i -> out[i] = i % 500 == 3 ? lazy.at(i) : -1;
        assertEquals(2, device.forEach(ITEMS, body).itemsInJava());
        assertEquals(0, device.forEach(ITEMS, body).itemsInJava());
        assertEquals(503 & 15, out[503]);
    }
}
