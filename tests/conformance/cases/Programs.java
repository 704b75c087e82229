package cases;

import static conformance.Inputs.booleans;
import static conformance.Inputs.bytes;
import static conformance.Inputs.doubles;
import static conformance.Inputs.floats;
import static conformance.Inputs.ints;
import static conformance.Inputs.rightInts;

import com.aparapi.Range;
import conformance.Case;
import conformance.IntCase;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Small real algorithms, written the way a Java programmer would write them. */
public final class Programs {
    /** The digest of an eight-byte message per item. */
    public static class Sha256 extends IntCase {
        static final int[] PRIMES = IntStream.range(2, 312)
                .filter(n -> IntStream.range(2, n).noneMatch(d -> n % d == 0)).toArray();
        static final int[] K = Arrays.stream(PRIMES).map(p -> fraction(StrictMath.cbrt(p))).toArray();
        static final int[] H = Arrays.stream(PRIMES, 0, 8).map(p -> fraction(Math.sqrt(p))).toArray();

        static int fraction(double x) { return (int) (long) (x % 1 * 0x1p32); }
        static int rotr(int x, int n) { return x >>> n | x << (32 - n); }

        @Override protected void item(int i) {
            int[] w = new int[64];
            w[0] = a[i];
            w[1] = b[i];
            w[2] = 0x80000000;
            w[15] = 64;
            for (int t = 16; t < 64; t++) {
                int x = w[t - 15], y = w[t - 2];
                w[t] = w[t - 16] + (rotr(x, 7) ^ rotr(x, 18) ^ x >>> 3) + w[t - 7]
                        + (rotr(y, 17) ^ rotr(y, 19) ^ y >>> 10);
            }
            int[] v = {H[0], H[1], H[2], H[3], H[4], H[5], H[6], H[7]};
            for (int t = 0; t < 64; t++) {
                int t1 = v[7] + (rotr(v[4], 6) ^ rotr(v[4], 11) ^ rotr(v[4], 25))
                        + (v[4] & v[5] ^ ~v[4] & v[6]) + K[t] + w[t];
                int t2 = (rotr(v[0], 2) ^ rotr(v[0], 13) ^ rotr(v[0], 22)) + (v[0] & v[1] ^ v[0] & v[2] ^ v[1] & v[2]);
                for (int k = 7; k > 0; k--) {
                    v[k] = v[k - 1];
                }
                v[4] += t1;
                v[0] = t1 + t2;
            }
            for (int k = 0; k < 8; k++) {
                out[8 * i + k] = H[k] + v[k];
            }
        }
    }

    public static class Crc32 extends Case {
        final byte[] message = bytes(1);
        final int[] out = new int[N];

        @Override protected void item(int i) {
            int crc = -1;
            for (int k = 0; k < 24; k++) {
                crc ^= message[(i + k) % N] & 0xFF;
                for (int bit = 0; bit < 8; bit++) {
                    crc = crc >>> 1 ^ 0xEDB88320 & -(crc & 1);
                }
            }
            out[i] = ~crc;
        }
    }

    public static class XorshiftMonteCarlo extends Case {
        final int[] hits = new int[N];

        @Override protected void item(int i) {
            long state = (i + 1) * 0x9E3779B97F4A7C15L;
            int inside = 0;
            for (int k = 0; k < 200; k++) {
                state ^= state << 13;
                state ^= state >>> 7;
                state ^= state << 17;
                double x = (state >>> 40) * 0x1p-24;
                double y = (state & 0xFFFFFF) * 0x1p-24;
                if (x * x + y * y < 1) {
                    inside++;
                }
            }
            hits[i] = inside;
        }
    }

    public static class BinarySearch extends Case {
        final int[] sorted = Arrays.stream(ints(1, 0, 3000)).sorted().toArray();
        final int[] keys = ints(2, -10, 3010), found = new int[N];

        int search(int key) {
            int low = 0;
            int high = sorted.length - 1;
            while (low <= high) {
                int middle = (low + high) >>> 1;
                if (sorted[middle] < key) {
                    low = middle + 1;
                } else if (sorted[middle] > key) {
                    high = middle - 1;
                } else {
                    return middle;
                }
            }
            return -(low + 1);
        }

        @Override protected void item(int i) { found[i] = search(keys[i]); }
    }

    public static class GameOfLife extends Case {
        boolean[] now = booleans(1), next = new boolean[N];

        @Override protected void item(int i) {
            int around = 0;
            for (int dy = -1; dy <= 1; dy++) {
                for (int dx = -1; dx <= 1; dx++) {
                    if ((dx != 0 || dy != 0) && now[(i / 32 + dy & 31) * 32 + (i + dx & 31)]) {
                        around++;
                    }
                }
            }
            next[i] = around == 3 || around == 2 && now[i];
        }

        @Override protected void scenario() {
            for (int generation = 0; generation < 6; generation++) {
                launch();
                boolean[] old = now;
                now = next;
                next = old;
            }
        }
    }

    public static class EditDistance extends Case {
        final char[] word = "abacabad".toCharArray();
        final int[] text = ints(1, 'a', 'e'), distance = new int[N];

        @Override protected void item(int i) {
            int[] row = {0, 1, 2, 3, 4, 5, 6, 7, 8};
            for (int p = 1; p <= 10; p++) {
                int diagonal = row[0];
                row[0] = p;
                for (int q = 1; q < row.length; q++) {
                    int replace = diagonal + (text[(i + p) % N] == word[q - 1] ? 0 : 1);
                    diagonal = row[q];
                    row[q] = Math.min(replace, Math.min(row[q], row[q - 1]) + 1);
                }
            }
            distance[i] = row[8];
        }
    }

    record Vec3(float x, float y, float z) {
        Vec3 minus(Vec3 o) { return new Vec3(x - o.x, y - o.y, z - o.z); }
        Vec3 times(float s) { return new Vec3(x * s, y * s, z * s); }
        float dot(Vec3 o) { return x * o.x + y * o.y + z * o.z; }
        Vec3 unit() { return times(1 / (float) Math.sqrt(dot(this))); }
    }

    record Sphere(Vec3 centre, float radius) { }

    public static class RaySphere extends Case {
        final Sphere[] spheres = {new Sphere(new Vec3(0, 0, 5), 2), new Sphere(new Vec3(1.5f, 1, 3), 0.7f)};
        final Vec3 light = new Vec3(1, 2, -3).unit();
        final float[] shade = new float[N];

        @Override protected void item(int i) {
            Vec3 ray = new Vec3(i % 32 - 15.5f, i / 32 - 15.5f, 24).unit();
            float nearest = Float.POSITIVE_INFINITY;
            for (Sphere sphere : spheres) {
                float along = ray.dot(sphere.centre());
                float gap = along * along - sphere.centre().dot(sphere.centre()) + sphere.radius() * sphere.radius();
                float t = along - (float) Math.sqrt(gap);
                if (t < nearest) {
                    nearest = t;
                    shade[i] = Math.max(0.1f, ray.times(t).minus(sphere.centre()).unit().dot(light));
                }
            }
        }
    }

    public static class SparseMatrixVector extends Case {
        final int[] rowStart = IntStream.rangeClosed(0, 128).map(row -> row * row / 16).toArray();
        final int[] column = ints(1, 0, N);
        final double[] value = doubles(2, -1, 1), x = doubles(3, -1, 1), y = new double[128];

        @Override protected int size() { return 128; }

        @Override protected void item(int row) {
            double sum = 0;
            for (int k = rowStart[row]; k < rowStart[row + 1]; k++) {
                sum += value[k] * x[column[k]];
            }
            y[row] = sum;
        }
    }

    public static class BitonicSort extends Case {
        final int[] values = rightInts();
        int block, stride;

        @Override protected void submit() { execute(Range.create(N, 16)); }

        @Override protected void item(int i) {
            int partner = i ^ stride;
            if (partner > i) {
                int mine = values[i];
                int theirs = values[partner];
                if ((i & block) == 0 ? mine > theirs : mine < theirs) {
                    values[i] = theirs;
                    values[partner] = mine;
                }
            }
        }

        @Override protected void scenario() {
            for (block = 2; block <= N; block *= 2) {
                for (stride = block / 2; stride > 0; stride /= 2) {
                    launchOnly();
                }
            }
            checkpoint();
        }
    }

    public static class KMeansStep extends Case {
        final float[] x = floats(1, 0, 10), y = floats(2, 0, 10), centres = floats(3, 0, 10);
        final int[] cluster = new int[N];

        @Override protected void item(int i) {
            float best = Float.MAX_VALUE;
            for (int c = 0; c < 8; c++) {
                float dx = x[i] - centres[2 * c];
                float dy = y[i] - centres[2 * c + 1];
                float squared = dx * dx + dy * dy;
                if (squared < best) {
                    best = squared;
                    cluster[i] = c;
                }
            }
        }
    }

    /** Near the edge of the set, one rounding more or less changes the count. */
    public static class Mandelbrot extends Case {
        final int[] escape = new int[N];

        @Override protected void item(int i) {
            float re = -0.75f + i % 32 * 0.0007f;
            float im = 0.1f + i / 32 * 0.0007f;
            float x = 0;
            float y = 0;
            int count = 0;
            while (count < 500 && x * x + y * y <= 4) {
                float t = x * x - y * y + re;
                y = 2 * x * y + im;
                x = t;
                count++;
            }
            escape[i] = count;
        }
    }

    public static class MatrixProduct extends Case {
        final int[] left = ints(1, -99, 99), right = ints(2, -99, 99), product = new int[N];

        @Override protected void item(int i) {
            int sum = 0;
            for (int k = 0; k < 32; k++) {
                sum += left[i / 32 * 32 + k] * right[k * 32 + i % 32];
            }
            product[i] = sum;
        }
    }
}
