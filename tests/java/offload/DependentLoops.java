package offload;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import jcl.Offload;

/** Every public method must run in order. See {@link Outcome} for the arguments. */
@SuppressWarnings("checkstyle:ModifiedControlVariable")
public final class DependentLoops {
    private static int calls;
    private static volatile int published;
    private int limit;

    private DependentLoops() {
    }

    @Offload
    @Refused("that another may read")
    public static void fromThePrevious(int[] a) {
        for (int i = 1; i < a.length; i++) {
            a[i] = a[i - 1] + 1; // here
        }
    }

    @Offload
    @Refused("that another may read")
    public static void fromTheNext(int[] a) {
        for (int i = 0; i < a.length - 1; i++) {
            a[i] = a[i + 1]; // here
        }
    }

    @Offload
    private static void shift(int[] from, int[] to) {
        for (int i = 0; i < to.length - 3; i++) {
            to[i + 3] = from[i]; // here
        }
    }

    @Refused("that another may read")
    public static void aliasedArguments(int[] a) {
        shift(a, a);
    }

    @Offload
    @Refused("that another may also write")
    public static void scatter(int[] index, int[] out) {
        for (int i = 0; i < index.length; i++) {
            out[index[i]] = i; // here
        }
    }

    @Offload
    @Refused("that another may")
    public static void histogram(int[] values, int[] counts) {
        for (int value : values) {
            counts[value & 15]++; // here
        }
    }

    @Offload
    @Refused("that another may also write")
    public static void halvedIndex(int[] a) {
        for (int i = 0; i < a.length; i++) {
            a[i / 2] = i; // here
        }
    }

    @Offload
    @Refused("that another may also write")
    public static void overlappingRows(int[] a, int n) {
        for (int y = 0; y < n - 1; y++) {
            for (int x = 0; x <= n; x++) {
                a[y * n + x] = y - x; // here
            }
        }
    }

    @Offload
    @Refused("that another may read")
    public static void stencilInPlace(int[][] a) {
        for (int y = 1; y < a.length; y++) {
            for (int x = 1; x < a[0].length; x++) {
                a[y][x] = a[y - 1][x] + a[y][x - 1]; // here
            }
        }
    }

    @Offload
    @Refused("that another may read")
    public static void transposeInPlace(int[] a, int n) {
        for (int y = 0; y < n; y++) {
            for (int x = 0; x < n; x++) {
                a[y * n + x] = a[x * n + y]; // here
            }
        }
    }

    @Offload
    @Refused("that another may read")
    public static void divideByTheFirst(float[] a) {
        for (int i = 0; i < a.length; i++) {
            a[i] /= a[0]; // here
        }
    }

    @Offload
    @Refused("that another may read")
    public static int sumOfWhatWasCleared(int[] a) {
        int sum = 0;
        for (int i = 1; i < a.length; i++) {
            sum += a[i - 1];
            a[i] = 1; // here
        }
        return sum;
    }

    @Offload
    private static void addRowNumbers(int[][] a) {
        for (int i = 0; i < a.length; i++) {
            a[i][0] = 2 * a[i][0] + i; // here
        }
    }

    @Refused("can reach in two ways")
    public static void repeatedRow(int[][] a) {
        a[9] = a[2];
        addRowNumbers(a);
    }

    @Offload
    private static void accelerate(Particle[] particles) {
        for (int i = 0; i < particles.length; i++) {
            particles[i].speed = 2 * particles[i].speed + i; // here
        }
    }

    @Refused("the field 'speed', in a row or object that the loop can reach in two ways")
    public static void repeatedObject(Particle[] particles) {
        particles[1] = particles[7];
        accelerate(particles);
    }

    @Offload
    @Refused("carries a value from one iteration to the next")
    public static void prefixSum(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i]; // here
            a[i] = sum;
        }
    }

    @Offload
    @Refused("carries a value")
    public static void prefixSumInOneExpression(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            a[i] = sum += i; // here
        }
    }

    @Offload
    @Refused("carries a value")
    public static long hash(int[] a) {
        long hash = 0;
        for (int value : a) {
            hash = 31 * hash + value; // here
        }
        return hash;
    }

    @Offload
    @Refused("carries a value")
    public static int alternatingSum(int[] a) {
        int sum = 0;
        for (int value : a) {
            sum = value - sum; // here
        }
        return sum;
    }

    @Offload
    @Refused("carries a value")
    public static int sumThatNeverDropsBelowZero(int[] a) {
        int sum = 0;
        for (int value : a) {
            sum += value - 300; // here
            sum = Math.max(sum, 0);
        }
        return sum;
    }

    @Offload
    @Refused("carries a value")
    public static void filter(int[] in, int[] out) {
        int kept = 0;
        for (int value : in) {
            if (value % 2 == 0) {
                out[kept++] = value; // here
            }
        }
    }

    @Offload
    @Refused("carries a value")
    public static int placeOfTheLargest(int[] a) {
        int best = 0;
        for (int i = 0; i < a.length; i++) {
            if (a[i] > a[best]) { // here
                best = i;
            }
        }
        return best;
    }

    @Offload
    @Refused("is set in the loop and read after it")
    public static int lastMatch(int[] a) {
        int found = -1;
        for (int i = 0; i < a.length; i++) {
            if (a[i] % 7 == 0) {
                found = i; // here
            }
        }
        return found;
    }

    @Offload
    @Refused("add @FastMath")
    public static float exactSum(float[] a) {
        float sum = 0;
        for (float value : a) {
            sum += value; // here
        }
        return sum;
    }

    @Offload
    @Refused("can be left early")
    public static void breakOut(int[] a) {
        for (int i = 0; i < a.length; i++) {
            if (a[i] % 50 == 0) { // here
                break; // here
            }
            a[i] = 0;
        }
    }

    @Offload
    @Refused("can be left early")
    public static int search(int[] a) {
        for (int i = 0; i < a.length; i++) {
            if (a[i] % 50 == 0) {
                return i; // here
            }
        }
        return -1;
    }

    @Offload
    @Refused("changes the loop's counter")
    public static void skipAhead(int[] a) {
        for (int i = 0; i < a.length; i++) {
            a[i] = -a[i];
            i -= a[i] % 3; // here
        }
    }

    @Offload
    @Refused("bound may change")
    public static void shrinkingBound(int[] a, int n) {
        int end = n;
        for (int i = 0; i < end; i++) { // here
            a[i] = 0;
            end--;
        }
    }

    @Offload
    private void lowerTheLimit(int[] a) {
        for (int i = 0; i < limit; i++) {
            a[i] = 0;
            limit = 5; // here
        }
    }

    @Refused("'limit'")
    public static void boundInAField(int[] a) {
        DependentLoops loops = new DependentLoops();
        loops.limit = a.length;
        loops.lowerTheLimit(a);
    }

    @Offload
    @Refused("not a counted one")
    public static void doubling(int[] a) {
        for (int i = 1; i < a.length; i *= 2) { // here
            a[i] = 0;
        }
    }

    @Offload
    @Refused("counter overflows")
    public static void counterThatWraps(int[] a) {
        for (int i = Integer.MAX_VALUE - 5; i <= Integer.MAX_VALUE; i++) { // here
            a[i - (Integer.MAX_VALUE - 5)] = 1;
        }
    }

    private static int nextCall() {
        return calls++; // here
    }

    @Offload
    @Refused("the field 'calls'")
    public static void countInAStaticField(int[] a) {
        calls = 0;
        for (int i = 0; i < a.length; i++) {
            a[i] = nextCall();
        }
    }

    @Offload
    @Refused("that another may")
    public static void tickets(int[] a) {
        AtomicInteger next = new AtomicInteger();
        for (int i = 0; i < a.length; i++) {
            a[i] = next.getAndIncrement(); // here
        }
    }

    @Offload
    @Refused("stores references")
    public static int passObjectsOn(int[] a) {
        int[][] rows = new int[a.length + 1][];
        rows[0] = a;
        for (int i = 0; i < a.length; i++) { // here
            rows[i + 1] = rows[i];
        }
        return rows[a.length].length;
    }

    @Offload
    @Refused("string")
    public static String buildText(int[] a) {
        StringBuilder text = new StringBuilder();
        for (int value : a) {
            text.append(value); // here
        }
        return text.toString();
    }

    @Offload
    @Refused("several reductions, and also writes")
    public static int twoTotalsAndAWrite(int[] a) {
        int sum = 0;
        int count = 0;
        for (int i = 0; i < a.length; i++) { // here
            sum += a[i]++;
            count++;
        }
        return sum * count;
    }

    @Offload
    @Refused("other threads may change")
    public static String ownElementsOfAnAtomicArray(int[] a) {
        AtomicIntegerArray counts = new AtomicIntegerArray(a);
        for (int i = 0; i < a.length; i++) { // here
            counts.incrementAndGet(i);
        }
        return counts.toString();
    }

    @Offload
    @Refused("other threads may change")
    public static String ownAdders(int[] a) {
        LongAdder[] adders = new LongAdder[a.length];
        Arrays.setAll(adders, i -> new LongAdder());
        for (int i = 0; i < a.length; i++) { // here
            adders[i].add(a[i]);
        }
        return Arrays.toString(adders);
    }

    @Offload
    @Refused("other threads may change")
    public static void upToAVolatileMark(int[] a) {
        published = a.length / 2;
        for (int i = 0; i < a.length; i++) { // here
            a[i] += i < published ? 1 : 0;
        }
    }
}
