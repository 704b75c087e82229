package compare.workloads;

import com.aparapi.Kernel;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A kernel on the {@code com.aparapi} API whose body the JVM can also run, as the baseline and as the check. */
public abstract class Workload extends Kernel {
    /** The items along the first dimension. */
    public abstract int width();

    public int height() {
        return 1;
    }

    /** Does the item that has this place in row order. */
    public abstract void item(int i);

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
                Arrays.parallelSetAll(ints, i -> ints[i] + 1);
            } else if (input instanceof float[] floats) {
                IntStream.range(0, floats.length).parallel().forEach(i -> floats[i] *= 1.25f);
            }
        }
        for (Object output : outputs()) {
            if (output instanceof int[] ints) {
                Arrays.fill(ints, -1);
            } else if (output instanceof float[] floats) {
                Arrays.fill(floats, Float.NaN);
            }
        }
    }

    static int[] ints(int length, int low, int high) {
        int[] values = new int[length];
        Arrays.parallelSetAll(values, i -> low + (int) (((long) high - low) * uniform(length, i)));
        return values;
    }

    static float[] floats(int length, float low, float high) {
        float[] values = new float[length];
        IntStream.range(0, length).parallel().forEach(i -> values[i] = low + (high - low) * (float) uniform(length, i));
        return values;
    }

    /** From 0 up to 1, and the same in every run. */
    private static double uniform(int seed, int index) {
        return new SplittableRandom((long) seed << Integer.SIZE | index).nextDouble();
    }
}
