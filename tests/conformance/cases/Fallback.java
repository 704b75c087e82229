package cases;

import conformance.FallbackCase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Java that need not reach a device, but must still give the right answer. */
public final class Fallback {
    public static class Strings extends FallbackCase {
        @Override protected void item(int i) {
            out[i] = (a[i] + ":" + b[i]).hashCode();
        }
    }

    public static class Lists extends FallbackCase {
        @Override protected void item(int i) {
            List<Integer> values = new ArrayList<>(List.of(a[i], b[i], i));
            Collections.sort(values);
            out[i] = values.get(1);
        }
    }

    public static class Output extends FallbackCase {
        final StringWriter text = new StringWriter();

        @Override protected void item(int i) {
            if (i == 77) {
                new PrintWriter(text).append("item ").print(i);
            }
            out[i] = i;
        }
    }

    public static class SynchronizedBlock extends FallbackCase {
        @Override protected void item(int i) {
            synchronized (out) {
                out[i % 3] += a[i];
            }
        }
    }

    public static class Recursion extends FallbackCase {
        int depth(int n) { return n == 0 ? 0 : depth(n - 1) * 3 + n; }

        @Override protected void item(int i) {
            out[i] = depth(i % 500);
        }
    }

    public static class TryCatch extends FallbackCase {
        @Override protected void item(int i) {
            try {
                out[i] = a[i] / b[i];
            } catch (ArithmeticException e) {
                out[i] = 12345;
            }
        }
    }
}
