package kernels.workloads;

import java.util.Arrays;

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

    /** The inner loops run over the chunk's points, so they vectorise and each sum keeps its order. */
    @Override
    public void chunk(int from, int to) {
        float[][] coordinates = new float[dimensions][to - from];
        float[] distances = new float[to - from];
        float[] least = new float[to - from];
        for (int d = 0; d < dimensions; d++) {
            for (int i = from; i < to; i++) {
                coordinates[d][i - from] = points[i * dimensions + d];
            }
        }
        Arrays.fill(least, 1e30f);
        for (int c = 0; c < centreCount; c++) {
            Arrays.fill(distances, 0);
            for (int d = 0; d < dimensions; d++) {
                addSquares(distances, coordinates[d], centres[c * dimensions + d]);
            }
            for (int i = 0; i < least.length; i++) {
                if (distances[i] < least[i]) {
                    least[i] = distances[i];
                    nearest[from + i] = c;
                }
            }
        }
    }

    private static void addSquares(float[] distances, float[] coordinates, float centre) {
        for (int i = 0; i < distances.length; i++) {
            float difference = coordinates[i] - centre;
            distances[i] += difference * difference;
        }
    }

    @Override
    public int chunkSize() {
        return 1024;
    }

    @Override
    public int reach(Object array) {
        return array == centres ? EVERYWHERE : 0;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
