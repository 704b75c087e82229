package compare.workloads;

/** The assignment step of k-means: the nearest of 64 centres to each point of 8 coordinates. */
public final class KMeans extends Workload {
    final int dimensions;
    final int centreCount;
    final float[] points;
    final float[] centres;
    final int[] nearest;

    public KMeans(int n) {
        dimensions = 8;
        centreCount = 64;
        points = floats(n * dimensions, 0, 1);
        centres = floats(centreCount * dimensions, 0, 1);
        nearest = new int[n];
    }

    @Override
    public int width() {
        return nearest.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {points, centres};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {nearest};
    }

    @Override
    public int[] sizes() {
        return new int[] {dimensions, centreCount};
    }

    @Override
    public void item(int i) {
        int best = 0;
        float bestDistance = 1e30f;
        for (int c = 0; c < centreCount; c++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float difference = points[i * dimensions + d] - centres[c * dimensions + d];
                distance += difference * difference;
            }
            if (distance < bestDistance) {
                bestDistance = distance;
                best = c;
            }
        }
        nearest[i] = best;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
