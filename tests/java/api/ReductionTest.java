package api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import org.junit.jupiter.api.Test;

class ReductionTest {
    /** Around each size at which a run, a block or the tree changes its shape. */
    private static final int[] SIZES = {0, 1, 2, 255, 256, 257, 1000, 65_536, 65_537, 200_003, 2_200_001};
    private static final double[] TERMS =
        new Random(1).doubles(SIZES[SIZES.length - 1]).map(x -> Math.scalb(x - 0.5, (int) (x * 1e6) % 40)).toArray();

    /** The documented order, as plainly as it can be written. */
    private static double inOrder(int size, boolean isSum, Parallel.DoubleCombiner combiner) {
        int length = Math.min((size + 65_535) / 65_536, isSum ? 256 : 32);
        Map<Integer, Double> runs = new TreeMap<>();
        for (int i = 0; i < size; i++) {
            int run = isSum ? i / (256 * length) * 256 + i % 256 : i / length;
            runs.put(run, combiner.combine(runs.getOrDefault(run, 0.0), TERMS[i]));
        }
        List<Double> values = new ArrayList<>(runs.values());
        while (values.size() > 1) {
            List<Double> pairs = new ArrayList<>();
            for (int i = 0; i < values.size(); i += 2) {
                pairs.add(i + 1 < values.size() ? combiner.combine(values.get(i), values.get(i + 1)) : values.get(i));
            }
            values = pairs;
        }
        return size == 0 ? 0 : values.get(0);
    }

    @OnDeviceAndInJava
    void floatingPointFollowsTheDocumentedOrder(Device device) {
        for (int size : SIZES) {
            assertEquals(inOrder(size, true, Double::sum), device.sumDouble(size, i -> TERMS[i]), "sum of " + size);
            assertEquals(inOrder(size, false, Double::sum), device.reduceDouble(size, 0, i -> TERMS[i], Double::sum),
                "reduce of " + size);
        }
        assertSame(device, Launch.last().device());
    }

    @Test
    void theCallingThreadAloneFollowsItToo() {
        for (int i = 0; i < 20; i++) {
            assertEquals(inOrder(1000, true, Double::sum), Parallel.sumDouble(1000, k -> TERMS[k]));
        }
    }

    @OnDeviceAndInJava
    void reduceKeepsTheTermsInOrder(Device device) {
        // A value is the map x -> high * x + low, and composing such maps does not commute.
        Parallel.LongTerm map = i -> (long) (2 * i + 3) << 32 | i;
        Parallel.LongCombiner compose = (f, g) -> (long) ((int) (f >> 32) * (int) (g >> 32)) << 32
            | (int) f * (int) (g >> 32) + (int) g & 0xffffffffL;
        for (int size : SIZES) {
            assertEquals(IntStream.range(0, size).mapToLong(map::at).reduce(1L << 32, compose::combine),
                device.reduceLong(size, 1L << 32, map, compose), "size " + size);
        }
    }

    @OnDeviceAndInJava
    void sumsAndExtremesOfLongs(Device device) {
        Parallel.LongTerm term = i -> (i + 1) * 0x9e3779b97f4a7c15L;
        for (int size : new int[] {0, 1, 70_001}) {
            var expected = IntStream.range(0, size).mapToLong(term::at).summaryStatistics();
            assertEquals(expected.getSum(), device.sumLong(size, term));
            assertEquals(expected.getMin(), device.minLong(size, term));
            assertEquals(expected.getMax(), device.maxLong(size, term));
        }
    }

    @OnDeviceAndInJava
    void extremesOfDoublesTreatZerosAndNanAsMathDoes(Device device) {
        double[] values = {0.0, -0.0, 0.0, Double.NaN, 5};
        Parallel.DoubleTerm term = i -> values[i];
        assertEquals(Double.POSITIVE_INFINITY, device.minDouble(0, term));
        assertEquals(Double.NEGATIVE_INFINITY, device.maxDouble(0, term));
        assertEquals(-0.0, device.minDouble(3, term));
        assertEquals(0.0, device.maxDouble(3, term));
        assertEquals(Double.NaN, device.minDouble(5, term));
        assertEquals(Double.NaN, device.maxDouble(5, term));
    }

    @OnDeviceAndInJava
    void theLargestSizeDoesNotOverflow(Device device) {
        assertEquals((1L << 30) * (Integer.MAX_VALUE - 2) + 1, device.sumLong(Integer.MAX_VALUE, i -> i));
    }
}
