package cases;

import static conformance.Inputs.booleans;
import static conformance.Inputs.bytes;
import static conformance.Inputs.chars;
import static conformance.Inputs.ints;
import static conformance.Inputs.iota;
import static conformance.Inputs.leftInts;
import static conformance.Inputs.shorts;

import conformance.Case;
import conformance.DoubleCase;
import conformance.IntCase;
import conformance.LongCase;
import java.util.Arrays;

/** The shapes of data that a kernel can reach or create. */
public final class Data {
    public static class SmallElementArrays extends IntCase {
        final byte[] bytes = bytes(1);
        final short[] shorts = shorts(2);
        final char[] chars = chars(3);
        final boolean[] flags = booleans(4);

        @Override protected void item(int i) {
            out[i] = bytes[i] + shorts[i] + chars[i];
            bytes[i] = (byte) a[i];
            shorts[i] = (short) b[i];
            chars[i] = (char) out[i];
            flags[i] = !flags[i];
        }
    }

    public static class ScalarFields extends DoubleCase {
        boolean flag = true;
        byte tiny = -100;
        short small = -30000;
        char letter = '\uFFF0';
        int whole = -123456789;
        long wide = -1L << 40;
        float single = 0.1f;
        double precise = 0.1;

        @Override protected void item(int i) {
            out[i] = flag ? tiny : i;
            out[N + i] = small + letter + whole;
            out[2 * N + i] = wide + i;
            out[3 * N + i] = single - precise;
        }
    }

    public static class TwoDimensions extends Case {
        final int[][] source = new int[N][], target = new int[N][5];

        { Arrays.setAll(source, row -> Arrays.copyOf(ints(row, -99, 99), 5)); }

        @Override protected void item(int i) {
            for (int k = 0; k < 5; k++) {
                target[i][k] = source[N - 1 - i][4 - k] + k;
            }
        }
    }

    public static class ThreeDimensions extends Case {
        final float[][][] cube = new float[16][8][8];

        @Override protected void item(int i) {
            cube[i / 64][i / 8 % 8][i % 8] = i * 0.5f;
        }
    }

    public static class Jagged extends IntCase {
        final int[][] rows = new int[N][];

        { Arrays.setAll(rows, row -> Arrays.copyOf(ints(row, 1, 99), 9 - row % 9)); }

        @Override protected void item(int i) {
            int sum = 0;
            for (int k = 0; k < rows[i].length; k++) {
                sum += rows[i][k];
            }
            out[i] = sum;
        }
    }

    public static class AliasedFields extends Case {
        final int[] first = iota(), second = first;

        @Override protected void item(int i) {
            first[i] = first[i] + 1000;
            second[i] = second[i] * 2;
        }
    }

    /** Aparapi resolves statics only in run() itself, and NoCL only within the calling class. */
    public static class StaticTable extends IntCase {
        static final int[] PRIMES = {2, 3, 5, 7, 11, 13, 17, 19};

        @NoCL @Override protected void noteRanInJvm() { super.noteRanInJvm(); }

        @Override public void run() {
            noteRanInJvm();
            out[getGlobalId()] = PRIMES[a[getGlobalId()] & 7];
        }

        @Override protected void item(int i) {
            out[i] = PRIMES[a[i] & 7];
        }
    }

    public static class StaticTableInHelper extends IntCase {
        static final byte[] BITS = {0, 1, 1, 2, 1, 2, 2, 3};

        static int bitsIn(int octal) { return BITS[octal & 7]; }

        @Override protected void item(int i) {
            out[i] = bitsIn(a[i]) + bitsIn(a[i] >> 3);
        }
    }

    static final class Settings {
        static int gain = Integer.parseInt("12");
        static final long[] MASKS = {0xFFL, 0xFFFFL << 20, -1L};
    }

    public static class StaticsOfAnotherClass extends LongCase {
        @Override protected void item(int i) {
            out[i] = (a[i] & Settings.MASKS[i % 3]) * Settings.gain;
        }
    }

    static final class Particle {
        float position;
        float speed;
        int bounces;
    }

    public static class ArrayOfObjects extends Case {
        final Particle[] particles = new Particle[N];

        {
            for (int i = 0; i < N; i++) {
                particles[i] = new Particle();
                particles[i].position = i % 10;
                particles[i].speed = i % 7 - 3.5f;
            }
        }

        @Override protected void item(int i) {
            particles[i].position = particles[i].position + particles[i].speed;
            if (particles[i].position < 0) {
                particles[i].bounces = particles[i].bounces + 1;
            }
        }
    }

    static final class Buffer {
        final int[] values;
        int bias;

        Buffer(int[] values, int bias) {
            this.values = values;
            this.bias = bias;
        }
    }

    static final class Pipeline {
        final Buffer input = new Buffer(leftInts(), 3), output = new Buffer(new int[Case.N], 40);
    }

    public static class NestedObjects extends Case {
        final Pipeline pipeline = new Pipeline();

        @Override protected void item(int i) {
            pipeline.output.values[i] = pipeline.input.values[i] * pipeline.input.bias + pipeline.output.bias;
        }
    }

    record Interval(int low, int high) {
        Interval widen(int by) { return new Interval(low - by, high + by); }
        int width() { return high - low; }
    }

    public static class RecordAllocatedInside extends IntCase {
        @Override protected void item(int i) {
            Interval interval = a[i] < b[i] ? new Interval(a[i], b[i]) : new Interval(b[i], a[i]);
            out[i] = interval.widen(i).width();
        }
    }

    public static class ArrayAllocatedInside extends IntCase {
        @Override protected void item(int i) {
            int[] counts = new int[4];
            for (int k = 0; k < 32; k += 2) {
                counts[a[i] >> k & 3]++;
            }
            out[i] = counts[0] + 20 * counts[1] + 400 * counts[3];
        }
    }

    enum Operation { ADD, SUBTRACT, KEEP }

    public static class Enums extends IntCase {
        final Operation[] operations = new Operation[N];

        { Arrays.setAll(operations, i -> Operation.values()[i % 3]); }

        @Override protected void item(int i) {
            switch (operations[i]) {
                case ADD -> out[i] = a[i] + b[i];
                case SUBTRACT -> out[i] = a[i] - b[i];
                default -> out[i] = a[i];
            }
            out[N + i] = operations[i] == Operation.KEEP ? -1 : operations[i].ordinal();
        }
    }

    public static class NullArrayUntouched extends IntCase {
        int[] extra;
        int extraCount;

        @Override protected void item(int i) {
            out[i] = i < extraCount ? extra[i] : a[i];
        }
    }

    public static class EmptyArrayUntouched extends IntCase {
        final int[] extra = {};

        @Override protected void item(int i) {
            out[i] = i < extra.length ? extra[i] : a[i];
        }
    }

    public static class NamesThatAreKeywords extends Case {
        final int[] global = iota(), kernel = new int[N];
        int constant = 5;

        int sizeof(int unsigned) { return unsigned + constant; }

        @Override protected void item(int i) {
            int half = global[i] / 2;
            int float4 = sizeof(half);
            kernel[i] = float4;
        }
    }

    public static class NamesOutsideAscii extends Case {
        final int[] größe = iota(), 結果 = new int[N];

        int удвоить(int δ) { return 2 * δ; }

        @Override protected void item(int i) {
            結果[i] = удвоить(größe[i]);
        }
    }
}
