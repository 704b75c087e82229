package reports;

/** An empty range and cleanUpArrays() do no work and do not cost the kernel its device. */
final class EmptyLaunch implements Runnable {
    static class Subject extends Witness {
        int[] data;

        @Override
        public void run() {
            noteRanInJava();
            data[getGlobalId()] += 5 * getGlobalId() + 1;
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        for (int round = 0; round < 3; round++) {
            int[] mine = new int[100 + round];
            k.data = mine;
            k.execute(mine.length);
            k.execute(0);
            k.cleanUpArrays();
            for (int g = 0; g < mine.length; g++) {
                if (mine[g] != 5 * g + 1) {
                    throw new AssertionError("round " + round + ", item " + g + " is " + mine[g]);
                }
            }
        }
        k.expectDevice();
    }
}
