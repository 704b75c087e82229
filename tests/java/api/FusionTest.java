package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcl.Batch;
import jcl.Device;
import jcl.Launch;
import jcl.Parallel;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Properties;
import support.Strict;
import support.Warnings;

@ExtendWith(Strict.class)
class FusionTest {
    private static final int SIZE = 1024;

    private final Batch batch = Device.best().batch();
    private final int[] in = IntStream.range(0, SIZE).toArray();
    private final int[] out = new int[SIZE];
    private final int[] early = new int[SIZE];
    private int[] late = new int[SIZE];

    /** A plus for each step that ran inside an earlier one's launch, and a bar for each other. */
    private static String groupsOf(List<Launch> launches) {
        return launches.stream().map(launch -> launch.reason().contains("fused") ? "+" : "|")
            .collect(Collectors.joining());
    }

    private void assertOut(IntUnaryOperator expected) {
        assertArrayEquals(IntStream.range(0, SIZE).map(expected).toArray(), out);
    }

    @Test
    void aChainIsOneKernelThatStoresNoScratch() {
        List<Launch> launches = batch.scratch(early, late).forEach(SIZE, i -> early[i] = in[i] * 3)
            .forEach(SIZE, i -> late[i] = Math.max(early[i], 9)).forEach(SIZE, i -> early[i] = late[i] + in[i])
            .forEach(SIZE, i -> out[i] = early[i] - 1).run();
        assertEquals("|+++", groupsOf(launches));
        assertOut(i -> Math.max(3 * i, 9) + i - 1);
        assertFalse(launches.get(0).source().matches("(?s).*(early|late)\\[.*"), launches.get(0).source());
    }

    @Test
    void scratchIsStoredForALaterStepOrRound() {
        Arrays.fill(early, -1);
        assertEquals("|+|", groupsOf(batch.scratch(early, late).forEach(SIZE, i -> early[i] = in[i] * 3)
            .forEach(SIZE, i -> out[i] = early[i]).forEach(SIZE, i -> out[i] += early[SIZE - 1 - i]).run()));
        assertOut(i -> 3 * (SIZE - 1));

        assertEquals("|||+", groupsOf(Device.best().batch().scratch(late).forEach(SIZE, i -> late[i] = 0)
            .repeat(3, round -> round.forEach(SIZE, i -> out[i] = late[SIZE - 1 - i])
                .forEach(SIZE, i -> late[i] = out[i] + 1).forEach(SIZE, i -> out[i] = late[i])).run()));
        assertOut(i -> 3);
    }

    @Test
    void whatIsNotScratchIsStored() {
        assertEquals("|+", groupsOf(batch.forEach(32, 32, (x, y) -> early[32 * y + x] = x)
            .forEach(32, 32, (x, y) -> out[32 * y + x] = early[32 * y + x] + y).run()));
        assertOut(i -> i % 32 + i / 32);
        assertEquals(31, early[SIZE - 1]);
    }

    @Test
    void itemsThatMeetKeepTheirStepsApart() {
        Function<Integer, List<Launch>> shifted = by -> Device.best().batch()
            .forEach(SIZE - 1, i -> early[i] = in[i] + by).forEach(SIZE - 1, i -> out[i] = early[i + by]).run();
        assertEquals("|+", groupsOf(shifted.apply(0)));
        assertEquals("||", groupsOf(shifted.apply(1)));
        assertOut(i -> i < SIZE - 2 ? i + 2 : 0);
        assertEquals("||",
            groupsOf(batch.forEach(SIZE, i -> out[i] = in[SIZE - 1 - i]).forEach(SIZE, i -> in[i] = 0).run()));
        assertOut(i -> SIZE - 1 - i);
    }

    @Test
    void aFaultNamesItsStepAndNoLaterOneHasRun() {
        batch.forEach(SIZE, i -> early[i] = 1).forEach(SIZE, i -> out[i] = early[i])
            .forEach(SIZE, i -> late[i] = 1 / (in[i] - 700)).forEach(SIZE, i -> out[i]++).forEach(SIZE, i -> out[i]++);
        assertEquals("thrown by item 700 of step 2",
            assertThrows(ArithmeticException.class, batch::run).getSuppressed()[0].getMessage());
        assertOut(i -> 1);
    }

    @Test
    void aReductionEndsAGroup() {
        long[] total = new long[1];
        Parallel.Body fill = i -> early[i] = 2 * in[i];
        try {
            for (Forced[] path : new Forced[][] {{}, {Forced.COPIES}}) {
                Forced.set(path);
                assertEquals("|+|", groupsOf(Device.best().batch().forEach(SIZE, fill)
                    .sumLong(SIZE, i -> early[i], total).forEach(SIZE, i -> out[i] = (int) total[0] + early[i]).run()));
                assertOut(i -> SIZE * (SIZE - 1) + 2 * i);
            }
        } finally {
            Forced.set();
        }
        assertEquals("||", groupsOf(batch.forEach(SIZE, fill).sumLong(SIZE, i -> early[SIZE - 1 - i], total).run()));
    }

    @Test
    void aStepInJavaMayUndoThePlan() {
        Runnable alias = () -> late = early;
        batch.forEach(1, i -> alias.run()).forEach(SIZE, i -> early[i] = in[i])
            .forEach(SIZE, i -> out[i] = late[SIZE - 1 - i]);
        Properties.with("jcl.strict", "false", () -> Warnings.during(() -> assertEquals("|||", groupsOf(batch.run()))));
        assertOut(i -> SIZE - 1 - i);
    }

    @Test
    void twoLongLoopsStayApart() {
        IntUnaryOperator weighted = row -> {
            int sum = 0;
            for (int j = 0; j < SIZE; j++) {
                sum += in[j] * row;
            }
            return sum;
        };
        assertEquals("||+", groupsOf(batch.forEach(SIZE, i -> early[i] = weighted.applyAsInt(i))
            .forEach(SIZE, i -> late[i] = weighted.applyAsInt(1))
            .forEach(SIZE, i -> out[i] = early[i] - late[i]).run()));
        assertOut(i -> SIZE * (SIZE - 1) / 2 * (i - 1));
    }

    private Parallel.Body weighInto(int[] sums, int factor) {
        return row -> {
            int sum = 0;
            for (int j = 0; j < SIZE; j++) {
                sum += in[j] * row * factor;
            }
            sums[row] = sum;
        };
    }

    @Test
    void twoCallsOfOneLongLoopAreFused() {
        assertEquals("|++", groupsOf(batch.forEach(SIZE, weighInto(early, 3)).forEach(SIZE, weighInto(late, 2))
            .forEach(SIZE, i -> out[i] = early[i] - late[i]).run()));
        assertOut(i -> SIZE * (SIZE - 1) / 2 * i);
    }

    @Test
    void aLongRunOfStepsIsCutIntoGroups() {
        Parallel.Body count = i -> out[i]++;
        IntStream.range(0, 10).forEach(step -> batch.forEach(SIZE, count));
        assertTrue(groupsOf(batch.run()).matches("\\|\\+{7}\\|\\+"));
        assertOut(i -> 10);
    }
}
