package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Local;
import jcl.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class KernelTest {
    /** Turns each group end for end, twice over, through local memory. */
    static class Mirror extends Kernel {
        final int[] out;
        @Local
        final int[] shared;

        Mirror(Range range) {
            out = new int[(int) range.items()];
            shared = new int[range.localSize(0) * range.localSize(1) * range.localSize(2)];
        }

        @Override
        public void run() {
            int place = (getLocalId(2) * getLocalSize(1) + getLocalId(1)) * getLocalSize(0) + getLocalId(0);
            int index = (getGlobalId(2) * getGlobalSize(1) + getGlobalId(1)) * getGlobalSize(0) + getGlobalId(0);
            int group = (getGroupId(2) * getNumGroups(1) + getGroupId(1)) * getNumGroups(0) + getGroupId(0);
            shared[place] = group * 1000 + place;
            barrier();
            int opposite = shared[shared.length - 1 - place];
            barrier();
            shared[place] = opposite + 1;
            barrier();
            out[index] += shared[shared.length - 1 - place] + opposite;
        }

        /** The two values that an item adds are of opposite places, so their sum is the same for the whole group. */
        static int[] expected(Range range) {
            int last = range.localSize(0) * range.localSize(1) * range.localSize(2) - 1;
            return IntStream.range(0, (int) range.items()).map(index -> {
                int group = 0;
                int groups = 1;
                int rest = index;
                for (int d = 0; d < 3; d++) {
                    group += rest % range.globalSize(d) / range.localSize(d) * groups;
                    groups *= range.globalSize(d) / range.localSize(d);
                    rest /= range.globalSize(d);
                }
                return 2000 * group + last + 1;
            }).toArray();
        }
    }

    static class Counter extends Kernel {
        int[] visits;

        @Override
        public void run() {
            visits[getGlobalId(1) * getGlobalSize(0) + getGlobalId()]++;
        }
    }

    static class Racer extends Kernel {
        int total;

        @Override
        public void run() {
            total += getGlobalId();
        }
    }

    @OnDeviceAndInJava
    void groupsShareLocalArraysAcrossBarriers(Device device) {
        for (Range range : List.of(Range.of(96).groupSize(8), Range.of(8), Range.of(12, 4).groupSize(4, 2),
            Range.of(4, 4, 4).groupSize(2, 2, 2), Range.of(5).groupSize(1))) {
            Mirror mirror = new Mirror(range);
            device.execute(mirror, range);
            assertArrayEquals(Mirror.expected(range), mirror.out, range.toString());
            assertArrayEquals(new int[mirror.shared.length], mirror.shared, "the Java array only gives the size");
        }
    }

    @OnDeviceAndInJava
    void everyItemRunsOnceWhateverTheGroupSize(Device device) {
        Counter counter = new Counter();
        for (Range range : List.of(Range.of(0), Range.of(1), Range.of(1009), Range.of(37, 11).groupSize(16, 16))) {
            counter.visits = new int[(int) range.items()];
            device.execute(counter, range);
            assertTrue(Arrays.stream(counter.visits).allMatch(count -> count == 1), range.toString());
        }
    }

    @OnDeviceAndInJava
    void aKernelThatSeesItsGroupNeedsWholeGroups(Device device) {
        Range range = Range.of(10).groupSize(4);
        String message =
            assertThrows(IllegalArgumentException.class, () -> device.execute(new Mirror(range), range)).getMessage();
        assertTrue(message.contains("10 in groups of 4"), message);
    }

    @OnDeviceAndInJava
    void writingAnOwnScalarIsADataRace(Device device) {
        Racer racer = new Racer();
        String message = assertThrows(IllegalStateException.class, () -> device.execute(racer, 4)).getMessage();
        assertTrue(message.contains("KernelTest.java:") && message.contains("total"), message);
        assertEquals(0, racer.total);
    }

    @Test
    void aDataRaceIsReportedEveryTimeHoweverSmallTheLaunch() {
        for (int i = 0; i < 50; i++) {
            assertThrows(IllegalStateException.class, () -> new Racer().execute(2));
        }
    }

    @Test
    void idsExistOnlyInALaunch() {
        assertThrows(IllegalStateException.class, new Racer()::run);
    }

    @OnDeviceAndInJava
    void aLaunchSaysWhatHappened(Device device) {
        Counter counter = new Counter();
        counter.visits = new int[1000];
        Launch launch = device.execute(counter, 1000);
        boolean onDevice = device != Device.java();
        assertSame(launch, Launch.last());
        assertSame(device, launch.device());
        assertEquals(onDevice, launch.onDevice());
        assertEquals(onDevice ? 4000 : 0, launch.bytesUp());
        assertEquals(onDevice ? 4000 : 0, launch.bytesDown());
        assertEquals(onDevice, launch.source().contains("visits"));
        assertEquals("the caller named it", launch.reason());
        assertTrue(launch.totalTime().compareTo(launch.compileTime()) > 0);
    }

    @OnDeviceAndInJava
    void aLaunchKeepsNothingAlive(Device device) throws InterruptedException {
        Counter counter = new Counter();
        counter.visits = new int[1000];
        WeakReference<int[]> array = new WeakReference<>(counter.visits);
        device.execute(counter, 1000);
        counter = null;
        for (int i = 0; i < 50 && array.get() != null; i++) {
            System.gc();
            Thread.sleep(10);
        }
        assertNull(array.get());
    }
}
