package aparapi.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.amd.aparapi.Kernel;
import com.amd.aparapi.Range;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A proof-of-work search in the old package: SHA-256 with its working state in fields, as such programs have it. */
class MinerTest {
    static final class Miner extends Kernel {
        private static final int[] PRIMES = IntStream.range(2, 312)
                .filter(n -> IntStream.range(2, n).noneMatch(d -> n % d == 0)).toArray();
        private static final int[] ROUND_CONSTANTS = IntStream.of(PRIMES).map(n -> fraction(Math.cbrt(n))).toArray();
        private static final int[] INITIAL = IntStream.of(PRIMES).limit(8).map(n -> fraction(Math.sqrt(n))).toArray();

        @Constant
        private final byte[] header;
        private final int[] leadingWords;
        private final boolean[] isWinner;
        @PrivateMemorySpace(64)
        private final int[] schedule = new int[64];
        private final int[] state_$private$8 = new int[8];
        private int nonce;
        private int base;

        Miner(byte[] header, int batch) {
            this.header = header;
            leadingWords = new int[batch];
            isWinner = new boolean[batch];
        }

        private static int fraction(double root) {
            return (int) (long) (root % 1 * 0x1p32);
        }

        private static int rotate(int x, int n) {
            return x >>> n | x << 32 - n;
        }

        private void fillSchedule() {
            for (int t = 0; t < 16; t++) {
                schedule[t] = 0;
            }
            for (int i = 0; i < header.length; i++) {
                schedule[i >> 2] |= (header[i] & 0xff) << 24 - 8 * (i & 3);
            }
            schedule[header.length / 4] = nonce;
            schedule[header.length / 4 + 1] = 0x80000000;
            schedule[15] = (header.length + 4) * 8;
            for (int t = 16; t < schedule.length; t++) {
                int early = schedule[t - 15];
                int late = schedule[t - 2];
                schedule[t] = schedule[t - 16] + (rotate(early, 7) ^ rotate(early, 18) ^ early >>> 3)
                        + schedule[t - 7] + (rotate(late, 17) ^ rotate(late, 19) ^ late >>> 10);
            }
        }

        private void mix(int[] v_$private$, int word) {
            int a = v_$private$[0];
            int e = v_$private$[4];
            int first = v_$private$[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25))
                    + (e & v_$private$[5] ^ ~e & v_$private$[6]) + word;
            int second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22))
                    + (a & v_$private$[1] ^ a & v_$private$[2] ^ v_$private$[1] & v_$private$[2]);
            for (int i = 7; i > 0; i--) {
                v_$private$[i] = v_$private$[i - 1];
            }
            v_$private$[4] += first;
            v_$private$[0] = first + second;
        }

        @Override
        public void run() {
            nonce = base + getGlobalId();
            fillSchedule();
            for (int i = 0; i < 8; i++) {
                state_$private$8[i] = INITIAL[i];
            }
            for (int t = 0; t < 64; t++) {
                mix(state_$private$8, ROUND_CONSTANTS[t] + schedule[t]);
            }
            leadingWords[getGlobalId()] = state_$private$8[0] + INITIAL[0];
            isWinner[getGlobalId()] = leadingWords[getGlobalId()] >>> 28 == 0;
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "JTP"})
    void findsWhatMessageDigestFinds(Kernel.EXECUTION_MODE mode) throws Exception {
        byte[] header = "an ordinary block header".getBytes();
        Miner miner = new Miner(header, 500);
        miner.setExecutionMode(mode);
        for (miner.base = 0; miner.base < 1000; miner.base += 500) {
            miner.execute(Range.create(500));
            for (int i = 0; i < 500; i++) {
                byte[] block = ByteBuffer.allocate(header.length + 4).put(header).putInt(miner.base + i).array();
                int expected = ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(block)).getInt();
                assertEquals(expected, miner.leadingWords[i]);
                assertEquals(expected >>> 28 == 0, miner.isWinner[i]);
            }
        }
        assertEquals(mode == Kernel.EXECUTION_MODE.AUTO, miner.isRunningCL());
    }
}
