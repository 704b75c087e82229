package jcl.internal.engine;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import jcl.Device;
import org.junit.jupiter.api.Test;

/** Plays loops of kernels against placement, with made-up times in place of a clock. */
class RunOfCallsTest {
    private static final int ROUNDS = 1000;
    private static final long ITEMS = 1 << 20;

    private final SplittableRandom random = new SplittableRandom(1);

    /**
     * Gives the mean time of a later round. Times are in microseconds, and vary by a tenth. A launch that follows one
     * on the other side takes longer by the penalty.
     */
    private double play(int[] inJava, int[] onDevice, int penalty) {
        List<Placement> kernels = Arrays.stream(inJava).mapToObj(time -> new Placement(1)).toList();
        kernels.forEach(kernel -> kernel.recordEstimate(ITEMS, ITEMS, 0));
        RunOfCalls run = new RunOfCalls();
        long laterHalf = 0;
        boolean wasOnDevice = false;
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < kernels.size(); i++) {
                Placement kernel = kernels.get(i);
                if (round >= 10 * (i + 1)) {
                    kernel.builtFor((NativeDevice) Device.best());
                }
                Candidate choice = kernel.choose(ITEMS, ITEMS, run, new LaunchReport(""));
                boolean isOnDevice = choice.kind().isDevice();
                long time = (isOnDevice ? onDevice : inJava)[i] + (isOnDevice == wasOnDevice ? 0 : penalty);
                kernel.record(choice, ITEMS, time * random.nextInt(900, 1100), run.isSteady());
                laterHalf += round < ROUNDS / 2 ? 0 : time;
                wasOnDevice = isOnDevice;
            }
        }
        return (double) laterHalf / (ROUNDS / 2);
    }

    @Test
    void aLoopComesCloseToTheBetterSide() {
        for (int loop = 0; loop < 100; loop++) {
            int[] inJava = random.ints(1 + random.nextInt(6), 300, 1000).toArray();
            int[] onDevice = random.ints(inJava.length, 300, 300 + random.nextInt(1, 2000)).toArray();
            int penalty = random.nextInt(400);
            double ratio = play(inJava, onDevice, penalty)
                / Math.min(Arrays.stream(inJava).sum(), Arrays.stream(onDevice).sum());
            assertTrue(ratio < 1.2,
                () -> ratio + " for " + Arrays.toString(inJava) + ", " + Arrays.toString(onDevice) + " and " + penalty);
        }
    }

    @Test
    void aLoopChangesSidesWhereThatPays() {
        assertTrue(play(new int[] {400, 9000, 400}, new int[] {3000, 500, 3000}, 200) < 1.1 * 1700);
    }
}
