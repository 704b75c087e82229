package programs;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A program's result on the JVM. */
final class Answers {
    private final double[] expected;
    private final double meanSize;

    Answers(Program program) {
        program.runInJava();
        expected = flat(program.result());
        meanSize = Arrays.stream(expected).parallel().map(Math::abs).average().orElseThrow();
        if (Arrays.stream(expected).allMatch(value -> value == expected[0])) {
            throw new IllegalStateException("the result is constant, so a check would prove nothing");
        }
    }

    /** How many results of a program that has run once are beyond its tolerance. */
    long differing(Program program) {
        double[] found = flat(program.result());
        double share = program.tolerance();
        return IntStream.range(0, expected.length).parallel()
                .filter(i -> !(Math.abs(expected[i] - found[i]) <= share * (Math.abs(expected[i]) + meanSize))).count();
    }

    private static double[] flat(Object array) {
        if (array instanceof Object[] rows) {
            return Arrays.stream(rows).parallel().flatMapToDouble(row -> Arrays.stream(flat(row))).toArray();
        }
        if (array instanceof float[] values) {
            return IntStream.range(0, values.length).parallel().mapToDouble(i -> values[i]).toArray();
        }
        return array instanceof int[] values ? Arrays.stream(values).asDoubleStream().toArray() : (double[]) array;
    }
}
