package language;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcl.Device;
import jcl.Kernel;
import support.Sources;

/**
 * A generated kernel that calls any one of a list of static methods, so that they share a build. Arguments and results
 * travel as longs: a float or a double as its bits.
 */
public abstract class MethodTable extends Kernel {
    /** The result of a call that throws. */
    protected static final long THROWN = 0x7412_0412_7412_0412L;

    protected final int[] selected = new int[1];
    protected long[] first, second, third;
    private long[] results;

    protected abstract long call(int i);

    @Override
    public final void run() {
        results[getGlobalId()] = attempt(getGlobalId());
    }

    private long attempt(int i) {
        try {
            return call(i);
        } catch (ArithmeticException | IllegalArgumentException e) {
            return THROWN;
        }
    }

    /** A call to make: a format such as {@code Math.max(%s, %s)}, and its types. */
    record Call(String format, Class<?> result, List<Class<?>> parameters) {
        static Call of(Method method) {
            List<Class<?>> parameters = List.of(method.getParameterTypes());
            String holes = parameters.stream().map(type -> "%s").collect(Collectors.joining(", "));
            return new Call(method.getDeclaringClass().getSimpleName() + "." + method.getName() + "(" + holes + ")",
                method.getReturnType(), parameters);
        }

        private String toLongExpression() {
            List<String> arrays = List.of("first[i]", "second[i]", "third[i]");
            String call = format.formatted(IntStream.range(0, parameters.size())
                .mapToObj(k -> decoding(parameters.get(k)).formatted(arrays.get(k))).toArray());
            return result == float.class ? "Float.floatToIntBits(" + call + ")"
                : result == double.class ? "Double.doubleToLongBits(" + call + ")"
                : result == boolean.class ? call + " ? 1 : 0" : call;
        }

        private static String decoding(Class<?> type) {
            return type == float.class ? "Float.intBitsToFloat((int) %s)"
                : type == double.class ? "Double.longBitsToDouble(%s)" : "(" + type + ") %s";
        }

        @Override
        public String toString() {
            return format.formatted(parameters.toArray());
        }
    }

    static MethodTable compile(Path folder, List<Call> calls) throws IOException, ReflectiveOperationException {
        List<String> cases = new ArrayList<>();
        calls.forEach(call -> cases.add("case " + cases.size() + ": return " + call.toLongExpression() + ";"));
        return (MethodTable) Sources.instantiate(folder, "Table", """
            public class Table extends language.MethodTable {
                protected long call(int i) {
                    switch (selected[0]) {
                        %s
                        default: return 0;
                    }
                }
            }
            """.formatted(String.join("\n", cases)));
    }

    /** Chooses the call, and its arguments by parameter and item. */
    final void select(int index, long[][] arguments) {
        selected[0] = index;
        first = arguments[0];
        second = arguments[1];
        third = arguments[2];
    }

    final long[] onJvm() {
        return IntStream.range(0, first.length).mapToLong(this::attempt).toArray();
    }

    final long[] onDevice() {
        results = new long[first.length];
        Device.best().execute(this, results.length);
        return results;
    }
}
