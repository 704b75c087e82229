package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;
import jcl.internal.fallback.ParallelLoop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** A lambda that a kernel's item launches has that item's ids, as it has in a plain loop. */
@Timeout(120)
class NestedIdsTest {
    private static final int ITEMS = 3;
    private static final int TERMS = 100;

    private final Device device = Device.all().get(0);

    /** Runs in Java, where its items can make any call. */
    static final class Outer extends Kernel {
        final long[] results = new long[ITEMS];
        final ToLongFunction<Outer> work;

        Outer(ToLongFunction<Outer> work) {
            this.work = work;
        }

        int id() {
            return getGlobalId();
        }

        void await() {
            barrier();
        }

        @Override
        public void run() {
            results[getGlobalId()] = work.applyAsLong(this);
        }
    }

    private static long[] resultsOf(ToLongFunction<Outer> work) {
        Outer outer = new Outer(work);
        Device.java().execute(outer, ITEMS);
        return outer.results;
    }

    private static void assertSumsIds(ToLongFunction<Outer> work) {
        assertArrayEquals(resultsOf(outer -> LongStream.range(0, TERMS).map(i -> outer.id()).sum()), resultsOf(work));
    }

    @Test
    void onANamedDevice() {
        assertSumsIds(outer -> device.sumLong(TERMS, i -> outer.id()));
        assertSumsIds(outer -> {
            long[] ids = new long[TERMS];
            device.forEach(TERMS, i -> ids[i] = outer.id());
            return LongStream.of(ids).sum();
        });
    }

    @Test
    void throughAnArray() {
        assertSumsIds(outer -> {
            Outer[] both = {outer, outer};
            return device.sumLong(TERMS, i -> both[i & 1].id());
        });
    }

    @Test
    void inABatch() {
        assertSumsIds(outer -> {
            long[] ids = new long[TERMS];
            long[] sum = new long[1];
            device.batch().forEach(TERMS, i -> ids[i] = outer.id()).sumLong(TERMS, i -> ids[i], sum).run();
            return sum[0];
        });
    }

    @Test
    void inASubmittedBatch() {
        assertSumsIds(outer -> {
            long[] sum = new long[1];
            device.batch().sumLong(TERMS, i -> outer.id(), sum).submit().join();
            return sum[0];
        });
    }

    @Test
    void whereAutomaticPlacementFindsItsDataOnADevice() {
        assertSumsIds(outer -> {
            long[] ids = new long[TERMS];
            try (Resident kept = device.keep(ids)) {
                Parallel.forEach(TERMS, i -> ids[i] = outer.id());
                kept.pull(ids);
            }
            return LongStream.of(ids).sum();
        });
    }

    @Test
    @ExtendWith(Strict.class)
    void aLambdaThatOnlyReadsTheKernelsFieldsStaysOnTheDevice() {
        assertSumsIds(outer -> {
            int id = outer.id();
            long sum = device.sumLong(TERMS, i -> id + outer.results.length - ITEMS);
            assertTrue(Launch.last().onDevice());
            return sum;
        });
    }

    @Test
    void inAFewItemsThatAreHandedBack() {
        assertSumsIds(outer -> {
            int id = outer.id();
            long[] ids = new long[TERMS];
            device.forEach(TERMS, i -> ids[i] = i == 7 ? outer.id() : id);
            return LongStream.of(ids).sum();
        });
        assertSumsIds(outer -> {
            int id = outer.id();
            return device.sumLong(TERMS, i -> i == 7 ? outer.id() : id);
        });
    }

    @Test
    void thereAreNoneOutsideAKernel() {
        Outer idle = new Outer(null);
        int[] ids = new int[TERMS];
        for (Device where : new Device[] {Device.java(), device}) {
            assertThrows(IllegalStateException.class, () -> where.forEach(TERMS, i -> ids[i] = idle.id()));
            assertThrows(IllegalStateException.class, () -> where.forEach(TERMS, i -> ids[i] = i == 7 ? idle.id() : 0));
            assertThrows(IllegalStateException.class, () -> where.sumLong(TERMS, i -> idle.id()));
            assertThrows(IllegalStateException.class, () -> where.forEach(TERMS, i -> idle.await()));
        }
    }

    static final class Helped extends Kernel {
        final int[] results = new int[TERMS];
        final Helper helper = new Helper();
        final Helper[] helpers = {new Helper(), new Helper()};

        final class Helper {
            int id() {
                return getGlobalId();
            }
        }

        @Override
        public void run() {
            int id = helper.id();
            results[id] = helpers[id & 1].id() + new Helper().id();
        }
    }

    @Test
    @ExtendWith(Strict.class)
    void helpersOfTheLaunchedKernelStayOnTheDevice() {
        Helped expected = new Helped();
        Helped actual = new Helped();
        Device.java().execute(expected, TERMS);
        assertEquals(0, device.execute(actual, TERMS).itemsInJava());
        assertArrayEquals(expected.results, actual.results);
    }

    static final class Squares extends Kernel {
        final int[] results = new int[TERMS];

        @Override
        public void run() {
            results[getGlobalId()] = getGlobalId() * getGlobalId() + getGlobalSize();
        }
    }

    static final class Composed extends Kernel {
        final Squares part = new Squares();

        @Override
        public void run() {
            part.run();
            part.results[getGlobalId()]++;
        }
    }

    @Test
    @ExtendWith(Strict.class)
    void aKernelMayRunAnotherAsItsPart() {
        Composed expected = new Composed();
        Composed actual = new Composed();
        Device.java().execute(expected, TERMS);
        assertEquals(0, device.execute(actual, TERMS).itemsInJava());
        assertArrayEquals(expected.part.results, actual.part.results);
    }

    @Test
    void onThePoolsThreads() {
        int[] ids = {-1, -1};
        onTwoThreads((outer, i) -> ids[i] = outer.id());
        assertEquals(0, ids[0] | ids[1]);
    }

    @Test
    void onlyTheItemsOwnThreadMayWaitAtItsBarrier() {
        assertThrows(IllegalStateException.class, () -> onTwoThreads((outer, i) -> outer.await()));
    }

    private static void onTwoThreads(ObjIntConsumer<Outer> body) {
        assumeTrue(ParallelLoop.THREADS > 1);
        CountDownLatch started = new CountDownLatch(2);
        Device.java().execute(new Outer(outer -> Device.java().sumLong(2, i -> {
            meet(started);
            body.accept(outer, i);
            return 0;
        })), 1);
    }

    private static void meet(CountDownLatch started) {
        started.countDown();
        try {
            assertTrue(started.await(60, TimeUnit.SECONDS));
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
