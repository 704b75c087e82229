package programs;

import jcl.Device;

/** For each query, the index of the nearest point in 16 dimensions. */
final class Nearest extends Program {
    final int queries = 2048 / SHRINK, count = 65_536 / SHRINK, size = 16;
    final float[] query = floats(queries * size, 27), points = floats(count * size, 28);
    final int[] nearest = new int[queries];

    @Override
    Object[] arrays() {
        return new Object[] {nearest, query, points};
    }

    @Override
    void run(Device device) {
        device.forEach(queries, q -> {
            float least = Float.POSITIVE_INFINITY;
            int best = -1;
            for (int p = 0; p < count; p++) {
                float distance = 0;
                for (int d = 0; d < size; d++) {
                    float difference = query[q * size + d] - points[p * size + d];
                    distance += difference * difference;
                }
                if (distance < least) {
                    least = distance;
                    best = p;
                }
            }
            nearest[q] = best;
        });
    }
}
