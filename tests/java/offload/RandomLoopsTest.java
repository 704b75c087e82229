package offload;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import jcl.Launch;
import offload.Builds.Compiler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import support.Properties;
import support.Warnings;

/**
 * Random annotated methods against the JVM. For a long run, set the properties loops.count or solvers.count, and
 * loops.seed.
 */
class RandomLoopsTest {
    private static final int COUNT = Integer.getInteger("loops.count", 200);
    private static final int SOLVERS = Integer.getInteger("solvers.count", 24);
    /** The arrays are then large enough for their loops to be launched, and for an element to move by itself. */
    private static final int SOLVER_SIDE = 256;
    private static final long FIRST_SEED = Long.getLong("loops.seed", 1);
    private static final int METHODS_PER_CLASS = 100;
    /** Building for the device takes most of the time. */
    private static final int ON_DEVICE_EVERY = 15;

    @TempDir
    private Path folder;
    private int offloaded;
    private int onDevice;
    private int faults;

    @Test
    void agreeWithTheJvm() throws Exception {
        for (int done = 0; done < COUNT; done += METHODS_PER_CLASS) {
            Path source = Files.createDirectories(folder.resolve("from" + done)).resolve("RandomLoops.java");
            Files.writeString(source, LoopGenerator.source(FIRST_SEED + done, METHODS_PER_CLASS));
            Compiler compiler = done / METHODS_PER_CLASS % 2 == 0 ? Compiler.JAVAC : Compiler.ECJ;
            Builds builds = Builds.of(source, compiler, source.getParent());
            builds.methods().forEach(method -> compare(method, builds.rewritten(method), compiler));
        }
        System.out.println(offloaded + " of " + COUNT + " offloaded, " + onDevice + " also on the device; "
            + faults + " threw");
        assertTrue(offloaded > COUNT / 5 && onDevice > 0 && faults > 0);
    }

    @Test
    void solversAgreeWithTheJvm() throws Exception {
        for (int done = 0; done < SOLVERS; done += METHODS_PER_CLASS) {
            Path source = Files.createDirectories(folder.resolve("from" + done)).resolve("RandomSolvers.java");
            Files.writeString(source,
                SolverGenerator.source(FIRST_SEED + done, Math.min(SOLVERS - done, METHODS_PER_CLASS)));
            Compiler compiler = Compiler.values()[done / METHODS_PER_CLASS % Compiler.values().length];
            Builds builds = Builds.of(source, compiler, source.getParent());
            builds.methods().stream().filter(method -> method.getName().startsWith("seed"))
                .forEach(method -> compareSolver(method, builds.rewritten(method), compiler));
        }
        System.out.println(onDevice + " of " + SOLVERS + " ended with arrays on the device; " + faults + " threw");
        assertTrue(onDevice > SOLVERS / 4 && faults > 0);
    }

    private void compareSolver(Method plain, Method rewritten, Compiler compiler) {
        Outcome expected = Outcome.of(plain, SOLVER_SIDE);
        faults += expected.thrown() == null ? 0 : 1;
        Launch before = Launch.last();
        Warnings.during(() -> Properties.with("jcl.placement", "device",
            () -> assertArrayEquals(expected.partsOfHotCode(), Outcome.of(rewritten, SOLVER_SIDE).partsOfHotCode(),
                () -> compiler + SolverGenerator.source(Long.parseLong(plain.getName().replace("seed", "")), 1))));
        onDevice += Launch.last() != before && Launch.last().reason().contains("keeps the arrays between") ? 1 : 0;
    }

    private void compare(Method plain, Method rewritten, Compiler compiler) {
        Outcome expected = Outcome.of(plain);
        faults += expected.thrown() == null ? 0 : 1;
        Runnable check = () -> assertArrayEquals(expected.parts(), Outcome.of(rewritten).parts(),
            () -> compiler + LoopGenerator.source(Long.parseLong(plain.getName().replace("seed", "")), 1));
        if (Warnings.during(() -> Properties.with("jcl.device", "java", check)).isEmpty()) {
            offloaded++;
            if (offloaded % ON_DEVICE_EVERY == 0) {
                Properties.with("jcl.strict", "true", check);
                onDevice += Launch.last().onDevice() ? 1 : 0;
            }
        }
    }
}
