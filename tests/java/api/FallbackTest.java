package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcl.Device;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.Launch;
import jcl.Parallel;
import jcl.Range;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.FreshJvm;
import support.Properties;
import support.Strict;
import support.Warnings;

@Timeout(120)
class FallbackTest {
    static class Digits extends Kernel {
        final int[] out = new int[200];

        int digits(int value) {
            return new StringBuilder().append(value).length(); // refused
        }

        @Override
        public void run() {
            out[getGlobalId()] = digits(getGlobalId()); // caller
        }
    }

    /** Cannot be translated, so nothing is known about its barriers until one is reached. */
    static class RefusedMirror extends KernelTest.Mirror {
        RefusedMirror(Range range) {
            super(range);
        }

        @Override
        public void run() {
            Thread.yield();
            super.run();
        }
    }

    /** What a JVM without a device must still do. */
    static final class WithoutDevice {
        public static void main(String[] arguments) {
            assertEquals(List.of(), Device.all());
            assertSame(Device.java(), Device.best());
            Range range = Range.of(64).groupSize(16);
            for (int i = 0; i < 3; i++) {
                KernelTest.Mirror mirror = new KernelTest.Mirror(range);
                assertFalse(mirror.execute(range).onDevice());
                assertArrayEquals(KernelTest.Mirror.expected(range), mirror.out);
            }
            int[] data = new int[100];
            try (Resident kept = Device.best().keep(data)) {
                Device.best().batch().forEach(100, i -> data[i] = i).submit().join();
                kept.pull(data);
            }
            assertEquals(4950, Parallel.sumLong(100, i -> data[i]));
            assertThrows(IllegalStateException.class, () -> new KernelTest.Racer().execute(10));
            System.setProperty("jcl.strict", "true");
            assertThrows(FallbackException.class, () -> Parallel.forEach(1, i -> data[i] = -1));
            assertEquals(0, data[0]);
        }
    }

    @Test
    void aCallFromAnotherPoolStillUsesTheCommonOne() throws Exception {
        ForkJoinPool alone = new ForkJoinPool(1);
        int[] out = new int[1 << 18];
        assertEquals(0, alone.submit(() -> {
            Device.java().forEach(out.length, i -> out[i] = i);
            return alone.getQueuedTaskCount();
        }).get());
        alone.shutdown();
        assertArrayEquals(IntStream.range(0, out.length).toArray(), out);
    }

    @Test
    void oneLineSaysWhereAndWhy() {
        Digits digits = new Digits();
        List<String> warnings = Warnings.during(() -> {
            digits.execute(200);
            Device.best().execute(new Digits(), 200);
        });
        assertArrayEquals(IntStream.range(0, 200).map(i -> i < 10 ? 1 : i < 100 ? 2 : 3).toArray(), digits.out);
        assertFalse(Launch.last().onDevice());
        assertEquals(1, warnings.size(), warnings.toString());
        String warning = warnings.get(0);
        assertEquals(1, warning.lines().count());
        assertTrue(warning.contains("FallbackTest.java:" + Marks.lineOf(FallbackTest.class, "refused")), warning);
        assertTrue(warning.contains("run(FallbackTest.java:" + Marks.lineOf(FallbackTest.class, "caller")), warning);
        assertTrue(warning.endsWith(Launch.last().reason()), warning);
    }

    @Test
    @ExtendWith(Strict.class)
    void strictModeThrowsBeforeAnythingRuns() {
        Digits digits = new Digits();
        String message = assertThrows(FallbackException.class, () -> digits.execute(200)).getMessage();
        assertTrue(message.contains("FallbackTest.java:" + Marks.lineOf(FallbackTest.class, "refused")), message);
        assertArrayEquals(new int[200], digits.out);
    }

    @Test
    void barriersWorkInAKernelThatCannotBeTranslated() {
        for (Range range : List.of(Range.of(1024).groupSize(256), Range.of(32), Range.of(8, 12).groupSize(4, 3))) {
            RefusedMirror mirror = new RefusedMirror(range);
            Warnings.during(() -> assertFalse(Device.best().execute(mirror, range).onDevice()));
            assertArrayEquals(KernelTest.Mirror.expected(range), mirror.out, range.toString());
        }
    }

    @Test
    void onlySomeGroupsNeedReachABarrier() {
        int[] written = new int[64];
        int[] seen = new int[64];
        Device.java().execute(new Kernel() {
            @Override
            public void run() {
                Thread.yield();
                written[getGlobalId()]++;
                if (getGroupId() % 3 == 1) {
                    barrier();
                    seen[getGlobalId()] = written[getGlobalId() ^ 3];
                }
            }
        }, Range.of(64).groupSize(4));
        assertArrayEquals(IntStream.range(0, 64).map(i -> 1).toArray(), written);
        assertArrayEquals(IntStream.range(0, 64).map(i -> i / 4 % 3 == 1 ? 1 : 0).toArray(), seen);
    }

    @Test
    void itemsLockTheKernelItself() {
        Set<Object> monitors = ConcurrentHashMap.newKeySet();
        Kernel kernel = new Kernel() {
            @Override
            public synchronized void run() {
                monitors.add(this);
            }
        };
        Device.java().execute(kernel, 10_000);
        assertEquals(Set.of(kernel), monitors);
    }

    @Test
    void anItemMayLaunchAnotherKernel() {
        long[] sums = new long[40];
        Device.java().execute(new Kernel() {
            @Override
            public void run() {
                Digits inner = new Digits();
                Device.java().execute(inner, getGlobalId());
                sums[getGlobalId()] = Arrays.stream(inner.out).sum();
            }
        }, 40);
        assertArrayEquals(LongStream.range(0, 40).map(n -> n + Math.max(0, n - 10)).toArray(), sums);
    }

    @Test
    void anInterruptWaitsUntilTheLaunchHasEnded() {
        Range range = Range.of(64).groupSize(8);
        RefusedMirror mirror = new RefusedMirror(range);
        Thread.currentThread().interrupt();
        Device.java().execute(mirror, range);
        assertTrue(Thread.interrupted());
        assertArrayEquals(KernelTest.Mirror.expected(range), mirror.out);
    }

    @Test
    void withoutOpenCl(@TempDir Path empty) throws Exception {
        String output = FreshJvm.run(WithoutDevice.class,
            Map.of("OCL_ICD_VENDORS", empty.toString(), "JCL_PLACEMENT", "device"));
        assertEquals(1, output.lines().filter(line -> line.contains("Running in Java")).count(), output);
        assertTrue(output.contains("OpenCL"), output);
    }

    @Test
    void withoutTheNativeLibrary(@TempDir Path empty) throws Exception {
        String output = FreshJvm.run(WithoutDevice.class, Map.of(), "-Djcl.library=" + empty.resolve("none.so"));
        assertEquals(1, output.lines().filter(line -> line.contains("native library")).count(), output);
    }

    @Test
    void anUnknownDeviceIsNamedBesideTheRealOnes() {
        List<String> warnings = Warnings.during(
            () -> Properties.with("jcl.device", "abacus", () -> assertEquals(3, Parallel.sumLong(3, i -> i))));
        assertTrue(warnings.get(0).contains("abacus") && warnings.get(0).contains(Device.best().name()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jcl.placement", "jcl.strict"})
    void aMisspeltSettingIsAnError(String name) {
        Properties.with(name, "perhaps", () -> assertTrue(assertThrows(IllegalArgumentException.class,
            () -> Parallel.sumLong(3, i -> i)).getMessage().startsWith(name)));
    }
}
