package language;

import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import jcl.Device;
import jcl.Launch;
import org.junit.jupiter.api.Test;

/** Whole algorithms whose references meet at branches and loops in awkward ways. */
class JoinsTest extends AgainstJava {
    static final class Tree {
        final int key;
        Tree left;
        Tree right;

        Tree(int key) {
            this.key = key;
        }

        static Tree of(int low, int high) {
            if (low > high) {
                return null;
            }
            Tree tree = new Tree((low + high) / 2);
            tree.left = of(low, tree.key - 1);
            tree.right = of(tree.key + 1, high);
            return tree;
        }
    }

    static final class Cell {
        int value;
        Cell other;

        Cell(int value) {
            this.value = value;
        }

        @Override
        public String toString() {
            return value + " then " + other;
        }
    }

    record Point(int x, int y) {
        static final Point ORIGIN = new Point(0, 0);
    }

    record Hit(Point where, Tree what, int distance) { }

    static final class Options {
        boolean isVerbose;
        int count;
    }

    static final class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Object key;

        Rejected(Object key) {
            this.key = key;
        }
    }

    enum Suit { CLUBS, HEARTS { }, SPADES }

    private final Tree root = Tree.of(0, 40);

    @Test
    void aTreeOfTheHostIsWalkedWithALocalStack() {
        agrees(i -> {
            Tree[] stack = new Tree[8];
            int height = 0;
            stack[height++] = root;
            while (height > 0) {
                Tree node = stack[--height];
                out[i] = out[i] * 31 + node.key;
                if (node.left != null && node.key > i / 3) {
                    stack[height++] = node.left;
                }
                if (node.right != null) {
                    stack[height++] = node.right;
                }
            }
        });
    }

    @Test
    void theBestSoFarMixesObjectsOfTheHostAndTheKernel() {
        agrees(i -> {
            Hit best = null;
            for (Tree node = root; node != null; node = i < node.key ? node.left : node.right) {
                int distance = Math.abs(node.key - i);
                if (distance % 3 != 0 && (best == null || distance < best.distance())) {
                    best = new Hit(distance > 5 ? Point.ORIGIN : new Point(i, node.key), node, distance);
                }
            }
            out[i] = best == null ? -1 : best.where().y() * 1000L + best.what().key + (best.what() == root ? 500 : 0);
        });
    }

    @Test
    void aRecordThatIsComparedIsNeverCopied() {
        agrees(i -> {
            Point start = new Point(i, 0);
            Point point = i % 2 == 0 ? start : Point.ORIGIN;
            for (int k = 0; k < i % 5; k++) {
                point = k == 2 ? new Point(point.x(), point.y()) : point;
            }
            out[i] = (point == start ? 1 : 0) + (point == Point.ORIGIN ? 2 : 0) + 4L * point.x();
        });
    }

    @Test
    void aCycleIsMadeAnewInEachRound() {
        agrees(i -> {
            Cell kept = null;
            for (int k = 0; k < i % 6; k++) {
                Cell fresh = new Cell(kept == null ? k : kept.other.other.value + kept.other.value);
                fresh.other = new Cell(7);
                fresh.other.other = fresh;
                fresh.other.value += i;
                kept = fresh;
            }
            out[i] = kept == null ? 0 : kept.value * 100L + kept.other.value + (kept.other == kept ? 50 : 0);
        });
    }

    @Test
    void threeGenerationsOfOneArrayAreAliveAtOnce() {
        agrees(i -> {
            int[] older = {1, 0};
            int[] old = older;
            for (int k = 0; k < i % 9; k++) {
                int[] next = new int[2];
                next[k & 1] = older[0] + 2 * old[1] + k;
                old[0] += 3;
                older = k % 3 == 0 ? next : old;
                old = next;
            }
            out[i] = older[0] * 1000L + older[1] * 100L + old[0] * 10L + old[1];
        });
    }

    @Test
    void aLambdaIsReplacedInALoop() {
        agrees(i -> {
            IntUnaryOperator step = x -> x + 1;
            int value = i;
            for (int k = 0; k < 6; k++) {
                int factor = k + step.applyAsInt(k);
                value = step.applyAsInt(value);
                step = value % 2 == 0 ? x -> x * factor : value % 3 == 0 ? step : Math::abs;
            }
            out[i] = value;
        });
    }

    static int twice(IntUnaryOperator function, int x) {
        return function.applyAsInt(function.applyAsInt(x));
    }

    @Test
    void aHigherOrderMethodInsideItselfIsNoRecursion() {
        agrees(i -> {
            IntUnaryOperator inner = i % 2 == 0 ? x -> x + i : x -> x * 3;
            out[i] = twice(i % 3 == 0 ? inner : x -> twice(inner, x) - 1, in[i]);
        });
    }

    @Test
    void anExceptionFromAnEarlierRoundIsThrownLater() {
        throwsLikeJava(i -> {
            RuntimeException first = null;
            for (int k = 0; k < 4; k++) {
                try {
                    out[i] += 10 / (k - i % 7);
                } catch (ArithmeticException e) {
                    first = first != null ? first : new IllegalStateException((k < 2 ? "early " : "late ") + k, e);
                }
            }
            if (first != null) {
                throw first;
            }
        });
    }

    @Test
    void aMessageShowsObjectsThatTheKernelMade() {
        throwsLikeJava(i -> {
            Cell cell = new Cell(in[i]);
            cell.other = i % 2 == 0 ? null : new Cell(i);
            cell.value *= 2;
            if (i > 40) {
                throw new IllegalArgumentException("bad " + cell + new Hit(new Point(i, 1), null, 3));
            }
        });
    }

    @Test
    void aFieldThatNoOneAssignsStaysConstantThroughALoop() {
        agrees(i -> {
            Options options = new Options();
            for (int k = 0; k < i; k++) {
                options.count += k;
                if (options.isVerbose) {
                    System.out.println(k);
                }
            }
            out[i] = options.count;
        });
    }

    @Test
    void theJdkComparesBoxesOptionalsAndEnums() {
        Integer fromHost = 3;
        agrees(i -> out[i] = (Objects.equals(i % 5, fromHost) ? 1 : 0) + 2L * Objects.hash(i, in[i] * 0.5)
            + Optional.of(in[i]).filter(value -> value > 0).map(value -> value * 2).orElse(-7)
            + Suit.values()[i % 3].compareTo(i > 9 ? Suit.HEARTS : Suit.SPADES));
    }

    @Test
    void anExceptionHoldsTheHostsOwnObjectAfterAJoin() {
        Rejected thrown = assertThrows(Rejected.class, () -> Device.best().forEach(ITEMS, i -> {
            Point point = i % 2 == 0 ? new Point(i, 1) : Point.ORIGIN;
            if (i == 5) {
                throw new Rejected(point);
            }
        }));
        assertSame(Point.ORIGIN, thrown.key);
        assertTrue(Launch.last().onDevice());
    }

    @Test
    void anObjectOfTheHostKeepsItsIdentityHashAfterAJoin() {
        Object even = new Object();
        Object odd = new Object();
        agrees(i -> out[i] = (i % 2 == 0 ? even : odd).hashCode());
        throwsLikeJava(i -> {
            Object key = i % 2 == 0 ? even : odd;
            if (i == 5) {
                throw new IllegalStateException("no value for " + key);
            }
        });
    }

    @Test
    void aSmallArrayIsSortedInJavasOrder() {
        agrees(i -> {
            double[] window = {in[i], Double.NaN, 0.0, -0.0, 1.0 / (i - 3), in[(i + 1) % ITEMS], -in[i]};
            byte[] bytes = {(byte) in[i], (byte) i, -1};
            Arrays.sort(window);
            Arrays.sort(bytes);
            real[i] = window[i % window.length];
            out[i] = bytes[i % 3];
        });
    }
}
