package com.aparapi;

/** Chooses and checks the work-groups of ranges. */
final class GroupShapes {
    /** The most items that can wait at one barrier. */
    static final int MAX_ITEMS = 8192;

    private GroupShapes() {
    }

    /** The divisors of the sizes with the largest product within the limits and, of those, the smallest sum. */
    static int[] largest(int width, int height, int depth, int limit, int[] sideLimits) {
        int[] best = {1, 1, 1};
        for (int z = divisor(depth, Math.min(limit, sideLimits[2])); z > 0; z = divisor(depth, z - 1)) {
            for (int y = divisor(height, Math.min(limit / z, sideLimits[1])); y > 0; y = divisor(height, y - 1)) {
                int x = divisor(width, Math.min(limit / z / y, sideLimits[0]));
                if (isBetter(x, y, z, best)) {
                    best = new int[] {x, y, z};
                }
            }
        }
        return best;
    }

    /** Whether the range is made of whole groups. If it is not, only a kernel that cannot see its group may run. */
    static boolean divides(Range range) {
        for (int dimension = 0; dimension < 3; dimension++) {
            int group = range.getLocalSize(dimension);
            if (group < 1 || range.getGlobalSize(dimension) % group != 0) {
                return false;
            }
        }
        return true;
    }

    /** Whether the range's groups can each run as one, as barriers and local arrays need. */
    static boolean canRun(Range range) {
        return divides(range)
                && (double) range.getLocalSize(0) * range.getLocalSize(1) * range.getLocalSize(2) <= MAX_ITEMS;
    }

    static String tooLarge(Range range) {
        return "a group can have at most " + MAX_ITEMS + " items, but the range is " + range;
    }

    static IllegalArgumentException uneven(Range range) {
        return new IllegalArgumentException("the kernel uses its group, so the local size must divide the global size, "
                + "but the range is " + range + "; round the global size up and let the extra items skip their work");
    }

    /** The largest divisor of the size that is within the limit. An empty size has only 1. */
    private static int divisor(int size, int limit) {
        int candidate = Math.min(Math.max(size, 1), limit);
        while (candidate > 1 && size % candidate != 0) {
            candidate--;
        }
        return candidate;
    }

    private static boolean isBetter(int x, int y, int z, int[] best) {
        int gain = x * y * z - best[0] * best[1] * best[2];
        int sum = x + y + z;
        int bestSum = best[0] + best[1] + best[2];
        return gain > 0 || gain == 0 && (sum < bestSum || sum == bestSum && x <= best[0]);
    }
}
