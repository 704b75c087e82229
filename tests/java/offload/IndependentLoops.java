package offload;

import jcl.FastMath;
import jcl.Offload;
import jcl.Parallel;

/** Every public method must run on the device. See {@link Outcome} for the arguments. */
public final class IndependentLoops {
    private final int[] cells;
    private final int margin;

    private IndependentLoops(int[] cells, int margin) {
        this.cells = cells;
        this.margin = margin;
    }

    @Offload
    public static void saxpy(float[] x, float[] y, float a) {
        for (int i = 0; i < x.length; i++) {
            y[i] = a * x[i] + y[i];
        }
    }

    public static void saxpyOnOneArray(float[] x) {
        saxpy(x, x, 3);
    }

    @Offload
    public static void product(float[] a, float[] b, float[] c, int n) {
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

    @Offload
    public static void productOfRowsInPlace(int[][] a, int[][] b, int[][] c) {
        for (int i = 0; i < c.length; i++) {
            for (int j = 0; j < c[0].length; j++) {
                for (int k = 0; k < b.length; k++) {
                    c[i][j] += a[i][k] * b[k][j];
                }
            }
        }
    }

    @Offload
    public static void productRowByRow(float[] a, float[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < n; k++) {
                for (int j = 0; j < n; j++) {
                    c[i * n + j] += a[i * n + k] * b[k * n + j];
                }
            }
        }
    }

    @Offload
    public static void stencil(float[] in, float[] out, int n) {
        for (int y = 1; y < n - 1; y++) {
            for (int x = 1; x < n - 1; x++) {
                out[y * n + x] = in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] + in[(y + 1) * n + x];
            }
        }
    }

    @Offload
    public static void mandelbrot(int[] counts, int n) {
        float scale = 3f / n;
        for (int row = 0; row < n; row++) {
            float cy = row * scale - 1.5f;
            for (int column = 0; column < n; column++) {
                float x = 0;
                float y = 0;
                int count = 0;
                while (count < 50) {
                    if (x * x + y * y > 4) {
                        break;
                    }
                    float next = x * x - y * y + column * scale - 2;
                    y = 2 * x * y + cy;
                    x = next;
                    count++;
                }
                counts[row * n + column] = count;
            }
        }
    }

    @Offload
    public static void threeLevels(int[] out) {
        for (int z = 3; z >= 0; z--) {
            for (int y = 0; y <= 4; y++) {
                for (int x = 0; 12 > x; x += 2) {
                    out[(z * 5 + y) * 12 + x] = x - y * z;
                }
            }
        }
    }

    @Offload
    public static void columnsAsRunningSums(int[] a, int n) {
        for (int column = 0; column != n; column++) {
            for (int row = 1; row < n; row++) {
                a[row * n + column] += a[(row - 1) * n + column];
            }
        }
    }

    @Offload
    public static int reverseWithCodeAround(int[] a, long seed) {
        a[0] = (int) seed;
        int held = -1;
        int i = a[1] % 3;
        while (i < a.length / 2) {
            held = a[i];
            a[i] = a[a.length - 1 - i];
            a[a.length - 1 - i] = held;
            i = i + 1;
        }
        return i + a[5];
    }

    @Offload
    public static void evenFromOddThenBack(int[] a) {
        for (int i = 0; i < a.length - 1; i += 2) {
            a[i] = a[i + 1];
        }
        for (int i = a.length - 1; i > 0; i -= 2) {
            switch (a[i] % 3) {
                case 0:
                    continue;
                case 1:
                    a[i] = -a[i - 1];
                    break;
                default:
                    a[i]++;
            }
        }
    }

    @Offload
    public static void gatherAndCatch(int[] in, int[] index, int[] out) {
        for (int i = 0; i < out.length; i++) {
            try {
                out[i] = in[index[i]] / (in[i] % 4);
            } catch (ArithmeticException e) {
                out[i] = -1;
            }
        }
    }

    @Offload
    public static void moveParticles(Particle[] particles, int dt) {
        for (Particle particle : particles) {
            particle.position += particle.speed * dt;
        }
    }

    public static void instanceMethod(int[] a) {
        new IndependentLoops(a, 2).fill();
    }

    @Offload
    private void fill() {
        for (int y = margin; y < 9 * margin; y++) {
            for (int x = margin; x < 10 - margin; x++) {
                cells[10 * y + x] = twice(x) + y;
            }
        }
    }

    private int twice(int x) {
        return margin * x;
    }

    @Offload
    public static int wrappingSum(int[] a) {
        int sum = 17;
        for (int value : a) {
            sum += value * 1_000_003;
        }
        return sum;
    }

    @Offload
    public static String severalTotals(int[] a) {
        long sum = 1L << 40;
        int count = 0;
        int least = 3;
        long most = -1;
        for (int i = 0; i < a.length; i++) {
            if (a[i] % 2 == 0) {
                count++;
                sum = sum - a[i] + i;
            }
            least = Math.min(least, a[i] - 9);
            if (a[i] * 5L > most) {
                most = a[i] * 5L;
            }
        }
        return sum + " " + count + " " + least + " " + most;
    }

    @Offload
    public static String comparisonsEachWay(int[] a) {
        int first = 50;
        int second = 50;
        int third = 50;
        for (int i = 0; i < a.length; i++) {
            if (a[i] < first) {
                first = a[i];
            }
            if (second <= a[i]) {
                second = a[i];
            }
            if (i > 7 && third >= a[i] + 1) {
                third = a[i] + 1;
            }
        }
        return first + " " + second + " " + third;
    }

    @Offload
    public static long sumOfANest(int[][] a) {
        long sum = 0;
        for (int i = 1; i < a.length; i++) {
            for (int j = 2; j < a[0].length; j += 3) {
                sum += (long) a[i][j] * i - j;
            }
        }
        return sum;
    }

    @Offload
    public static int writeAndCount(int[] a) {
        int clamped = 0;
        for (int i = 0; i < a.length; i++) {
            if (a[i] > 100) {
                a[i] = 100;
                clamped++;
            }
        }
        return clamped;
    }

    @Offload
    public static float largestFloat(float[] a) {
        float largest = -1;
        for (float value : a) {
            largest = Math.max(value, largest);
        }
        return largest;
    }

    /** The terms are small whole numbers, so every order gives the same sum. */
    @Offload
    @FastMath
    public static float fastSum(int[] a) {
        float sum = 0.5f;
        for (int i = 0; i < a.length; i++) {
            sum += a[i];
        }
        return sum;
    }

    @Offload
    public static void faultHalfway(int[] a, int[] b) {
        for (int i = 0; i < a.length; i++) {
            a[i]++;
            b[i] += 1000 / (i - a.length / 2);
        }
    }

    @Offload
    public static int faultCaughtAround(int[] a, int[] b) {
        int sum = 0;
        int i = 0;
        try {
            for (; i <= a.length; i++) {
                b[i] = 0;
                sum += a[i];
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            return sum + i;
        }
        return -1;
    }

    @Offload
    public static void throwInRows(int[][] a) {
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < a[0].length; j++) {
                a[i][j] *= 3;
                if (i == 11 && j > 4) {
                    throw new IllegalStateException("at " + j);
                }
            }
        }
    }

    @Offload
    private static int rowSum(int[] a, int row, int n) {
        int sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k];
        }
        return sum;
    }

    public static void calledFromAKernel(int[] a, int[] sums, int n) {
        Parallel.forEach(n, row -> sums[row] = rowSum(a, row, n));
    }
}
