package compare;

import compare.workloads.Workload;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;

/** The arrays of a workload as files of raw words, by which the processes share inputs and answers. */
final class ArrayFiles {
    private ArrayFiles() {
    }

    static Path file(Path folder, String kind, int index) {
        return folder.resolve(kind + index);
    }

    static void write(Path folder, String kind, Object[] arrays) throws IOException {
        for (int k = 0; k < arrays.length; k++) {
            ByteBuffer bytes = map(file(folder, kind, k), arrays[k]);
            if (arrays[k] instanceof int[] ints) {
                bytes.asIntBuffer().put(ints);
            } else {
                bytes.asFloatBuffer().put((float[]) arrays[k]);
            }
        }
    }

    static void read(Path folder, String kind, Object[] arrays) throws IOException {
        for (int k = 0; k < arrays.length; k++) {
            ByteBuffer bytes = map(file(folder, kind, k), arrays[k]);
            if (arrays[k] instanceof int[] ints) {
                bytes.asIntBuffer().get(ints);
            } else {
                bytes.asFloatBuffer().get((float[]) arrays[k]);
            }
        }
    }

    /** How many of the outputs are not those of the JVM. */
    static long differing(Path folder, Workload workload) throws IOException {
        long count = 0;
        Object[] outputs = workload.outputs();
        for (int k = 0; k < outputs.length; k++) {
            ByteBuffer want = map(file(folder, "expected", k), outputs[k]);
            IntStream indices = IntStream.range(0, Array.getLength(outputs[k])).parallel();
            if (outputs[k] instanceof int[] ints) {
                count += indices.filter(i -> ints[i] != want.getInt(i * Integer.BYTES)).count();
            } else if (outputs[k] instanceof float[] floats) {
                count += indices.filter(i -> !agree(floats[i], want.getFloat(i * Float.BYTES), workload)).count();
            }
        }
        return count;
    }

    private static boolean agree(float got, float want, Workload workload) {
        return Math.abs(got - want) <= workload.tolerance() * Math.max(1, Math.abs(want));
    }

    private static ByteBuffer map(Path file, Object array) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            long size = (long) Array.getLength(array) * Integer.BYTES;
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, size).order(ByteOrder.nativeOrder());
        }
    }
}
