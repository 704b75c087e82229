package kernels.workloads;

import com.aparapi.Kernel;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A kernel on the {@code com.aparapi} API whose body the JVM can also run, as the baseline and as the check. */
public abstract class Workload extends Kernel {
    /** The reach of an array that any item may touch anywhere. */
    static final int EVERYWHERE = Integer.MAX_VALUE;

    /** The items along the first dimension. */
    public abstract int width();

    public int height() {
        return 1;
    }

    /** Does the item that has this place in row order. */
    public abstract void item(int i);

    /** The same items, to the same bits, as one would write them for a CPU. Both bounds fall between chunks. */
    public void chunk(int from, int to) {
        for (int i = from; i < to; i++) {
            item(i);
        }
    }

    public int chunkSize() {
        return 1 << 14;
    }

    /** How many elements beyond its own share of an array a run of items may touch. It lets copies be sliced. */
    public int reach(Object array) {
        return 0;
    }

    /** Each is an int[] or a float[], as are the tables and the outputs. */
    public abstract Object[] inputs();

    /** Inputs that hold indices, and so must not be disturbed. */
    public Object[] tables() {
        return new Object[0];
    }

    public abstract Object[] outputs();

    /** What the hand-written kernel takes after its arrays. */
    public int[] sizes() {
        return new int[] {width()};
    }

    /** The error allowed in a result of 1 or less, and in proportion above. Only for transcendental functions. */
    public double tolerance() {
        return 0;
    }

    /** Changes every input and spoils every output, so that a skipped copy shows. */
    public final void disturb() {
        for (Object input : inputs()) {
            if (input instanceof int[] ints) {
                Arrays.setAll(ints, i -> ints[i] + 1);
            } else if (input instanceof float[] floats) {
                for (int i = 0; i < floats.length; i++) {
                    floats[i] *= 1.25f;
                }
            }
        }
        spoilOutputs();
    }

    public final void spoilOutputs() {
        for (Object output : outputs()) {
            if (output instanceof int[] ints) {
                Arrays.fill(ints, -1);
            } else if (output instanceof float[] floats) {
                Arrays.fill(floats, Float.NaN);
            }
        }
    }

    /** Java 17's JIT vectorises a loop only if all its arrays have the same index, so callers copy rows to fit. */
    static void addScaled(float[] sums, float factor, float[] terms) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += factor * terms[i];
        }
    }

    /** Data is never made with a stream, which would slow the one that is timed: see {@link measure.Chunks}. */
    static int[] ints(int length, int low, int high) {
        int[] values = new int[length];
        Arrays.setAll(values, i -> low + (int) (((long) high - low) * uniform(length, i)));
        return values;
    }

    static float[] floats(int length, float low, float high) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = low + (high - low) * (float) uniform(length, i);
        }
        return values;
    }

    /** From 0 up to 1, and the same in every run. */
    private static double uniform(int seed, int index) {
        return new SplittableRandom((long) seed << Integer.SIZE | index).nextDouble();
    }
}
