package kernels;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import kernels.workloads.Workload;

/** The arrays of a workload as files of raw words, by which the processes share inputs and answers. */
final class ArrayFiles {
    private ArrayFiles() {
    }

    /** Saves the inputs, and the file {@code job}, whose form by_hand.c describes. */
    static void writeJob(Path folder, Entry entry, Workload workload) throws IOException {
        List<String> lines = new ArrayList<>(List.of(entry + " " + entry.kernelName() + " " + entry.itemsPerTunedItem()
            + " " + workload.tolerance() + " " + workload.width() + " " + workload.height()));
        List<Object> inputs = new ArrayList<>(List.of(workload.inputs()));
        inputs.addAll(List.of(workload.tables()));
        for (int k = 0; k < inputs.size(); k++) {
            write(folder.resolve("input" + k), inputs.get(k));
            lines.add("input" + k + " " + workload.reach(inputs.get(k)));
        }
        for (int k = 0; k < workload.outputs().length; k++) {
            lines.add("expected" + k + " " + workload.reach(workload.outputs()[k]));
        }
        for (int size : workload.sizes()) {
            lines.add("size " + size);
        }
        Files.write(folder.resolve("job"), lines);
    }

    static void writeExpected(Path folder, Workload workload) throws IOException {
        for (int k = 0; k < workload.outputs().length; k++) {
            write(folder.resolve("expected" + k), workload.outputs()[k]);
        }
    }

    /** How many of the outputs are not those of the JVM. */
    static long differing(Path folder, Workload workload) throws IOException {
        long count = 0;
        for (int k = 0; k < workload.outputs().length; k++) {
            Object output = workload.outputs()[k];
            IntBuffer expected = map(folder.resolve("expected" + k), output).asIntBuffer();
            count += output instanceof int[] ints ? differing(ints, expected)
                : differing((float[]) output, expected, workload.tolerance());
        }
        return count;
    }

    private static int differing(int[] found, IntBuffer expected) {
        int count = 0;
        for (int i = 0; i < found.length; i++) {
            count += found[i] == expected.get(i) ? 0 : 1;
        }
        return count;
    }

    private static int differing(float[] found, IntBuffer expected, double tolerance) {
        int count = 0;
        for (int i = 0; i < found.length; i++) {
            float want = Float.intBitsToFloat(expected.get(i));
            count += Math.abs(found[i] - want) <= tolerance * Math.max(1, Math.abs(want)) ? 0 : 1;
        }
        return count;
    }

    private static void write(Path file, Object array) throws IOException {
        if (array instanceof int[] ints) {
            map(file, array).asIntBuffer().put(ints);
        } else {
            map(file, array).asFloatBuffer().put((float[]) array);
        }
    }

    private static ByteBuffer map(Path file, Object array) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            long size = (long) Array.getLength(array) * Integer.BYTES;
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, size).order(ByteOrder.nativeOrder());
        }
    }
}
