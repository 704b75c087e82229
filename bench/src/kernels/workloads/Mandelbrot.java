package kernels.workloads;

/** A loop whose length differs from item to item. */
public class Mandelbrot extends Workload {
    final int side;
    final int[] counts;

    public Mandelbrot(int side) {
        this.side = side;
        counts = new int[side * side];
    }

    @Override
    public int width() {
        return counts.length;
    }

    @Override
    public Object[] inputs() {
        return new Object[] {};
    }

    @Override
    public Object[] outputs() {
        return new Object[] {counts};
    }

    @Override
    public int[] sizes() {
        return new int[] {side};
    }

    @Override
    public void item(int i) {
        float cx = (i % side) * 3f / side - 2.25f;
        float cy = (i / side) * 3f / side - 1.5f;
        float x = 0;
        float y = 0;
        int count = 0;
        while (count < 1024 && x * x + y * y < 4f) {
            float next = x * x - y * y + cx;
            y = 2f * x * y + cy;
            x = next;
            count++;
        }
        counts[i] = count;
    }

    /** A row's unfinished pixels take each step together, in loops that vectorise. */
    @Override
    public void chunk(int from, int to) {
        float cy = (from / side) * 3f / side - 1.5f;
        float[] cx = new float[side];
        float[] x = new float[side];
        float[] y = new float[side];
        float[] norms = new float[side];
        int[] pixels = new int[side];
        for (int k = 0; k < side; k++) {
            cx[k] = k * 3f / side - 2.25f;
            pixels[k] = from + k;
            counts[from + k] = 1024;
        }
        for (int count = 0, left = side; count < 1024 && left > 0; count++) {
            findNorms(norms, x, y, left);
            for (int k = lastEscaped(norms, left); k >= 0; k = lastEscaped(norms, k)) {
                counts[pixels[k]] = count;
                left--;
                pixels[k] = pixels[left];
                cx[k] = cx[left];
                x[k] = x[left];
                y[k] = y[left];
            }
            step(x, y, cx, cy, left);
        }
    }

    private static void findNorms(float[] norms, float[] x, float[] y, int pixels) {
        for (int k = 0; k < pixels; k++) {
            norms[k] = x[k] * x[k] + y[k] * y[k];
        }
    }

    private static int lastEscaped(float[] norms, int end) {
        int k = end - 1;
        while (k >= 0 && norms[k] < 4f) {
            k--;
        }
        return k;
    }

    private static void step(float[] x, float[] y, float[] cx, float cy, int pixels) {
        for (int k = 0; k < pixels; k++) {
            float next = x[k] * x[k] - y[k] * y[k] + cx[k];
            y[k] = 2f * x[k] * y[k] + cy;
            x[k] = next;
        }
    }

    @Override
    public int chunkSize() {
        return side;
    }

    @Override
    public void run() {
        item(getGlobalId());
    }

    /** The same arithmetic, with two new objects at each step. */
    public static final class WithRecord extends Mandelbrot {
        record Complex(float re, float im) {
            Complex squared() {
                return new Complex(re * re - im * im, 2f * re * im);
            }

            Complex plus(Complex other) {
                return new Complex(re + other.re, im + other.im);
            }

            float norm() {
                return re * re + im * im;
            }
        }

        public WithRecord(int side) {
            super(side);
        }

        @Override
        public void item(int i) {
            Complex c = new Complex((i % side) * 3f / side - 2.25f, (i / side) * 3f / side - 1.5f);
            int count = 0;
            for (Complex z = new Complex(0, 0); count < 1024 && z.norm() < 4f; z = z.squared().plus(c)) {
                count++;
            }
            counts[i] = count;
        }
    }
}
