package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jcl.Atomics;
import jcl.Device;
import jcl.Parallel;

class LambdaTest {
    private final int[] results = new int[100];
    private int offset;

    private void fill(int i) {
        results[i] = offset + i;
    }

    @OnDeviceAndInJava
    void capturedValuesAreReadAtEachCall(Device device) {
        for (int size : new int[] {1009, 0, 3}) {
            float[] in = new float[size];
            double[] out = new double[size];
            long shift = size * 3L;
            Arrays.fill(in, 1.5f);
            device.forEach(size, i -> out[i] = in[i] * i + shift);
            assertArrayEquals(IntStream.range(0, size).mapToDouble(i -> 1.5f * i + shift).toArray(), out);
        }
    }

    @OnDeviceAndInJava
    void aMethodReferenceSeesItsObject(Device device) {
        for (offset = 0; offset < 20; offset += 10) {
            device.forEach(results.length, this::fill);
            assertArrayEquals(IntStream.range(offset, offset + results.length).toArray(), results);
        }
    }

    @OnDeviceAndInJava
    void aLambdaMayCallWhicheverLambdaItCaptured(Device device) {
        for (IntUnaryOperator function : List.<IntUnaryOperator>of(x -> x * x, Integer::bitCount)) {
            device.forEach(results.length, i -> results[i] = function.applyAsInt(i));
            assertArrayEquals(IntStream.range(0, results.length).map(function).toArray(), results);
        }
    }

    @OnDeviceAndInJava
    void planesAndBoxesVisitEachPointOnce(Device device) {
        int[] plane = new int[37 * 13];
        device.forEach(37, 13, (x, y) -> plane[y * 37 + x] += y * 37 + x);
        assertArrayEquals(IntStream.range(0, plane.length).toArray(), plane);
        int[] box = new int[7 * 5 * 11];
        device.forEach(7, 5, 11, (x, y, z) -> box[(z * 5 + y) * 7 + x] += (z * 5 + y) * 7 + x);
        assertArrayEquals(IntStream.range(0, box.length).toArray(), box);
    }

    @OnDeviceAndInJava
    void atomicsLoseNoUpdate(Device device) {
        int size = 20_000;
        int[] ints = {0, size, -1, 0, 0};
        long[] longs = {0, 0, 0, 0};
        float[] floats = {0, 1, -1, 0};
        int[] tickets = new int[size];
        device.forEach(size, i -> {
            tickets[Atomics.add(ints, 0, 1)]++;
            Atomics.min(ints, 1, i + 5);
            Atomics.max(ints, 2, i);
            Atomics.add(longs, 0, 1L << 33);
            Atomics.min(longs, 1, (long) -i << 32);
            Atomics.max(longs, 2, (long) i << 32);
            Atomics.add(floats, 0, 0.5f);
            Atomics.min(floats, 1, i == 7 ? -0f : i);
            Atomics.max(floats, 2, i == 9 ? Float.NaN : i);
            int wins = Atomics.compareAndSet(ints, 3, 0, 1) ? 1 : 0;
            wins += Atomics.compareAndSet(longs, 3, 0, 1L << 40) ? 1 : 0;
            wins += Atomics.compareAndSet(floats, 3, 0f, -0f) ? 1 : 0;
            Atomics.add(ints, 4, wins);
        });
        assertTrue(Arrays.stream(tickets).allMatch(count -> count == 1));
        assertArrayEquals(new int[] {size, 5, size - 1, 1, 3}, ints);
        assertArrayEquals(new long[] {(long) size << 33, 1L - size << 32, size - 1L << 32, 1L << 40}, longs);
        assertArrayEquals(new float[] {size / 2, -0f, Float.NaN, -0f}, floats);
    }

    @OnDeviceAndInJava
    void anAtomicChecksItsIndex(Device device) {
        int[] counts = new int[3];
        Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class,
            () -> device.forEach(4, i -> Atomics.add(counts, i, 1)));
        assertEquals("Index 3 out of bounds for length 3", thrown.getMessage());
    }

    @OnDeviceAndInJava
    void directBuffersAreData(Device device) {
        IntBuffer in = ByteBuffer.allocateDirect(400).order(ByteOrder.nativeOrder()).asIntBuffer();
        FloatBuffer out = ByteBuffer.allocateDirect(400).order(ByteOrder.nativeOrder()).asFloatBuffer();
        Parallel.Body halve = i -> out.put(i, in.get(i) / 2f);
        for (int value = 1; value < 4; value++) {
            in.put(99, value);
            device.forEach(100, halve);
            assertEquals(value / 2f, out.get(99));
        }
        out.limit(50);
        assertThrows(IndexOutOfBoundsException.class, () -> device.forEach(100, halve));
    }
}
