package jcl.internal.runtime;

import java.nio.Buffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import jcl.internal.reflect.Arenas;

/** OpenCL C that the user wrote, built for one device. Nothing in it is checked. Launches take turns. */
public final class SourceProgram implements AutoCloseable {
    /** How a kernel uses an argument. */
    public enum Usage {
        /** A boxed primitive, passed with the size that it has in Java. */
        VALUE,
        /** A primitive array or direct buffer that is uploaded. */
        READ,
        /** One that is uploaded, since the kernel may write only a part, and downloaded. */
        WRITTEN,
        /** Local memory of the size of a primitive array. */
        LOCAL
    }

    private final ComputeDevice device;
    private final Handle handle;

    /**
     * Builds the source.
     *
     * @throws DeviceException with the compiler's log, if it cannot be built
     */
    public SourceProgram(ComputeDevice device, String source) {
        this.device = device;
        device.open();
        handle = new Handle(Handle.Kind.SOURCE_PROGRAM, create(device.id(), source.getBytes(StandardCharsets.UTF_8)));
    }

    /**
     * Runs one kernel over the request's range, with the request's group size if it has one, and waits for it.
     *
     * @param dimensions what {@code get_work_dim} gives
     * @throws DeviceException if there is no such kernel, the arguments do not fit it, or the device fails
     * @throws IllegalStateException after {@link #close}
     */
    public synchronized void launch(String kernel, LaunchRequest request, int dimensions, Usage[] usages,
        Object[] arguments) {
        long[] descriptions = new long[3 * usages.length];
        for (int i = 0; i < usages.length; i++) {
            boolean isValue = usages[i] == Usage.VALUE;
            if (!isValue && !isArrayOrBuffer(arguments[i])) {
                throw new IllegalArgumentException("argument " + i + " of " + kernel + " must be a primitive array");
            }
            descriptions[3 * i] = usages[i].ordinal();
            descriptions[3 * i + 1] = isValue ? letterOf(arguments[i]) : Elements.letter(arguments[i]);
            descriptions[3 * i + 2] = isValue ? bitsOf(arguments[i]) : firstPlace(arguments, usages, i);
        }
        Arenas arenas = Arenas.hold(arguments);
        try (arenas) {
            launch(handle.address(), kernel.getBytes(StandardCharsets.UTF_8), request.block, dimensions, descriptions,
                Arrays.copyOf(arguments, usages.length));
        }
    }

    private static boolean isArrayOrBuffer(Object argument) {
        return Elements.isLeaf(argument) && (argument instanceof Buffer || argument.getClass().isArray());
    }

    private static native void launch(long program, byte[] kernel, long[] request, int dimensions, long[] descriptions,
        Object[] arguments);

    @Override
    public synchronized void close() {
        handle.close();
    }

    /** An array that is passed twice gets one buffer, that of its first place. */
    private static int firstPlace(Object[] arrays, Usage[] usages, int place) {
        int first = 0;
        while (first < place && (arrays[first] != arrays[place] || usages[first] == Usage.LOCAL)) {
            first++;
        }
        return first;
    }

    private static char letterOf(Object value) {
        Class<?>[] boxes = {Boolean.class, Byte.class, Character.class, Short.class, Integer.class, Long.class,
            Float.class, Double.class};
        for (int i = 0; i < boxes.length; i++) {
            if (boxes[i].isInstance(value)) {
                return "ZBCSIJFD".charAt(i);
            }
        }
        throw new IllegalArgumentException(value + " is not a primitive value");
    }

    private static long bitsOf(Object value) {
        return switch (letterOf(value)) {
            case 'Z' -> (Boolean) value ? 1 : 0;
            case 'C' -> (Character) value;
            case 'F' -> Float.floatToRawIntBits((Float) value);
            case 'D' -> Double.doubleToRawLongBits((Double) value);
            default -> ((Number) value).longValue();
        };
    }

    private static native long create(long device, byte[] source);
}
