package host;

import static host.World.agrees;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.Serializable;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import jcl.Parallel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** Lambdas that the host made, whose classes have no class file. A serializable one is read in another way. */
@ExtendWith(Strict.class)
class LambdaClassesTest {
    interface Mapping<T, R> extends Function<T, R>, Serializable {
    }

    interface IntTo<R> extends Serializable {
        R of(int value);
    }

    interface Widening extends Serializable {
        double of(byte small, int whole, float real);
    }

    interface Action extends Serializable {
        void on(int value);
    }

    /** Its lambdas need a bridge from the erased method. */
    interface Bridged extends Function<Integer, Long>, Serializable {
        @Override
        Long apply(Integer value);
    }

    interface Sized {
        int size();
    }

    record Box(int size) implements Sized {
        int plus(int more) {
            return size + more;
        }
    }

    private final int offset = Integer.parseInt("11");

    private static long combine(long first, double second, double third) {
        return (long) (first * 100 + second * 10 + third);
    }

    private static float half(long value) {
        return value / 2f;
    }

    @Test
    void serializableMethodReferencesConvertTheirArgumentsAndResults() {
        Mapping<Integer, Float> unboxing = LambdaClassesTest::half;
        Widening widening = LambdaClassesTest::combine;
        IntTo<Object> boxing = Integer::bitCount;
        IntTo<Box> constructor = Box::new;
        Mapping<Sized, Integer> unbound = Sized::size;
        IntTo<Integer> bound = new Box(5)::plus;
        Function<Integer, Long> bridged = (Bridged) value -> value * 3L + offset;
        agrees(() -> new World() {
            @Override
            void item(int i) {
                out[i] = (long) (unboxing.apply(i) * 4 + widening.of((byte) -i, i, 0.5f)) + (Integer) boxing.of(i)
                    + unbound.apply(constructor.of(i)) + bound.of(i) + bridged.apply(i);
            }
        });
    }

    @Test
    void anUnwantedResultIsDropped() {
        agrees(() -> new World() {
            final Action action = this::store;

            long store(int i) {
                return out[i] = -i;
            }

            @Override
            void item(int i) {
                action.on(i);
            }
        });
    }

    @Test
    @SuppressWarnings("unchecked")
    void anArgumentOfTheWrongClassThrows() {
        Mapping<Box, Integer> size = Box::size;
        Function<Object, Integer> erased = (Function<Object, Integer>) (Function<?, ?>) size;
        int[] out = new int[1];
        assertThrows(ClassCastException.class, () -> Parallel.forEach(1, i -> out[i] = erased.apply(out)));
    }

    @Test
    void plainLambdasWithManyCapturesAndThoseOfTheJdk() {
        long wide = 1L << 40 | offset;
        double real = offset / 4.0;
        IntUnaryOperator captures = value -> (int) (wide + real * value) + offset;
        IntUnaryOperator composed = captures.andThen(Math::abs).compose(IntUnaryOperator.identity());
        Function<Integer, Box> constructor = Box::new;
        agrees(() -> new World() {
            @Override
            void item(int i) {
                out[i] = composed.applyAsInt(-i) + constructor.apply(i).size();
            }
        });
    }

    @Test
    void lambdasInAnArray() {
        int scale = offset;
        IntBinaryOperator[] operators = {Math::max, (a, b) -> a * scale - b,
            (IntBinaryOperator & Serializable) (a, b) -> a ^ b + scale};
        agrees(() -> new World() {
            @Override
            void item(int i) {
                out[i] = operators[i % 3].applyAsInt(i, 9);
            }
        });
    }
}
