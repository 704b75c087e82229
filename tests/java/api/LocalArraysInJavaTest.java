package api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Local;
import jcl.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import support.Warnings;

/** In Java, kernels with local arrays run on copies only where nothing can tell. */
@Timeout(120)
class LocalArraysInJavaTest {
    private static final int GROUP = 4;
    private static final int SIZE = 64 * GROUP;
    private static final Range RANGE = Range.of(SIZE).groupSize(GROUP);
    private static final int[] ROTATED = IntStream.range(0, SIZE).map(i -> i - i % GROUP + (i + 1) % GROUP).toArray();

    /** Each item passes its id to its neighbour in the group. */
    static class Rotation extends Kernel {
        @Local final int[] ids;
        final int[] out = new int[SIZE];

        Rotation(int[] ids) {
            this.ids = ids;
        }

        void offer() {
            ids[getLocalId()] = getGlobalId();
        }

        @Override
        public void run() {
            offer();
            barrier();
            out[getGlobalId()] = ids[(getLocalId() + 1) % GROUP];
        }
    }

    @Test
    void aWriteToAScalarFieldIsADataRace() {
        Kernel racer = new Rotation(new int[GROUP]) {
            private int count;

            @Override
            public void run() {
                Thread.yield();
                count++;
                super.run();
            }
        };
        String message = assertThrows(IllegalStateException.class, () -> Device.java().execute(racer, RANGE))
            .getMessage();
        assertTrue(message.contains("data race: the field count"), message);
    }

    @Test
    void theKernelsLockAndOtherFieldsAreItsOwn() {
        var tally = new Rotation(new int[GROUP]) {
            private volatile int count;
            private String text = "";

            @Override
            synchronized void offer() {
                count++;
                text += ".";
                super.offer();
            }
        };
        Device.java().execute(tally, RANGE);
        assertEquals(List.of(SIZE, SIZE), List.of(tally.count, tally.text.length()));
        assertArrayEquals(ROTATED, tally.out);
    }

    @Test
    void kernelsThatShareALocalArrayMayRunAtOnce() {
        int[] shared = new int[GROUP];
        IntStream.range(0, 8).parallel().forEach(launch -> {
            Rotation rotation = new Rotation(shared) {
                @Override
                synchronized void offer() {
                    super.offer();
                }
            };
            Device.java().execute(rotation, RANGE);
            assertArrayEquals(ROTATED, rotation.out);
        });
    }

    @OnDeviceAndInJava
    void anInnerObjectSeesTheGroupsArray(Device where) {
        Rotation rotation = new Rotation(new int[GROUP]) {
            private final Runnable helper = () -> ids[getLocalId()] = getGlobalId();

            @Override
            void offer() {
                helper.run();
            }
        };
        assertEquals(where, where.execute(rotation, RANGE).device());
        assertArrayEquals(ROTATED, rotation.out);
    }

    /** Its local array is not in an instance field of its own. */
    abstract static class Borrower extends Kernel {
        @Local static final int[] SHARED = new int[GROUP];
        final int[] out = new int[SIZE];

        void rotate(int[] ids) {
            ids[getLocalId()] = getGlobalId();
            barrier();
            out[getGlobalId()] = ids[(getLocalId() + 1) % GROUP];
        }
    }

    @OnDeviceAndInJava
    void aLocalArrayMayBeStatic(Device where) {
        Borrower borrower = new Borrower() {
            @Override
            public void run() {
                rotate(SHARED);
            }
        };
        assertEquals(where, where.execute(borrower, RANGE).device());
        assertArrayEquals(ROTATED, borrower.out);
    }

    @OnDeviceAndInJava
    void aLocalArrayMayHaveAnotherName(Device where) {
        Rotation rotation = new Rotation(new int[GROUP]) {
            private final int[] alias = ids;

            @Override
            void offer() {
                ids[getLocalId()] = -1;
                alias[getLocalId()] = getGlobalId();
            }
        };
        assertEquals(where, where.execute(rotation, RANGE).device());
        assertArrayEquals(ROTATED, rotation.out);
    }

    @Test
    void aFieldThatHoldsARowOfALocalArrayKeepsTheKernelInJava() {
        int[] out = new int[SIZE];
        Kernel kernel = new Kernel() {
            @Local final int[][] rows = new int[2][GROUP];
            final int[] second = rows[1];

            @Override
            public void run() {
                second[getLocalId()] = getGlobalId();
                barrier();
                out[getGlobalId()] = rows[1][(getLocalId() + 1) % GROUP];
            }
        };
        List<String> warnings = Warnings.during(() -> Device.best().execute(kernel, RANGE));
        assertTrue(warnings.get(0).contains("a row of a local array"), warnings::toString);
        assertArrayEquals(ROTATED, out);
    }

    static final class Helper {
        @Local final int[] ids = new int[GROUP];
        Helper next;
    }

    /** Rotates in the array that a helper supplies. */
    static final class Helped extends Kernel {
        final Supplier<int[]> supplier;
        final int[] out = new int[SIZE];

        Helped(Supplier<int[]> supplier) {
            this.supplier = supplier;
        }

        @Override
        public void run() {
            int[] ids = supplier.get();
            ids[getLocalId()] = getGlobalId();
            barrier();
            out[getGlobalId()] = ids[(getLocalId() + 1) % GROUP];
        }

        Launch check(Device where) {
            Launch launch = where.execute(this, RANGE);
            assertArrayEquals(ROTATED, out);
            return launch;
        }
    }

    @OnDeviceAndInJava
    void kernelsMayShareAHelpersLocalArray(Device where) {
        Helper helper = new Helper();
        IntStream.range(0, 8).parallel()
            .forEach(launch -> assertEquals(where, new Helped(() -> helper.ids).check(where).device()));
    }

    @Test
    void aHelpersLocalArrayIsFoundWithoutATranslation() {
        Helper helper = new Helper();
        IntStream.range(0, 8).parallel().forEach(launch -> new Helped(() -> {
            Thread.yield();
            return helper.ids;
        }).check(Device.java()));
    }

    @Test
    void aLocalArrayOfAnElementOrALinkedObjectKeepsTheKernelInJava() {
        Helper first = new Helper();
        first.next = new Helper();
        Helper[] helpers = {first};
        Supplier<int[]> ofLast = () -> {
            Helper last = first;
            while (last.next != null) {
                last = last.next;
            }
            return last.ids;
        };
        for (Supplier<int[]> supplier : List.of(ofLast, () -> helpers[0].ids)) {
            List<String> warnings = Warnings.during(() -> new Helped(supplier).check(Device.best()));
            assertTrue(warnings.get(0).contains("the local array 'ids' belongs to an element"), warnings::toString);
            assertFalse(warnings.get(0).contains("$$Lambda"), warnings::toString);
        }
    }

    @Test
    void anItemMayLaunchAKernelThatReachesTheSameHelper() {
        Helper helper = new Helper();
        Helped inner = new Helped(() -> helper.ids);
        Device.java().execute(new Kernel() {
            @Override
            public void run() {
                synchronized (helper) {
                    inner.check(Device.java());
                }
            }
        }, 2);
    }

    @OnDeviceAndInJava
    void aKernelKnowsItself(Device where) {
        Object[] self = new Object[1];
        boolean[] isSame = new boolean[1];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                isSame[0] = self[0] == this;
            }
        };
        self[0] = kernel;
        assertEquals(where, where.execute(kernel, 1).device());
        assertTrue(isSame[0]);
    }
}
