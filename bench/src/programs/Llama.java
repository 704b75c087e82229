package programs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import jcl.Batch;
import jcl.Device;
import jcl.Half;
import jcl.Kernel;
import jcl.Launch;
import jcl.Local;
import jcl.Parallel;
import jcl.Range;
import jcl.Resident;
import measure.Figures;

/**
 * Greedy token generation with a Llama-shaped transformer and random weights, in float and in Q8.
 *
 * <pre>bench/run llama [tiny|15m|110m|1b] [tokens] [f32,q8] [calls,batch,columns,groups,chain]</pre>
 *
 * The ways, in the order in which a user would arrive at them; all but the first keep everything on the device:
 * <ul>
 * <li>streams: the lambdas on parallel streams. This is the plain Java that the others are checked against.
 * <li>calls: the same lambdas, one launch each, with sumDouble for RMSNorm; the logits come back for the argmax.
 * <li>batch: the same lambdas in a batch that is recorded once. A batch has no reductions, so one item does the sum.
 * <li>columns: as batch, with each matrix stored transposed, so that neighbouring items read neighbouring weights.
 * <li>groups: as batch, with hand-written group kernels for mat-vec, RMSNorm and argmax; one int comes back.
 * <li>chain: as groups, with all tokens in one batch and nothing read until the end.
 * </ul>
 */
public final class Llama {
    record Config(int dim, int hidden, int layers, int heads, int kvHeads, int vocab) {
        int headSize() {
            return dim / heads;
        }

        int kvDim() {
            return headSize() * kvHeads;
        }
    }

    static final Map<String, Config> SIZES = Map.of(
        "tiny", new Config(64, 128, 2, 4, 2, 512),
        "15m", new Config(288, 768, 6, 6, 6, 32000),
        "110m", new Config(768, 2048, 12, 12, 12, 32000),
        "1b", new Config(2048, 5632, 22, 32, 4, 32000));
    static final int BLOCK = 32;        // weights that share a Q8 scale
    static final int LANES = 32;        // items that share a row in the group mat-vec
    static final int WIDE = 256;        // items of the one group that does a reduction
    static final double TOLERANCE = 2e-3;   // of a logit

    // ---- Weights ----

    /** A value in [-1, 1) that depends only on its arguments, so that arrays can be filled in any order. */
    static float noise(int seed, int index) {
        long z = (((long) seed << 32) + index + 1) * 0x9E3779B97F4A7C15L;
        z = (z ^ z >>> 29) * 0xD6E8FEB86659FD93L;
        return (int) ((z ^ z >>> 32) * 0xD6E8FEB86659FD93L >> 40) / (float) (1 << 23);
    }

    abstract static class Matrix {
        final int rows, cols;

        Matrix(int rows, int cols) {
            this.rows = rows;
            this.cols = cols;
        }
        abstract float at(int row, int col);
        abstract List<Object> arrays();

        float dot(int row, float[] x) {
            return partialDot(row, x, 0, 1);
        }

        float partialDot(int row, float[] x, int first, int stride) {
            float sum = 0;
            for (int col = first; col < cols; col += stride) {
                sum += at(row, col) * x[col];
            }
            return sum;
        }
    }

    static class FloatMatrix extends Matrix {
        final float[] w;

        FloatMatrix(int rows, int cols, int seed) {
            super(rows, cols);
            w = new float[rows * cols];
            float scale = (float) Math.sqrt(3.0 / cols);
            IntStream.range(0, rows).parallel().forEach(r -> {
                for (int c = 0; c < cols; c++) {
                    w[index(r, c)] = scale * noise(seed, r * cols + c);
                }
            });
        }

        int index(int row, int col) {
            return row * cols + col;
        }

        @Override
        float at(int row, int col) {
            return w[index(row, col)];
        }

        @Override
        List<Object> arrays() {
            return List.of(w);
        }
    }

    static class FloatColumns extends FloatMatrix {
        FloatColumns(int rows, int cols, int seed) {
            super(rows, cols, seed);
        }

        @Override
        int index(int row, int col) {
            return col * rows + row;
        }
    }

    static class Q8Matrix extends Matrix {
        final byte[] q;
        final short[] scales;           // half floats, as in GGUF's Q8_0
        Q8Matrix(int rows, int cols, int seed) {
            super(rows, cols);
            q = new byte[rows * cols];
            scales = new short[rows * cols / BLOCK];
            float scale = (float) Math.sqrt(3.0 / cols);
            IntStream.range(0, rows).parallel().forEach(r -> {
                float[] block = new float[BLOCK];
                for (int b = 0; b < cols / BLOCK; b++) {
                    float largest = 1e-9f;
                    for (int k = 0; k < BLOCK; k++) {
                        largest = Math.max(largest, Math.abs(block[k] = scale * noise(seed, r * cols + b * BLOCK + k)));
                    }
                    scales[index(r, b, cols / BLOCK)] = Half.fromFloat(largest / 127);
                    for (int k = 0; k < BLOCK; k++) {
                        q[index(r, b * BLOCK + k, cols)] = (byte) Math.round(block[k] * 127 / largest);
                    }
                }
            });
        }

        int index(int row, int col, int width) {
            return row * width + col;
        }

        @Override
        float at(int row, int col) {
            return q[index(row, col, cols)] * Half.toFloat(scales[index(row, col / BLOCK, cols / BLOCK)]);
        }

        @Override
        List<Object> arrays() {
            return List.of(q, scales);
        }

        @Override
        float dot(int row, float[] x) {
            float sum = 0;
            for (int b = 0; b < cols / BLOCK; b++) {
                float part = 0;
                for (int k = b * BLOCK; k < (b + 1) * BLOCK; k++) {
                    part += q[index(row, k, cols)] * x[k];
                }
                sum += part * Half.toFloat(scales[index(row, b, cols / BLOCK)]);
            }
            return sum;
        }
    }

    static class Q8Columns extends Q8Matrix {
        Q8Columns(int rows, int cols, int seed) {
            super(rows, cols, seed);
        }

        @Override
        int index(int row, int col, int width) {
            return col * rows + row;
        }
    }

    record Layer(float[] attentionGain, Matrix q, Matrix k, Matrix v, Matrix o, float[] feedGain,
        Matrix gate, Matrix up, Matrix down) { }

    static final class Model {
        final Config config;
        final Matrix embedding;         // also the classifier
        final Layer[] layers;
        final float[] finalGain;
        final List<Object> arrays = new ArrayList<>();      // keep() takes arrays, not the objects that hold them
        final boolean q8, columns;
        long parameters;
        int seed;

        Model(Config c, boolean q8, boolean columns) {
            config = c;
            this.q8 = q8;
            this.columns = columns;
            embedding = matrix(c.vocab, c.dim);
            layers = new Layer[c.layers];
            Arrays.setAll(layers, l -> new Layer(gain(), matrix(c.dim, c.dim), matrix(c.kvDim(), c.dim),
                matrix(c.kvDim(), c.dim), matrix(c.dim, c.dim),
                gain(), matrix(c.hidden, c.dim), matrix(c.hidden, c.dim), matrix(c.dim, c.hidden)));
            finalGain = gain();
        }

        Matrix matrix(int rows, int cols) {
            seed++;
            Matrix m = q8 ? (columns ? new Q8Columns(rows, cols, seed) : new Q8Matrix(rows, cols, seed))
                          : (columns ? new FloatColumns(rows, cols, seed) : new FloatMatrix(rows, cols, seed));
            arrays.addAll(m.arrays());
            parameters += (long) rows * cols;
            return m;
        }

        float[] gain() {
            float[] g = new float[config.dim];
            seed++;
            for (int i = 0; i < g.length; i++) {
                g[i] = 1 + 0.5f * noise(seed, i);
            }
            arrays.add(g);
            return g;
        }
    }

    // ---- The forward pass ----

    /** Device and Batch have no common type, so code for both needs an adapter. */
    interface Steps {
        void forEach(int n, Parallel.Body body);

        default void matVec(Matrix m, float[] x, float[] out) {
            forEach(m.rows, row -> out[row] = m.dot(row, x));
        }

        default void rmsNorm(float[] x, float[] gain, float[] out, float[] cell) {
            forEach(1, only -> {
                float sum = 0;
                for (float v : x) {
                    sum += v * v;
                }
                cell[0] = inverseRms(sum, x.length);
            });
            forEach(x.length, i -> out[i] = x[i] * cell[0] * gain[i]);
        }
    }

    static float inverseRms(double sumOfSquares, int n) {
        return 1 / (float) Math.sqrt((float) sumOfSquares / n + 1e-5f);
    }

    static final class State {
        final int length;
        final int[] position = {0}, tokens;     // in arrays, so that the device can advance them
        final float[] x, xb, delta, q, k, v, gate, up, scores, logits, cell = {0};
        final float[][] keys, values;

        State(Config c, int length) {
            this.length = length;
            tokens = new int[length + 1];
            tokens[0] = 1;
            x = new float[c.dim];
            xb = new float[c.dim];
            delta = new float[c.dim];
            q = new float[c.dim];
            k = new float[c.kvDim()];
            v = new float[c.kvDim()];
            gate = new float[c.hidden];
            up = new float[c.hidden];
            scores = new float[c.heads * length];
            logits = new float[c.vocab];
            keys = new float[c.layers][length * c.kvDim()];
            values = new float[c.layers][length * c.kvDim()];
        }

        List<Object> arrays() {
            return List.of(position, tokens, x, xb, delta, q, k, v, gate, up, scores, logits, cell, keys, values);
        }
    }

    static void rotate(float[] from, int i, float[] to, int offset, int position, int headSize) {
        float angle = position * (float) Math.pow(10000f, -(float) (i % headSize) / headSize);
        float cos = (float) Math.cos(angle), sin = (float) Math.sin(angle), a = from[i], b = from[i + 1];
        to[offset + i] = a * cos - b * sin;
        to[offset + i + 1] = a * sin + b * cos;
    }

    static void forward(Steps steps, Model model, State s) {
        Config c = model.config;
        int dim = c.dim, headSize = c.headSize(), kvDim = c.kvDim(), share = c.heads / c.kvHeads, length = s.length;
        Matrix embedding = model.embedding;
        steps.forEach(dim, i -> s.x[i] = embedding.at(s.tokens[s.position[0]], i));
        for (int l = 0; l < c.layers; l++) {
            Layer layer = model.layers[l];
            float[] keys = s.keys[l], values = s.values[l];
            steps.rmsNorm(s.x, layer.attentionGain, s.xb, s.cell);
            steps.matVec(layer.q, s.xb, s.q);
            steps.matVec(layer.k, s.xb, s.k);
            steps.matVec(layer.v, s.xb, s.v);
            steps.forEach(dim / 2, pair -> {
                int i = 2 * pair, p = s.position[0];
                rotate(s.q, i, s.q, 0, p, headSize);
                if (i < kvDim) {
                    rotate(s.k, i, keys, p * kvDim, p, headSize);
                    values[p * kvDim + i] = s.v[i];
                    values[p * kvDim + i + 1] = s.v[i + 1];
                }
            });
            steps.forEach(c.heads * length, item -> {       // a recorded range cannot grow, so it is the longest
                int head = item / length, t = item % length;
                if (t > s.position[0]) {
                    return;
                }
                float sum = 0;
                for (int i = 0; i < headSize; i++) {
                    sum += s.q[head * headSize + i] * keys[t * kvDim + head / share * headSize + i];
                }
                s.scores[item] = sum / (float) Math.sqrt(headSize);
            });
            steps.forEach(c.heads, head -> softmax(s.scores, head * length, s.position[0] + 1));
            steps.forEach(dim, i -> {
                int head = i / headSize;
                float sum = 0;
                for (int t = 0; t <= s.position[0]; t++) {
                    sum += s.scores[head * length + t] * values[t * kvDim + head / share * headSize + i % headSize];
                }
                s.xb[i] = sum;
            });
            steps.matVec(layer.o, s.xb, s.delta);
            steps.forEach(dim, i -> s.x[i] += s.delta[i]);
            steps.rmsNorm(s.x, layer.feedGain, s.xb, s.cell);
            steps.matVec(layer.gate, s.xb, s.gate);
            steps.matVec(layer.up, s.xb, s.up);
            steps.forEach(c.hidden, i -> s.gate[i] *= s.up[i] / (1 + (float) Math.exp(-s.gate[i])));
            steps.matVec(layer.down, s.gate, s.delta);
            steps.forEach(dim, i -> s.x[i] += s.delta[i]);
        }
        steps.rmsNorm(s.x, model.finalGain, s.xb, s.cell);
        steps.matVec(embedding, s.xb, s.logits);
    }

    static void softmax(float[] a, int from, int count) {
        float largest = a[from], sum = 0;
        for (int i = from; i < from + count; i++) {
            largest = Math.max(largest, a[i]);
        }
        for (int i = from; i < from + count; i++) {
            sum += a[i] = (float) Math.exp(a[i] - largest);
        }
        for (int i = from; i < from + count; i++) {
            a[i] /= sum;
        }
    }

    static int argmax(float[] a) {
        int best = 0;
        for (int i = 1; i < a.length; i++) {
            if (a[i] > a[best]) {
                best = i;
            }
        }
        return best;
    }

    // ---- Group kernels: the same tree three times, as there is no group sum or shuffle to call ----

    static final class MatVec extends Kernel {
        static final int GROUP = 4 * LANES;
        final Matrix m;
        final float[] x, out;
        @Local final float[] parts = new float[GROUP];

        MatVec(Matrix m, float[] x, float[] out) {
            this.m = m;
            this.x = x;
            this.out = out;
        }

        @Override
        public void run() {
            int me = getLocalId(), lane = me % LANES, row = getGlobalId() / LANES;
            parts[me] = m.partialDot(row, x, lane, LANES);
            for (int half = LANES / 2; half > 0; half /= 2) {
                barrier();
                if (lane < half) {
                    parts[me] += parts[me + half];
                }
            }
            if (lane == 0) {
                out[row] = parts[me];
            }
        }
    }

    static final class RmsNorm extends Kernel {
        final float[] x, gain, out;
        @Local final float[] parts = new float[WIDE];

        RmsNorm(float[] x, float[] gain, float[] out) {
            this.x = x;
            this.gain = gain;
            this.out = out;
        }

        @Override
        public void run() {
            int me = getLocalId();
            float sum = 0;
            for (int i = me; i < x.length; i += WIDE) {
                sum += x[i] * x[i];
            }
            parts[me] = sum;
            for (int half = WIDE / 2; half > 0; half /= 2) {
                barrier();
                if (me < half) {
                    parts[me] += parts[me + half];
                }
            }
            barrier();
            float scale = inverseRms(parts[0], x.length);
            for (int i = me; i < x.length; i += WIDE) {
                out[i] = x[i] * scale * gain[i];
            }
        }
    }

    /** Appends the best token and advances the position. */
    static final class Choose extends Kernel {
        final float[] logits;
        final int[] tokens, position;
        @Local final int[] best = new int[WIDE];

        Choose(State s) {
            logits = s.logits;
            tokens = s.tokens;
            position = s.position;
        }

        @Override
        public void run() {
            int me = getLocalId(), mine = me;
            for (int i = me; i < logits.length; i += WIDE) {
                if (logits[i] > logits[mine]) {
                    mine = i;
                }
            }
            best[me] = mine;
            for (int half = WIDE / 2; half > 0; half /= 2) {
                barrier();
                if (me < half && logits[best[me + half]] > logits[best[me]]) {
                    best[me] = best[me + half];
                }
            }
            if (me == 0) {
                tokens[++position[0]] = best[0];
            }
        }
    }

    static void recordWithGroups(Batch batch, Model model, State s) {
        forward(new Steps() {
            @Override
            public void forEach(int n, Parallel.Body body) {
                batch.forEach(n, body);
            }
            @Override
            public void matVec(Matrix m, float[] x, float[] out) {
                batch.execute(new MatVec(m, x, out), Range.of(m.rows * LANES).groupSize(MatVec.GROUP));
            }
            @Override
            public void rmsNorm(float[] x, float[] gain, float[] out, float[] cell) {
                batch.execute(new RmsNorm(x, gain, out), Range.of(WIDE).groupSize(WIDE));
            }
        }, model, s);
        batch.execute(new Choose(s), Range.of(WIDE).groupSize(WIDE));
    }

    // ---- Running and reporting ----

    static final class Tally {
        long launches, inJava, up, down, compileNanos, byHand;
        void add(Launch l) {
            launches++;
            up += l.bytesUp();
            down += l.bytesDown();
            compileNanos += l.compileTime().toNanos();
            if (!l.onDevice()) {
                inJava++;
            }
        }
    }

    /** Generates twice in one scope: the first pass pays for builds and the upload, and the second is timed. */
    static State generate(String way, Model model, int length, Figures figures) {
        State s = new State(model.config, length);
        Device device = Device.best();
        List<Object> all = new ArrayList<>(model.arrays);
        all.addAll(s.arrays());
        try (Resident kept = way.equals("streams") ? null
            : device.keep(all.get(0), all.subList(1, all.size()).toArray())) {
            Batch batch = device.batch();
            switch (way) {
                case "batch", "columns" -> forward(batch::forEach, model, s);
                case "groups" -> recordWithGroups(batch, model, s);
                case "chain" -> {
                    for (int p = 0; p < length; p++) {
                        recordWithGroups(batch, model, s);
                    }
                }
                default -> { }
            }
            for (String pass : List.of("cold", "warm")) {
                Tally tally = new Tally();
                long start = System.nanoTime();
                s.position[0] = 0;
                if (kept != null) {
                    kept.push(s.position);
                }
                for (int p = 0; p < (way.equals("chain") ? 1 : length); p++) {
                    switch (way) {
                        case "streams" ->
                            forward((n, body) -> IntStream.range(0, n).parallel().forEach(body::run), model, s);
                        case "calls" -> forward(new Steps() {
                            @Override
                            public void forEach(int n, Parallel.Body body) {
                                tally.add(device.forEach(n, body));
                            }
                            @Override
                            public void rmsNorm(float[] x, float[] gain, float[] out, float[] cell) {
                                float scale = inverseRms(device.sumDouble(x.length, i -> x[i] * x[i]), x.length);
                                tally.add(Launch.last());
                                forEach(x.length, i -> out[i] = x[i] * scale * gain[i]);
                            }
                        }, model, s);
                        default -> batch.run().forEach(tally::add);
                    }
                    if (way.equals("groups") || way.equals("chain")) {
                        kept.pull(s.tokens);                // one int is wanted, but pull takes only whole arrays
                        tally.byHand += 4L * s.tokens.length;
                        continue;
                    }
                    if (kept != null) {
                        kept.pull(s.logits);
                    }
                    s.tokens[++s.position[0]] = argmax(s.logits);
                    if (kept != null) {
                        kept.push(s.tokens);
                        kept.push(s.position);
                        tally.byHand += 4L * (s.logits.length + s.tokens.length + 1);
                    }
                }
                double ms = (System.nanoTime() - start) / 1e6;
                figures.put(pass, ms / length);
                System.out.printf("  %-8s %s %10.3f ms/token %8.1f tokens/s", way, pass, ms / length,
                    length * 1000 / ms);
                if (kept != null) {
                    System.out.printf("  %d launches/token, %d in Java, up %,d B, down %,d B, push+pull at most %,d B, "
                        + "compile %d ms", tally.launches / length, tally.inJava, tally.up, tally.down, tally.byHand,
                        tally.compileNanos / 1_000_000);
                    figures.put("fallback", tally.inJava);
                }
                System.out.println();
            }
        }
        return s;
    }

    /** The tokens must agree, and so must the last logits, which depend on the whole KV cache. */
    static boolean agrees(String way, State expected, State actual) {
        double error = 0;
        for (int i = 0; i < expected.logits.length; i++) {
            error = Math.max(error, Math.abs(expected.logits[i] - actual.logits[i]));
        }
        int firstDifference = Arrays.mismatch(expected.tokens, actual.tokens);
        boolean ok = firstDifference < 0 && error < TOLERANCE;
        System.out.printf("  %-8s %s: logits within %.1e%s%n", way, ok ? "ok" : "WRONG", error,
            firstDifference < 0 ? "" : ", tokens differ from " + firstDifference);
        return ok;
    }

    public static void main(String[] args) {
        Config config = SIZES.get(args.length > 0 ? args[0].toLowerCase() : "15m");
        if (config == null) {
            throw new IllegalArgumentException("the sizes are " + new TreeSet<>(SIZES.keySet()));
        }
        int length = args.length > 1 ? Integer.parseInt(args[1]) : 32;
        String[] formats = (args.length > 2 ? args[2] : "f32,q8").split(",");
        List<String> ways = List.of((args.length > 3 ? args[3] : "calls,batch,groups,chain,columns").split(","));
        if (!List.of("calls", "batch", "columns", "groups", "chain").containsAll(ways)) {
            throw new IllegalArgumentException("unknown way in " + ways);
        }
        System.out.println(Device.best() + ", " + Runtime.getRuntime().availableProcessors() + " cores, " + config);
        boolean ok = true;
        for (String format : formats) {
            long start = System.nanoTime();
            Model model = new Model(config, format.equals("q8"), false);
            System.out.printf("%s: %,d parameters in %d arrays, filled in %d ms%n", format, model.parameters,
                model.arrays.size(), (System.nanoTime() - start) / 1_000_000);
            String title = (args.length > 0 ? args[0] : "15m") + " " + format + " ";
            Figures inJava = new Figures(title + "streams");
            State expected = generate("streams", model, length, inJava);
            inJava.print();
            System.out.println("  tokens   "
                + Arrays.toString(Arrays.copyOf(expected.tokens, Math.min(length + 1, 12))));
            for (String way : ways) {
                if (model.columns != way.equals("columns")) {
                    model = null;                           // so that the heap need not hold both
                    model = new Model(config, format.equals("q8"), way.equals("columns"));
                }
                Figures figures = new Figures(title + way).put("tolerance", TOLERANCE);
                boolean agrees = agrees(way, expected, generate(way, model, length, figures));
                figures.put("differing", agrees ? 0 : 1).print();
                ok &= agrees;
            }
        }
        System.out.println(ok ? "PASS" : "FAIL");
        System.exit(ok ? 0 : 1);
    }
}
