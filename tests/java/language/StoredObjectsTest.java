package language;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.Launch;
import jcl.Parallel;
import jcl.Parallel.Body;
import jcl.Range;
import jcl.Resident;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.FreshJvm;
import support.Graphs;
import support.Properties;
import support.Strict;
import support.Warnings;

/** References that items store into the host's arrays and fields end as in Java, with the same sharing. */
@ExtendWith(Strict.class)
class StoredObjectsTest {
    private static final int ITEMS = 200;
    private static final int WIDTH = 5;
    /** More references than a scope reads again at each launch. */
    private static final int MANY = 20_000;
    private static final Vec ORIGIN = new Vec(0, 0);

    private final Device device = Device.best();

    enum Sign { MINUS, ZERO, PLUS }

    record Vec(double x, float y) {
        Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y);
        }
    }

    record Every(boolean z, byte b, char c, short s, int i, long j, Sign sign, String name, Vec vec, int[] row) {
    }

    /** A second run of its constructor would show. */
    record Halved(int value) {
        Halved {
            value /= 2;
        }
    }

    record Holder(Node node) {
    }

    static class Node implements Cloneable {
        long weight;
        Node next;
        Object load;

        Node copy() {
            try {
                return (Node) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static final class Leaf extends Node {
        final short tag;

        Leaf(int seed) {
            tag = (short) (seed * 999);
            weight = -seed;
        }
    }

    static final class Particle {
        Vec position = ORIGIN;
        Vec velocity;
        Particle partner;

        Particle(int i) {
            velocity = new Vec(i, 1);
        }
    }

    /** All that a body may touch. */
    static final class Data {
        final Particle[] particles = IntStream.range(0, ITEMS).mapToObj(Particle::new).toArray(Particle[]::new);
        final Particle first = particles[0];
        final Vec[] originals = IntStream.range(0, ITEMS).mapToObj(i -> new Vec(i % 7, -i)).toArray(Vec[]::new);
        final Vec[] vecs = originals.clone();
        final List<Vec> list = new ArrayList<>(Arrays.asList(originals));
        final Object[] any = new Object[ITEMS];
        final Object[] wide = new Object[ITEMS * WIDTH];
        final Node[] nodes = new Node[ITEMS];
        final double[][] table = new double[ITEMS][2];
        final double[][] rows = new double[ITEMS][];
        final int[][][] cube = new int[ITEMS][2][2];
        final Sign[][] signs = IntStream.range(0, ITEMS).mapToObj(i -> new Sign[1 + i % WIDTH]).toArray(Sign[][]::new);
        final Sign[] firstSigns = signs[0];
        final double[] out = new double[ITEMS];
        int width = WIDTH;

        synchronized void visit(int i) {
            out[i] += vecs[i].x;
        }
    }

    /** Runs the body twice over: alone, then in a scope, then in a batch. */
    private void compare(Function<Data, Body> bodyOf, BiConsumer<String, Launch> check) {
        Data expected = new Data();
        IntStream.range(0, 2 * ITEMS).map(i -> i % ITEMS).forEach(bodyOf.apply(expected)::run);
        Forced.set(Forced.COPIES, Forced.SLICES);
        for (String way : List.of("alone", "kept", "batched")) {
            Data data = new Data();
            Body body = bodyOf.apply(data);
            try (Resident resident = way.equals("kept") ? device.keep(data) : null) {
                List<Launch> launches = way.equals("batched")
                    ? device.batch().forEach(ITEMS, body).forEach(ITEMS, body).run()
                    : List.of(device.forEach(ITEMS, body), device.forEach(ITEMS, body));
                check.accept(way + " with " + resident, launches.get(0));
            }
            assertEquals(Graphs.describe(expected), Graphs.describe(data), way);
        }
    }

    private void agrees(int itemsInJava, Function<Data, Body> bodyOf) {
        compare(bodyOf, (way, launch) -> {
            assertTrue(launch.onDevice(), way);
            assertEquals(itemsInJava, launch.itemsInJava(), way);
        });
    }

    @Test
    void valuesOfEveryKind() {
        agrees(0, d -> i -> {
            Sign sign = i % 3 == 0 ? Sign.MINUS : Sign.values()[i % 3];
            Vec vec = i % 4 == 0 ? ORIGIN : i % 4 == 1 ? d.originals[ITEMS - 1 - i] : new Vec(-0.0, Float.NaN);
            d.any[i] = switch (i % 13) {
                case 0 -> new Every(i > 99, (byte) -i, (char) -i, (short) -i, -i, -1L << i, sign, "a", vec,
                    new int[i % 2]);
                case 1 -> new Halved(i);
                case 2 -> vec;
                case 3 -> sign;
                case 4 -> i % 2 == 0 ? "even" : Vec.class;
                case 5 -> i % 2 == 0 ? (Object) i : (Object) (i * 0.5);
                case 6 -> new Leaf(i);
                case 7 -> new long[] {i, Long.MIN_VALUE + i};
                case 8 -> new Object[] {vec, new byte[] {(byte) -i}, new boolean[] {true}, vec, null, 'c', i > 50};
                case 9 -> d.table[i];
                case 10 -> Optional.of(vec);
                case 11 -> i % 2 == 0 ? d.out : new Object();
                default -> null;
            };
        });
    }

    @Test
    void sharingCyclesAndLaterChanges() {
        agrees(0, d -> i -> {
            Node one = new Node();
            Node other = i % 2 == 0 ? one : new Leaf(i);
            if (i % 3 == 0) {
                d.nodes[i] = other;
            }
            one.next = other;
            other.load = new Holder(one);
            d.any[i] = other.load;
            Node twin = one.copy();
            d.wide[i * WIDTH] = twin;
            other.weight += 3;
            twin.next = new Node();
            twin.next.weight = i;
            Object[] pair = {one, null};
            d.wide[i * WIDTH + 1] = pair;
            pair[i % 2] = pair;
            double[] row = d.table[i].clone();
            d.wide[i * WIDTH + 2] = row;
            row[0] = i;
            Arrays.sort(row);
            d.wide[i * WIDTH + 3] = row;
        });
    }

    @Test
    void anObjectWithoutFieldsMayComeLast() {
        agrees(0, d -> i -> {
            Node node = new Node();
            d.nodes[i] = node;
            node.load = new Object();
        });
        agrees(0, d -> i -> {
            Node node = new Node();
            d.nodes[i] = node;
            node.load = i % 2 == 0 ? new Object() : new Vec(i, 1);
        });
    }

    @Test
    void anItemSeesWhatItHasStored() {
        agrees(0, d -> i -> {
            Particle p = d.particles[i];
            p.velocity = p.velocity.plus(d.vecs[i]);
            p.position = p.position.plus(d.particles[i].velocity);
            p.partner = i % 2 == 0 ? null : d.particles[i - 1];
            d.out[i] = i == 0 ? d.first.position.y : p.partner == null ? 1 : 2;
            d.vecs[i] = p.position;
            d.list.set(i, d.vecs[i]);
            d.nodes[i] = new Node();
            d.nodes[i].weight = i;
            d.rows[i] = new double[d.width];
            for (int k = 0; k < d.width; k++) {
                d.rows[i][k] = k + d.nodes[i].weight;
            }
            if (i % 2 == 0) {
                d.table[i] = new double[] {1, 2};
            }
            d.table[i][1] += 5;
        });
    }

    @Test
    void matricesAndChangesThroughTheirRows() {
        agrees(0, d -> i -> {
            long[][] matrix = new long[d.width - 2][d.width];
            long[] early = matrix[i % 3];
            early[0] = -i;
            if (i % 4 != 0) {
                d.any[i] = matrix;
            }
            matrix[1][i % WIDTH] = 1L << i;
            for (int k = 0; k < d.width; k++) {
                early[k] += k;
            }
            d.wide[i * WIDTH] = new float[d.width * (i % 2)][i % 3];
        });
    }

    @Test
    void storesInLoops() {
        agrees(0, d -> i -> {
            Vec sum = ORIGIN;
            Node shared = new Node();
            for (int k = 0; k < d.width; k++) {
                sum = k == 2 ? sum : sum.plus(d.originals[k]);
                d.wide[i * WIDTH + k] = k == i % 9 ? shared : sum;
                shared.weight += k;
            }
            for (int k = 0; k < d.signs[i].length; k++) {
                d.signs[i][k] = d.signs[i][k] == null ? Sign.ZERO : Sign.PLUS;
            }
            d.cube[i][i % 2] = new int[] {i};
            for (int n = i; n > 1; n /= 2) {
                d.any[i] = new Halved(n);
            }
        });
    }

    @Test
    void aLongChainOfNewObjects() {
        int length = 50_000;
        Node[] heads = new Node[1];
        device.forEach(1, i -> {
            Node last = new Node();
            heads[i] = last;
            for (int k = 1; k < length; k++) {
                last.next = new Node();
                last = last.next;
                last.weight = k;
            }
        });
        assertEquals(0, Launch.last().itemsInJava());
        long count = 0;
        for (Node node = heads[0]; node != null; node = node.next) {
            assertEquals(count++, node.weight);
        }
        assertEquals(length, count);
    }

    @Test
    void whatCannotBeExactIsHandedBack() {
        agrees(7, d -> i -> {
            d.vecs[i] = d.vecs[i].plus(new Vec(1, 1));
            for (int k = 0; k < 3; k++) {
                d.wide[i * WIDTH + k] = new Halved(k);
            }
            d.signs[i][0] = Sign.PLUS;
            switch (i) {
                case 0 -> d.out[i] = d.firstSigns[0].ordinal();
                case 1 -> d.visit(i);
                case 2 -> d.any[i] = d.wide[i * WIDTH];
                case 3 -> d.any[i] = d.wide[i * WIDTH + 1];
                case 4 -> d.any[i] = "item " + i;
                case 5 -> d.any[i] = Sign.values();
                case 6 -> d.any[i] = new AtomicInteger(i);
                case 7 -> d.first.partner = d.first;
                default -> { }
            }
        });
    }

    private static Vec walk(Vec from, int depth) {
        if (depth == 0) {
            return from;
        }
        Vec next = from.plus(new Vec(depth, 1));
        Vec deeper = walk(next, depth - 1);
        return depth == 30 ? next : deeper.plus(next);
    }

    @Test
    void resultsOfARecursion() {
        agrees(1, d -> i -> d.vecs[i] = walk(d.vecs[i], i == 77 ? 30 : i % 20));
    }

    @Test
    void aFaultKeepsTheStoresBeforeIt() {
        Object[] signs = new Sign[ITEMS];
        Node[] nodes = new Node[ITEMS];
        for (Forced[] path : new Forced[][] {{}, {Forced.COPIES, Forced.AUDIT}}) {
            Forced.set(path);
            Arrays.fill(nodes, null);
            ArrayStoreException thrown = assertThrows(ArrayStoreException.class, () -> device.forEach(ITEMS, i -> {
                Node node = new Node();
                nodes[i] = node;
                node.weight = 1;
                signs[i] = i == 150 ? node : Sign.PLUS;
                node.weight = 2;
            }));
            assertEquals(Node.class.getName(), thrown.getMessage());
            assertTrue(Launch.last().onDevice());
            assertEquals(1, nodes[150].weight);
            assertNull(signs[150]);
        }
    }

    @Test
    void laterLaunchesSeeTheStores() {
        Forced.set(Forced.COPIES);
        Particle[] particles = IntStream.range(0, MANY).mapToObj(Particle::new).toArray(Particle[]::new);
        Node[] nodes = IntStream.range(0, MANY).mapToObj(i -> new Node()).toArray(Node[]::new);
        Node single = nodes[0];
        double[] sums = new double[MANY];
        Body add = i -> sums[i] += particles[i].position.x + ++nodes[i].weight;
        Body move = i -> {
            particles[i].position = new Vec(single.weight, 0);
            nodes[i] = i % 2 == 0 ? nodes[i] : new Node();
        };
        try (Resident resident = device.keep(particles, nodes, sums)) {
            List.of(add, move, add).forEach(body -> device.forEach(MANY, body));
            resident.pull(sums);
            assertEquals(List.of(4.0, 3.0), List.of(sums[MANY - 2], sums[MANY - 1]));
        }
        device.batch().forEach(MANY, add).forEach(MANY, move).forEach(MANY, add).run();
        assertEquals(List.of(15.0, 10.0), List.of(sums[MANY - 2], sums[MANY - 1]));
    }

    @Test
    void keepAllLetsGoOfWhatIsReplaced() {
        Forced.set(Forced.COPIES);
        Vec[] vecs = IntStream.range(0, ITEMS).mapToObj(i -> new Vec(i, 0)).toArray(Vec[]::new);
        WeakReference<Vec> replaced = new WeakReference<>(vecs[7]);
        Resident resident = device.keepAll();
        try (resident) {
            for (int step = 0; step < 20; step++) {
                device.forEach(ITEMS, i -> vecs[i] = vecs[i].plus(new Vec(0, 1)));
            }
            assertEquals(new Vec(7, 20), vecs[7]);
            System.gc();
            assertNull(replaced.get());
        }
    }

    @Test
    void randomObjectsInALoop() {
        Vec[][] grid = new Vec[ITEMS][WIDTH];
        device.forEach(ITEMS, i -> {
            for (int k = 0; k < grid[i].length; k++) {
                grid[i][k] = new Vec(Math.random(), 0);
            }
        });
        assertEquals(ITEMS * WIDTH, Arrays.stream(grid).flatMap(Arrays::stream).map(Vec::x).distinct().count());
    }

    @Test
    void ticketsAndTwoDimensions() {
        AtomicInteger count = new AtomicInteger();
        Vec[] found = new Vec[ITEMS * WIDTH];
        Vec[][] grid = new Vec[WIDTH][ITEMS];
        device.forEach(ITEMS, WIDTH, (x, y) -> {
            if (x % 2 == 0) {
                found[count.getAndIncrement()] = new Vec(x, y);
            }
            grid[y][x] = new Vec(x, y);
        });
        assertEquals(new Vec(123, 4), grid[4][123]);
        assertEquals(Arrays.stream(grid).flatMap(Arrays::stream).filter(v -> v.x % 2 == 0).collect(Collectors.toSet()),
            Set.of(Arrays.copyOf(found, count.get())));
    }

    @Test
    void referencesCannotPassBetweenItems() {
        AtomicInteger done = new AtomicInteger();
        Sign[] signs = new Sign[ITEMS];
        String message = assertThrows(FallbackException.class, () -> device.forEach(ITEMS, i -> {
            signs[i] = Sign.PLUS;
            if (done.incrementAndGet() == ITEMS) {
                signs[0] = Sign.MINUS;
            }
        })).getMessage();
        assertTrue(message.contains("before an atomic operation"), message);
        Kernel waiting = new Kernel() {
            @Override
            public void run() {
                signs[getGlobalId()] = Sign.ZERO;
                barrier();
                signs[getGlobalId() ^ 1] = Sign.PLUS;
            }
        };
        message = assertThrows(FallbackException.class, () -> device.execute(waiting, Range.of(ITEMS))).getMessage();
        assertTrue(message.contains("before a barrier"), message);
        Forced.set(Forced.COPIES);
        assertEquals(ITEMS, device.sumLong(ITEMS, i -> (signs[i] = Sign.ZERO).ordinal()));
        assertEquals(Collections.nCopies(ITEMS, Sign.ZERO), List.of(signs));
    }

    @Test
    void anItemThatOutgrowsItsJournalIsHandedBack() {
        int items = 1 << 16;
        int[] rounds = new int[items];
        Halved[] last = new Halved[items];
        // Each round takes five of the item's 64 words.
        rounds[1] = 12;
        rounds[2] = 13;
        Launch launch = device.forEach(items, i -> {
            for (int k = 0; k < rounds[i]; k++) {
                last[i] = new Halved(2 * k);
            }
        });
        assertEquals(1, launch.itemsInJava());
        assertEquals(List.of(11, 12), List.of(last[1].value, last[2].value));
    }

    static final class SmallHeap {
        public static void main(String[] arguments) {
            search();
            fill();
        }

        /** The objects fit beside what is alive, and so would their journal, but not both. */
        private static void fill() {
            byte[][] alive = new byte[1400][1 << 14];
            Vec[] vecs = new Vec[800_000];
            Launch launch = Device.best().forEach(vecs.length, i -> vecs[i] = new Vec(i, 1));
            System.out.println(vecs[alive.length] + " " + launch.onDevice());
        }

        /** The item's journal takes a third of the heap, but it stores once. */
        private static void search() {
            byte[] text = new byte[1_100_000];
            Halved[] found = new Halved[1];
            text[10] = 1;
            Launch launch = Device.best().forEach(1, i -> {
                for (int k = 0; k < text.length; k++) {
                    if (text[k] != 0) {
                        found[i] = new Halved(k);
                    }
                }
            });
            System.out.println(found[0] + " " + launch.onDevice());
        }
    }

    @Test
    void whatFitsInTheHeapInJavaDoesNotRunOutOfIt() throws Exception {
        String output =
            FreshJvm.run(SmallHeap.class, Map.of(), "-Xmx72m", "-XX:+UseSerialGC", "-XX:-UseCompressedOops");
        assertTrue(output.contains("Halved[value=5] true") && output.contains("Vec[x=1400.0, y=1.0] false"), output);
    }

    private static Object[] eightDeep(Object inner) {
        return new Object[][][][][][][][] {{{{{{{{inner}}}}}}}};
    }

    @Test
    void newObjectsLinkOnlySoDeep() {
        agrees(1, d -> i -> {
            Object deep = eightDeep(eightDeep(eightDeep(eightDeep(eightDeep(eightDeep(eightDeep(eightDeep(null))))))));
            if (i == 3) {
                d.any[i] = new Object[] {deep};
            } else {
                d.any[i] = deep;
            }
        });
    }

    @Test
    void onlyStoresThatCanHappenNeedRoom() {
        Sign[] signs = new Sign[1];
        IntFunction<Body> storeAt = item -> i -> {
            if (i == item) {
                signs[0] = Sign.PLUS;
            }
        };
        String message =
            assertThrows(FallbackException.class, () -> device.forEach(1 << 30, storeAt.apply(5))).getMessage();
        assertTrue(message.contains("no room"), message);
        assertEquals(0, device.forEach(ITEMS, storeAt.apply(-1)).bytesDown());
        assertNull(signs[0]);
    }

    @Test
    void mapGivesAList() {
        for (Device each : List.of(device, Device.java())) {
            List<Vec> vecs = each.map(MANY, i -> i == 5 ? null : i == 6 ? ORIGIN : new Vec(i, 1));
            assertEquals(each == device, Launch.last().onDevice());
            assertEquals(IntStream.range(7, MANY).mapToObj(i -> new Vec(i, 1)).toList(), vecs.subList(7, MANY));
            assertNull(vecs.get(5));
            assertSame(ORIGIN, vecs.get(6));
            assertThrows(UnsupportedOperationException.class, () -> vecs.set(0, ORIGIN));
            assertEquals(List.of(), each.map(0, i -> new Vec(i, 2)));
            assertThrows(IllegalArgumentException.class, () -> each.map(-1, i -> ORIGIN));
            assertThrows(ArithmeticException.class, () -> each.map(3, i -> new Halved(1 / i)));
        }
        assertEquals(List.of(0, 1, 4), Parallel.map(3, i -> i * i));
    }

    @Test
    void mapFallsBackForWhatOnlyJavaCanMake() {
        Parallel.Mapper<IntSupplier> lambdas = i -> () -> i;
        String message = assertThrows(FallbackException.class, () -> device.map(3, lambdas)).getMessage();
        assertTrue(message.contains("a lambda") && message.contains("StoredObjectsTest.java"), message);
        Properties.with("jcl.strict", "false",
            () -> Warnings.during(() -> assertEquals(2, device.map(3, lambdas).get(2).getAsInt())));
        assertFalse(Launch.last().onDevice());
        assertThrows(FallbackException.class, () -> device.map(3, i -> Parallel.forEach(2, k -> { })));
    }

    record Early(int value) {
        static final List<Early> ALL = Device.best().map(MANY, Early::new);
    }

    @Test
    void aStaticInitialiserMakesItsOwnObjects() {
        assertEquals(MANY - 1, Collections.max(Early.ALL.stream().map(Early::value).toList()));
    }
}
