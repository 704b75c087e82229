package jcl.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jcl.Device;
import jcl.Launch;
import org.junit.jupiter.api.Test;

/** Placement is only as good as the planner's count of operations. */
class WorkTest {
    @Test
    void aReductionCountsEachTermOnce() {
        for (int size : new int[] {1 << 16, 1 << 20}) {
            assertEquals((long) size * (size - 1) / 2, Device.best().sumLong(size, i -> i));
            double perTerm = ((LaunchReport) Launch.last()).work() / size;
            assertTrue(perTerm > 1 && perTerm < 200, perTerm + " operations for each of " + size + " terms");
        }
    }
}
