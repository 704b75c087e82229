package programs;

import java.util.Arrays;
import jcl.Device;
import jcl.FastMath;

/** One token through 16 gated feed-forward layers of a language model: 805 million weights, 80 launches. */
final class Decode extends Program {
    final int width = 2048 / SHRINK, hidden = 8192 / SHRINK, layers = 16;
    final float[][] gate = weights(20), up = weights(40), down = weights(60);
    final float[] token = floats(width, 12), x = new float[width], normal = new float[width], h = new float[hidden];
    final float[] g = new float[hidden], scale = new float[1];

    float[][] weights(int seed) {
        float[][] all = new float[layers][];
        Arrays.setAll(all, layer -> floats(width * hidden, seed + layer));
        return all;
    }

    @Override
    Object[] arrays() {
        return new Object[] {x, gate, up, down, token, normal, h, g, scale};
    }

    @Override
    double tolerance() {
        return 1e-3;
    }

    static float dot(float[] matrix, int row, float[] vector) {
        float sum = 0;
        for (int j = 0; j < vector.length; j++) {
            sum += matrix[row * vector.length + j] * vector[j];
        }
        return sum;
    }

    @Override
    @FastMath
    void run(Device device) {
        var batch = device.batch().forEach(width, i -> x[i] = token[i]);
        for (int layer = 0; layer < layers; layer++) {
            float[] w1 = gate[layer], w2 = down[layer], w3 = up[layer];
            batch.forEach(1, i -> scale[0] = 0.1f / (float) Math.sqrt(dot(x, 0, x) / width + 1e-5f))
                .forEach(width, i -> normal[i] = x[i] * scale[0])
                .forEach(hidden, i -> g[i] = dot(w1, i, normal))
                .forEach(hidden, i -> h[i] = g[i] / (1 + (float) Math.exp(-g[i])) * dot(w3, i, normal))
                .forEach(width, i -> x[i] += 0.01f * dot(w2, i, h));
        }
        batch.run();
    }
}
