package language;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcl.FallbackException;
import jcl.Launch;
import language.MethodTable.Call;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.Strict;

/**
 * Every static method on primitives that the running JDK has in Math, StrictMath and the boxes. With
 * {@code -Dlanguage.samples=N} it tries N random arguments, and prints the errors of the approximate functions.
 */
@ExtendWith(Strict.class)
class LibraryTest {
    private static final String SAMPLES = "language.samples";
    /** How far a double may be from StrictMath's. Two numbers within an ulp of the truth are neighbours. */
    private static final Map<String, Integer> BOUNDS = Stream.of("sin", "cos", "tan", "asin", "acos", "atan", "atan2",
        "sinh", "cosh", "tanh", "exp", "expm1", "log", "log10", "log1p", "pow", "cbrt", "hypot")
        .collect(Collectors.toMap(name -> name, name -> name.endsWith("h") || name.equals("atan2") ? 3 : 1));

    @TempDir
    private Path folder;

    private static Stream<Method> methodsOf(Class<?> owner) {
        return Arrays.stream(owner.getMethods())
            .filter(method -> Modifier.isStatic(method.getModifiers()) && method.getParameterCount() > 0)
            .filter(method -> method.getReturnType().isPrimitive())
            .filter(method -> Arrays.stream(method.getParameterTypes()).allMatch(Class::isPrimitive))
            .sorted(Comparator.comparing(Method::toString));
    }

    @ParameterizedTest
    @ValueSource(classes = {Math.class, StrictMath.class, Integer.class, Long.class, Float.class, Double.class})
    void exactMethodsGiveTheSameBits(Class<?> owner) throws IOException, ReflectiveOperationException {
        List<Call> calls = methodsOf(owner).filter(method -> !BOUNDS.containsKey(method.getName()))
            .map(Call::of).toList();
        MethodTable table = MethodTable.compile(folder, calls);
        assertAll(IntStream.range(0, calls.size()).mapToObj(index -> () -> {
            Call call = calls.get(index);
            long[][] arguments = EdgeValues.forParameters(call.parameters(), Integer.getInteger(SAMPLES, 2000));
            table.select(index, arguments);
            long[] expected = table.onJvm();
            long[] actual = table.onDevice();
            int item = Arrays.mismatch(expected, actual);
            assertTrue(item < 0, () -> mismatch(call, arguments, item, expected, actual));
        }));
    }

    @ParameterizedTest
    @ValueSource(classes = {double.class, float.class})
    void approximateMethodsKeepTheirSpecialCasesAndBounds(Class<?> type)
        throws IOException, ReflectiveOperationException {
        List<Method> methods = methodsOf(Math.class).filter(method -> BOUNDS.containsKey(method.getName())).toList();
        List<Call> calls = new ArrayList<>();
        List<Call> references = new ArrayList<>();
        for (Method method : methods) {
            List<Class<?>> parameters = method.getParameterCount() == 1 ? List.of(type) : List.of(type, type);
            calls.add(new Call("(" + type + ") " + Call.of(method).format(), type, parameters));
            references.add(new Call("(" + type + ") Strict" + Call.of(method).format(), type, parameters));
        }
        MethodTable table = MethodTable.compile(folder.resolve("device"), calls);
        MethodTable reference = MethodTable.compile(folder.resolve("reference"), references);
        assertAll(IntStream.range(0, calls.size()).mapToObj(index -> () -> {
            long[][] arguments =
                EdgeValues.forParameters(calls.get(index).parameters(), Integer.getInteger(SAMPLES, 2000));
            table.select(index, arguments);
            reference.select(index, arguments);
            assertClose(calls.get(index), arguments, reference.onJvm(), table.onDevice(),
                type == float.class ? 1 : BOUNDS.get(methods.get(index).getName()));
        }));
    }

    private static void assertClose(Call call, long[][] arguments, long[] expected, long[] actual, int bound) {
        long worst = 0;
        for (int i = 0; i < expected.length; i++) {
            int item = i;
            boolean isSpecial = isSpecial(call, arguments, item)
                || Double.isNaN(EdgeValues.decode(call.result(), expected[item]).doubleValue());
            long ulps = (expected[item] ^ actual[item]) < 0 ? Long.MAX_VALUE : Math.abs(expected[item] - actual[item]);
            assertTrue(ulps <= (isSpecial ? 0 : bound), () -> mismatch(call, arguments, item, expected, actual));
            worst = Math.max(worst, ulps);
        }
        if (System.getProperty(SAMPLES) != null) {
            System.out.println(call + ": at most " + worst + " ulp from StrictMath");
        }
    }

    /** Java fixes the results for NaN and the infinities, and that of a function of one zero. */
    private static boolean isSpecial(Call call, long[][] arguments, int item) {
        return IntStream.range(0, call.parameters().size())
            .mapToDouble(k -> EdgeValues.decode(call.result(), arguments[k][item]).doubleValue())
            .anyMatch(value -> !Double.isFinite(value) || value == 0);
    }

    private static String mismatch(Call call, long[][] arguments, int item, long[] expected, long[] actual) {
        return call + " of " + EdgeValues.describe(call.parameters(), arguments, item) + " is "
            + EdgeValues.decode(call.result(), expected[item]) + ", not "
                + EdgeValues.decode(call.result(), actual[item]);
    }

    /** Many of them are native before JDK 21. jcl has its own log. */
    @Test
    void strictMathIsExactWhereItIsBytecode() {
        assertAll(methodsOf(StrictMath.class).filter(method -> BOUNDS.containsKey(method.getName()))
            .map(method -> () -> {
            Call call = Call.of(method);
            MethodTable table = MethodTable.compile(folder.resolve(method.getName()), List.of(call));
            long[][] arguments = EdgeValues.forParameters(call.parameters(), Integer.getInteger(SAMPLES, 2000));
            table.select(0, arguments);
            if (Modifier.isNative(method.getModifiers()) && !method.getName().equals("log")) {
                String reason = assertThrows(FallbackException.class, table::onDevice).getMessage();
                assertTrue(reason.contains("StrictMath"), reason);
                return;
            }
            long[] expected = table.onJvm();
            long[] actual = table.onDevice();
            int item = Arrays.mismatch(expected, actual);
            assertTrue(item < 0, () -> mismatch(call, arguments, item, expected, actual));
            assertEquals(0, Launch.last().itemsInJava(), call::toString);
        }));
    }
}
