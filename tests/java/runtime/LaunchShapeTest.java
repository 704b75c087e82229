package runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static runtime.OnDevice.checked;
import static runtime.OnDevice.requireEach;

import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.Launch;
import jcl.Local;
import jcl.Range;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import support.Properties;

/** Every item runs once, whatever the shape of the range, and groups stay within what the device can bear. */
class LaunchShapeTest {
    @AfterEach
    void forceNothing() {
        Forced.set();
    }

    @ParameterizedTest
    @CsvSource({"1,1,1", "7,1,1", "100003,1,1", "1,1009,1", "131,67,1", "2,70001,1", "1,1,13", "33,5,17"})
    void everyItemRunsOnce(int width, int height, int depth) {
        int[] visits = new int[width * height * depth];
        Forced[][] settings = {{}, {Forced.SLICES}, {Forced.LANES}, {Forced.LANES, Forced.SLICES, Forced.COPIES}};
        for (Forced[] setting : settings) {
            Forced.set(setting);
            checked(Device.best().forEach(width, height, depth, (x, y, z) -> visits[(z * height + y) * width + x]++));
        }
        requireEach(visits, i -> settings.length);
    }

    @Test
    void threadsLaunchAtOnceWhileCollectionsRun() {
        Forced.set(Forced.COPIES);
        IntStream.range(0, 8).mapToObj(thread -> OnDevice.onNewThread(() -> squareRepeatedly(1024 << thread)))
            .toList().forEach(CompletableFuture::join);
    }

    private static void squareRepeatedly(int size) {
        int[] numbers = OnDevice.randomInts(size);
        int[] squares = new int[size];
        for (int round = 1; round <= 40; round++) {
            OnDevice.square(numbers, squares);
            if (round % 20 == 0) {
                System.gc();
            }
        }
    }

    /** Its private array lives across a barrier, so a CPU device holds one for each item of the group. */
    static final class Hoarder extends Kernel {
        static final int HOARD = 4096;
        final int[] sums = new int[4096];

        @Override
        public void run() {
            int[] hoard = new int[HOARD];
            for (int i = 0; i < HOARD; i++) {
                hoard[i] = i + getGlobalId();
            }
            barrier();
            sums[getGlobalId()] = hoard[sums[getGlobalId()] & HOARD - 1];
        }
    }

    @Test
    void privateArraysThatFitRunOnTheDevice() {
        Hoarder kernel = new Hoarder();
        checked(Device.best().execute(kernel, Range.of(kernel.sums.length).groupSize(16)));
        requireEach(kernel.sums, i -> i);
    }

    @Test
    void privateArraysTooLargeForTheGroupAreRefused() {
        Hoarder kernel = new Hoarder();
        String reason = strictRefusal(kernel, Range.of(kernel.sums.length).groupSize(4096));
        assertTrue(reason.contains(Device.best().isGpu() ? "the device allows" : "private arrays"), reason);
    }

    static final class Sharer extends Kernel {
        @Local
        final int[] shared = new int[8 << 20];
        final int[] ids = new int[4];

        @Override
        public void run() {
            shared[getLocalId()] = getGlobalId();
            ids[getGlobalId()] = shared[getLocalId()];
        }
    }

    @Test
    void localArraysTooLargeForTheDeviceRunInJava() {
        Sharer kernel = new Sharer();
        Properties.with("jcl.strict", "false", () -> Device.best().execute(kernel, Range.of(4).groupSize(4)));
        assertFalse(Launch.last().onDevice());
        assertTrue(Launch.last().reason().contains("local arrays take 33554432 bytes"), Launch.last().reason());
        assertEquals(3, kernel.ids[3]);
    }

    private static String strictRefusal(Kernel kernel, Range range) {
        return assertThrows(FallbackException.class,
            () -> Properties.with("jcl.strict", "true", () -> Device.best().execute(kernel, range))).getMessage();
    }
}
