package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** The API's parts used together, as a first program would. */
@ExtendWith(Strict.class)
class OverviewTest {
    private static int luma(int rgb) {
        return (77 * (rgb >> 16 & 0xff) + 150 * (rgb >> 8 & 0xff) + 29 * (rgb & 0xff)) >> 8;
    }

    @Test
    void aPictureGoesThroughALoopAReductionAndABatchWhileResident() {
        int width = 61;
        int size = width * 47;
        int[] rgb = new Random(1).ints(size).toArray();
        int[] gray = new int[size];
        int[] edges = new int[size];
        int[] expected = Arrays.stream(rgb).map(OverviewTest::luma).toArray();
        try (Resident data = Device.best().keep(gray)) {
            Parallel.forEach(width, size / width, (x, y) -> gray[y * width + x] = luma(rgb[y * width + x]));
            assertEquals(Arrays.stream(expected).filter(value -> value > 127).count(),
                Parallel.sumLong(size, i -> gray[i] > 127 ? 1 : 0));
            assertTrue(Launch.last().onDevice() && Launch.last().bytesUp() < size);
            Device.best().batch().forEach(size - 1, i -> edges[i] = gray[i + 1] - gray[i])
                .forEach(size, i -> edges[i] = Math.abs(edges[i])).submit().join();
            data.pull(gray);
            assertArrayEquals(expected, gray);
        }
        assertArrayEquals(
            IntStream.range(0, size).map(i -> Math.abs(expected[Math.min(i + 1, size - 1)] - expected[i])).toArray(),
            edges);
    }
}
