package kernels.workloads;

/** Next to no arithmetic: the time goes in moving data, or for few items in the launch itself. */
public final class Squares extends Workload {
    final int[] numbers;
    final int[] result;

    public Squares(int n) {
        numbers = ints(n, -40_000, 40_000);
        result = new int[n];
    }

    @Override
    public int width() {
        return result.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {numbers};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {result};
    }

    @Override
    public void item(int i) {
        result[i] = numbers[i] * numbers[i];
    }

    @Override
    public void chunk(int from, int to) {
        int[] in = numbers;
        int[] out = result;
        for (int i = from; i < to; i++) {
            out[i] = in[i] * in[i];
        }
    }

    @Override
    public void run() {
        item(getGlobalId());
    }
}
