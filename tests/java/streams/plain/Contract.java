package streams.plain;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Prints what a program could tell about its streams. A pipeline runs on the device, unless a comment on its first line
 * gives a part of the reason why some of its runs do not. With "only" none does, and with "never" it is not even seen.
 */
public final class Contract {
    private static final int N = 3000;
    private static volatile int shift = 1;
    private static int plainCount;

    private Contract() {
    }

    record Cell(int value) {
    }

    static final class Counter {
        int count;
    }

    static final class Loud {
        static final int VALUE;

        static {
            System.out.println("initialised");
            VALUE = 7;
        }
    }

    public static void main(String[] arguments) throws Exception {
        reals();
        extremes();
        matches();
        results();
        exceptions();
        pools();
        streamObjects();
        sideEffects();
        neighbours();
    }

    private static void show(Callable<Object> action) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {action.call()}));
        } catch (Exception | Error thrown) {
            // The JDK wraps an exception only if another thread threw it.
            Throwable own = thrown.getCause() != null ? thrown.getCause() : thrown;
            System.out.println(own + " in " + own.getStackTrace()[0].getMethodName());
        }
    }

    private static double sum(double[] terms) {
        return Arrays.stream(terms).parallel().map(x -> x * 3).sum();
    }

    /** Its answer shows every split. */
    private static long tangle(int n) {
        return LongStream.range(5, 5 + n).parallel().filter(x -> x % 3 > 0).reduce(1, (a, b) -> 31 * a + b * b);
    }

    private static void reals() {
        SplittableRandom random = new SplittableRandom(1);
        double[] wild = random.doubles(N).map(x -> Math.scalb(x - 0.5, random.nextInt(100))).toArray();
        show(() -> sum(wild));
        for (double odd : new double[] {Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN}) {
            wild[random.nextInt(N)] = odd;
            show(() -> sum(wild));
        }
        show(() -> sum(new double[] {-0.0, -0.0}));
        show(() -> sum(new double[] {5e307, 5e307, 5e307, 1}));
        show(() -> List.of(tangle(1), tangle(N), tangle(N + 77)));
        show(() -> Collections.nCopies(N, 0.1).parallelStream().reduce(1.0, Double::sum));
        float[] powers = new float[N];
        IntStream.range(0, N).parallel().forEach(i -> powers[i] = (float) Math.exp(i * 1e-3f));
        show(() -> Arrays.hashCode(powers));
        show(() -> IntStream.range(0, N).parallel().mapToDouble(i -> (float) Math.sin((float) i)).sum());
    }

    private static void extremes() {
        double[][] cases = {{0.0, -0.0}, {-0.0, 0.0}, {1, Double.NaN, -1}, {7}, {Double.NEGATIVE_INFINITY, 7}, {}};
        for (double[] values : cases) {
            show(() -> Arrays.stream(values).parallel().filter(x -> x != 7).min()); // too few
            show(() -> Arrays.stream(values).parallel().filter(x -> x != 7).max()); // too few
        }
        for (long[] values : new long[][] {{Long.MIN_VALUE + 1, 7}, {7}, {Long.MIN_VALUE}}) {
            show(() -> Arrays.stream(values).parallel().filter(x -> x != 7).max()); // most extreme
        }
        for (int last : new int[] {Integer.MAX_VALUE, Integer.MAX_VALUE - 9}) {
            show(() -> IntStream.rangeClosed(Integer.MAX_VALUE - 5, last).parallel().average()); // too few
        }
    }

    private static void matches() {
        // Looking at all of these would take hours.
        show(() -> LongStream.range(0, 1L << 50).parallel().anyMatch(x -> x % 3_000_000 == 2_999_999));
        show(() -> IntStream.range(0, N).parallel().map(i -> 1 / (i - i)).count()); // only without running
    }

    private static void results() {
        List<Cell> cells = IntStream.range(0, N).mapToObj(i -> i % 5 == 0 ? null : new Cell(i)).toList();
        List<Cell> some = cells.parallelStream().filter(cell -> cell == null || cell.value() % 2 == 0).toList();
        show(() -> List.of(some.getClass(), some.hashCode(), some.get(1) == cells.get(2), some.contains(null)));
        show(() -> some.set(0, null));
        show(() -> cells.parallelStream().map(cell -> cell).toArray().getClass());
        show(() -> IntStream.range(0, N).parallel().mapToObj(Cell::new).toArray(Record[]::new).getClass());
        List<Integer> copied = new CopyOnWriteArrayList<>(List.of(1, 2));
        Stream<Integer> earlier = copied.parallelStream(); // only other elements
        copied.add(3);
        System.out.println(earlier.mapToInt(x -> x).sum());
        show(() -> Set.of(1, 2).parallelStream().mapToInt(x -> x).sum()); // only its source
        LongAdder reads = new LongAdder();
        List<Integer> counting = new AbstractList<>() {
            @Override
            public Integer get(int index) {
                reads.increment();
                return index;
            }

            @Override
            public int size() {
                return N;
            }
        };
        for (List<Integer> view : List.of(Collections.unmodifiableList(counting), counting.subList(0, 9))) {
            show(() -> view.parallelStream().mapToInt(x -> x.toString().length()).sum()); // only its source
        }
        show(reads::sum);
    }

    private static void exceptions() {
        int[] numbers = new int[N];
        int[] places = IntStream.range(0, N).map(i -> i == 2000 ? -4 : i).toArray();
        Counter[] counters = Stream.generate(Counter::new).limit(N).toArray(Counter[]::new);
        // Nothing that the device did before it met the exception may be done twice.
        ForkJoinPool alone = new ForkJoinPool(1);
        show(() -> alone.submit(() -> IntStream.range(0, N).parallel().forEach(i -> { // only throws
            counters[i].count++;
            numbers[i] += 1 + places[places[i]] - i;
        })).join());
        alone.shutdown();
        show(() -> Arrays.stream(numbers).allMatch(x -> x <= 1) && Stream.of(counters).allMatch(c -> c.count <= 1));
        List<Cell> cells = Arrays.asList(new Cell(1), null);
        show(() -> cells.parallelStream().mapToInt(cell -> cell.value()).sum()); // only throws
        show(() -> IntStream.range(0, N).parallel().anyMatch(null)); // only is null
        List<Cell> none = null;
        show(() -> none.parallelStream().count()); // never
    }

    private static void pools() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(5);
        show(() -> pool.submit(() -> tangle(N)).get());
        Set<Boolean> isOurs = ConcurrentHashMap.newKeySet();
        show(() -> pool.submit(() -> LongStream.range(0, N).parallel().map(x -> x * x).reduce(0, (a, b) -> {
            isOurs.add(ForkJoinTask.getPool() == pool);
            return a + b;
        })).get());
        pool.submit(() -> IntStream.range(0, N).parallel() // only cannot
            .forEach(i -> isOurs.add(ForkJoinTask.getPool() == pool))).get();
        show(() -> isOurs);
        pool.shutdown();
        ForkJoinPool alone = new ForkJoinPool(1);
        int[] spread = new int[1 << 18];
        show(() -> alone.submit(() -> {
            IntStream.range(0, spread.length / 2).parallel().forEach(i -> spread[2 * i] += i);
            return alone.getQueuedTaskCount();
        }).get());
        alone.shutdown();
    }

    private static int total(IntStream numbers) {
        return numbers.sum();
    }

    private static void streamObjects() {
        IntStream once = IntStream.range(0, N).parallel();
        for (int round = 0; round < 2; round++) {
            try {
                System.out.println(once.sum());
            } catch (IllegalStateException used) {
                System.out.println(used);
            }
        }
        show(() -> total(IntStream.range(0, N).parallel())); // only passed on
        show(() -> either(IntStream.of(1, 2), true) + " " + either(IntStream.of(1, 2), false));
        show(() -> IntStream.range(0, 9).parallel().boxed().collect(Collectors.toList())); // only calls collect
        show(() -> Stream.of(1, 2).parallel().count()); // only its source
        int[] chain = new int[N];
        IntStream.range(1, N).parallel().sequential().forEach(i -> chain[i] = chain[i - 1] + i); // never
        show(() -> chain[N - 1]);
        IntUnaryOperator twice = i -> 2 * i;
        show(() -> new StringBuilder(IntStream.range(0, N > shift ? 9 : 0).parallel()
            .map(shift > 0 ? twice : i -> IntStream.range(0, i).sum()).sum()).capacity());
    }

    private static int either(IntStream given, boolean isReplaced) {
        IntStream numbers = given;
        if (isReplaced) {
            numbers = IntStream.range(0, N).parallel(); // only passed on
        }
        return numbers.sum();
    }

    private static void sideEffects() {
        AtomicInteger count = new AtomicInteger();
        AtomicIntegerArray counts = new AtomicIntegerArray(N);
        LongAdder adder = new LongAdder();
        List<Integer> list = Collections.synchronizedList(new ArrayList<>());
        int[] out = new int[N];
        IntStream.range(0, N).parallel().forEach(i -> count.incrementAndGet()); // only other threads
        IntStream.range(0, N).parallel().forEach(counts::incrementAndGet); // only other threads
        IntStream.range(0, N).parallel().forEach(adder::add); // only other threads
        IntStream.range(0, N).parallel().forEach(i -> out[i] = shift); // only other threads
        IntStream.range(0, N).parallel().forEach(list::add); // only cannot
        IntStream.range(0, N).parallel().forEach(i -> plainCount++); // only another may
        show(() -> List.of(count, counts.get(9), adder, out[9], list.size()));
        show(() -> IntStream.range(0, N).parallel().map(i -> out[i]++).sum()); // only on the way
        IntStream.range(0, N).parallel().forEach(i -> { // only cannot
            out[i]++;
            if (i == 77) {
                System.out.println("at " + i);
            }
        });
        show(() -> Arrays.stream(out).sum());
        for (int round = 0; round < 2; round++) {
            Arrays.parallelSetAll(out, i -> out[i] < 0 ? Loud.VALUE : i); // static initialiser
            System.out.println("round " + round);
            System.out.println(Loud.VALUE);
        }
    }

    /** Another thread counts in the elements between those that the streams write. */
    private static void neighbours() throws InterruptedException {
        int[] flat = new int[1 << 16];
        int[][] rows = new int[256][256];
        int[][] ragged = IntStream.range(0, 256).mapToObj(i -> new int[256 + i]).toArray(int[][]::new);
        int[] places = IntStream.range(0, flat.length / 2).map(i -> i * 6 % flat.length).toArray();
        AtomicBoolean isOver = new AtomicBoolean();
        int[] rounds = new int[1];
        Thread neighbour = new Thread(() -> {
            for (; !isOver.get(); rounds[0]++) {
                flat[1001]++;
                rows[100][101]++;
                ragged[100][101]++;
            }
        });
        for (int round = 0; round < 20; round++) {
            IntStream.range(0, flat.length).parallel().filter(i -> i % 2 == 0).forEach(i -> flat[i] += i);
            IntStream.range(0, places.length).parallel().forEach(i -> flat[places[i]] = i);
            IntStream.range(0, 128 * 256).parallel().forEach(i -> {
                rows[i / 128][i % 128 * 2] = i;
                ragged[i / 128][i % 128 * 2] = i;
            });
            if (round == 0) {
                neighbour.start();
            }
        }
        isOver.set(true);
        neighbour.join();
        flat[1001] -= rounds[0];
        rows[100][101] -= rounds[0];
        ragged[100][101] -= rounds[0];
        show(() -> List.of(Arrays.hashCode(flat), Arrays.deepHashCode(rows), Arrays.deepHashCode(ragged)));
    }
}
