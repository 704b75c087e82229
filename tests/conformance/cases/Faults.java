package cases;

import static conformance.Inputs.ints;
import static conformance.Inputs.iota;

import conformance.FaultCase;
import conformance.IntCase;
import conformance.NeedsFreshJvm;

/** Exceptions that execute() must throw. FaultCase describes what passes. */
public final class Faults {
    abstract static class BadIndex extends FaultCase {
        final int[] index = iota();

        abstract int badValue();

        @Override protected Class<? extends Throwable> expected() { return ArrayIndexOutOfBoundsException.class; }
        @Override protected void setFault(boolean on) { index[700] = on ? badValue() : 700; }
    }

    public static class ReadPastEnd extends BadIndex {
        @Override int badValue() { return N; }
        @Override protected void item(int i) { out[i] = a[index[i]]; }
    }

    public static class WritePastEnd extends BadIndex {
        @Override int badValue() { return 8 * N; }
        @Override protected void item(int i) { out[index[i]] = a[i]; }
    }

    public static class WriteFarPastEnd extends BadIndex {
        @Override int badValue() { return Integer.MAX_VALUE; }
        @Override protected void item(int i) { out[index[i]] = a[i]; }
    }

    public static class NegativeIndex extends BadIndex {
        @Override int badValue() { return -1; }
        @Override protected void item(int i) { out[i] = a[index[i]]; }
    }

    public static class RangeLargerThanArray extends FaultCase {
        int items;

        @Override protected Class<? extends Throwable> expected() { return ArrayIndexOutOfBoundsException.class; }
        @Override protected void setFault(boolean on) { items = on ? N + 8 : N; }
        @Override protected int size() { return items; }
        @Override protected void item(int i) { out[i] = a[i] + 1; }
    }

    abstract static class ZeroDivisor extends FaultCase {
        final int[] divisor = ints(1, 1, 50);

        @Override protected Class<? extends Throwable> expected() { return ArithmeticException.class; }
        @Override protected void setFault(boolean on) { divisor[333] = on ? 0 : 9; }
    }

    public static class IntDivideByZero extends ZeroDivisor {
        @Override protected void item(int i) { out[i] = a[i] / divisor[i]; }
    }

    public static class LongRemainderByZero extends ZeroDivisor {
        @Override protected void item(int i) { out[i] = (int) (a[i] * 100000L % divisor[i]); }
    }

    /** Neither finding a device nor using it may stop the host's own division by zero from throwing. */
    public static class HostDivisionStillThrows extends IntCase implements NeedsFreshJvm {
        final int[] onHost = new int[2];

        static int sevenOver(int divisor) {
            try {
                return 7 / divisor;
            } catch (ArithmeticException e) {
                return -1;
            }
        }

        @Override protected void item(int i) { out[i] = a[i]; }

        @Override protected void scenario() {
            if (isSubject()) {
                getTargetDevice();
            }
            onHost[0] = sevenOver(0);
            launchOnly();
            onHost[1] = sevenOver(0);
            checkpoint();
        }
    }

    public static class NullArray extends FaultCase {
        int[] source;

        @Override protected Class<? extends Throwable> expected() { return NullPointerException.class; }
        @Override protected void setFault(boolean on) { source = on ? null : iota(); }
        @Override protected void item(int i) { out[i] = source[i] * 2; }
    }

    public static class ExplicitThrow extends FaultCase {
        final int[] amount = iota();

        @Override protected Class<? extends Throwable> expected() { return IllegalArgumentException.class; }
        @Override protected void setFault(boolean on) { amount[5] = on ? -5 : 5; }

        @Override protected void item(int i) {
            if (amount[i] < 0) {
                throw new IllegalArgumentException("negative amount");
            }
            out[i] = amount[i] * 2;
        }
    }
}
