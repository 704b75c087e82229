package jcl.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import jcl.Batch;
import jcl.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import support.Strict;

@ExtendWith(Strict.class)
class SequencesTest {
    private static final int[] LENGTHS = {0, 1, 37, SegmentKernel.TILE, 50_021};
    /** Long enough for a group to walk through several tiles. */
    private static final int LARGE = 4_000_037;

    private static int[] random(int length) {
        return new Random(length).ints(length).toArray();
    }

    private static int[] lengthsAndLarge() {
        return IntStream.concat(Arrays.stream(LENGTHS), IntStream.of(LARGE)).toArray();
    }

    @ParameterizedTest
    @EnumSource
    void sumsPrefixes(Route route) {
        for (int length : lengthsAndLarge()) {
            int[] terms = random(length);
            int[] expected = terms.clone();
            Arrays.parallelPrefix(expected, Integer::sum);
            int[] sums = new int[length];
            new Sequences(route.target).prefixSum(terms, sums).prefixSum(terms, terms);
            assertArrayEquals(expected, sums);
            assertArrayEquals(expected, terms);
        }
    }

    @ParameterizedTest
    @EnumSource
    void sortsInts(Route route) {
        Sequences sequences = new Sequences(route.target);
        for (int length : lengthsAndLarge()) {
            int[] keys = random(length);
            int[] extremes = {Integer.MAX_VALUE, Integer.MIN_VALUE, -1, 0};
            for (int i = 0; i < length; i += 3) {
                keys[i] = extremes[keys[i] & 3];
            }
            int[] expected = Arrays.stream(keys).sorted().toArray();
            sequences.sort(keys);
            assertArrayEquals(expected, keys);
        }
    }

    @ParameterizedTest
    @EnumSource
    void sortsFloats(Route route) {
        float[] specials = {0f, -0f, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, Float.intBitsToFloat(-1)};
        for (int length : LENGTHS) {
            int[] bits = random(length);
            float[] values = new float[length];
            for (int i = 0; i < length; i++) {
                values[i] = i % 4 == 0 ? specials[i % specials.length] : Float.intBitsToFloat(bits[i]);
            }
            float[] expected = values.clone();
            Arrays.sort(expected);
            new Sequences(route.target).sort(values);
            assertArrayEquals(expected, values);
        }
    }

    @ParameterizedTest
    @EnumSource
    void filtersInOrderAndLeavesTheRest(Route route) {
        for (int length : LENGTHS) {
            int[] values = random(length);
            int[] passing = Arrays.stream(values).filter(value -> value % 3 == 0).toArray();
            int[] kept = values.clone();
            int[] count = {-1};
            new Sequences(route.target).filter(values, value -> value % 3 == 0, kept, count);
            assertEquals(passing.length, count[0]);
            assertArrayEquals(passing, Arrays.copyOf(kept, count[0]));
            assertEquals(-1, Arrays.mismatch(values, count[0], length, kept, count[0], length));
        }
    }

    @ParameterizedTest
    @EnumSource
    void filtersFloats(Route route) {
        float[] kept = new float[5];
        int[] count = new int[1];
        new Sequences(route.target).filter(new float[] {2, -1, Float.NaN, 0.5f, 0}, value -> value > 0, kept, count);
        assertArrayEquals(new float[] {2, 0.5f, 0, 0, 0}, kept);
        assertEquals(2, count[0]);
    }

    @Test
    void runsAsStepsOfABatch() {
        int[] values = new int[4];
        Batch batch = Device.best().batch().forEach(values.length, i -> values[i] = 10 - 3 * i);
        Sequences.in(batch).sort(values).prefixSum(values, values);
        assertArrayEquals(new int[4], values);
        batch.submit().join();
        assertArrayEquals(new int[] {1, 5, 12, 22}, values);
    }

    @Test
    void namesSizesThatDoNotFit() {
        Sequences sequences = Sequences.on(Device.best());
        int[] values = {1, 2, 3};
        assertEquals("3 terms do not give 2 sums",
            assertThrows(IllegalArgumentException.class, () -> sequences.prefixSum(values, new int[2])).getMessage());
        assertThrows(IllegalArgumentException.class, () -> sequences.filter(values, v -> true, new int[2], new int[1]));
        assertThrows(IllegalArgumentException.class, () -> sequences.filter(values, v -> true, new int[3], new int[0]));
        assertThrows(IllegalArgumentException.class, () -> sequences.filter(values, v -> true, values, new int[1]));
    }
}
