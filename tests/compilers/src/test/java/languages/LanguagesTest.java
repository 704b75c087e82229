package languages;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import jcl.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs under jcl.strict three times: as compiled, under JaCoCo's agent, and instrumented by JaCoCo on disk. */
class LanguagesTest {
    private static final int ITEMS = 67;

    @ParameterizedTest
    @ValueSource(strings = {"languages.KotlinLoops", "languages.KotlinObjects", "languages.ScalaLoops",
        "languages.ScalaObjects", "Java8", "Java17"})
    void idiomsGiveTheJvmsAnswers(String className) throws ReflectiveOperationException {
        IntToLongFunction idioms = (IntToLongFunction) Class.forName(className).getConstructor().newInstance();
        long[] results = new long[ITEMS];
        assertTrue(Device.best().forEach(ITEMS, i -> results[i] = idioms.applyAsLong(i)).onDevice());
        assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(idioms).toArray(), results);
    }

    @Test
    void kernels() {
        int[] inKotlin = new int[9];
        int[] inScala = new int[9];
        assertTrue(new KotlinCollatz(inKotlin).execute(9).onDevice());
        assertTrue(new ScalaCollatz(inScala).execute(9).onDevice());
        assertArrayEquals(new int[] {0, 1, 7, 2, 5, 8, 16, 3, 19}, inKotlin);
        assertArrayEquals(inKotlin, inScala);
    }

    @Test
    void lambdas() {
        int[] inKotlin = new int[4];
        int[] inScala = new int[4];
        assertTrue(KotlinIdiomsKt.squaresInKotlin(inKotlin).onDevice());
        assertTrue(ScalaTables.squares(inScala).onDevice());
        assertArrayEquals(new int[] {0, 1, 4, 9}, inKotlin);
        assertArrayEquals(inKotlin, inScala);
    }

    @Test
    void coverageIsOnWhereItShouldBe() {
        boolean hasProbes = Arrays.stream(KotlinCollatz.class.getDeclaredMethods())
            .anyMatch(method -> method.getName().equals("$jacocoInit"));
        boolean hasAgent = ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("-javaagent");
        assertEquals(System.getProperty("coverage"), hasAgent ? "agent" : hasProbes ? "offline" : "none");
        assertTrue(hasProbes || !hasAgent);
    }
}
