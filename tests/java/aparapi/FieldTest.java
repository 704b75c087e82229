package aparapi;

import static aparapi.Kernels.N;
import static aparapi.Kernels.assertOnDevice;
import static aparapi.Kernels.assertRanIn;
import static aparapi.Kernels.inMode;
import static aparapi.Kernels.countOn;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The kinds of field that a kernel may have, on a device and in Java alike. */
class FieldTest {
    static final class Particle {
        double position;
        float speed;

        Particle(float speed) {
            this.speed = speed;
        }

        void advance(int steps) {
            position += speed * steps;
        }
    }

    static class Mixed extends Kernel {
        static int steps;

        @Constant
        final int[] weights = {1, 2};
        final int[] shifts_$constant$ = {5};
        final int[] empty = {};
        final long[][][] cube = new long[N][2][3];
        final Particle[] particles = new Particle[N];
        int[] unused;

        @Override
        public void run() {
            int i = getGlobalId();
            particles[i].advance(steps);
            store(cube[i], weights[i % 2] + shifts_$constant$[0] + empty.length
                    + (long) Math.max(Math.sqrt(i * i), Math.pow(2, 3)));
        }

        void store(long[][] rows, long value) {
            rows[1][2] = value;
        }
    }

    /** The idiom of programs that keep an item's state in fields. */
    static class ScratchField extends Kernel {
        final int[] out = new int[N];
        int state = -1;

        void setState(int value) {
            state = value;
        }

        @Override
        public void run() {
            setState(getGlobalId());
            for (int i = 0; i < 3; i++) {
                state = state * 2 + 1;
            }
            out[getGlobalId()] = state;
        }
    }

    static class CarriedField extends Kernel {
        final int[] out = new int[N];
        int count = 100;

        @Override
        public void run() {
            out[getGlobalId()] = count++;
        }
    }

    static class Scratch extends Kernel {
        static final int GROUP = 8;

        final int[] out = new int[N];
        @Local
        final int[][] tile = new int[2][GROUP];
        final int[] sums_$local$ = new int[GROUP];
        @Local
        final AtomicInteger[] count = {new AtomicInteger(-7)};
        @PrivateMemorySpace(4)
        int[] own = {9, 9, 9, 9};
        final int[] other_$private$3 = new int[3];

        @Override
        public void run() {
            int me = getLocalId();
            if (me == 0) {
                atomicSet(count[0], 0);
            }
            fill(own, getGlobalId());
            other_$private$3[2] = 1000 * getGlobalId();
            tile[1][me] = getGlobalId();
            localBarrier();
            copy(tile[1], sums_$local$);
            atomicInc(count[0]);
            localGlobalBarrier();
            out[getGlobalId()] = sums_$local$[GROUP - 1 - me] + own[3] + other_$private$3[2] + atomicGet(count[0]);
        }

        void fill(int[] into_$private$, int value) {
            into_$private$[3] = -value;
        }

        void copy(@Local int[] from, @Local int[] to) {
            to[getLocalId()] = from[getLocalId()] + to.length;
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void fieldsOfEveryShapeAreReadAtEachLaunch(EXECUTION_MODE mode) {
        Mixed kernel = inMode(new Mixed(), mode);
        Arrays.setAll(kernel.particles, Particle::new);
        Mixed.steps = 1;
        kernel.execute(N);
        Mixed.steps = 2;
        kernel.weights[1] = 30;
        kernel.execute(N);
        assertEquals(3 * 9, kernel.particles[9].position);
        assertEquals(30 + 5 + 9, kernel.cube[9][1][2]);
        assertEquals(1 + 5 + 8, kernel.cube[2][1][2]);
        assertRanIn(mode, kernel);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void aFieldThatEachItemWritesFirstIsItsOwn(EXECUTION_MODE mode) {
        ScratchField kernel = inMode(new ScratchField(), mode);
        kernel.execute(N);
        assertArrayEquals(ints(N, i -> 8 * i + 7), kernel.out);
        assertEquals(-1, kernel.state);
        assertRanIn(mode, kernel);
    }

    @Test
    void aFieldThatCarriesOverRunsInJavaOnACloneForEachLocalId() {
        CarriedField kernel = new CarriedField();
        kernel.execute(Range.create(N, 4));
        assertArrayEquals(ints(N, i -> 100 + i / 4), kernel.out);
        assertEquals(100, kernel.count);
        assertFalse(kernel.isRunningCL());
    }

    @Test
    void anOverriddenCloneIsCalledForEachLocalIdAndPass() {
        AtomicInteger clones = new AtomicInteger();
        Scratch kernel = new Scratch() {
            @Override
            public Kernel clone() {
                clones.incrementAndGet();
                return super.clone();
            }
        };
        inMode(kernel, EXECUTION_MODE.JTP).execute(Range.create(N, Scratch.GROUP), 3);
        assertEquals(24, clones.get());
        assertArrayEquals(expectedScratch(), kernel.out);
    }

    @Test
    void aScratchArrayThatCloneRenewsIsNotSharedByItems() {
        class Renewing extends Kernel {
            final int[] out = new int[N];
            int[] digits = new int[2];

            @Override
            public void run() {
                digits[0] = getGlobalId();
                digits[1] = 0;
                for (int i = 0; i < 1000; i++) {
                    digits[i & 1]++;
                }
                out[getGlobalId()] = digits[0] + digits[1];
            }

            @Override
            public Kernel clone() {
                Renewing copy = (Renewing) super.clone();
                copy.digits = new int[2];
                return copy;
            }
        }
        Renewing kernel = new Renewing();
        assertFalse(kernel.execute(N).isRunningCL());
        assertArrayEquals(ints(N, i -> i + 1000), kernel.out);
    }

    @Test
    void aScratchObjectThatCloneRenewsIsNotSharedByItems() {
        class Counter {
            int value;
        }

        class Renewing extends Kernel {
            final int[] out = new int[N];
            Counter counter = new Counter();

            @Override
            public void run() {
                counter.value = getGlobalId();
                for (int i = 0; i < 1000; i++) {
                    counter.value++;
                }
                out[getGlobalId()] = counter.value;
            }

            @Override
            public Kernel clone() {
                Renewing copy = (Renewing) super.clone();
                copy.counter = new Counter();
                return copy;
            }
        }
        Renewing kernel = new Renewing();
        assertFalse(kernel.execute(N).isRunningCL());
        assertArrayEquals(ints(N, i -> i + 1000), kernel.out);
    }

    @Test
    void renewedScratchIsNotSharedWhenTheResultsAreFieldsOrAtomics() {
        class Cell {
            int value;
        }

        class Renewing extends Kernel {
            final Cell[] out = Stream.generate(Cell::new).limit(N).toArray(Cell[]::new);
            final AtomicInteger total = new AtomicInteger();
            int[] digits = new int[2];
            Cell spare = new Cell();

            @Override
            public void run() {
                out[getGlobalId()].value = countOn(getGlobalId(), digits);
            }

            void sum() {
                atomicAdd(total, countOn(getGlobalId(), digits));
            }

            void throughAnotherCell() {
                spare.value = getGlobalId();
                for (int i = 0; i < 1000; i++) {
                    spare.value += out[getGlobalId()].value;
                }
                out[getGlobalId()].value = spare.value;
            }

            @Override
            public Kernel clone() {
                Renewing copy = (Renewing) super.clone();
                copy.digits = new int[2];
                copy.spare = new Cell();
                return copy;
            }
        }
        Renewing kernel = new Renewing();
        List<Boolean> ranOnDevice = Stream.of("run", "sum", "throughAnotherCell")
                .map(entry -> kernel.execute(entry, Range.create(N, 4)).isRunningCL()).toList();
        assertArrayEquals(ints(N, i -> i + 1000 * (i + 1000)), ints(N, i -> kernel.out[i].value));
        assertEquals(Arrays.stream(ints(N, i -> i + 1000)).sum(), kernel.total.get());
        assertEquals(List.of(false, false, false), ranOnDevice);
    }

    @Test
    void aCloneThatCopiesEveryOutputKeepsTheDevice() {
        class Deep extends Kernel {
            int[] sums = new int[N];
            int[] counts = new int[N];

            @Override
            public void run() {
                sums[getGlobalId()] += getGlobalId();
                counts[getGlobalId()]++;
            }

            @Override
            public Kernel clone() {
                Deep copy = (Deep) super.clone();
                copy.sums = sums.clone();
                copy.counts = counts.clone();
                return copy;
            }
        }
        Deep kernel = new Deep();
        assertOnDevice(kernel.execute(N));
        assertArrayEquals(ints(N, i -> i), kernel.sums);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void localArraysBelongToAGroupAndPrivateOnesToAnItem(EXECUTION_MODE mode) {
        Scratch kernel = inMode(new Scratch(), mode);
        kernel.execute(Range.create(N, Scratch.GROUP));
        assertArrayEquals(expectedScratch(), kernel.out);
        assertArrayEquals(new int[Scratch.GROUP], kernel.sums_$local$);
        assertArrayEquals(new int[] {9, 9, 9, 9}, kernel.own);
        assertEquals(-7, kernel.count[0].get());
        assertRanIn(mode, kernel);
    }

    private static int[] expectedScratch() {
        return ints(N, i -> (i ^ 7) + 999 * i + 2 * Scratch.GROUP);
    }

    @Test
    void aJavaArrayLongerThanItsPrivateSpaceIsAPlaceholder() {
        Scratch kernel = new Scratch();
        kernel.own = new int[5];
        assertOnDevice(kernel.execute(Range.create(N, Scratch.GROUP)));
        assertArrayEquals(expectedScratch(), kernel.out);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP"})
    void annotationsCountForMoreThanSuffixes(EXECUTION_MODE mode) {
        class Marked extends Kernel {
            final int[] out = new int[N];
            @PrivateMemorySpace(3)
            final int[] bare_$private$ = new int[3];
            @PrivateMemorySpace(3)
            final int[] short_$private$1 = new int[3];
            @Local
            final int[] shared_$private$2 = new int[2];

            @Override
            public void run() {
                bare_$private$[2] = getGlobalId();
                short_$private$1[2] = 2 * getGlobalId();
                shared_$private$2[getLocalId()] = getGlobalId();
                localBarrier();
                out[getGlobalId()] = bare_$private$[2] + short_$private$1[2] + shared_$private$2[1 - getLocalId()];
            }
        }
        Marked kernel = inMode(new Marked(), mode);
        assertRanIn(mode, kernel.execute(Range.create(N, 2)));
        assertArrayEquals(ints(N, i -> 3 * i + (i ^ 1)), kernel.out);
    }

    @Test
    void aPrivateSpaceMayBeLongerThanItsJavaArray() {
        Scratch kernel = new Scratch();
        kernel.own = new int[1];
        assertOnDevice(kernel.execute(Range.create(N, Scratch.GROUP)));
        assertArrayEquals(expectedScratch(), kernel.out);
    }

    @Test
    void aLaunchWhoseNewArraysAreTooLargeKeepsNoLaterOneOffTheDevice() {
        class Sized extends Kernel {
            final int[] out = new int[N];
            int length;

            @Override
            public void run() {
                int[] own = new int[length];
                for (int i = 0; i < length; i++) {
                    own[i] = i + getGlobalId();
                }
                out[getGlobalId()] = own[getLocalId() % length];
            }
        }
        Sized kernel = new Sized();
        for (int length : new int[] {100_000, 5}) {
            kernel.length = length;
            kernel.execute(Range.create(N, N));
            assertArrayEquals(ints(N, i -> i + i % length), kernel.out);
        }
        assertOnDevice(kernel);
    }

    @Test
    void aHugePrivateArrayRunsInJava() {
        class Huge extends Kernel {
            static final int LENGTH = 3_000_000;

            final int[] out = new int[2];
            @PrivateMemorySpace(LENGTH)
            int[] own;

            @Override
            public void run() {
                for (int i = 0; i < LENGTH; i++) {
                    own[i] = i + getGlobalId();
                }
                out[getGlobalId()] = own[LENGTH - 1 - out[getGlobalId()]];
            }
        }
        Huge kernel = new Huge();
        kernel.execute(2);
        assertArrayEquals(new int[] {Huge.LENGTH - 1, Huge.LENGTH}, kernel.out);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void anInnerObjectSeesTheIdsOfTheRunningItem(EXECUTION_MODE mode) {
        class Outer extends Kernel {
            final int[] out = new int[N];
            final Runnable body = new Runnable() {
                @Override
                public void run() {
                    out[getGlobalId()] = getGlobalSize() - getGlobalId();
                }
            };

            @Override
            public void run() {
                body.run();
            }
        }
        Outer kernel = inMode(new Outer(), mode);
        kernel.execute(N);
        assertArrayEquals(ints(N, i -> N - i), kernel.out);
        assertRanIn(mode, kernel);
    }
}
