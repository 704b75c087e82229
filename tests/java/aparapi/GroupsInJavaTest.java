package aparapi;

import static aparapi.Kernels.assertRanIn;
import static aparapi.Kernels.inMode;
import static aparapi.Kernels.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Local arrays and barriers mean the same in Java as on a device, although items run on clones there. */
class GroupsInJavaTest {
    private static final int GROUP = 8;
    private static final int ITEMS = 256 * GROUP;

    /** Each item reads the id of the one across its group. */
    abstract static class Mirror extends Kernel {
        final int[] out = new int[ITEMS];

        abstract void store(int seat, int value);

        abstract int load(int seat);

        @Override
        public void run() {
            store(getLocalId(), getGlobalId());
            localBarrier();
            out[getGlobalId()] = load(GROUP - 1 - getLocalId());
        }

        void check() {
            execute(Range.create(ITEMS, GROUP));
            assertArrayEquals(ints(ITEMS, i -> i ^ GROUP - 1), out);
        }
    }

    static class Tiled extends Mirror {
        @Local
        final int[] tile = new int[GROUP];

        @Override
        void store(int seat, int value) {
            tile[seat] = value;
        }

        @Override
        int load(int seat) {
            return tile[seat];
        }
    }

    static final class Tile {
        @Kernel.Local
        final int[] cells = new int[GROUP];
    }

    static final class WithHelper extends Mirror {
        private final Tile tile;

        WithHelper(Tile tile) {
            this.tile = tile;
        }

        @Override
        void store(int seat, int value) {
            tile.cells[seat] = value;
        }

        @Override
        int load(int seat) {
            return tile.cells[seat];
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void aLocalArrayMayBeARowToo(EXECUTION_MODE mode) {
        class Banked extends Tiled {
            final int[][] banks = {tile, tile};

            @Override
            int load(int seat) {
                return banks[seat & 1][seat];
            }
        }
        inMode(new Banked(), mode).check();
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void anInnerObjectSeesTheLocalArrayOfItsGroup(EXECUTION_MODE mode) {
        class Outer extends Tiled {
            final Reader reader = new Reader();

            class Reader {
                int read(int seat) {
                    return tile[seat];
                }
            }

            @Override
            int load(int seat) {
                return reader.read(seat);
            }
        }
        Outer kernel = inMode(new Outer(), mode);
        kernel.check();
        assertRanIn(mode, kernel);
    }

    @Test
    void groupsAndLaunchesTakeTurnsWithTheLocalArrayOfAHelper() {
        Tile tile = new Tile();
        CompletableFuture<Void> other = CompletableFuture.runAsync(
                inMode(new WithHelper(tile), EXECUTION_MODE.JTP)::check, task -> new Thread(task).start());
        inMode(new WithHelper(tile), EXECUTION_MODE.JTP).check();
        other.join();
    }

    /** Its clone makes each local id run all groups in turn. One item in three leaves before the barriers. */
    static class Leaving extends Kernel {
        final int[] out = new int[ITEMS];
        final int[] posts = new int[ITEMS];

        static boolean leaves(int id) {
            return id % 3 == 0 || id / GROUP % 5 == 4;
        }

        void store(int id, int value) {
            posts[id] = value;
        }

        int load(int id) {
            return posts[id];
        }

        @Override
        public void run() {
            int id = getGlobalId();
            store(id, id);
            if (leaves(id)) {
                return;
            }
            for (int round = 0; round < 2; round++) {
                localBarrier();
                int across = load(id ^ GROUP - 1);
                localBarrier();
                store(id, across + 1);
                out[id] += across;
            }
        }

        @Override
        public Kernel clone() {
            return super.clone();
        }

        void check(EXECUTION_MODE mode) {
            assertRanIn(mode, inMode(this, mode).execute(Range.create(ITEMS, GROUP)));
            assertArrayEquals(ints(ITEMS, i -> {
                int across = i ^ GROUP - 1;
                return leaves(i) ? 0 : across + (leaves(across) ? across : i + 1);
            }), out);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void anItemThatLeavesEarlyJoinsNoBarrierOfItsGroup(EXECUTION_MODE mode) {
        new Leaving().check(mode);
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP", "SEQ"})
    void norDoesItsSuccessorWriteTheLocalArrayTooSoon(EXECUTION_MODE mode) {
        new Leaving() {
            @Local
            final int[] tile = new int[GROUP];

            @Override
            void store(int id, int value) {
                tile[id % GROUP] = value;
            }

            @Override
            int load(int id) {
                return tile[id % GROUP];
            }
        }.check(mode);
    }
}
