package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcl.Batch;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Properties;
import support.Strict;
import support.Warnings;

@Timeout(120)
class BatchTest {
    private static final int SIZE = 1000;

    private final int[] in = IntStream.range(0, SIZE).toArray();
    private final int[] middle = new int[SIZE];
    private final int[] out = new int[SIZE];
    private final Parallel.Body twice = i -> middle[i] = 2 * in[i];
    private final Parallel.Body reverse = i -> out[i] += middle[SIZE - 1 - i];

    static final class Account {
        final int number;
        int debt;

        Account(int number) {
            this.number = number;
        }
    }

    static final class Overdrawn extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Account account;

        Overdrawn(Account account) {
            this.account = account;
        }
    }

    static class Append extends Kernel {
        final int[] numbers = new int[4];
        int digit;

        @Override
        public void run() {
            numbers[getGlobalId()] = numbers[getGlobalId()] * 10 + digit;
        }
    }

    private void assertReversed(int factor) {
        assertArrayEquals(IntStream.range(0, SIZE).map(i -> factor * (SIZE - 1 - i)).toArray(), out);
    }

    @OnDeviceAndInJava
    void scratchArraysNeverMove(Device device) {
        List<Launch> launches = device.batch().scratch(middle).forEach(SIZE / 2, twice).forEach(SIZE, twice)
            .forEach(0, twice).forEach(SIZE, reverse).submit().join();
        assertReversed(2);
        assertEquals(4, launches.size());
        long array = device == Device.java() ? 0 : SIZE * Integer.BYTES;
        assertEquals(2 * array, launches.stream().mapToLong(Launch::bytesUp).sum());
        assertEquals(array, launches.stream().mapToLong(Launch::bytesDown).sum());
    }

    @OnDeviceAndInJava
    void aScratchRowMayBeUsedAloneAndWithTheOthers(Device device) {
        int[][] rows = {middle, new int[SIZE]};
        device.batch().scratch(rows).forEach(SIZE, 2, (x, y) -> rows[y][x] = 5 * x).forEach(SIZE, reverse).run();
        assertReversed(5);
    }

    @OnDeviceAndInJava
    void aResidentRowBesideAScratchRowComesBack(Device device) {
        int[][] rows = {middle, out};
        Resident data = device.keep(out);
        try (data) {
            device.batch().scratch(middle).forEach(SIZE, 2, (x, y) -> rows[y][x] = SIZE - 1 - x).run();
        }
        assertReversed(1);
    }

    @OnDeviceAndInJava
    void aKernelIsRecordedWithItsFields(Device device) {
        Append append = new Append();
        Batch batch = device.batch();
        for (append.digit = 1; append.digit <= 3; append.digit++) {
            batch.execute(append, 4);
        }
        batch.submit();
        batch.submit();
        batch.run();
        assertArrayEquals(new int[] {123_123_123, 123_123_123, 123_123_123, 123_123_123}, append.numbers);
    }

    @OnDeviceAndInJava
    void anInnerObjectOfARecordedKernelSeesTheOriginal(Device device) {
        var kernel = new Kernel() {
            int value = 1;
            final IntSupplier inner = () -> value;

            @Override
            public void run() {
                out[getGlobalId()] = 10 * value + inner.getAsInt();
            }
        };
        Batch batch = device.batch().execute(kernel, 1);
        kernel.value = 2;
        assertEquals(device, batch.run().get(0).device());
        assertEquals(12, out[0]);
    }

    @OnDeviceAndInJava
    void aFaultStopsTheLaterSteps(Device device) {
        int[] last = {42};
        CompletableFuture<List<Launch>> done = device.batch().forEach(SIZE, twice).forEach(SIZE, reverse)
            .forEach(SIZE, i -> middle[i] /= i - 5).forEach(SIZE, reverse).forEach(1, i -> last[i] = 0).submit();
        Throwable thrown = assertThrows(ExecutionException.class, done::get).getCause();
        assertEquals(ArithmeticException.class, thrown.getClass());
        assertEquals("thrown by item 5 of step 2", thrown.getSuppressed()[0].getMessage());
        assertReversed(2);
        assertEquals(42, last[0]);
    }

    /** The batch numbers the objects of the second step as those of the first, but only until it ends. */
    @OnDeviceAndInJava
    void anExceptionHoldsTheObjectThatItsItemGaveIt(Device device) {
        Account[] all = IntStream.range(0, 10).mapToObj(Account::new).toArray(Account[]::new);
        for (Account[] some : List.of(Arrays.copyOfRange(all, 1, 9), Arrays.copyOfRange(all, 3, 6))) {
            Stream.of(all).forEach(account -> account.debt = 0);
            Batch batch = device.batch().forEach(all.length, i -> all[i].debt += i).forEach(some.length, i -> {
                if (some[i].debt == 4) {
                    throw new Overdrawn(some[i]);
                }
            });
            assertEquals(4, assertThrows(Overdrawn.class, batch::run).account.number);
        }
    }

    @Test
    @ExtendWith(Strict.class)
    void aStepMayFallBackBetweenOthers() {
        Properties.with("jcl.strict", "false", () -> Warnings.during(() -> {
            List<Launch> launches = Device.best().batch().scratch(middle).forEach(SIZE, twice)
                .forEach(SIZE, i -> middle[i] += Integer.parseInt("" + i)).forEach(SIZE, reverse).submit().join();
            assertEquals(List.of(true, false, true), launches.stream().map(Launch::onDevice).toList());
        }));
        assertReversed(3);
    }

    @Test
    @ExtendWith(Strict.class)
    void residentArraysStayAfterTheBatch() {
        try (Resident data = Device.best().keep(out)) {
            Device.best().batch().forEach(SIZE, twice).forEach(SIZE, reverse).submit().join();
            assertReversed(0);
            data.pull(out);
            assertReversed(2);
        }
    }

    @Test
    void submitReturnsAtOnceAndACallbackMayWaitForAnotherBatch() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Batch next = Device.best().batch().forEach(SIZE, twice).forEach(SIZE, reverse);
        CompletableFuture<String> thread = Device.java().batch().forEach(1, i -> gate.join()).submit()
            .thenApply(launches -> next.submit().thenApply(later -> Thread.currentThread().getName()).join());
        assertFalse(thread.isDone());
        gate.complete(null);
        assertEquals("jcl-batch", thread.join());
        assertReversed(2);
    }
}
