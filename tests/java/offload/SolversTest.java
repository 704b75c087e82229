package offload;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import jcl.Launch;
import jcl.internal.runtime.Forced;
import offload.Builds.Compiler;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import support.Properties;
import support.Warnings;

/** Methods that hold arrays on the device between their loops, against the same methods as plain Java. */
class SolversTest {
    private static final int SIDE = 256;
    private static final long BYTES = (long) Integer.BYTES * SIDE * SIDE;

    @TempDir
    private static Path folder;
    private static Builds builds;

    @BeforeAll
    static void build() throws Exception {
        builds = Builds.of(Builds.sourceOf(Solvers.class), Compiler.JAVAC, folder.resolve("javac"));
    }

    /** Gives the warnings. */
    private static List<String> compare(Builds from, String name, String setting, String value) {
        Method plain = from.methods().stream().filter(method -> method.getName().equals(name)).findFirst()
            .orElseThrow();
        Outcome expected = Outcome.of(plain, SIDE);
        return Warnings.during(() -> Properties.with(setting, value,
            () -> assertArrayEquals(expected.parts(), Outcome.of(from.rewritten(plain), SIDE).parts(), name)));
    }

    private static Launch onDevice(String name) {
        Launch before = Launch.last();
        compare(builds, name, "jcl.strict", "true");
        assertNotSame(before, Launch.last());
        assertTrue(Launch.last().onDevice(), Launch.last()::reason);
        return Launch.last();
    }

    @ParameterizedTest
    @CsvSource({"swapped, 2, 2", "mayFault, 3, 1", "boundByCalls, 2, 2", "bookkeeps, 2, 2", "copiesBack, 2, 2"})
    void eachArrayMovesOnceEachWay(String name, int read, int written) {
        // A CPU device would send back all the partial results of a sum.
        Forced.set(Forced.COPIES);
        try {
            // A method of another class is not known to join its caller before it has run once.
            onDevice(name);
            Launch run = onDevice(name);
            assertEquals(read * BYTES, run.bytesUp());
            assertEquals(written, (double) run.bytesDown() / BYTES, 0.001);
        } finally {
            Forced.set();
        }
    }

    @Test
    void touchingAnElementMovesJustThat() {
        Launch run = onDevice("probed");
        assertEquals(2 * BYTES + Solvers.STEPS * Integer.BYTES, run.bytesUp());
        assertEquals(2, (double) run.bytesDown() / BYTES, 0.001);
    }

    @Test
    void arraysThatTheMethodDropsAreNotSentUpAgain() {
        assertEquals((Solvers.STEPS + 1) * BYTES, onDevice("allocates").bytesUp());
    }

    @ParameterizedTest
    @ValueSource(strings = {"initializes", "nullArray", "threads", "inScope", "overLists", "listSize",
        "printsToItself", "copiesBadly", "clearsInKernel"})
    void theOutcomeIsTheSequentialOne(String name) {
        onDevice(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"faults", "offHeap"})
    void aLoopThatThrowsIsUndone(String name) {
        onDevice(name);
    }

    @ParameterizedTest
    @CsvSource({"boundWithEffects, may do more than give a value", "overRepeats, in two ways",
        "overOwnIterable, whose iterator may do anything", "removes, uses the loop's iterator"})
    void someLoopsRunInOrder(String name, String reason) {
        compare(builds, name, "jcl.placement", "device");
        assertTrue(Launch.last().reason().contains(reason), Launch.last()::reason);
    }

    @Test
    void otherCompilersAndPlacesAgree() throws Exception {
        Builds other = Builds.of(Builds.sourceOf(Solvers.class), Compiler.ECJ, folder.resolve("ecj"));
        for (Method method : other.methods()) {
            compare(other, method.getName(), "jcl.device", "java");
        }
        for (String name : List.of("swapped", "probed", "faults", "threads")) {
            compare(other, name, "jcl.placement", "auto");
        }
        assertEquals(List.of(), compare(other, "overLists", "jcl.device", "java"));
        assertTrue(Launch.last().reason().contains("settings"), Launch.last()::reason);
    }
}
