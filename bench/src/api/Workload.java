package api;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import jcl.Kernel;
import jcl.Parallel;

/** One computation as a kernel, and as a lambda that captures its data. */
abstract class Workload extends Kernel {
    private final int items;

    /** A workload that has a plain loop of its own too, which the JIT compiles as it would a user's. */
    interface Plain {
        void loop(int from, int to);
    }

    Workload(int items) {
        this.items = items;
    }

    abstract Parallel.Body lambda();

    abstract Object[] arrays();

    final int items() {
        return items;
    }

    final String name() {
        return getClass().getSimpleName();
    }

    private static float[] floats(int size, float low, float high) {
        SplittableRandom random = new SplittableRandom(size);
        float[] values = new float[size];
        for (int i = 0; i < size; i++) {
            values[i] = random.nextFloat(low, high);
        }
        return values;
    }

    static final class Squares extends Workload implements Plain {
        private final int[] numbers;
        private final int[] result;

        Squares(int size) {
            super(size);
            numbers = IntStream.range(0, size).toArray();
            result = new int[size];
        }

        static void item(int i, int[] numbers, int[] result) {
            result[i] = numbers[i] * numbers[i];
        }

        @Override
        public void run() {
            item(getGlobalId(), numbers, result);
        }

        @Override
        Parallel.Body lambda() {
            int[] numbers = this.numbers;
            int[] result = this.result;
            return i -> item(i, numbers, result);
        }

        @Override
        Object[] arrays() {
            return new Object[] {numbers, result};
        }

        @Override
        public void loop(int from, int to) {
            for (int i = from; i < to; i++) {
                item(i, numbers, result);
            }
        }
    }

    static final class BlackScholes extends Workload implements Plain {
        private final float[] spot;
        private final float[] call;
        private final float[] put;

        BlackScholes(int size) {
            super(size);
            spot = floats(size, 10, 100);
            call = new float[size];
            put = new float[size];
        }

        static float normal(float x) {
            float t = 1f / (1f + 0.2316419f * Math.abs(x));
            float series =
                t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
            float tail = 0.39894228f * (float) Math.exp(-0.5f * x * x) * series;
            return x < 0 ? tail : 1f - tail;
        }

        static void item(int i, float[] spot, float[] call, float[] put) {
            float price = spot[i];
            float years = price * 0.02f;
            float spread = 0.3f * (float) Math.sqrt(years);
            float d1 = ((float) Math.log(price / 50f) + 0.065f * years) / spread;
            float discounted = 50f * (float) Math.exp(-0.02f * years);
            call[i] = price * normal(d1) - discounted * normal(d1 - spread);
            put[i] = discounted * normal(spread - d1) - price * normal(-d1);
        }

        @Override
        public void run() {
            item(getGlobalId(), spot, call, put);
        }

        @Override
        Parallel.Body lambda() {
            float[] spot = this.spot;
            float[] call = this.call;
            float[] put = this.put;
            return i -> item(i, spot, call, put);
        }

        @Override
        Object[] arrays() {
            return new Object[] {spot, call, put};
        }

        @Override
        public void loop(int from, int to) {
            for (int i = from; i < to; i++) {
                item(i, spot, call, put);
            }
        }
    }

    static final class Mandelbrot extends Workload implements Plain {
        private final int side;
        private final int[] counts;

        Mandelbrot(int size) {
            super(size);
            side = (int) Math.ceil(Math.sqrt(size));
            counts = new int[size];
        }

        static void item(int i, int side, int[] counts) {
            float cx = i % side * 3f / side - 2.25f;
            float cy = i / side * 3f / side - 1.5f;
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
            item(getGlobalId(), side, counts);
        }

        @Override
        Parallel.Body lambda() {
            int side = this.side;
            int[] counts = this.counts;
            return i -> item(i, side, counts);
        }

        @Override
        Object[] arrays() {
            return new Object[] {counts};
        }

        @Override
        public void loop(int from, int to) {
            for (int i = from; i < to; i++) {
                item(i, side, counts);
            }
        }
    }

    static final class NBody extends Workload {
        private final int bodies;
        private final float[] position;
        private final float[] acceleration;

        NBody(int bodies) {
            super(bodies);
            this.bodies = bodies;
            position = floats(3 * bodies, -100, 100);
            acceleration = new float[3 * bodies];
        }

        static void item(int i, int bodies, float[] position, float[] acceleration) {
            float ax = 0;
            float ay = 0;
            float az = 0;
            for (int j = 0; j < bodies; j++) {
                float dx = position[3 * j] - position[3 * i];
                float dy = position[3 * j + 1] - position[3 * i + 1];
                float dz = position[3 * j + 2] - position[3 * i + 2];
                float inverse = 1f / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + 1f);
                float pull = inverse * inverse * inverse;
                ax += pull * dx;
                ay += pull * dy;
                az += pull * dz;
            }
            acceleration[3 * i] = ax;
            acceleration[3 * i + 1] = ay;
            acceleration[3 * i + 2] = az;
        }

        @Override
        public void run() {
            item(getGlobalId(), bodies, position, acceleration);
        }

        @Override
        Parallel.Body lambda() {
            int bodies = this.bodies;
            float[] position = this.position;
            float[] acceleration = this.acceleration;
            return i -> item(i, bodies, position, acceleration);
        }

        @Override
        Object[] arrays() {
            return new Object[] {position, acceleration};
        }
    }

    static final class MatMul extends Workload {
        private final int side;
        private final float[] a;
        private final float[] b;
        private final float[] c;

        MatMul(int side) {
            super(side * side);
            this.side = side;
            a = floats(side * side, -1, 1);
            b = floats(side * side, 0, 1);
            c = new float[side * side];
        }

        static void item(int i, int side, float[] a, float[] b, float[] c) {
            float sum = 0;
            for (int k = 0; k < side; k++) {
                sum += a[i / side * side + k] * b[k * side + i % side];
            }
            c[i] = sum;
        }

        @Override
        public void run() {
            item(getGlobalId(), side, a, b, c);
        }

        @Override
        Parallel.Body lambda() {
            int side = this.side;
            float[] a = this.a;
            float[] b = this.b;
            float[] c = this.c;
            return i -> item(i, side, a, b, c);
        }

        @Override
        Object[] arrays() {
            return new Object[] {a, b, c};
        }
    }

    static final class Blur extends Workload {
        private final int side;
        private final float[] in;
        private final float[] out;

        Blur(int side) {
            super(side * side);
            this.side = side;
            in = floats(side * side, 0, 1);
            out = new float[side * side];
        }

        static void item(int i, int side, float[] in, float[] out) {
            float sum = 0;
            for (int dy = -2; dy <= 2; dy++) {
                for (int dx = -2; dx <= 2; dx++) {
                    int y = Math.min(Math.max(i / side + dy, 0), side - 1);
                    sum += in[y * side + Math.min(Math.max(i % side + dx, 0), side - 1)];
                }
            }
            out[i] = sum / 25f;
        }

        @Override
        public void run() {
            item(getGlobalId(), side, in, out);
        }

        @Override
        Parallel.Body lambda() {
            int side = this.side;
            float[] in = this.in;
            float[] out = this.out;
            return i -> item(i, side, in, out);
        }

        @Override
        Object[] arrays() {
            return new Object[] {in, out};
        }
    }
}
