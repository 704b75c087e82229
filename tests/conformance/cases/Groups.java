package cases;


import com.aparapi.Range;
import conformance.IntCase;
import conformance.LongCase;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Ranges, work groups, local memory, atomics and passes. */
public final class Groups {
    public static class IdsInOneDimension extends IntCase {
        @Override protected void submit() { execute(Range.create(N, 16)); }

        @Override protected void item(int i) {
            out[i] = getLocalId() + 100 * getGroupId();
            out[N + i] = getGlobalSize() + 10000 * getLocalSize() + 1000000 * getNumGroups();
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[i] = i % 16 + 100 * (i / 16);
                out[N + i] = N + 10000 * 16 + 1000000 * (N / 16);
            }
        }
    }

    public static class IdsInTwoDimensions extends IntCase {
        @Override protected void submit() { execute(Range.create2D(24, 10, 8, 2)); }

        @Override protected void item(int x) {
            out[getGlobalId(1) * getGlobalSize(0) + x] =
                    1 + getLocalId(0) + 10 * getLocalId(1) + 100 * getGroupId(0) + 1000 * getGroupId(1);
        }

        @Override protected void reference() {
            for (int y = 0; y < 10; y++) {
                for (int x = 0; x < 24; x++) {
                    out[y * 24 + x] = 1 + x % 8 + 10 * (y % 2) + 100 * (x / 8) + 1000 * (y / 2);
                }
            }
        }
    }

    public static class ThreeDimensionsVisitedOnce extends IntCase {
        @Override protected void submit() { execute(Range.create3D(6, 10, 14)); }

        @Override protected void item(int x) {
            int cell = (getGlobalId(2) * 10 + getGlobalId(1)) * 6 + x;
            out[cell] = out[cell] + cell + 1;
        }

        @Override protected void reference() {
            for (int cell = 0; cell < 6 * 10 * 14; cell++) {
                out[cell] = cell + 1;
            }
        }
    }

    public static class PrimeSize extends IntCase {
        @Override protected int size() { return 7919; }

        @Override protected void item(int i) {
            out[i] = out[i] + i + 1;
        }
    }

    public static class ReverseThroughLocalMemory extends IntCase {
        @Local final int[] tile = new int[16];

        @Override protected void submit() { execute(Range.create(N, 16)); }

        @Override protected void item(int i) {
            tile[getLocalId()] = b[i];
            localBarrier();
            out[i] = tile[15 - getLocalId()];
            localBarrier();
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[i] = b[i ^ 15];
            }
        }
    }

    public static class TreeReduction extends LongCase {
        final long[] partial_$local$ = new long[32];

        @Override protected void submit() { execute(Range.create(N, 32)); }

        @Override protected void item(int i) {
            int lane = getLocalId();
            partial_$local$[lane] = b[i];
            for (int stride = 16; stride > 0; stride /= 2) {
                localBarrier();
                if (lane < stride) {
                    partial_$local$[lane] += partial_$local$[lane + stride];
                }
            }
            if (lane == 0) {
                out[getGroupId()] = partial_$local$[0];
            }
            localBarrier();
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[i / 32] += b[i];
            }
        }
    }

    public static class GlobalBarrierWithinGroup extends IntCase {
        @Override protected void submit() { execute(Range.create(N, 8)); }

        @Override protected void item(int i) {
            out[i] = b[i] + i;
            globalBarrier();
            out[N + i] = out[i ^ 5];
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[i] = b[i] + i;
                out[N + (i ^ 5)] = out[i];
            }
        }
    }

    public static class AtomicHistogram extends IntCase {
        @Override protected void item(int i) {
            atomicAdd(out, b[i] & 15, i);
        }

        @Override protected void reference() {
            for (int i = 0; i < N; i++) {
                out[b[i] & 15] += i;
            }
        }
    }

    public static class AtomicIntegers extends IntCase {
        final AtomicInteger[] cells = new AtomicInteger[4];

        { Arrays.setAll(cells, k -> new AtomicInteger(k)); }

        @Override protected void item(int i) {
            atomicInc(cells[0]);
            atomicMax(cells[1], b[i]);
            atomicMin(cells[2], b[i]);
            atomicXor(cells[3], b[i]);
        }

        @Override protected void reference() {
            for (int value : b) {
                cells[0].incrementAndGet();
                cells[1].accumulateAndGet(value, Math::max);
                cells[2].accumulateAndGet(value, Math::min);
                cells[3].set(cells[3].get() ^ value);
            }
        }
    }

    /** Each pass reads what other work groups wrote in the pass before. */
    public static class Passes extends IntCase {
        @Override protected void submit() { execute(Range.create(N, 16), 7); }

        @Override protected void item(int i) { advance(i, getPassId()); }

        void advance(int i, int pass) {
            out[(pass + 1) * N + i] = out[pass * N + (i + 100) % N] * 3 + b[i] + pass;
        }

        @Override protected void reference() {
            for (int k = 0; k < 7 * N; k++) {
                advance(k % N, k / N);
            }
        }
    }
}
