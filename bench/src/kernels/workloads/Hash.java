package kernels.workloads;

/** Integer arithmetic: a multiply-and-rotate hash of records of 8 words, stretched over 16 rounds. */
public final class Hash extends Workload {
    final int[] records;
    final int[] hashes;

    public Hash(int n) {
        records = ints(8 * n, -1_000_000_000, 1_000_000_000);
        hashes = new int[n];
    }

    @Override
    public int width() {
        return hashes.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {records};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {hashes};
    }

    @Override
    public void item(int i) {
        int hash = i;
        for (int round = 0; round < 16; round++) {
            for (int word = 0; word < 8; word++) {
                hash = (hash ^ records[8 * i + word]) * 0x2545f491 + round;
                hash = hash << 13 | hash >>> 19;
            }
        }
        hashes[i] = hash ^ hash >>> 16;
    }

    /** The inner loop runs over the chunk's records, so that it vectorises. */
    @Override
    public void chunk(int from, int to) {
        int[][] words = new int[8][to - from];
        int[] states = new int[to - from];
        for (int i = from; i < to; i++) {
            states[i - from] = i;
            for (int word = 0; word < 8; word++) {
                words[word][i - from] = records[8 * i + word];
            }
        }
        for (int step = 0; step < 16 * 8; step++) {
            mix(states, words[step % 8], step / 8);
        }
        for (int i = 0; i < states.length; i++) {
            hashes[from + i] = states[i] ^ states[i] >>> 16;
        }
    }

    private static void mix(int[] states, int[] words, int round) {
        for (int i = 0; i < states.length; i++) {
            states[i] = Integer.rotateLeft((states[i] ^ words[i]) * 0x2545f491 + round, 13);
        }
    }

    @Override
    public int chunkSize() {
        return 1024;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
