package language;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcl.Device;
import jcl.FallbackException;
import jcl.Launch;
import jcl.Parallel;
import jcl.Resident;
import org.junit.jupiter.api.Test;

/** What people write inside the body of a parallel loop. */
class IdiomsTest extends AgainstJava {
    private final double[] values = new Random(2).doubles(ITEMS).map(u -> Math.exp(40 * u - 20)).toArray();

    record Body(double mass, int kind) { }

    @Test
    void streamsOfNumbers() {
        long[] longs = Arrays.stream(in).asLongStream().toArray();
        agrees(i -> {
            out[i] = IntStream.range(0, i).map(k -> in[k] * k).map(v -> v + 1).map(v -> v ^ i).sum()
                + IntStream.rangeClosed(i, 40).filter(k -> k % 3 == 0).count()
                + LongStream.rangeClosed(Long.MAX_VALUE - 9 + i % 10, Long.MAX_VALUE).sum()
                + LongStream.range(5, i).map(k -> k * k).sum() + LongStream.range(i, Long.MIN_VALUE).count()
                + Arrays.stream(in).filter(v -> v > 15 * i).findFirst().orElse(7)
                + Arrays.stream(longs).map(v -> v << i).reduce(1, (a, b) -> a * 3 + b)
                + IntStream.of(i, 5, in[i]).max().getAsInt() + (Arrays.stream(in).allMatch(v -> v != i) ? 1 : 0)
                + IntStream.range(0, 3).map(k -> 1 / k).count();
            real[i] = Arrays.stream(values).map(v -> v * i).sum() + DoubleStream.of(i, 1.5).min().orElse(0)
                + IntStream.range(0, i).mapToDouble(k -> values[k]).average().orElse(-1);
        });
    }

    @Test
    void streamsOverAPartOfAnArray() {
        long[] longs = Arrays.stream(in).asLongStream().toArray();
        Integer[] boxes = Arrays.stream(in).boxed().toArray(Integer[]::new);
        agrees(i -> {
            out[i] = Arrays.stream(in, i / 2, i).map(v -> v << 21).asLongStream().sum()
                + Arrays.stream(longs, i, ITEMS).reduce(1, (a, b) -> a * 3 + b)
                + Arrays.stream(boxes, i / 3, i).filter(v -> v > 0).count();
            real[i] = Arrays.stream(values, i / 2, i).average().orElse(-1);
        });
        List<Parallel.Body> outside = List.of(i -> out[i] = Arrays.stream(in, i + 9, 5).count(),
            i -> out[i] = Arrays.stream(longs, i - 1, i).count(), i -> out[i] = Arrays.stream(values, i, 99).count(),
            i -> out[i] = Arrays.stream(boxes, i, 99).count());
        for (Parallel.Body body : outside) {
            assertEquals(assertThrows(ArrayIndexOutOfBoundsException.class, () -> body.run(0)).getMessage(),
                assertThrows(ArrayIndexOutOfBoundsException.class, () -> Device.best().forEach(1, body)).getMessage());
        }
    }

    @Test
    void streamsThatCollect() {
        List<Body> bodies = IntStream.range(0, 9).mapToObj(k -> new Body(values[k], k % 3)).toList();
        agrees(i -> {
            List<Body> alike = bodies.stream().filter(body -> body.kind() == i % 4).toList();
            List<Double> masses = alike.stream().map(Body::mass).collect(Collectors.toList());
            int[] odd = IntStream.range(0, i).map(k -> in[k]).filter(value -> value % 2 != 0).toArray();
            real[i] = alike.stream().max(Comparator.comparingDouble(Body::mass)).map(Body::mass).orElse(-1.0)
                + masses.stream().filter(mass -> mass > 0).findFirst().orElse(-2.0)
                + Arrays.stream(values).map(value -> value * i).toArray()[i % 9];
            out[i] = Arrays.hashCode(odd) + alike.stream().collect(Collectors.counting());
        });
    }

    @Test
    void aStreamsListThrowsAsAnArrayDoes() {
        agrees(i -> {
            try {
                out[i] = IntStream.range(0, 9).mapToObj(k -> in[k]).toList().get(i - 3);
            } catch (ArrayIndexOutOfBoundsException outside) {
                out[i] = -1;
            }
        });
        assertEquals("Index 9 out of bounds for length 9", assertThrows(ArrayIndexOutOfBoundsException.class,
            () -> Device.best().forEach(1, i -> out[i] = IntStream.range(0, 9).boxed().toList().get(i + 9)))
            .getMessage());
    }

    /** For an exception of jcl's own code, whose lines are not the JVM's. */
    private static void throwsAlike(Parallel.Body body) {
        Throwable expected = assertThrows(RuntimeException.class, () -> body.run(0));
        Throwable actual = assertThrows(expected.getClass(), () -> Device.best().forEach(1, body));
        assertEquals(expected.getMessage(), actual.getMessage());
        assertTrue(Launch.last().onDevice());
        assertEquals(0, Launch.last().itemsInJava());
    }

    @Test
    void streamsOfObjectsAndStreamsWithinStreams() {
        List<Body> bodies = IntStream.range(0, 9).mapToObj(k -> new Body(values[k], k % 3)).toList();
        agrees(i -> {
            real[i] = bodies.stream().filter(body -> body.kind() == i % 3).mapToDouble(Body::mass).sum();
            out[i] = IntStream.range(0, i % 5).map(k -> IntStream.range(0, k).map(m -> in[m] + k).sum()).sum()
                + (IntStream.range(0, i).mapToObj(k -> new Body(k, in[k])).anyMatch(body -> body.kind() > 900) ? 1 : 0);
        });
        assertTrue(fallsBack(i -> out[i] = IntStream.range(0, i).distinct().sum()).contains("IntStream.distinct"));
        throwsLikeJava(i -> out[i] = IntStream.range(0, i).max().getAsInt());
    }

    @Test
    void nestedLoops() {
        int[] table = new int[ITEMS * ITEMS];
        Device.best().forEach(ITEMS, row -> {
            Parallel.forEach(row + 1, column -> table[row * ITEMS + column] = row - column + 1);
            out[row] = Parallel.sumLong(row, k -> in[k]);
        });
        assertArrayEquals(IntStream.range(0, table.length).map(k -> Math.max(0, k / ITEMS - k % ITEMS + 1)).toArray(),
            table);
        assertEquals(Arrays.stream(in, 0, 9).sum(), out[9]);
    }

    @Test
    void nestedLoopsCheckTheirArguments() {
        throwsAlike(i -> Parallel.forEach(i - 1, k -> out[k]++));
        throwsAlike(i -> Parallel.forEach(i + 2, -5, (x, y) -> out[x]++));
        throwsAlike(i -> Parallel.forEach(i - 1, 3, -5, (x, y, z) -> out[x]++));
        agrees(i -> {
            try {
                switch (i % 4) {
                    case 0 -> Parallel.forEach(0, null);
                    case 1 -> Parallel.forEach(0, 0, null);
                    case 2 -> Parallel.forEach(0, 0, 0, null);
                    default -> Parallel.sumLong(0, null);
                }
            } catch (NullPointerException noBody) {
                out[i] = 1;
            }
        });
    }

    @Test
    void aNestedLaunchInAMessageIsLeftToJava() {
        String reason = assertThrows(FallbackException.class, () -> Device.best().forEach(ITEMS, i -> {
            throw new IllegalStateException("after " + Parallel.forEach(2, k -> out[i]++));
        })).getMessage();
        assertTrue(reason.contains("built from a jcl.Launch"), reason);
    }

    @Test
    void aSeededGeneratorGivesJavasGaussians() {
        agrees(i -> {
            Random random = new Random(i);
            for (int k = 0; k < 50; k++) {
                real[i] += random.nextGaussian();
            }
        });
    }

    @Test
    void theStrictLogarithmIsExact() {
        Random random = new Random(1);
        double[] edges = {0, -0.0, -1, 1, 2, Double.NaN, Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY};
        double[] x = IntStream.range(0, 300_000).mapToDouble(k -> k < edges.length ? edges[k]
            : k % 3 == 0 ? Double.longBitsToDouble(random.nextLong() >>> 1 + k % 12)
            : Math.scalb(1 + random.nextDouble(-1, 1) / (k % 3 == 1 ? 2 : 1e5), k % 5)).toArray();
        double[] logs = new double[x.length];
        Device.best().forEach(x.length, i -> logs[i] = StrictMath.log(x[i]));
        assertArrayEquals(Arrays.stream(x).map(StrictMath::log).toArray(), logs);
    }

    @Test
    void unseededGeneratorsDifferByItemDrawAndLaunch() {
        int count = 20_000;
        double[][] draws = new double[2][2 * count];
        int[] dice = new int[count];
        for (double[] into : draws) {
            Device.best().forEach(count / 100, 100, (x, y) -> {
                into[2 * (x * 100 + y)] = Math.random();
                into[2 * (x * 100 + y) + 1] = ThreadLocalRandom.current().nextDouble();
                dice[x * 100 + y] = ThreadLocalRandom.current().nextInt(1, 7);
            });
        }
        double[] all = Arrays.stream(draws).flatMapToDouble(Arrays::stream).sorted().distinct().toArray();
        assertEquals(4 * count, all.length);
        for (int k = 0; k < all.length; k++) {
            assertEquals((double) k / all.length, all[k], 0.015);
        }
        assertEquals(3.5, Arrays.stream(dice).average().orElseThrow(), 0.1);
    }

    @Test
    void noItemIsHandedBackAfterADraw() {
        assertTrue(fallsBack(i -> {
            if (Math.random() < 1e-15) {
                System.out.println(i);
            }
        }).contains("println"));
    }

    @Test
    void adders() {
        LongAdder count = new LongAdder();
        DoubleAdder[] totals = {new DoubleAdder(), new DoubleAdder()};
        count.add(5);
        Parallel.Body body = i -> {
            count.increment();
            count.add(in[i]);
            totals[i % 2].add(i * 0.25);
        };
        Device.best().forEach(ITEMS, body);
        try (Resident kept = Device.best().keep(count, (Object) totals)) {
            Device.best().forEach(ITEMS, body);
            kept.pull(count);
            Device.best().forEach(ITEMS, body);
        }
        assertEquals(5 + 3 * (ITEMS + Arrays.stream(in).sum()), count.sum());
        assertEquals(3 * 0.25 * 33 * 33, totals[1].sum());
    }

    @Test
    void sortingRowsOfAnyLength() {
        Random random = new Random(3);
        double[][] rows = IntStream.range(0, ITEMS).mapToObj(i -> random.doubles(i * i % 600).map(u -> u < 0.02
            ? Double.NaN : u < 0.1 ? Math.copySign(0, u - 0.06) : u - 0.5).toArray()).toArray(double[][]::new);
        int[] flat = random.ints(ITEMS * 50).toArray();
        double[][] sortedRows = Arrays.stream(rows).map(row -> Arrays.stream(row).sorted().toArray())
            .toArray(double[][]::new);
        int[] sortedFlat = flat.clone();
        IntStream.range(0, ITEMS).forEach(i -> Arrays.sort(sortedFlat, i * 50 + 3, i * 50 + 50));
        Device.best().forEach(ITEMS, i -> {
            Arrays.sort(rows[i]);
            Arrays.sort(flat, i * 50 + 3, i * 50 + 50);
        });
        assertArrayEquals(sortedRows, rows);
        assertArrayEquals(sortedFlat, flat);
    }
}
