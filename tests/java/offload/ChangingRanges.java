package offload;

import java.util.List;
import jcl.Offload;

/** Loops whose ranges read what they write, or throw. See {@link Outcome} for the arguments. */
public final class ChangingRanges {
    private int limit = 1;

    private ChangingRanges() {
    }

    private int limit() {
        return limit;
    }

    @Offload
    private static int work(int[] queue, int[] tail) {
        for (int i = 0; i < queue.length; i++) {
            queue[i] += tail[1];
        }
        int head = 0;
        for (; head < tail[0]; head++) {
            queue[head] = -1;
            tail[0] = Math.min(tail[0] + 1, 5);
        }
        for (int i = 0; i < queue.length; i++) {
            queue[i] *= tail[1];
        }
        return head;
    }

    public static int aQueueGrowsFromOneElement(int[] queue) {
        return work(queue, new int[] {1, 2});
    }

    @Offload
    public static void anInnerBoundGrowsFromOne(int[] a) {
        a[0] = 1;
        for (int y = 0; y < 1; y++) {
            for (int x = 0; x < a[0]; x++) {
                a[0] = Math.min(a[0] + 1, 5);
            }
        }
    }

    @Offload
    public static int aCalledBoundGrowsFromOne() {
        ChangingRanges ranges = new ChangingRanges();
        for (int y = 0; y < 1; y++) {
            for (int x = 0; x < ranges.limit(); x++) {
                ranges.limit = Math.min(ranges.limit + 1, 5);
            }
        }
        return ranges.limit;
    }

    @Offload
    public static void anUnusedCounterStartsAtAWrittenElement(int[] a) {
        a[5] = 0;
        for (int y = 0; y < a.length; y++) {
            for (int x = a[5]; x < 1; x++) {
                a[y] = 1;
            }
        }
    }

    @Offload
    public static void bothEndsOfAnInnerRangeThrow(int[] a, int n) {
        List<List<Integer>> none = List.of();
        for (int y = 0; y < n; y++) {
            for (int x = a[0] / (n - n); x < none.get(0).size(); x++) {
                a[y * n + x] = 1;
            }
        }
    }
}
