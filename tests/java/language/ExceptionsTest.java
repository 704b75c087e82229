package language;

import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Every check that Java makes is made, in Java's order, and handlers see what they would see in Java. */
class ExceptionsTest extends AgainstJava {
    private static final int CULPRIT = 41;

    static final class Overflow extends Exception {
        private static final long serialVersionUID = 1;
        final int excess;

        Overflow(int excess) {
            super("over by " + excess);
            this.excess = excess;
        }
    }

    static final class Cell {
        int value;

        int constant() {
            return 1;
        }
    }

    static final class Note {
        final StringBuilder text = new StringBuilder("note ");
        int count;

        @Override
        public String toString() {
            return text.length() + " " + text + count;
        }
    }

    static final class Prefixed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Prefixed(int item) {
            super("item " + item);
        }

        @Override
        public String getMessage() {
            return "failed: " + super.getMessage();
        }
    }

    enum Side {
        LEFT;

        @Override
        public String toString() {
            return "<" + super.toString() + ">";
        }
    }

    record Percent(int value) {
        Percent {
            if (value > 100) {
                throw new IllegalArgumentException(String.format("%d is above %.1f", value, 100.0));
            }
        }
    }

    private final int[][] rows = {{1, 2, 3}, null, {4}, {}};
    private final Cell[] cells = {new Cell(), null};

    /** 1 for one item and 0 for the rest. */
    private static int blame(int i) {
        return i == CULPRIT ? 1 : 0;
    }

    private static int limited(int value) throws Overflow {
        if (value > 20) {
            throw new Overflow(value - 20);
        }
        return value;
    }

    private int riskyStep(int step, int i) {
        int[] local = new int[2];
        Object thing = i % 2 == 0 ? cells[0] : local;
        return switch (step) {
            case 0 -> rows[i % 5][2 / (i % 3)];
            case 1 -> rows[i % 4][i % 7 - 1] / (i % 2);
            case 2 -> local[i % 3] = 1 / (i % 2);
            case 3 -> local[i % 3] += 1 / (i % 2);
            case 4 -> (i % 3 == 0 ? null : new Cell()).value = 1 / (i % 2);
            case 5 -> new int[i % 4 - 1].length;
            case 6 -> ((Cell) thing).value;
            default -> (i % 3 == 0 ? null : Integer.valueOf(i)) + cells[i % 2].constant();
        };
    }

    @Test
    void checksComeInJavasOrder() {
        agrees(i -> {
            for (int step = 0; step < 8; step++) {
                int result;
                try {
                    result = riskyStep(step, i) & 7;
                } catch (NullPointerException e) {
                    result = 10;
                } catch (ArrayIndexOutOfBoundsException e) {
                    result = 11;
                } catch (ArithmeticException e) {
                    result = 12;
                } catch (NegativeArraySizeException | ClassCastException e) {
                    result = e instanceof ClassCastException ? 13 : 14;
                }
                out[i] = out[i] * 16 + result;
            }
        });
    }

    @Test
    void checksAreMadeThoughTheValueIsUnused() {
        throwsLikeJava(i -> Objects.hashCode(in[i + 1] * 0));
        throwsLikeJava(i -> Math.abs(i / (i - CULPRIT)));
        throwsLikeJava(i -> Math.abs(rows[2 * blame(i)][1]));
        throwsLikeJava(i -> cells[blame(i)].constant());
        throwsLikeJava(i -> new int[] {1, 2}[2 * blame(i)]++);
    }

    @Test
    void assertions() {
        throwsLikeJava(i -> {
            assert i != CULPRIT : "item " + i + " holds " + in[i] + ", " + i * 0.5f + (char) ('a' + i % 26) + (i > 3);
        });
    }

    @Test
    void exactArithmetic() {
        throwsLikeJava(i -> out[i] = Math.addExact(Integer.MAX_VALUE, blame(i)));
        throwsLikeJava(i -> out[i] = Math.multiplyExact(Long.MIN_VALUE, 1L - 2 * blame(i)));
    }

    @Test
    void otherChecksOfTheJvm() {
        throwsLikeJava(i -> out[i] = new long[3 - 5 * blame(i)].length);
        throwsLikeJava(i -> out[i] = ((Cell) (i == CULPRIT ? (Object) in : cells[0])).value);
        throwsLikeJava(i -> {
            Object[] boxes = new Integer[1];
            boxes[0] = i == CULPRIT ? (Object) 1L : (Object) 1;
        });
    }

    @Test
    void validationInConstructorsAndTheJdk() {
        throwsLikeJava(i -> out[i] = new Percent(i + 100 * blame(i)).value());
        throwsLikeJava(i -> out[i] = Objects.checkIndex(i, ITEMS - 1));
        throwsLikeJava(i -> out[i] = Objects.requireNonNull(cells[blame(i)], "no cell").value);
    }

    @Test
    void aCaughtExceptionKeepsItsFields() {
        agrees(i -> {
            try {
                out[i] = limited(i) + limited(2 * i);
            } catch (Overflow e) {
                out[i] = -e.excess;
            }
        });
    }

    @Test
    void aHandlerSeesTheWritesBeforeTheFault() {
        agrees(i -> {
            int progress = 0;
            Cell cell = new Cell();
            try {
                for (int k = 0; k < 4; k++) {
                    progress++;
                    cell.value += 10;
                    out[i] += 1000;
                    progress += 12 / (i % 6 - k);
                }
            } catch (ArithmeticException e) {
                progress = -progress;
            }
            out[i] += progress + cell.value;
        });
    }

    @Test
    void finallyRunsOnEveryWayOut() {
        agrees(i -> {
            outer:
            for (int k = 0; k < 4; k++) {
                try {
                    try {
                        switch ((i >> k) % 5) {
                            case 0: continue;
                            case 1: break outer;
                            case 2: return;
                            case 3: throw new IllegalStateException("step " + k);
                            default: out[i] += 5;
                        }
                    } finally {
                        out[i] = out[i] * 7 + 1;
                    }
                } catch (IllegalStateException e) {
                    out[i] += 3;
                }
            }
        });
    }

    @Test
    void resourcesAreClosed() {
        final class Marker implements AutoCloseable {
            private final int index;

            Marker(int index) {
                this.index = index;
            }

            @Override
            public void close() {
                out[index] = out[index] * 10 + 1;
            }
        }
        agrees(i -> {
            try (Marker marker = new Marker(i)) {
                out[i] = marker.index / (i % 3);
            } catch (ArithmeticException e) {
                out[i] += 500;
            }
        });
    }

    @Test
    void anExceptionPassesThroughFinallyAndOtherHandlers() {
        throwsLikeJava(i -> {
            try {
                out[i] = in[i + 100 * blame(i)];
            } catch (ArithmeticException e) {
                out[i] = -1;
            } finally {
                real[i] = 1;
            }
        });
    }

    @Test
    void anExceptionIsWrapped() {
        throwsLikeJava(i -> {
            try {
                out[i] = limited(30 * blame(i));
            } catch (Overflow e) {
                throw new IllegalStateException("item " + i, e);
            }
        });
    }

    @Test
    void aMessageShowsNewObjectsAsTheyWereWhenItWasBuilt() {
        throwsLikeJava(i -> {
            Note note = new Note();
            note.count = i;
            StringBuilder even = new StringBuilder("even");
            StringBuilder odd = new StringBuilder("odd");
            String message = "was " + note + String.format(" %s %s ", note, odd) + (i % 2 == 0 ? even : odd);
            note.count += 1000;
            note.text.append(i);
            odd.append(i);
            if (i == CULPRIT) {
                throw new IllegalStateException(message + ", is " + note);
            }
        });
    }

    @Test
    void anOverrideThatCallsSuperAddsItsTextOnce() {
        throwsLikeJava(i -> {
            if (i == CULPRIT) {
                throw new IllegalStateException(new Prefixed(i).getMessage());
            }
        });
        throwsLikeJava(i -> {
            if (i == CULPRIT) {
                throw new IllegalStateException(Side.LEFT.toString());
            }
        });
    }

    @Test
    void aFaultEndsALoopThatNothingElseWould() {
        throwsLikeJava(i -> {
            int k = i;
            while (in[k] != 123_456_789) {
                k++;
            }
        });
    }
}
