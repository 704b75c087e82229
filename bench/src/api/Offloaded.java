package api;

import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import jcl.Device;
import jcl.Launch;
import jcl.Offload;
import jcl.Parallel;
import jcl.Resident;
import measure.Settings;

/** Times textbook loops that have only been annotated beside their lambda forms. It needs jcl's agent. */
public final class Offloaded {
    private Offloaded() {
    }

    public static void main(String[] arguments) {
        System.setProperty("jcl.strict", "true");
        int side = 4096 / Settings.SIDE_SHRINK;
        int half = side / 2;
        float[] in = floats(side * side);
        float[] left = floats(half * half);
        float[] right = floats(half * half);
        compare("saxpy", in.length, out -> saxpyLambda(2, in, out), out -> saxpy(2, in, out), in);
        compare("product", left.length, out -> productLambda(left, right, out, half),
            out -> product(left, right, out, half), left, right);
        compare("stencil", in.length, out -> stencilLambda(in, out, side), out -> stencil(in, out, side), in);
        compare("mandelbrot", in.length, out -> mandelbrotLambda(out, side), out -> mandelbrot(out, side));
    }

    private static float[] floats(int count) {
        Random random = new Random(count);
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    private static void compare(String name, int size, Consumer<float[]> lambda, Consumer<float[]> loop,
        Object... inputs) {
        float[] expected = new float[size];
        float[] out = new float[size];
        lambda.accept(expected);
        Launch ofLambda = Launch.last();
        loop.accept(out);
        if (Launch.last() == ofLambda || !Launch.last().onDevice() || !Arrays.equals(expected, out)) {
            throw new IllegalStateException(name + " was not offloaded, or differs from its lambda form");
        }
        Forms.compare(name, () -> lambda.accept(out), () -> loop.accept(out));
        Resident data = Device.best().keep(out, inputs);
        try (data) {
            Forms.compareKept(name + " kept", () -> lambda.accept(out), () -> loop.accept(out));
        }
    }

    @Offload
    private static void saxpy(float a, float[] x, float[] y) {
        for (int i = 0; i < x.length; i++) {
            y[i] = a * x[i] + y[i];
        }
    }

    private static void saxpyLambda(float a, float[] x, float[] y) {
        Parallel.forEach(x.length, i -> y[i] = a * x[i] + y[i]);
    }

    @Offload
    private static void product(float[] a, float[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < n; k++) {
                    sum += a[i * n + k] * b[k * n + j];
                }
                c[i * n + j] = sum;
            }
        }
    }

    private static void productLambda(float[] a, float[] b, float[] c, int n) {
        Parallel.forEach(n, n, (j, i) -> {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        });
    }

    @Offload
    private static void stencil(float[] in, float[] out, int n) {
        for (int y = 1; y < n - 1; y++) {
            for (int x = 1; x < n - 1; x++) {
                int i = y * n + x;
                out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
            }
        }
    }

    private static void stencilLambda(float[] in, float[] out, int n) {
        Parallel.forEach(n - 2, n - 2, (x, y) -> {
            int i = (y + 1) * n + x + 1;
            out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
        });
    }

    @Offload
    private static void mandelbrot(float[] counts, int n) {
        for (int y = 0; y < n; y++) {
            for (int x = 0; x < n; x++) {
                counts[y * n + x] = escapeTime(x * 3f / n - 2.25f, y * 3f / n - 1.5f);
            }
        }
    }

    private static void mandelbrotLambda(float[] counts, int n) {
        Parallel.forEach(n, n, (x, y) -> counts[y * n + x] = escapeTime(x * 3f / n - 2.25f, y * 3f / n - 1.5f));
    }

    private static int escapeTime(float cx, float cy) {
        float x = 0;
        float y = 0;
        int count = 0;
        for (; count < 1024 && x * x + y * y < 4; count++) {
            float next = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next;
        }
        return count;
    }
}
