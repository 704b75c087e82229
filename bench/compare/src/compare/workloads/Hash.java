package compare.workloads;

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

    @Override
    public void run() {
        item(getGlobalId());
    }
}
