package language;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jcl.Batch;
import jcl.Device;
import jcl.FallbackException;
import jcl.Launch;
import jcl.Parallel.Body;
import jcl.Resident;
import org.junit.jupiter.api.Test;

/** Buffers on the heap, the wider values in a buffer of bytes, views that overlap, and arrays of buffers. */
class BuffersTest extends AgainstJava {
    private static final int RECORD = 29;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final List<IntFunction<ByteBuffer>> KINDS = List.of(ByteBuffer::allocateDirect,
        size -> ByteBuffer.allocateDirect(size).order(ByteOrder.LITTLE_ENDIAN),
        size -> ByteBuffer.allocate(size + 3).slice(3, size));

    private static void writeRecord(ByteBuffer buffer, int i) {
        int at = i * RECORD;
        buffer.putShort(at + 1, (short) -i).putChar(at + 3, (char) (i * 999)).putInt(at + 5, i * -0x1234567)
            .putLong(at + 9, i * -0x123456789abcdefL).putFloat(at + 17, i / -3f).putDouble(at + 21, i / 7.0);
    }

    @Test
    void readingAtAnyOffsetInEitherOrder() {
        byte[] bytes = new byte[ITEMS + 7];
        new Random(1).nextBytes(bytes);
        for (IntFunction<ByteBuffer> kind : KINDS) {
            ByteBuffer buffer = kind.apply(bytes.length).put(0, bytes);
            agrees(i -> {
                out[i] = buffer.getLong(i) + 3L * buffer.getInt(i) + 5 * buffer.getShort(i) + 7 * buffer.getChar(i);
                real[i] = i % 2 == 0 ? buffer.getFloat(i) : buffer.getDouble(i);
            });
            assertThrows(IndexOutOfBoundsException.class,
                () -> Device.best().forEach(ITEMS + 1, i -> out[0] = buffer.getLong(i)));
        }
    }

    @Test
    void writingLikewise() {
        for (IntFunction<ByteBuffer> kind : KINDS) {
            ByteBuffer expected = kind.apply(ITEMS * RECORD);
            ByteBuffer actual = kind.apply(ITEMS * RECORD);
            IntStream.range(0, ITEMS).forEach(i -> writeRecord(expected, i));
            Device.best().forEach(ITEMS, i -> writeRecord(actual, i));
            assertEquals(expected, actual);
            ByteBuffer fixed = actual.asReadOnlyBuffer();
            assertThrows(ReadOnlyBufferException.class, () -> Device.best().forEach(1, i -> fixed.putInt(i, 1)));
        }
    }

    private static ByteBuffer randomBytes() {
        byte[] bytes = new byte[ITEMS * 16];
        new Random(1).nextBytes(bytes);
        return ByteBuffer.allocateDirect(bytes.length).put(0, bytes).order(ByteOrder.nativeOrder());
    }

    /** Runs the steps on one buffer in Java, and on others on the device: plainly, kept in two ways, and batched. */
    private static void stepsAgree(Function<ByteBuffer, List<Body>> maker) {
        ByteBuffer expected = randomBytes();
        maker.apply(expected).forEach(step -> IntStream.range(0, ITEMS).forEach(step::run));
        for (int way = 0; way < 4; way++) {
            ByteBuffer actual = randomBytes();
            List<Body> steps = maker.apply(actual);
            Resident scope = way == 1 ? Device.best().keep(actual) : way == 2 ? Device.best().keep(steps) : null;
            try (scope) {
                if (way < 3) {
                    steps.forEach(step -> Device.best().forEach(ITEMS, step));
                } else {
                    Batch batch = Device.best().batch();
                    steps.forEach(step -> batch.forEach(ITEMS, step));
                    batch.run();
                }
            }
            assertEquals(expected, actual, "way " + way);
        }
    }

    @Test
    void viewsThatOverlapAreOneMemory() {
        stepsAgree(bytes -> {
            IntBuffer ints = bytes.asIntBuffer().slice(0, ITEMS * 4 - 1);
            FloatBuffer shifted = bytes.asFloatBuffer().slice(1, ITEMS * 4 - 1);
            ShortBuffer swapped = bytes.duplicate().order(ByteOrder.BIG_ENDIAN).asShortBuffer();
            return List.of(i -> {
                shifted.put(4 * i, i / 3f);
                ints.put(4 * i + 2, ints.get(4 * i + 1) + 1);
            }, i -> swapped.put(8 * i, (short) (ints.get(4 * i + 2) + swapped.get(8 * i + 7) / 3)));
        });
    }

    @Test
    void andMoveOnce() {
        IntBuffer ints = randomBytes().asIntBuffer();
        IntBuffer same = ints.asReadOnlyBuffer();
        agrees(i -> out[i] = ints.get(4 * i) + 3L * same.get(4 * i + 3));
        assertEquals(ITEMS * 16, Launch.last().bytesUp());
    }

    @Test
    void andStayOnTheDeviceIfEachIsKept() {
        Device device = Device.best();
        for (boolean keepsAll : new boolean[] {false, true}) {
            IntBuffer all = ByteBuffer.allocateDirect(ITEMS * 12).order(ByteOrder.nativeOrder()).asIntBuffer();
            IntBuffer low = all.slice(0, 2 * ITEMS);
            IntBuffer high = all.slice(ITEMS, 2 * ITEMS);
            Body step = i -> high.put(i, low.get(ITEMS + i) + low.get(i) + 1);
            try (Resident scope = keepsAll ? device.keepAll() : device.keep(low, high)) {
                device.forEach(ITEMS, step);
                System.gc();
                Launch again = device.forEach(ITEMS, step);
                assertEquals(0, again.bytesUp() + again.bytesDown());
                scope.pull(low);
                assertEquals(2, high.get(0));
                low.put(0, 10);
                scope.push(low, 0, 1);
                device.forEach(ITEMS, step);
                Device.java().forEach(ITEMS, step);
                device.forEach(ITEMS, step);
                high.limit(2 * ITEMS - 1);
                device.forEach(ITEMS, step);
                device.forEach(ITEMS, i -> high.put(i, high.get(i) * 2));
                device.forEach(ITEMS, step);
            }
            assertEquals(List.of(2 * 46 + 11, 2 * 6 + 1), List.of(high.get(0), high.get(1)));
            high.put(1, 0);
            device.forEach(ITEMS, step);
            assertEquals(1, high.get(1));
        }
    }

    private static IntBuffer[] rowsOf(ByteBuffer bytes, int step) {
        return IntStream.range(0, ITEMS).mapToObj(i -> bytes.asIntBuffer().slice(step * i, 4).limit(2 + i % 3))
            .toArray(IntBuffer[]::new);
    }

    @Test
    void arraysOfBuffers() {
        stepsAgree(bytes -> {
            IntBuffer[] rows = rowsOf(bytes, 4);
            IntBuffer first = rows[0];
            IntBuffer whole = bytes.asIntBuffer();
            Body onRows = i -> rows[i].put(1, rows[i].get(rows[i].limit() - 1) + first.get(0));
            return List.of(onRows, i -> whole.put(4 * i, whole.get(4 * i + 1) * 3), onRows);
        });
        IntBuffer[] overlapping = rowsOf(randomBytes(), 2);
        agrees(i -> out[i] = overlapping[i].get(1));
        assertThrows(IndexOutOfBoundsException.class,
            () -> Device.best().forEach(ITEMS, i -> out[i] = overlapping[i].get(2)));
        String message = assertThrows(FallbackException.class,
            () -> Device.best().forEach(ITEMS, i -> overlapping[i].put(0, i))).getMessage();
        assertTrue(message.contains("shares memory"), message);
    }

    @Test
    void anItemMayMoveALimit() {
        for (IntFunction<ByteBuffer> kind : KINDS) {
            ByteBuffer buffer = kind.apply(1 << 16).put(60_000, (byte) 9).limit(2);
            Launch launch = Device.best().forEach(1, i -> {
                out[0] = buffer.limit(in.length * 900).get(60_000);
                buffer.limit(5);
            });
            assertEquals(List.of(9L, 5, 0L), List.of(out[0], buffer.limit(), launch.itemsInJava()));
            assertThrows(IndexOutOfBoundsException.class,
                () -> Device.best().forEach(1, i -> out[0] = buffer.limit(3).get(4)));
            assertTrue(Launch.last().onDevice());
        }
    }

    @Test
    void byteArrayHandles() {
        byte[] bytes = new byte[ITEMS * 16];
        new Random(1).nextBytes(bytes);
        agrees(i -> {
            INTS.set(bytes, i * 16 + 9, i * -0x1234567);
            out[i] = (long) LONGS.get(bytes, i * 16 + 5) + (int) INTS.get(bytes, i * 16 + 1);
        });
        throwsLikeJava(i -> out[i] = (long) LONGS.get(bytes, i * 16 + 9));
    }

    @Test
    void aHeapBufferSharesItsArray() {
        int[] array = in.clone();
        IntBuffer slice = IntBuffer.wrap(array).slice(2, 60);
        Device.best().forEach(slice.limit(), i -> {
            array[i + 2]++;
            slice.put(i, slice.get(i) * 2 + slice.limit());
        });
        assertEquals((in[7] + 1) * 2 + 60, array[7]);
        assertEquals(in[1], array[1]);
    }
}
