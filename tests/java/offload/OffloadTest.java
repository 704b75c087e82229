package offload;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcl.Device;
import jcl.FallbackException;
import jcl.Launch;
import jcl.Resident;
import offload.Builds.Compiler;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import support.Properties;
import support.Warnings;

/** Rewritten methods against the same methods as plain Java. */
class OffloadTest {
    private static final Pattern LINE = Pattern.compile("DependentLoops\\.java:(\\d+)");

    @TempDir
    private Path folder;

    private Stream<DynamicTest> eachMethod(Class<?> type, Compiler compiler, BiConsumer<Method, Method> check)
        throws Exception {
        Builds builds = Builds.of(Builds.sourceOf(type), compiler, folder.resolve(compiler.name()));
        return builds.methods().stream().map(method -> DynamicTest.dynamicTest(compiler + " " + method.getName(),
            () -> check.accept(method, builds.rewritten(method))));
    }

    private static void assertSameOutcome(Method plain, Method rewritten) {
        assertArrayEquals(Outcome.of(plain).parts(), Outcome.of(rewritten).parts());
    }

    private static Launch launchOf(Method plain, Method rewritten) {
        Outcome expected = Outcome.of(plain);
        Launch before = Launch.last();
        assertEquals(List.of(), Warnings.during(() -> assertArrayEquals(expected.parts(),
            Outcome.of(rewritten).parts())));
        assertNotSame(before, Launch.last());
        return Launch.last();
    }

    @TestFactory
    Stream<DynamicTest> independentLoopsRunOnTheDevice() throws Exception {
        return eachMethod(IndependentLoops.class, Compiler.JAVAC, (plain, rewritten) -> Properties.with("jcl.strict",
            "true", () -> assertTrue(launchOf(plain, rewritten).onDevice())));
    }

    @TestFactory
    Stream<DynamicTest> independentLoopsOfOtherCompilersRunOnJavaThreads() throws Exception {
        BiConsumer<Method, Method> check = (plain, rewritten) -> Properties.with("jcl.device", "java",
            () -> assertFalse(launchOf(plain, rewritten).onDevice()));
        return Stream.concat(eachMethod(IndependentLoops.class, Compiler.ECJ, check),
            eachMethod(IndependentLoops.class, Compiler.JAVAC_8_WITHOUT_DEBUG, check));
    }

    @TestFactory
    Stream<DynamicTest> dependentLoopsRunInOrderAndSayWhyOnce() throws Exception {
        List<String> source = Files.readAllLines(Builds.sourceOf(DependentLoops.class));
        BiConsumer<Method, Method> check = (plain, rewritten) -> Properties.with("jcl.placement", "device", () -> {
            List<String> warnings = Warnings.during(() -> {
                assertSameOutcome(plain, rewritten);
                assertSameOutcome(plain, rewritten);
            });
            assertEquals(1, warnings.size(), warnings::toString);
            String warning = warnings.get(0);
            assertTrue(warning.contains(reasonOf(plain)), warning);
            Matcher line = LINE.matcher(warning);
            assertTrue(line.find() && source.get(Integer.parseInt(line.group(1)) - 1).endsWith("// here"), warning);
        });
        return Stream.concat(eachMethod(DependentLoops.class, Compiler.JAVAC, check),
            eachMethod(DependentLoops.class, Compiler.ECJ, check));
    }

    @TestFactory
    Stream<DynamicTest> rangesAreComputedAsOftenAndInTheSameOrderAsWritten() throws Exception {
        return eachMethod(ChangingRanges.class, Compiler.JAVAC, (plain, rewritten) -> Properties.with("jcl.placement",
            "device", () -> Warnings.during(() -> assertSameOutcome(plain, rewritten))));
    }

    private static String reasonOf(Method method) {
        return method.getAnnotation(Refused.class).value();
    }

    private Method rewritten(Class<?> type, String name) throws Exception {
        Builds builds = Builds.of(Builds.sourceOf(type), Compiler.JAVAC, folder.resolve(name));
        return builds.rewritten(builds.methods().stream().filter(method -> method.getName().equals(name)).findFirst()
            .orElseThrow());
    }

    @Test
    void strictModeThrowsBeforeTheLoopHasAnyEffect() throws Exception {
        Method method = rewritten(DependentLoops.class, "fromThePrevious");
        int[] cells = new int[9];
        Properties.with("jcl.strict", "true", () -> {
            Throwable thrown = assertThrows(InvocationTargetException.class, () -> method.invoke(null, cells))
                .getCause();
            assertEquals(FallbackException.class, thrown.getClass());
            assertTrue(thrown.getMessage().contains("an element of 'a'"), thrown.getMessage());
        });
        assertArrayEquals(new int[9], cells);
        assertFalse(Launch.last().onDevice());
    }

    @Test
    void strictModeAsksOnlyThatTheLoopsInsideATimeStepAreOffloaded() throws Exception {
        Builds builds = Builds.of(Builds.sourceOf(TimeSteps.class), Compiler.JAVAC, folder);
        Method scan = builds.rewritten(builds.methods().get(0));
        Method smooth = builds.methods().get(1);
        Properties.with("jcl.strict", "true", () -> {
            List<String> warnings = Warnings.during(() -> assertSameOutcome(smooth, builds.rewritten(smooth)));
            assertTrue(Launch.last().onDevice());
            assertTrue(warnings.size() == 1 && warnings.get(0).contains("the loops inside"), warnings::toString);
            Warnings.during(() -> {
                for (int call = 0; call < 2; call++) {
                    String thrown = Outcome.of(scan).thrown();
                    assertTrue(thrown.contains("FallbackException: Cannot offload the loop at line 25"), thrown);
                }
            });
        });
    }

    @Test
    void anOuterLoopNamesTheOneInsideItThatDoesNotQualify() throws Exception {
        Method method = rewritten(TimeSteps.class, "subtractThePivot");
        String blame = "TimeSteps.java:36: 'pivot' carries a value";
        int[] cells = {4, 16, 8};
        Properties.with("jcl.placement", "device", () -> {
            List<String> warnings = Warnings.during(() -> call(method, new Object[] {cells, 2}));
            assertTrue(warnings.size() == 1 && warnings.get(0).contains(blame), warnings::toString);
        });
        assertTrue(Launch.last().onDevice());
        assertArrayEquals(new int[] {-8, 4, -4}, cells);
        Properties.with("jcl.strict", "true", () -> {
            Throwable thrown = assertThrows(InvocationTargetException.class, () -> method.invoke(null, cells, 2));
            assertTrue(thrown.getCause().getMessage().contains(blame), thrown.getCause()::getMessage);
        });
    }

    @Test
    void aLoopInAStaticInitializerDoesNotWaitForItsOwnClass() throws Exception {
        Class<?> type = Builds.of(Builds.sourceOf(Squares.class), Compiler.JAVAC, folder).rewritten();
        Method make = type.getMethod("make");
        assertTimeoutPreemptively(Duration.ofMinutes(2),
            () -> Properties.with("jcl.device", "java", () -> call(make, new Object[0])));
        assertArrayEquals(Squares.TABLE, (int[]) type.getField("TABLE").get(null));
    }

    @Test
    void aLoopInOrderSeesWhatAResidentLoopWrote() throws Exception {
        Method offloaded = rewritten(IndependentLoops.class, "columnsAsRunningSums");
        Method inOrder = rewritten(DependentLoops.class, "prefixSum");
        int[] cells = {1, 2, 3, 4};
        List<Boolean> onDevice = new ArrayList<>();
        try (Resident kept = Device.best().keep(cells)) {
            for (Method method : List.of(offloaded, inOrder, offloaded)) {
                Warnings.during(() -> call(method, method == inOrder ? new Object[] {cells} : new Object[] {cells, 2}));
                onDevice.add(Launch.last().onDevice());
            }
            kept.pull(cells);
        }
        assertEquals(List.of(true, false, true), onDevice);
        assertArrayEquals(new int[] {1, 3, 8, 16}, cells);
    }

    private static void call(Method method, Object[] arguments) {
        try {
            method.invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
