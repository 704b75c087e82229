package programs;

import jcl.Device;
import jcl.FastMath;

/** Attention as in decoding: four queries for each of 32 heads, over a long cache of keys and values. */
final class Attention extends Program {
    final int heads = 32, perHead = 4, queries = heads * perHead, size = 128, length = 16_384 / SHRINK / SHRINK;
    final float[] query = floats(queries * size, 21), out = new float[queries * size];
    final float[] keys = floats(heads * length * size, 22), values = floats(heads * length * size, 23);
    final float[] scores = new float[queries * length];

    @Override
    Object[] arrays() {
        return new Object[] {out, query, keys, values, scores};
    }

    @Override
    double tolerance() {
        return 1e-3;
    }

    @Override
    @FastMath
    void run(Device device) {
        float scale = 1 / (float) Math.sqrt(size);
        device.forEach(queries, length, (q, t) -> {
            int head = q / perHead;
            float sum = 0;
            for (int d = 0; d < size; d++) {
                sum += query[q * size + d] * keys[(head * length + t) * size + d];
            }
            scores[q * length + t] = sum * scale;
        });
        device.forEach(queries, q -> {
            float top = Float.NEGATIVE_INFINITY, sum = 0;
            for (int t = 0; t < length; t++) {
                top = Math.max(top, scores[q * length + t]);
            }
            for (int t = 0; t < length; t++) {
                scores[q * length + t] = (float) Math.exp(scores[q * length + t] - top);
                sum += scores[q * length + t];
            }
            for (int t = 0; t < length; t++) {
                scores[q * length + t] /= sum;
            }
        });
        device.forEach(queries, size, (q, d) -> {
            int head = q / perHead;
            float sum = 0;
            for (int t = 0; t < length; t++) {
                sum += scores[q * length + t] * values[(head * length + t) * size + d];
            }
            out[q * size + d] = sum;
        });
    }
}
