package reports;

import com.aparapi.Range;
import java.util.Arrays;

/** A running maximum per work-group, with barriers between nested loops and conditions, is right. */
final class GroupScan implements Runnable {
    static final int N = 512, GROUP = 32;

    static class Subject extends Witness {
        final int[] data = new int[N];
        @Local final int[] tile = new int[GROUP];

        @Override
        public void run() {
            noteRanInJava();
            int me = getLocalId();
            tile[me] = data[getGlobalId()];
            for (int reach = 1; reach < GROUP; reach *= 2) {
                localBarrier();
                int best = tile[me];
                if (me >= reach) {
                    if (tile[me - reach] > best) {
                        best = tile[me - reach];
                    }
                }
                localBarrier();
                tile[me] = best;
            }
            data[getGlobalId()] = tile[me];
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        int[] want = new int[N];
        for (int i = 0; i < N; i++) {
            k.data[i] = i * 7919 % 1009;
            want[i] = i % GROUP == 0 ? k.data[i] : Math.max(want[i - 1], k.data[i]);
        }
        k.execute(Range.create(N, GROUP));
        if (!Arrays.equals(want, k.data)) {
            throw new AssertionError("running maxima differ from Java's");
        }
        k.expectDevice();
    }
}
