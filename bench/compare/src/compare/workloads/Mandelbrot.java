package compare.workloads;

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
