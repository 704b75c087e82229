package offload;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/**
 * All that a call leaves behind. Its arguments follow from their types: an int is {@link #SIDE}, and an array has that
 * many rows and columns, or as many elements in all, each a valid index.
 */
record Outcome(Object result, String thrown, Object[] arguments) {
    static final int SIDE = 24;
    private static final int SIZE = SIDE * SIDE;

    static Outcome of(Method method) {
        Random random = new Random(1);
        Object[] arguments = Arrays.stream(method.getParameterTypes()).map(type -> argument(type, random)).toArray();
        try {
            return new Outcome(method.invoke(null, arguments), null, arguments);
        } catch (InvocationTargetException e) {
            Throwable cause = e.getCause();
            StackTraceElement top = cause.getStackTrace()[0];
            return new Outcome(null, cause + " in " + top.getMethodName() + ":" + top.getLineNumber() + ", suppressing "
                + cause.getSuppressed().length, arguments);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    Object[] parts() {
        return new Object[] {thrown, result, arguments};
    }

    private static Object argument(Class<?> type, Random random) {
        return switch (type.getSimpleName()) {
            case "int[]" -> random.ints(SIZE, 0, SIZE).toArray();
            case "int[][]" -> Stream.generate(() -> random.ints(SIDE, 0, SIDE).toArray()).limit(SIDE)
                .toArray(int[][]::new);
            case "float[]" -> floats(random);
            case "Particle[]" -> Stream.generate(() -> particle(random)).limit(SIZE).toArray(Particle[]::new);
            default -> SIDE;
        };
    }

    private static float[] floats(Random random) {
        float[] values = new float[SIZE];
        for (int i = 0; i < SIZE; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    private static Particle particle(Random random) {
        Particle particle = new Particle();
        particle.position = random.nextInt(SIZE);
        particle.speed = random.nextInt(SIDE);
        return particle;
    }
}
