package language;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import jcl.Device;
import jcl.Parallel.Body;
import org.junit.jupiter.api.Test;

/** What the JVM and the JDK do in rare cases, for code that the translator builds without their bytecode. */
class FinePrintTest extends AgainstJava {
    private static final int CULPRIT = 41;

    enum Suit { CLUBS, HEARTS }

    enum Rank {
        LOW, HIGH {
            @Override
            public String toString() {
                return "high";
            }
        }
    }

    @Test
    @SuppressWarnings({"unchecked", "rawtypes"})
    void constantsOfDifferentEnumsHaveNoOrder() {
        Comparable[] constants = {Suit.CLUBS, Suit.HEARTS, Rank.LOW, Rank.HIGH};
        agrees(i -> {
            try {
                out[i] = constants[i & 3].compareTo(constants[i >> 2 & 3]);
            } catch (ClassCastException e) {
                out[i] = 100;
            }
        });
    }

    private static IntUnaryOperator twice() {
        return x -> 2 * x;
    }

    @Test
    void aLambdaThatCapturesNothingIsMadeOnce() {
        agreesOrFallsBack(i -> out[i] = twice() == twice() ? 1 : 2);
    }

    @Test
    void theHostMayHoldTheSameLambda() {
        Function<Integer, Integer> given = Function.identity();
        agreesOrFallsBack(i -> out[i] = given == Function.<Integer>identity() ? 1 : 2);
    }

    @Test
    void aLambdaEqualsItself() {
        agrees(i -> {
            IntUnaryOperator one = twice();
            IntUnaryOperator other = one;
            out[i] = one == other ? 1 : 2;
        });
    }

    @SuppressWarnings("serial")
    static final class Report extends RuntimeException {
        final int[] codes = new int[2];

        @Override
        public String getMessage() {
            return "code " + codes[0];
        }
    }

    static final class Cursor {
        int position;
    }

    private static void reportsLikeJava(Body body) {
        Body once = i -> {
            if (i == CULPRIT) {
                body.run(i);
            }
        };
        assertEquals(assertThrows(RuntimeException.class, () -> once.run(CULPRIT)).toString(),
            assertThrows(RuntimeException.class, () -> Device.best().forEach(ITEMS, once)).toString());
    }

    @Test
    void anExceptionsArrayChangesBeforeTheThrow() {
        reportsLikeJava(i -> {
            Report report = new Report();
            report.codes[0] = i;
            throw report;
        });
    }

    @SuppressWarnings("serial")
    static final class Located extends RuntimeException {
        final Cursor cursor = new Cursor();

        @Override
        public String getMessage() {
            return "at " + cursor.position;
        }
    }

    @Test
    void anExceptionsObjectChangesBeforeTheThrow() {
        reportsLikeJava(i -> {
            Located located = new Located();
            located.cursor.position = i;
            throw located;
        });
    }

    @SuppressWarnings("serial")
    static final class Misplaced extends RuntimeException {
        Misplaced(Cursor cursor) {
            super("at " + cursor.position++);
        }
    }

    @Test
    void anArgumentChangesAfterTheConstructorHasReadIt() {
        reportsLikeJava(i -> {
            Cursor cursor = new Cursor();
            cursor.position = i;
            throw new Misplaced(cursor);
        });
    }

    @SuppressWarnings("serial")
    static final class Coded extends RuntimeException {
        int code;

        @Override
        public String getMessage() {
            return "code " + code;
        }
    }

    static final class Coder {
        Coder(Coded exception, int code) {
            exception.code = code;
        }
    }

    @Test
    void anotherConstructorSetsAnExceptionsField() {
        reportsLikeJava(i -> {
            Coded coded = new Coded();
            new Coder(coded, i);
            throw coded;
        });
    }

    @Test
    void anExceptionMayHaveNoMessage() {
        agreesOrFallsBack(i -> out[i] = (Object) new IllegalStateException().getMessage() instanceof String ? 1 : 2);
        agreesOrFallsBack(i -> {
            try {
                out[i] = Objects.requireNonNull(new IllegalStateException().getMessage()) instanceof Object ? 1 : 2;
            } catch (NullPointerException e) {
                out[i] = 3;
            }
        });
    }

    @Test
    void anExceptionCannotSuppressItselfOrNull() {
        agreesOrFallsBack(i -> {
            RuntimeException first = new IllegalStateException();
            try {
                first.addSuppressed(i % 3 == 0 ? first : i % 3 == 1 ? null : new ArithmeticException());
                out[i] = 1;
            } catch (IllegalArgumentException e) {
                out[i] = 2;
            } catch (NullPointerException e) {
                out[i] = 3;
            }
        });
    }

    @Test
    void aCauseIsSetOnlyOnce() {
        agreesOrFallsBack(i -> {
            try {
                new RuntimeException("outer", new ArithmeticException()).initCause(new ArithmeticException());
                out[i] = 1;
            } catch (IllegalStateException e) {
                out[i] = 2;
            }
        });
    }

    @SuppressWarnings("serial")
    static final class Wrapper extends RuntimeException {
        Wrapper(Throwable cause, boolean isCause) {
            if (isCause) {
                initCause(cause);
            }
            addSuppressed(cause);
        }

        @Override
        public String getMessage() {
            return getCause() + " and "
                + Arrays.stream(getSuppressed()).filter(ArithmeticException.class::isInstance).count();
        }
    }

    @Test
    void aConstructorSuppresses() {
        reportsLikeJava(i -> {
            throw new Wrapper(new ArithmeticException("at " + i), in[i] > 1000);
        });
    }

    @Test
    void aConstructorSetsTheCause() {
        reportsLikeJava(i -> {
            throw new Wrapper(new ArithmeticException("at " + i), in[i] < 1000);
        });
    }

    @Test
    void aCauseIsSetAfterwards() {
        throwsLikeJava(i -> {
            RuntimeException outer = new IllegalStateException("outer");
            outer.initCause(new ArithmeticException("at " + i));
            throw outer;
        });
    }

    @Test
    void aBuildersTextIsANewString() {
        agreesOrFallsBack(i -> out[i] = new StringBuilder("a").toString() == (Object) "a" ? 1 : 2);
    }

    @Test
    void aBuilderHasNoNegativeCapacity() {
        agreesOrFallsBack(i -> {
            try {
                new StringBuilder(in[i]).append(i);
                out[i] = 1;
            } catch (NegativeArraySizeException e) {
                out[i] = 2;
            }
        });
    }
}
