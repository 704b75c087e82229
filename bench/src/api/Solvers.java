package api;

import java.util.Arrays;
import java.util.Random;
import java.util.function.Supplier;
import jcl.Device;
import jcl.FastMath;
import jcl.Launch;
import jcl.Offload;
import jcl.Resident;
import measure.Clock;
import measure.Figures;
import measure.Settings;

/**
 * Times two solvers that are plain loops in one annotated method, beside their lambda forms on kept data. It needs
 * jcl's agent.
 */
public final class Solvers {
    private static final Clock CLOCK = Clock.warming(1500);
    /** Automatic placement first lets Java lose the time that getting a device ready takes. */
    private static final Clock PLACING = Clock.warming(4000);
    private static final Clock COPYING = Clock.warming(250);
    private static final int KEPT_CALLS = 4;
    private static final int STEPS = 200;
    private static final int ROUNDS = 100;

    private Solvers() {
    }

    private interface Solver {
        /** The first is the result. */
        Object[] arrays();

        void lambdas(Device device);

        void loops();

        /** Has the device read and write what the solver does, and no more. */
        void touch(Device device);

        boolean agreesWith(Solver other);

        /** As a share of the largest result. */
        default double tolerance() {
            return 0;
        }
    }

    public static void main(String[] arguments) {
        int side = 1024 / Settings.SIDE_SHRINK;
        compare("jacobi", () -> new Jacobi(side));
        compare("gradient", () -> new Gradient(side));
    }

    private static Resident keep(Device device, Solver solver) {
        return device.keep(solver.arrays()[0], Arrays.copyOfRange(solver.arrays(), 1, solver.arrays().length));
    }

    private static void compare(String name, Supplier<Solver> maker) {
        System.setProperty("jcl.strict", "true");
        Device device = Device.best();
        Solver expected = maker.get();
        Solver solver = maker.get();
        expected.lambdas(device);
        solver.loops();
        Launch run = Launch.last();
        if (!run.onDevice() || !solver.agreesWith(expected)) {
            throw new IllegalStateException(name + " was not offloaded, or differs from its lambda form");
        }
        Runnable copies = () -> {
            Resident data = keep(device, solver);
            try (data) {
                solver.touch(device);
            }
        };
        double kept;
        Resident data = keep(device, expected);
        try (data) {
            Runnable series = () -> {
                for (int call = 0; call < KEPT_CALLS; call++) {
                    expected.lambdas(device);
                }
                data.pull(expected.arrays()[0], 0, 1);
            };
            kept = CLOCK.median(series) / KEPT_CALLS;
        }
        double copying = COPYING.median(copies);
        double offloaded = CLOCK.median(solver::loops);
        System.setProperty("jcl.strict", "false");
        new Figures(name).put("kept", kept).put("copies", copying).put("time", offloaded)
            .put("ratio", offloaded / (kept + copying)).put("auto", PLACING.median(solver::loops))
            .put("up", run.bytesUp()).put("down", run.bytesDown()).put("tolerance", solver.tolerance()).print();
    }

    /** Steps of a five-point stencil between two grids. */
    private static final class Jacobi implements Solver {
        private final int side;
        private final float[] even;
        private final float[] odd;

        Jacobi(int side) {
            this.side = side;
            even = new float[side * side];
            Random random = new Random(7);
            for (int i = 0; i < even.length; i++) {
                even[i] = random.nextFloat() - 0.5f;
            }
            odd = even.clone();
        }

        @Override
        public Object[] arrays() {
            return new Object[] {even, odd};
        }

        @Override
        public void lambdas(Device device) {
            sweep(device, STEPS);
        }

        private void sweep(Device device, int steps) {
            int n = side;
            for (int step = 0; step < steps; step++) {
                float[] from = step % 2 == 0 ? even : odd;
                float[] to = step % 2 == 0 ? odd : even;
                device.forEach(n - 2, n - 2, (x, y) -> {
                    int at = (y + 1) * n + x + 1;
                    to[at] = 0.25f * (from[at - 1] + from[at + 1] + from[at - n] + from[at + n]);
                });
            }
        }

        @Offload
        @Override
        public void loops() {
            int n = side;
            for (int step = 0; step < STEPS; step++) {
                float[] from = step % 2 == 0 ? even : odd;
                float[] to = step % 2 == 0 ? odd : even;
                for (int y = 1; y < n - 1; y++) {
                    for (int x = 1; x < n - 1; x++) {
                        int at = y * n + x;
                        to[at] = 0.25f * (from[at - 1] + from[at + 1] + from[at - n] + from[at + n]);
                    }
                }
            }
        }

        @Override
        public void touch(Device device) {
            sweep(device, 2);
        }

        @Override
        public boolean agreesWith(Solver other) {
            return Arrays.deepEquals(arrays(), other.arrays());
        }
    }

    /** Rounds of conjugate gradients on a five-point Laplacian. Sums feed the next loops. */
    private static final class Gradient implements Solver {
        private final int side;
        private final double[] source;
        private final double[] solution;
        private final double[] residual;
        private final double[] direction;
        private final double[] product;

        Gradient(int side) {
            this.side = side;
            source = new Random(9).doubles(side * side, -0.5, 0.5).toArray();
            solution = new double[source.length];
            residual = new double[source.length];
            direction = new double[source.length];
            product = new double[source.length];
        }

        @Override
        public Object[] arrays() {
            return new Object[] {solution, source, residual, direction, product};
        }

        private double laplacian(int i, int n) {
            double[] p = direction;
            int column = i % side;
            return 4 * p[i] - (column > 0 ? p[i - 1] : 0) - (column < side - 1 ? p[i + 1] : 0)
                - (i >= side ? p[i - side] : 0) - (i < n - side ? p[i + side] : 0);
        }

        @Override
        public void lambdas(Device device) {
            int n = source.length;
            device.forEach(n, i -> {
                solution[i] = 0;
                residual[i] = source[i];
                direction[i] = source[i];
            });
            double norm = device.sumDouble(n, i -> residual[i] * residual[i]);
            for (int round = 0; round < ROUNDS; round++) {
                device.forEach(n, i -> product[i] = laplacian(i, n));
                double alpha = norm / device.sumDouble(n, i -> direction[i] * product[i]);
                device.forEach(n, i -> {
                    solution[i] += alpha * direction[i];
                    residual[i] -= alpha * product[i];
                });
                double next = device.sumDouble(n, i -> residual[i] * residual[i]);
                double beta = next / norm;
                device.forEach(n, i -> direction[i] = residual[i] + beta * direction[i]);
                norm = next;
            }
        }

        /** Only {@link FastMath} lets the sums change their order. */
        @Offload
        @FastMath
        @Override
        public void loops() {
            int n = source.length;
            for (int i = 0; i < n; i++) {
                solution[i] = 0;
                residual[i] = source[i];
                direction[i] = source[i];
            }
            double norm = 0;
            for (int i = 0; i < n; i++) {
                norm += residual[i] * residual[i];
            }
            for (int round = 0; round < ROUNDS; round++) {
                for (int i = 0; i < n; i++) {
                    product[i] = laplacian(i, n);
                }
                double curvature = 0;
                for (int i = 0; i < n; i++) {
                    curvature += direction[i] * product[i];
                }
                double alpha = norm / curvature;
                for (int i = 0; i < n; i++) {
                    solution[i] += alpha * direction[i];
                    residual[i] -= alpha * product[i];
                }
                double next = 0;
                for (int i = 0; i < n; i++) {
                    next += residual[i] * residual[i];
                }
                double beta = next / norm;
                for (int i = 0; i < n; i++) {
                    direction[i] = residual[i] + beta * direction[i];
                }
                norm = next;
            }
        }

        @Override
        public void touch(Device device) {
            device.forEach(source.length, i -> {
                solution[i] = source[i];
                residual[i] = source[i];
                direction[i] = source[i];
                product[i] = source[i];
            });
        }

        @Override
        public boolean agreesWith(Solver other) {
            double[] expected = ((Gradient) other).solution;
            double largest = Arrays.stream(expected).map(Math::abs).max().orElseThrow();
            boolean agrees = largest > 0;
            for (int i = 0; i < expected.length; i++) {
                agrees &= Math.abs(solution[i] - expected[i]) <= tolerance() * largest;
            }
            return agrees;
        }

        @Override
        public double tolerance() {
            return 1e-9;
        }
    }
}
