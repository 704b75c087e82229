package host;

import static host.World.ITEMS;
import static host.World.agrees;
import static host.World.agreesAfterEach;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import jcl.Parallel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** Objects that Java made before the launch. */
@ExtendWith(Strict.class)
class HostObjectsTest {
    /** So many objects are packed by loops made for the field. */
    private static final int MANY = 10_000;

    private int bias = 3;

    @Test
    void fieldsOfTheEnclosingObjectAreReadAtEachLaunch() {
        agreesAfterEach(() -> new World() {
            @Override
            void item(int i) {
                out[i] = i + bias;
            }
        }, List.of(world -> bias = -8));
    }

    static class Base {
        int size = 1;
        private final int secret = Integer.parseInt("20");

        int reveal() {
            return secret;
        }
    }

    static final class Derived extends Base {
        long size = 300;
        private final int secret = Integer.parseInt("4000");
    }

    @Test
    void inheritedAndHiddenFieldsAreToldApart() {
        agrees(() -> new World() {
            final Derived one = new Derived();
            final Base[] many = {new Base(), new Derived()};

            @Override
            void item(int i) {
                Base some = many[i % 2];
                out[i] = one.size + ((Base) one).size + one.reveal() + one.secret + 7 * some.size
                    + (some instanceof Derived derived ? derived.size * derived.secret : some.reveal());
            }
        });
    }

    record Point(float x, double y, char label) {
    }

    record Segment(Point from, Point to, OptionalInt weight) {
    }

    @Test
    void nestedRecordsAndClassesOfTheJdk() {
        agrees(() -> new World() {
            final Segment segment = new Segment(new Point(1, 2, 'a'), new Point(-4, 8, '\uffee'), OptionalInt.of(5));
            final Integer[] boxes = {-1, 1000, 70_000};

            @Override
            void item(int i) {
                out[i] = (long) (segment.to().x() * i + segment.from().y()) + segment.to().label()
                    + segment.weight().orElse(0) + boxes[i % 3];
            }
        });
    }

    static final class Node {
        int value;
        Node left;
        Node right;

        Node(int value, Node left, Node right) {
            this.value = value;
            this.left = left;
            this.right = right;
        }

        static Node list(int length) {
            Node head = null;
            for (int i = 0; i < length; i++) {
                head = new Node(i % 13, null, head);
            }
            return head;
        }

        static Node tree(int low, int high) {
            int middle = (low + high) / 2;
            return low >= high ? null : new Node(middle, tree(low, middle), tree(middle + 1, high));
        }
    }

    static final class ListWalk extends World {
        Node head = Node.list(5);

        @Override
        void item(int i) {
            long sum = 0;
            int steps = 0;
            for (Node node = head; node != null && steps < 10_000 * i; node = node.right) {
                sum = 3 * sum + node.value;
                steps++;
            }
            out[i] = sum;
        }
    }

    @Test
    void aListFollowsEveryChangeOfItsLinks() {
        agreesAfterEach(ListWalk::new, List.of(
            world -> world.head.right.value = 99,
            world -> world.head.right = world.head.right.right,
            world -> world.head = new Node(7, null, world.head),
            world -> world.head.right.right.right = world.head,
            world -> world.head.right = world.head,
            world -> world.head = null,
            world -> world.head = Node.list(200_000)));
    }

    @Test
    void aTreeIsSearched() {
        agrees(() -> new World() {
            final Node root = Node.tree(0, 20);

            @Override
            void item(int i) {
                Node node = root;
                int depth = 0;
                while (node != null && node.value != i) {
                    node = i < node.value ? node.left : node.right;
                    depth++;
                }
                out[i] = node == null ? -1 : depth;
            }
        });
    }

    static final class Late {
        static final long[] TABLE = {5, 6, 7};
        static int scale = TABLE.length;
    }

    @Test
    void staticsOfAnotherClassAreInitialisedFirst() {
        long[] out = new long[3];
        Parallel.forEach(3, i -> out[i] = Late.TABLE[i] * Late.scale);
        assertArrayEquals(new long[] {15, 18, 21}, out);
    }

    static final class Flags {
        static int found;
        static double untouched = 2.5;
    }

    @Test
    void writtenStaticsComeBack() {
        Parallel.forEach(ITEMS, i -> {
            if (i == 5) {
                Flags.found = 55;
            } else if (i == 99) {
                Flags.untouched = 0;
            }
        });
        assertEquals(55, Flags.found);
        assertEquals(2.5, Flags.untouched);
    }

    static final class LaunchesWhileInitialising {
        static final int[] OUT = new int[2];
        static final int EARLY = fill();
        static final int LIMIT = Integer.parseInt("9");

        static int fill() {
            Parallel.forEach(2, i -> OUT[i] = LaunchesWhileInitialising.LIMIT + i);
            return OUT[1];
        }
    }

    @Test
    void aConstantThatWasReadBeforeItsAssignmentIsNotKept() {
        assertEquals(1, LaunchesWhileInitialising.EARLY);
        assertEquals(10, LaunchesWhileInitialising.fill());
    }

    enum Operation {
        DOUBLE(2) {
            @Override
            int apply(int value) {
                return value * factor;
            }
        },
        SHIFT(3),
        KEEP(0);

        final int factor;

        Operation(int factor) {
            this.factor = factor;
        }

        int apply(int value) {
            return value << factor;
        }
    }

    static final class Enums extends World {
        Operation chosen = Operation.SHIFT;
        final Operation[] each = {Operation.KEEP, Operation.KEEP, Operation.SHIFT};

        @Override
        void item(int i) {
            int bySwitch = switch (each[i % 3]) {
                case DOUBLE -> 100;
                case SHIFT -> 200;
                default -> 300;
            };
            out[i] = bySwitch + chosen.apply(i) + each[i % 3].apply(i) + (each[i % 3] == chosen ? 1000 : 0)
                + Operation.values()[i % 3].factor + TimeUnit.HOURS.ordinal();
        }
    }

    @Test
    void enumsInFieldsAndArrays() {
        agreesAfterEach(Enums::new, List.of(
            world -> world.chosen = Operation.KEEP,
            world -> world.each[0] = Operation.DOUBLE,
            world -> world.chosen = Operation.DOUBLE));
    }

    static class Body {
        boolean flag;
        byte tiny = -1;
        char letter = '\ufff0';
        short small = -300;
        int whole = 4;
        long wide = 1L << 40;
        float single = 0.5f;
        double precise = 0.1;

        void step(int i) {
            flag = !flag;
            tiny -= (byte) i;
            letter += (char) i;
            small *= (short) i;
            whole += letter + small + tiny;
            wide -= i;
            single *= -i;
            precise /= i;
        }

        @Override
        public String toString() {
            return List.of(flag, tiny, (int) letter, small, whole, wide, single, precise).toString();
        }
    }

    static class Heavy extends Body {
        int mass = 10;

        @Override
        void step(int i) {
            super.step(i);
            whole += mass++;
        }

        @Override
        public String toString() {
            return super.toString() + mass;
        }
    }

    static final class Charged extends Body {
        @Override
        void step(int i) {
            whole = -whole;
        }
    }

    static final class Giant extends Heavy {
    }

    static final class Bodies extends World {
        Body[] bodies = new Body[ITEMS];

        Bodies() {
            Arrays.setAll(bodies, i -> new Body());
        }

        @Override
        void item(int i) {
            if (i < bodies.length && bodies[i] != null) {
                bodies[i].step(i);
            }
        }

        @Override
        Object state() {
            return Arrays.toString(bodies);
        }
    }

    @Test
    void writtenFieldsComeBackFromNullsAndMixedSubclasses() {
        agreesAfterEach(Bodies::new, List.of(
            world -> world.bodies[3].whole = 77,
            world -> world.bodies[4] = null,
            world -> world.bodies[5] = new Heavy(),
            world -> world.bodies[1] = new Charged(),
            world -> world.bodies[9] = new Giant(),
            world -> world.bodies = Arrays.copyOf(world.bodies, 5),
            world -> world.bodies = new Body[] {new Giant(), new Charged(), new Heavy(), new Body()},
            world -> world.bodies = new Body[0],
            world -> world.bodies = Stream.generate(Heavy::new).limit(MANY).toArray(Body[]::new)));
    }

    @Test
    void anObjectThatIsRepeatedOrAlsoInAFieldIsOneObject() {
        agrees(() -> new World() {
            final Body favourite = new Body();
            final Body[] bodies = {favourite, new Body(), favourite};

            @Override
            void item(int i) {
                if (i == 0) {
                    bodies[0].whole += 10;
                    bodies[2].whole *= 2;
                    favourite.whole--;
                    out[0] = bodies[0].whole;
                }
                out[i] += (bodies[i % 3] == favourite ? 1 : 0) + (bodies[i % 3] == bodies[i % 2] ? 2 : 0);
            }

            @Override
            Object state() {
                return Arrays.toString(bodies);
            }
        });
    }

    @Test
    void atomicsInFieldsAndArraysComeBack() {
        agrees(() -> new World() {
            final AtomicLong total = new AtomicLong(1L << 35);
            final AtomicInteger shared = new AtomicInteger(-5);
            final AtomicInteger[] bins = {shared, new AtomicInteger(7), shared};

            @Override
            void item(int i) {
                total.addAndGet(i);
                bins[i % 3].incrementAndGet();
                shared.addAndGet(100);
            }

            @Override
            Object state() {
                return total + Arrays.toString(bins);
            }
        });
    }

    @Test
    void manyAtomicsRecordsAndBoxes() {
        AtomicInteger[] ints = Stream.generate(AtomicInteger::new).limit(MANY).toArray(AtomicInteger[]::new);
        AtomicLong[] longs = Stream.generate(AtomicLong::new).limit(MANY).toArray(AtomicLong[]::new);
        Integer[] boxes = Stream.iterate(0, i -> i + 1).limit(MANY).toArray(Integer[]::new);
        Point[] points = Arrays.stream(boxes).map(i -> new Point(i, -i, 'p')).toArray(Point[]::new);
        for (int round = 1; round <= 2; round++) {
            Parallel.forEach(MANY, i -> {
                ints[i].addAndGet(boxes[i]);
                longs[i].addAndGet((long) points[i].y() << 32);
            });
            for (int i = 0; i < MANY; i++) {
                assertEquals(round * i, ints[i].get());
                assertEquals((long) -round * i << 32, longs[i].get());
            }
        }
    }

    static final class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1;
        final transient Object culprit;

        private Rejected(String message, Object culprit) {
            super(message);
            this.culprit = culprit;
        }
    }

    @Test
    void anExceptionCarriesTheHostsOwnObjects() {
        Point[] points = {new Point(1, 2, 'a'), new Point(-3, 4, 'b')};
        Rejected thrown = assertThrows(Rejected.class, () -> Parallel.forEach(2, i -> {
            if (points[i].x() < 0) {
                throw new Rejected(points[i].label() + " at " + points[i].x() + ": " + points[i], points[i]);
            }
        }));
        assertEquals("b at -3.0: " + points[1], thrown.getMessage());
        assertSame(points[1], thrown.culprit);
        assertNull(thrown.getCause());
        assertEquals("HostObjectsTest.java", thrown.getStackTrace()[0].getFileName());
    }
}
