package language;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcl.Device;
import jcl.Launch;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;

/** The collections, the long arrays of objects and the linked objects that an item makes. */
class OwnCollectionsTest extends AgainstJava {
    private final List<Tree> trees = IntStream.range(0, 9).mapToObj(OwnCollectionsTest::tree).toList();

    private enum Colour { RED, GREEN }

    private record Tree(int value, Tree left, Tree right) {
    }

    private record Near(Tree tree, double distance) {
    }

    private record Path(int step, Path before) {
    }

    /** 8 KiB would hold fewer than 128 of these. */
    private record Wide(long a, long b, long c, long d, long e, long f, long g, long h, long last) {
    }

    private record WideLink(Wide wide, WideLink next) {
    }

    private static final class Counter {
        int count;
        Counter next;
    }

    private static Tree tree(int size) {
        return size == 0 ? new Tree(1, null, null) : new Tree(size, tree(size / 2), tree(size - 1));
    }

    @Test
    void lists() {
        agrees(i -> {
            List<Integer> list = new ArrayList<>();
            for (int k = 0; k < i; k++) {
                list.add(in[k]);
            }
            list.add(i / 2, 500);
            list.add(null);
            list.remove(list.size() - 1);
            list.set(0, list.get(0) + list.indexOf(500));
            for (Iterator<Integer> values = list.iterator(); values.hasNext();) {
                if (values.next() % 3 == 0) {
                    values.remove();
                }
            }
            Collections.sort(list);
            int[] copy = new int[list.size()];
            Arrays.setAll(copy, list::get);
            out[i] = list.hashCode() + 3L * Arrays.stream(copy).sum() + (list.contains(in[3]) ? 1 : 0);
        });
    }

    @Test
    void listsOfManyKindsOfElement() {
        agrees(i -> {
            List<Object> mixed = new ArrayList<>(trees);
            for (int k = 0; k < i % 9; k++) {
                mixed.add(k % 4 == 0 ? "text" : k % 4 == 1 ? Colour.GREEN
                    : k % 4 == 2 ? in : new Near(trees.get(k), i));
            }
            for (Object element : mixed) {
                out[i] = out[i] * 31 + (element instanceof Near near ? near.tree.value + (long) near.distance
                    : element instanceof String text ? text.length()
                    : element instanceof int[] row ? row[i]
                    : element == Colour.GREEN ? 7 : element == trees.get(2) ? 1 : 2);
            }
        });
    }

    @Test
    void dequesAndStacks() {
        agrees(i -> {
            Deque<Tree> due = new ArrayDeque<>();
            Stack<Long> seen = new Stack<>();
            due.push(trees.get(i % 9));
            while (!due.isEmpty()) {
                Tree tree = i % 2 == 0 ? due.pop() : due.pollLast();
                seen.push(tree.value * 1000L);
                if (tree.left != null) {
                    due.addFirst(tree.left);
                    due.add(tree.right);
                }
            }
            long hash = 0;
            while (!seen.empty()) {
                hash = hash * 31 + seen.pop();
            }
            out[i] = hash;
        });
    }

    /** Far more objects pass through than there is room for, and ties come out in Java's order. */
    @Test
    void priorityQueues() {
        agrees(i -> {
            Queue<Near> nearest = new PriorityQueue<>(Comparator.comparingDouble(Near::distance).reversed());
            for (int k = 0; k < 3000; k++) {
                nearest.add(new Near(trees.get(k % 9), (in[k % ITEMS] + i * k) % 50));
                if (nearest.size() > 5) {
                    nearest.poll();
                }
            }
            Queue<Integer> numbers = new PriorityQueue<>(List.of(400, i, -400));
            for (int k = 0; k < i; k++) {
                numbers.offer(in[k]);
            }
            for (int k = 0; k < i; k += 3) {
                numbers.remove(in[k]);
            }
            long hash = 0;
            while (!nearest.isEmpty()) {
                hash = hash * 31 + nearest.poll().tree.value;
            }
            for (Integer number = numbers.poll(); number != null; number = numbers.poll()) {
                hash = hash * 31 + number;
            }
            out[i] = hash;
        });
    }

    @Test
    void objectsThatChangeKeepTheirIdentity() {
        int length = in.length * 30;
        agrees(i -> {
            Counter[] counters = new Counter[length];
            for (int k = 0; k < length; k++) {
                counters[k] = k % 7 == 6 ? counters[k - 3] : new Counter();
            }
            Counter first = counters[3];
            for (int k = 0; k < ITEMS; k++) {
                counters[Math.abs(in[k]) % (i + 1)].count += k;
            }
            Queue<int[]> cells = new ArrayDeque<>();
            int[] last = {i, 0};
            cells.add(new int[] {1, 2, 3});
            cells.add(last);
            cells.peek()[1] = 9;
            last[1] = 4;
            out[i] = first.count + (first == counters[6] ? 1000 : 0) + (first == counters[i] ? 2000 : 0);
            real[i] = cells.poll()[1] * 10 + cells.peek()[1] + (cells.poll() == last ? 0.5 : 0);
        });
    }

    @Test
    void linkedObjects() {
        agrees(i -> {
            Path path = null;
            Queue<Integer> queue = new LinkedList<>();
            for (int k = 0; k < i; k++) {
                path = new Path(in[k], path);
                queue.add(k * 100);
            }
            long hash = 0;
            for (; path != null; path = path.before) {
                hash = hash * 31 + path.step + queue.remove();
            }
            out[i] = hash;
        });
    }

    @Test
    void rowsThatAreSwappedRaggedOrNested() {
        int size = in.length / 6;
        agrees(i -> {
            double[][] square = new double[size][size];
            int[][] ragged = new int[size][];
            long[][][] cube = new long[size][3][size - i % 3];
            for (int r = 0; r < size; r++) {
                square[r][(r + i) % size] = r;
                ragged[r] = new int[size - r];
                ragged[r][0] = in[r];
                cube[r][r % 3][i % 5] = r + i;
            }
            for (int r = 0; r < size; r++) {
                double[] row = square[r];
                square[r] = square[(r * i) % size];
                square[(r * i) % size] = row;
                row[0] += 0.5;
            }
            int[][] reversed = ragged.clone();
            Arrays.sort(reversed, (one, other) -> one[0] - other[0]);
            for (int r = 0; r < size; r++) {
                real[i] = real[i] * 3 + square[r][0] + square[r][i % size];
                out[i] = out[i] * 31 + reversed[r].length + cube[r][1][2] + cube[r][2].length;
            }
        });
    }

    @Test
    void shortSortsAgreeWhereTheOrderContradictsItself() {
        agrees(i -> {
            Near[] nears = new Near[i % 32];
            for (int k = 0; k < nears.length; k++) {
                int value = in[(i + k) % ITEMS];
                nears[k] = new Near(null, value % 5 == 0 ? Double.NaN : value);
            }
            Arrays.sort(nears, Math.min(i % 3, nears.length), nears.length,
                (one, other) -> one.distance() < other.distance() ? -1 : one.distance() > other.distance() ? 1 : 0);
            for (Near near : nears) {
                out[i] = out[i] * 31 + (long) near.distance();
            }
        });
    }

    @Test
    void aStreamSeesWhatItsListGainsBeforeItsEnd() {
        agrees(i -> {
            List<Integer> list = new ArrayList<>();
            Stream<Integer> doubled = list.stream().map(value -> 2 * value);
            for (int k = 0; k < i; k++) {
                list.add(k);
            }
            out[i] = doubled.count();
        });
    }

    @Test
    void allMatchUsesOnlyItsPredicatesTest() {
        IntPredicate isPositive = new IntPredicate() {
            @Override
            public boolean test(int value) {
                return value > 0;
            }

            @Override
            public IntPredicate negate() {
                return value -> value < 0;
            }
        };
        agrees(i -> out[i] = IntStream.range(i % 3 - 1, 3).allMatch(isPositive) ? 1 : 0);
    }

    @Test
    void setsAndMaps() {
        agrees(i -> {
            Set<Integer> seen = new HashSet<>();
            TreeMap<Integer, Integer> places = new TreeMap<>();
            for (int k = 0; k <= i; k++) {
                if (seen.add(in[k] % 40)) {
                    places.put(in[k], k);
                }
            }
            long hash = places.get(places.firstKey());
            for (int value : seen) {
                hash = hash * 31 + value;
            }
            out[i] = hash;
        });
    }

    @Test
    void aMapThatGetsItsFirstKeyBeforeTheLoops() {
        agrees(i -> {
            Map<Integer, Integer> distances = new HashMap<>();
            Queue<Integer> open = new LinkedList<>();
            distances.put(i, 0);
            open.add(i);
            while (!open.isEmpty()) {
                int at = open.remove();
                for (int next : List.of(at / 2, (at + 7) % ITEMS, Math.abs(in[at]) % ITEMS)) {
                    if (distances.putIfAbsent(next, distances.get(at) + 1) == null) {
                        open.add(next);
                    }
                }
            }
            out[i] = 1000L * distances.hashCode() + distances.keySet().toArray(new Integer[ITEMS])[i / 2];
        });
    }

    private static long paths(int x, int y, int walls, Map<Long, Long> known) {
        if (x < 0 || y < 0 || (walls >> x + 5 * y & 1) != 0) {
            return 0;
        }
        if (x + y == 0) {
            return 1;
        }
        Long before = known.get(9L * x + y);
        if (before != null) {
            return before;
        }
        long count = paths(x - 1, y, walls, known) + paths(x, y - 1, walls, known);
        known.put(9L * x + y, count);
        return count;
    }

    @Test
    void aMapThatARecursionFills() {
        agrees(i -> out[i] = paths(4, 4, i << 6, new HashMap<>()));
    }

    private static int subsets(List<Integer> chosen, int from, int count) {
        int sum = chosen.isEmpty() ? 0 : chosen.get(chosen.size() / 2);
        for (int k = from; k < count; k++) {
            chosen.add(k);
            sum += subsets(chosen, k + 1, count);
            chosen.remove(chosen.size() - 1);
        }
        return sum;
    }

    /** The frames of the recursion hold links that no variable does. */
    private static int depths(int depth) {
        Counter own = new Counter();
        own.count = depth;
        int below = 0;
        for (int k = 0; k < 2 && depth > 0; k++) {
            below += (int) chain(2 + depth) + depths(depth - 1);
        }
        return below * 3 + own.count;
    }

    @Test
    void inRecursion() {
        agrees(i -> out[i] = subsets(new ArrayList<>(), 0, i % 7) * 1000L + depths(i % 5));
    }

    /** The device has copies where Java has one object, so it may give the host only one. */
    @Test
    void anElementAsAResult() {
        Near[] nearest = new Near[ITEMS * 2];
        Launch launch = Device.best().forEach(ITEMS, i -> {
            List<Near> all = new ArrayList<>();
            for (int k = 0; k <= i; k++) {
                all.add(new Near(trees.get(k % 9), in[k]));
            }
            all.removeIf(near -> near.distance > in[0]);
            nearest[2 * i] = all.get(all.size() - 1);
            nearest[2 * i + 1] = i == 0 ? all.get(0) : null;
        });
        assertEquals(1, launch.itemsInJava());
        assertSame(nearest[0], nearest[1]);
        int last = IntStream.range(0, ITEMS).filter(k -> in[k] <= in[0]).max().orElseThrow();
        assertEquals(new Near(trees.get(last % 9), in[last]), nearest[2 * ITEMS - 2]);
    }

    @Test
    void exceptionsAreTheCollectionsOwn() {
        throwsLikeJava(i -> {
            List<Integer> list = new ArrayList<>(i == 9 ? -2 : i);
            list.add(i);
            out[i] = list.get(i == 20 ? 1 : 0);
        });
        throwsLikeJava(i -> {
            Deque<Integer> deque = new ArrayDeque<>();
            if (i > 0) {
                deque.add(i);
            }
            out[i] = deque.pop();
        });
    }

    private long itemsInJava(IntToLongFunction function) {
        long count = Device.best().forEach(ITEMS, i -> out[i] = function.applyAsLong(i)).itemsInJava();
        assertTrue(IntStream.range(0, ITEMS).allMatch(i -> out[i] == function.applyAsLong(i)));
        return count;
    }

    private static long fill(Collection<Integer> numbers, int count) {
        for (int k = 0; k < count; k++) {
            numbers.add(k);
        }
        return numbers.size();
    }

    private static long chain(int length) {
        Counter first = null;
        for (int k = 0; k < length; k++) {
            Counter counter = new Counter();
            counter.next = first;
            counter.count = k;
            first = counter;
        }
        return first == null ? 0 : first.next.count;
    }

    private static long rows(int count, int length) {
        int[][] rows = new int[257][];
        for (int k = 0; k < count; k++) {
            rows[0] = new int[length];
        }
        return rows[0].length;
    }

    private static long colliding(int count) {
        Set<Integer> keys = new HashSet<>();
        for (int k = 0; k < count; k++) {
            keys.add(k * 16);
        }
        return keys.size();
    }

    /** Items 0 to 7 each go one step past a limit, and the next eight just reach it. */
    @Test
    void anItemThatRunsOutOfRoomIsHandedBack() {
        assertEquals(8, itemsInJava(i -> {
            int more = i < 8 ? 1 : 0;
            return switch (i < 16 ? i % 8 : -1) {
                case 0 -> fill(new ArrayList<>(), 1024 + more);
                case 1 -> fill(new ArrayDeque<>(), 1024 + more);
                case 2 -> fill(new PriorityQueue<>(1_000_000), 8192 + more);
                case 3 -> chain(1024 + more);
                case 4 -> new Object[2048 + more + in[i] / 1000].length;
                case 5 -> rows(1024 + more, 1);
                case 6 -> rows(1024 / 2 + more, 4);
                case 7 -> colliding(8 + more);
                default -> 0;
            };
        }));
    }

    private static long wideList(int count) {
        List<Wide> list = new ArrayList<>();
        for (int k = 0; k < count; k++) {
            list.add(new Wide(0, 1, 2, 3, 4, 5, 6, 7, k));
        }
        return list.get(count - 1).last;
    }

    private static long wideChain(int length) {
        WideLink first = null;
        for (int k = 0; k < length; k++) {
            first = new WideLink(new Wide(0, 1, 2, 3, 4, 5, 6, 7, k), first);
        }
        return first.next.wide.last;
    }

    private static long counters(int count) {
        Counter[] counters = new Counter[20_000];
        for (int k = 0; k < count; k++) {
            counters[k] = new Counter();
            counters[k / 2].count += k;
        }
        return counters[(count - 1) / 2].count;
    }

    /** Items 0 to 2 each go one step past a limit, and the next three just reach it. A counter takes 8 bytes. */
    @Test
    void theRoomIsAtLeast128ElementsAndAtMost128KiB() {
        assertEquals(3, itemsInJava(i -> {
            int more = i < 3 ? 1 : 0;
            return switch (i < 6 ? i % 3 : -1) {
                case 0 -> wideList(128 + more);
                case 1 -> wideChain(128 + more);
                case 2 -> counters(128 * 1024 / 8 + more);
                default -> 0;
            };
        }));
    }

    @Test
    void eachRoundOfALoopHasAllTheRoom() {
        agrees(i -> {
            long sum = 0;
            for (int round = 0; round < 5; round++) {
                sum += chain(900 + i + round);
            }
            out[i] = sum;
        });
    }

    @Test
    void andSoHasEachTermOfAReduction() {
        Forced.set();
        assertEquals(5000L * 98, Device.best().sumLong(5000, i -> chain(100)));
        assertTrue(Launch.last().onDevice());
    }

    @Test
    void comparingStoredBoxesIsHandedBack() {
        assertEquals(2, itemsInJava(i -> {
            List<Integer> list = new ArrayList<>();
            Integer box = 1000 + i;
            list.add(box);
            list.add(i == 0 ? box : Integer.valueOf(1000 + i));
            return i < 2 && list.get(0) == list.get(1) ? 1 : 0;
        }));
    }
}
