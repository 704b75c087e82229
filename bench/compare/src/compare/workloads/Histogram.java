package compare.workloads;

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

    @Override
    public void run() {
        item(getGlobalId());
    }
}
