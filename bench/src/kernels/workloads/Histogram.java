package kernels.workloads;

/** Atomic additions to 1,024 bins. */
public final class Histogram extends Workload {
    final int[] values;
    final int[] bins;

    public Histogram(int n) {
        values = ints(n, 0, 1 << 20);
        bins = new int[1024];
    }

    @Override
    public int width() {
        return values.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {values};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {bins};
    }

    @Override
    public void item(int i) {
        atomicAdd(bins, values[i] & 1023, 1);
    }

    /** A chunk has bins of its own, so that threads do not contend. */
    @Override
    public void chunk(int from, int to) {
        int[] in = values;
        int[] counts = new int[1024];
        for (int i = from; i < to; i++) {
            counts[in[i] & 1023]++;
        }
        synchronized (bins) {
            for (int bin = 0; bin < counts.length; bin++) {
                bins[bin] += counts[bin];
            }
        }
    }

    @Override
    public int chunkSize() {
        return 1 << 16;
    }

    @Override
    public int reach(Object array) {
        return array == bins ? EVERYWHERE : 0;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
