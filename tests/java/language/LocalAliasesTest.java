package language;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.IntStream;
import jcl.Device;
import jcl.FallbackException;
import jcl.Kernel;
import jcl.Local;
import jcl.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import support.Strict;

/** Each group has its own copy of a local array, by whatever path the code reaches it. */
@ExtendWith(Strict.class)
class LocalAliasesTest {
    private static final int ITEMS = 4096;
    private static final int GROUP = 4;

    record Holder(int[] array) { }

    static final class Owner {
        @Local final int[] scratch = new int[GROUP];
    }

    /** Reverses the ids of each group, writing through one path and reading through another. */
    abstract static class Reverser extends Kernel {
        @Local final int[] scratch = new int[GROUP];
        final int[] out = new int[ITEMS];

        final void reverse(int[] written, int[] read) {
            written[getLocalId()] = getGlobalId();
            barrier();
            out[getGlobalId()] = read[GROUP - 1 - getLocalId()];
        }
    }

    private static void assertReverses(Reverser kernel) {
        assertTrue(Device.best().execute(kernel, Range.of(ITEMS).groupSize(GROUP)).onDevice());
        assertArrayEquals(IntStream.range(0, ITEMS).map(i -> i ^ (GROUP - 1)).toArray(), kernel.out);
    }

    @Test
    void onlyThroughAHelper() {
        assertReverses(new Reverser() {
            private final Holder holder = new Holder(scratch);

            @Override
            public void run() {
                reverse(holder.array(), holder.array());
            }
        });
    }

    @Test
    void beforeTheHelperThatDeclaresIt() {
        Owner owner = new Owner();
        int[] alias = owner.scratch;
        assertReverses(new Reverser() {
            @Override
            public void run() {
                reverse(alias, owner.scratch);
            }
        });
    }

    @Test
    void throughAnArrayItStaysInJava() {
        Reverser kernel = new Reverser() {
            private final int[][] rows = {scratch};

            @Override
            public void run() {
                reverse(rows[0], scratch);
            }
        };
        String reason = assertThrows(FallbackException.class, () -> assertReverses(kernel)).getMessage();
        assertTrue(reason.contains("the local array 'scratch' is also reached through an array"), reason);
    }

    @Test
    void aFieldOfAnAparapiKernelKeepsItsOwnSpace() {
        int[] values = {1, 2, 3, 4};
        new com.aparapi.Kernel() {
            @com.aparapi.Kernel.Local private final int[] sameSize = values;

            @Override
            public void run() {
                sameSize[getLocalId()] = values[getGlobalId()];
                localBarrier();
                values[getGlobalId()] = sameSize[GROUP - 1 - getLocalId()];
            }
        }.execute(com.aparapi.Range.create(GROUP, GROUP));
        assertArrayEquals(new int[] {4, 3, 2, 1}, values);
    }
}
