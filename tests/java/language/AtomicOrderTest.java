package language;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import jcl.Atomics;
import jcl.Device;
import jcl.FallbackException;
import jcl.Launch;
import jcl.Parallel.Body;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Properties;
import support.Strict;
import support.Warnings;

/** The JDK's atomics keep Java's order where a kernel could tell, and cost nothing more where it could not. */
@ExtendWith(Strict.class)
class AtomicOrderTest {
    private static final int ITEMS = 1 << 14;
    private static final int ROUNDS = 20;

    private final AtomicInteger counter = new AtomicInteger();
    private final AtomicLong sum = new AtomicLong();
    private final AtomicIntegerArray cells = new AtomicIntegerArray(2 * ITEMS);
    private final int[] data = new int[ITEMS];
    private final int[] out = new int[4 * ITEMS];

    private static void isFenced(Body body) {
        String source = Device.best().forEach(ITEMS, body).source();
        assertTrue(source.contains("mem_fence"), source);
    }

    private static void isRelaxed(Body body) {
        String source = Device.best().forEach(ITEMS, body).source();
        assertFalse(source.contains("mem_fence"), source);
    }

    private static void runsInJava(Body body) {
        String reason = assertThrows(FallbackException.class, () -> Device.best().forEach(ITEMS, body)).getMessage();
        assertTrue(reason.contains("may wait for another item") && reason.contains("AtomicOrderTest.java:"), reason);
        Properties.with("jcl.strict", "false", () -> Warnings.during(() -> Device.best().forEach(ITEMS, body)));
        assertFalse(Launch.last().onDevice());
    }

    @Test
    void aLockCountsRight() {
        runsInJava(i -> {
            for (int done = 0; done < 4;) {
                if (counter.compareAndSet(0, 1)) {
                    out[0]++;
                    done++;
                    counter.set(0);
                }
            }
        });
        assertEquals(4 * ITEMS, out[0]);
    }

    @Test
    void locksOfOtherShapesCountRight() {
        runsInJava(i -> {
            while (cells.getAndSet(i % 3, 1) != 0) {
                continue;
            }
            out[i % 3]++;
            cells.lazySet(i % 3, 0);
        });
        runsInJava(i -> {
            while (counter.getAndIncrement() != 0) {
                continue;
            }
            out[0]++;
            counter.set(0);
        });
        runsInJava(i -> {
            for (int seen = 1; seen != 0 || !counter.compareAndSet(seen, 1);) {
                seen = counter.get();
            }
            sum.set(sum.get() + 1);
            counter.set(0);
        });
        assertEquals(2 * ITEMS, out[0] + out[1] + out[2]);
        assertEquals(ITEMS, sum.get());
    }

    @Test
    void aLockThatIsOnlyTriedGuardsItsData() {
        for (int round = 0; round < ROUNDS; round++) {
            out[0] = 0;
            Arrays.fill(data, 0);
            isFenced(i -> {
                for (int tries = 0; tries < 20; tries++) {
                    if (counter.compareAndSet(0, 1)) {
                        out[0]++;
                        counter.set(0);
                        data[i]++;
                    }
                }
            });
            assertEquals(IntStream.of(data).sum(), out[0]);
        }
    }

    @Test
    void theLastItemSeesWhatAllWrote() {
        for (int round = 0; round < ROUNDS; round++) {
            int value = round + 1;
            counter.set(0);
            isFenced(i -> {
                // This brings the neighbour's old value into a cache.
                out[i + 1] = data[(i + 64) % ITEMS];
                data[i] = value;
                if (counter.incrementAndGet() == ITEMS) {
                    int total = 0;
                    for (int part : data) {
                        total += part;
                    }
                    out[0] = total;
                }
            });
            assertEquals(value * ITEMS, out[0]);
        }
    }

    @Test
    void theLastItemSeesOtherAtomics() {
        isFenced(i -> {
            sum.addAndGet(3);
            if (counter.incrementAndGet() == ITEMS) {
                out[0] = (int) sum.get();
            }
        });
        isFenced(i -> {
            Atomics.add(data, 0, 5);
            if (counter.decrementAndGet() == 0) {
                out[1] = data[0];
            }
        });
        assertArrayEquals(new int[] {3 * ITEMS, 5 * ITEMS}, Arrays.copyOf(out, 2));
    }

    @Test
    void aFlagPublishesDataAndOneOfTwoSeesTheOther() {
        isFenced(i -> {
            data[i] = i + 1;
            cells.set(i, 1);
            int other = ITEMS - 1 - i;
            out[i] = cells.get(other) == 1 ? data[other] : -1;
        });
        for (int i = 0; i < ITEMS; i++) {
            assertTrue(out[i] == ITEMS - i || out[i] == -1 && out[ITEMS - 1 - i] == i + 1, "item " + i);
        }
    }

    @Test
    void aSearchMayStopAtAFlag() {
        isFenced(i -> {
            for (int k = 0; counter.get() == 0 && k < 8; k++) {
                if (8 * i + k == 1234) {
                    out[0] = i;
                    counter.set(1);
                }
            }
        });
        assertEquals(1234 / 8, out[0]);
    }

    @Test
    void countersNeedNoFence() {
        isRelaxed(i -> {
            data[i] = i;
            counter.incrementAndGet();
            sum.addAndGet(data[i]);
            cells.incrementAndGet(i % 7);
        });
        assertEquals(ITEMS, counter.get());
        assertEquals(ITEMS * (ITEMS - 1L) / 2, sum.get());
    }

    @Test
    void ticketsNeedNoFence() {
        isRelaxed(i -> {
            data[i] += i;
            out[counter.getAndIncrement()] = data[i];
            sum.incrementAndGet();
        });
        isRelaxed(i -> {
            for (int k = 0; k < 3; k++) {
                out[counter.getAndIncrement()] = i;
                Atomics.add(data, k, 1);
            }
        });
        Arrays.sort(out);
        assertArrayEquals(IntStream.range(0, out.length).map(k -> k / 4).toArray(), out);
    }

    @Test
    void aShiftByTheIdIsNoPlaceOfAnItemsOwn() {
        isRelaxed(i -> {
            if (i < 8) {
                data[i << 1] += 1;
                out[counter.getAndIncrement()] = data[i << 1];
            }
        });
        isFenced(i -> {
            if (i % 32 == 1) {
                data[1 << i] += 1;
                out[counter.getAndIncrement()] = data[1 << i];
            }
        });
    }

    @Test
    void aQueueOfWorkNeedsNoFence() {
        isRelaxed(i -> {
            for (int job = counter.getAndIncrement(); job < out.length; job = counter.getAndIncrement()) {
                out[job] = job;
            }
        });
        isRelaxed(i -> {
            for (long job; (job = sum.getAndIncrement()) < out.length;) {
                out[(int) job] *= 2;
            }
        });
        assertArrayEquals(IntStream.range(0, out.length).map(k -> 2 * k).toArray(), out);
    }

    @Test
    void aWaitThatPassesNoDataIsRefusedToo() {
        counter.set(1);
        Body waitsForHost = i -> {
            while (counter.get() == 0) {
                out[i]++;
            }
        };
        String reason = assertThrows(FallbackException.class, () -> Device.best().forEach(ITEMS, waitsForHost))
            .getMessage();
        assertTrue(reason.contains("waits for an atomic") && reason.contains("AtomicOrderTest.java:"), reason);
        isRelaxed(i -> {
            for (int n = i + 1; n > 1 && counter.get() == 1; n /= 2) {
                out[i]++;
            }
        });
        assertEquals(10, out[1023]);
    }

    @Test
    void aRetryIsNoWait() {
        isRelaxed(i -> counter.accumulateAndGet(i, Math::max));
        isFenced(i -> {
            sum.updateAndGet(old -> old + 2);
            for (int k = 0; k < 2; k++) {
                cells.accumulateAndGet(2 * (i % 512) + k, i, Math::max);
            }
        });
        assertEquals(ITEMS - 1, counter.get());
        assertEquals(2 * ITEMS, sum.get());
        assertEquals(ITEMS - 1, cells.get(1023));
    }
}
