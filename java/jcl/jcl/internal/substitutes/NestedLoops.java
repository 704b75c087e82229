package jcl.internal.substitutes;

import java.util.Objects;
import jcl.Launch;
import jcl.Parallel.Body;
import jcl.Parallel.Body2D;
import jcl.Parallel.Body3D;
import jcl.Parallel.LongTerm;

/** Within an item, a call of {@link jcl.Parallel} is a plain loop. */
final class NestedLoops {
    private static final String NEGATIVE = "a range cannot have a negative size: ";

    private NestedLoops() {
    }

    static Launch forEach(int size, Body body) {
        if (size < 0) {
            throw new IllegalArgumentException(NEGATIVE + size);
        }
        Objects.requireNonNull(body);
        return loop(size, 1, 1, (x, y, z) -> body.run(x));
    }

    static Launch forEach(int width, int height, Body2D body) {
        if (Math.min(width, height) < 0) {
            throw new IllegalArgumentException(NEGATIVE + width + "x" + height);
        }
        Objects.requireNonNull(body);
        return loop(width, height, 1, (x, y, z) -> body.run(x, y));
    }

    static Launch forEach(int width, int height, int depth, Body3D body) {
        if (Math.min(width, Math.min(height, depth)) < 0) {
            throw new IllegalArgumentException(NEGATIVE + width + "x" + height + "x" + depth);
        }
        return loop(width, height, depth, Objects.requireNonNull(body));
    }

    private static Launch loop(int width, int height, int depth, Body3D body) {
        for (int z = 0; z < depth; z++) {
            for (int y = 0; y < height; y++) {
                for (int x = 0; x < width; x++) {
                    body.run(x, y, z);
                }
            }
        }
        return Translated.allocate(Launch.class);
    }

    static long sumLong(int size, LongTerm term) {
        if (size < 0) {
            throw new IllegalArgumentException("a reduction cannot have a negative size: " + size);
        }
        Objects.requireNonNull(term);
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += term.at(i);
        }
        return sum;
    }
}
