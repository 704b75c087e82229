package programs;

import java.util.Arrays;
import java.util.SplittableRandom;
import jcl.Device;
import jcl.FastMath;

/** Ten rounds on a graph where a few vertices have most of the edges. */
final class PageRank extends Program {
    final int n = (1 << 20) / SHRINK / SHRINK;
    final int[] start = new int[n + 1], source;
    final float[] rank = new float[n], next = new float[n];

    PageRank() {
        for (int v = 0; v < n; v++) {
            start[v + 1] = start[v] + 8 + n / 4 / (1 + (int) (v * 7919L % n));
        }
        source = new SplittableRandom(10).ints(start[n], 0, n).toArray();
        Arrays.fill(rank, 1);
    }

    @Override
    Object[] arrays() {
        return new Object[] {rank, next, start, source};
    }

    @Override
    double tolerance() {
        return 1e-2;
    }

    @Override
    @FastMath
    void run(Device device) {
        float share = 0.85f * n / source.length;
        for (int round = 0; round < 10; round++) {
            float[] from = round % 2 == 0 ? rank : next, to = round % 2 == 0 ? next : rank;
            device.forEach(n, v -> {
                float sum = 0;
                for (int e = start[v]; e < start[v + 1]; e++) {
                    sum += from[source[e]];
                }
                to[v] = 0.15f + share * sum;
            });
        }
    }
}
