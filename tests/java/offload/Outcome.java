package offload;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/**
 * All that a call leaves behind. Its arguments follow from their types: an int is the side, and an array has that many
 * rows and columns, or as many elements in all, each a valid index.
 */
record Outcome(Object result, String thrown, Object[] arguments) {
    static final int SIDE = 24;

    static Outcome of(Method method) {
        return of(method, SIDE);
    }

    static Outcome of(Method method, int side) {
        Random random = new Random(1);
        Object[] arguments =
            Arrays.stream(method.getParameterTypes()).map(type -> argument(type, random, side)).toArray();
        try {
            return new Outcome(method.invoke(null, arguments), null, arguments);
        } catch (InvocationTargetException e) {
            Throwable cause = e.getCause();
            String place = Arrays.stream(cause.getStackTrace()).findFirst()
                .map(top -> top.getMethodName() + ":" + top.getLineNumber()).orElse("");
            return new Outcome(null, cause + " in " + place + ", suppressing " + cause.getSuppressed().length,
                arguments);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    Object[] parts() {
        return new Object[] {thrown, result, arguments};
    }

    /** Once code is hot, the JVM's own exceptions have neither message nor stack trace. */
    Object[] partsOfHotCode() {
        String kind = thrown == null ? null : thrown.replaceFirst("(: (?!at ).*| in .*)", "");
        return new Object[] {kind, result, arguments};
    }

    private static Object argument(Class<?> type, Random random, int side) {
        return switch (type.getSimpleName()) {
            case "int[]" -> random.ints(side * side, 0, side * side).toArray();
            case "int[][]" -> Stream.generate(() -> random.ints(side, 0, side).toArray()).limit(side)
                .toArray(int[][]::new);
            case "float[]" -> floats(random, side);
            case "Particle[]" -> Stream.generate(() -> particle(random, side)).limit(side * side)
                .toArray(Particle[]::new);
            default -> side;
        };
    }

    private static float[] floats(Random random, int side) {
        float[] values = new float[side * side];
        for (int i = 0; i < side * side; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    private static Particle particle(Random random, int side) {
        Particle particle = new Particle();
        particle.position = random.nextInt(side * side);
        particle.speed = random.nextInt(side);
        return particle;
    }
}
