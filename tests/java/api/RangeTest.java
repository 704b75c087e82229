package api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import jcl.Parallel;
import jcl.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeTest {
    @ParameterizedTest
    @CsvSource({"0, 1", "7, 7", "1000, 250", "1009, 1", "4096, 256"})
    void defaultGroupIsTheLargestDivisorUpTo256(int width, int group) {
        Range range = Range.of(width, 3);
        assertEquals(List.of(group, 1, 1), List.of(range.localSize(0), range.localSize(1), range.localSize(2)));
    }

    @Test
    void describesItself() {
        Range range = Range.of(640, 480).groupSize(16, 8);
        assertEquals("640x480 in groups of 16x8", range.toString());
        assertEquals(2, range.dimensions());
        assertEquals(1, range.globalSize(2));
        assertEquals(1L << 48, Range.of(1 << 16, 1 << 16, 1 << 16).items());
    }

    @Test
    void rejectsImpossibleShapes() {
        List<Executable> attempts = List.of(() -> Range.of(-1), () -> Range.of(1, 1, -1),
            () -> Range.of(1 << 21, 1 << 21, 1 << 21), () -> Range.of(8).groupSize(0),
            () -> Range.of(8).groupSize(2, 2), () -> Range.of(8, 8).groupSize(8193),
            () -> Range.of(8, 8, 8).groupSize(1 << 16, 1 << 16, 1), () -> Parallel.sumLong(-1, i -> i));
        attempts.forEach(attempt -> assertThrows(IllegalArgumentException.class, attempt));
    }
}
