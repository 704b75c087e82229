package jcl;

import java.util.Objects;

/**
 * The items of a launch: a box of one to three dimensions and any size, divided into groups. It is immutable.
 *
 * <p>Groups matter only to a kernel that uses barriers, {@link Local} arrays, or local or group ids and sizes. For such
 * a kernel the group size must divide the range's size, or the launch throws {@link IllegalArgumentException}. Other
 * kernels run in whatever shape is fastest.
 */
public final class Range {
    private static final int MAX_DEFAULT_GROUP = 256;
    private static final int MAX_GROUP = 8192;
    private static final int RECENT_BITS = 6;
    /** By a hash of their sizes, so that a repeated launch makes no range. Any thread may replace an entry. */
    private static final Range[] RECENT = new Range[1 << RECENT_BITS];

    private final int dimensions;
    private final int width;
    private final int height;
    private final int depth;
    /** 0 if no group size was given. */
    private final int groupWidth;
    private final int groupHeight;
    private final int groupDepth;
    /** Found on demand, since few kernels need it. Threads that race store the same value. */
    private int defaultGroupWidth;

    private Range(int dimensions, int width, int height, int depth, int groupWidth, int groupHeight, int groupDepth) {
        this.dimensions = dimensions;
        this.width = width;
        this.height = height;
        this.depth = depth;
        this.groupWidth = groupWidth;
        this.groupHeight = groupHeight;
        this.groupDepth = groupDepth;
    }

    /**
     * {@return a range of one dimension}
     *
     * @param width the number of items, 0 or more
     */
    public static Range of(int width) {
        return create(1, width, 1, 1);
    }

    /**
     * {@return a range of two dimensions}
     *
     * @param width the size of dimension 0, along which neighbouring items should use neighbouring elements
     * @param height the size of dimension 1
     */
    public static Range of(int width, int height) {
        return create(2, width, height, 1);
    }

    /**
     * {@return a range of three dimensions, with fewer than 2^63 items}
     *
     * @param width the size of dimension 0
     * @param height the size of dimension 1
     * @param depth the size of dimension 2
     */
    public static Range of(int width, int height, int depth) {
        return create(3, width, height, depth);
    }

    private static Range create(int dimensions, int width, int height, int depth) {
        int slot = ((dimensions * 31 + depth) * 31 + height * 8191 + width) * 0x9e3779b9 >>> Integer.SIZE - RECENT_BITS;
        Range range = RECENT[slot];
        if (range != null && range.dimensions == dimensions && range.width == width && range.height == height
            && range.depth == depth) {
            return range;
        }
        range = new Range(dimensions, width, height, depth, 0, 1, 1);
        if ((width | height | depth) < 0) {
            throw new IllegalArgumentException("a range cannot have a negative size: " + range);
        }
        if (depth > 1 && (long) width * height > Long.MAX_VALUE / depth) {
            throw new IllegalArgumentException("a range must have fewer than 2^63 items: " + range);
        }
        RECENT[slot] = range;
        return range;
    }

    /**
     * {@return this range in groups that are one item high and deep}
     *
     * @param sizeX the size of a group in dimension 0
     */
    public Range groupSize(int sizeX) {
        return groupSize(sizeX, 1, 1);
    }

    /**
     * {@return this range in groups that are one item deep}
     *
     * @param sizeX the size of a group in dimension 0
     * @param sizeY the size of a group in dimension 1
     */
    public Range groupSize(int sizeX, int sizeY) {
        return groupSize(sizeX, sizeY, 1);
    }

    /**
     * {@return this range in groups of the given shape} A group has 1 to 8192 items; most GPUs take at least 256.
     *
     * @param sizeX the size of a group in dimension 0
     * @param sizeY the size of a group in dimension 1
     * @param sizeZ the size of a group in dimension 2
     */
    public Range groupSize(int sizeX, int sizeY, int sizeZ) {
        if (sizeX < 1 || sizeY < 1 || sizeZ < 1 || (double) sizeX * sizeY * sizeZ > MAX_GROUP) {
            throw new IllegalArgumentException(
                "a group must have 1 to " + MAX_GROUP + " items, not " + shape(3, sizeX, sizeY, sizeZ));
        }
        if (dimensions < 2 && sizeY > 1 || dimensions < 3 && sizeZ > 1) {
            throw new IllegalArgumentException(
                "groups of " + shape(3, sizeX, sizeY, sizeZ) + " have more dimensions than the range " + this);
        }
        return new Range(dimensions, width, height, depth, sizeX, sizeY, sizeZ);
    }

    /** {@return 1, 2 or 3} */
    public int dimensions() {
        return dimensions;
    }

    /** {@return the number of items} */
    public long items() {
        return (long) width * height * depth;
    }

    /**
     * {@return the number of items along a dimension; 1 if the range lacks it}
     *
     * @param dimension 0, 1 or 2
     */
    public int globalSize(int dimension) {
        return Objects.checkIndex(dimension, 3) == 0 ? width : dimension == 1 ? height : depth;
    }

    /**
     * {@return the size of a group along a dimension} Unless one was given, a group is one item high and deep, and its
     * width is the largest divisor of the range's width up to 256.
     *
     * @param dimension 0, 1 or 2
     */
    public int localSize(int dimension) {
        if (Objects.checkIndex(dimension, 3) > 0) {
            return dimension == 1 ? groupHeight : groupDepth;
        }
        if (groupWidth == 0 && defaultGroupWidth == 0) {
            int divisor = Math.max(1, Math.min(width, MAX_DEFAULT_GROUP));
            while (width % divisor != 0) {
                divisor--;
            }
            defaultGroupWidth = divisor;
        }
        return groupWidth != 0 ? groupWidth : defaultGroupWidth;
    }

    @Override
    public String toString() {
        String sizes = shape(dimensions, width, height, depth);
        return groupWidth == 0 ? sizes
            : sizes + " in groups of " + shape(dimensions, groupWidth, groupHeight, groupDepth);
    }

    private static String shape(int count, int x, int y, int z) {
        return x + (count > 1 ? "x" + y : "") + (count > 2 ? "x" + z : "");
    }
}
