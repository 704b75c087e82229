package codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import jcl.Launch;
import jcl.Range;
import jcl.internal.runtime.Forced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import support.Sources;
import support.Strict;

/** Kernels that are cut into functions, which the copies of a method then share. */
@ExtendWith(Strict.class)
class PartsTest {
    private static final Range ITEMS = Range.of(64);
    private static final int CALLS = 40;

    @TempDir
    Path folder;

    private static String repeat(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining("\n"));
    }

    private static long count(String source, String regex) {
        return source.lines().filter(line -> line.matches(".*" + regex + ".*")).count();
    }

    /** Each call has other constants, arrays, fault sites and a scratch array. Item 5 hands back in the last. */
    private Class<? extends Kernel> manyCalls() throws IOException, ReflectiveOperationException {
        return Sources.instantiate(folder, "Many", """
            public class Many extends jcl.Kernel {
                final int[] out = new int[64], even = {1, 2, 3, 4}, odd = {5, 6, 7, 8};
                public int badCall = -1;
                record Pair(int a, double b) { }
                Pair large(Pair p, int[] table, int call, int id) {
                    int[] seen = new int[4];
                    int v = p.a;
                    %s
                    if (id == 5 && call + out[id] == %d) System.out.print("");
                    return new Pair(v + seen[v & 3] + table[call == badCall ? -call : v & 3], p.b / 2 + v);
                }
                public void run() {
                    int id = getGlobalId();
                    Pair p = new Pair(id, 1);
                    %s
                    out[id] = p.a ^ (int) p.b;
                }
            }""".formatted(
                repeat(30, k -> "if ((v & %d) == 0) seen[v >>> 30] += v; v = v * %d + call;".formatted(k + 1, k + 3)),
                CALLS - 1, repeat(CALLS, k -> "p = large(p, %s, %d, id);".formatted(k % 2 == 0 ? "even" : "odd", k))))
            .getClass().asSubclass(Kernel.class);
    }

    private static Kernel instantiate(Class<? extends Kernel> type, int badCall) {
        try {
            Kernel kernel = type.getConstructor().newInstance();
            type.getField("badCall").setInt(kernel, badCall);
            return kernel;
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static String faultOf(Device device, Kernel kernel) {
        Throwable fault = assertThrows(ArrayIndexOutOfBoundsException.class, () -> device.execute(kernel, ITEMS));
        return fault + " at " + fault.getStackTrace()[0].getLineNumber() + ", "
            + fault.getStackTrace()[1].getLineNumber();
    }

    @Test
    void aLargeMethodWithManyCallersIsBuiltOnce() throws IOException, ReflectiveOperationException {
        Class<? extends Kernel> type = manyCalls();
        String source = Twins.agree(() -> instantiate(type, -1), ITEMS).source();
        assertEquals(1, Launch.last().itemsInJava());
        assertTrue(count(source, "\\* 32u") < CALLS / 4, source);
        for (int badCall : new int[] {7, 8, 31}) {
            assertEquals(faultOf(Device.java(), instantiate(type, badCall)),
                faultOf(Device.best(), instantiate(type, badCall)));
            assertTrue(Launch.last().onDevice());
        }
    }

    /** The calls of {@code mix} differ in one thing each, which a shared function must not lose. */
    static final class NearlyAlike extends Kernel {
        final long[] out = new long[64];
        final int[] ints = Twins.ints(64, 1000);
        final int[] others = Twins.ints(64, 900);
        final int[] sums = new int[64];

        private static long mix(long v, int[] from, int[] to, int i, int divisor, long factor, int kind) {
            for (int round = 0; round < 3 + (v & 3); round++) {
                v = v * factor + from[i] / divisor + (v >>> 7) + (long) (from[i] * (kind == 1 ? -0.0 : 0.5));
                to[i] += kind == 2 ? from[i] - round : round - from[i];
                if (v % 11 == 0) {
                    continue;
                }
                v ^= to[i] + from[i] * 3L + (v << 9) + (v >> 21) + Long.bitCount(v) + round * 5L;
                if (v % 13 == 0) {
                    break;
                }
                v += (v ^ factor) * 17 + (v >>> 11) * 19 + (v >>> 13) * 23 + (v >>> 15) * 29;
            }
            return v;
        }

        @Override
        public void run() {
            int i = getGlobalId();
            long v = mix(i, ints, sums, i, 3, 31, 0);
            v = mix(v, ints, sums, i, 3, 31, 0);
            v = mix(v, ints, sums, i, 3, 31L << 32 | 31, 0);
            v = mix(v, ints, sums, i, 7, 31, 0);
            v = mix(v, others, sums, i, 3, 31, 0);
            v = mix(v, sums, sums, i, 3, 31, 0);
            v = mix(v, ints, others, i, 3, 31, 0);
            v = mix(v, ints, sums, i, 3, 31, 1);
            out[i] = mix(v, ints, sums, i, 3, 31, 2);
        }
    }

    @Test
    void aSmallKernelIsOneFunctionUnlessForced() {
        assertFalse(Twins.agree(NearlyAlike::new, ITEMS).source().contains("noinline"));
        Forced.set(Forced.COPIES, Forced.FUNCTIONS);
        String source = Twins.agree(NearlyAlike::new, ITEMS).source();
        assertTrue(count(source, "noinline.* jcl_part") < count(source, "jcl_part.*;"), source);
    }
}
