package api;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Map;
import jcl.Batch;
import jcl.Device;
import jcl.Resident;
import org.junit.jupiter.api.Test;
import support.FreshJvm;

class ProfileTest {
    static final class Cell {
        int charge;
    }

    static final class Program {
        public static void main(String[] arguments) {
            Device device = Device.best();
            int[] heights = new int[1000];
            Cell[] cells = new Cell[heights.length];
            Arrays.setAll(cells, i -> new Cell());
            for (int step = 0; step < 3; step++) {
                device.forEach(1000, i -> cells[i].charge += heights[i]);
            }
            try (Resident data = device.keep(heights)) {
                for (int step = 0; step < 5; step++) {
                    data.push(heights);
                    device.forEach(1000, i -> heights[i]++);
                    data.pull(heights, 0, 10);
                }
            }
            Batch batch = device.batch().repeat(2, round -> round.forEach(1000, i -> heights[i]--));
            batch.run();
            batch.run();
            device.forEach(1, i -> heights[i] = (int) System.nanoTime());
            device.forEach(100, i -> heights[i] = i == 3 ? (int) System.nanoTime() : 0);
        }
    }

    private static void assertHasRow(String table, String name, String... cells) {
        String row = name + " at ProfileTest.java:\\d+ +" + String.join(" +", cells);
        assertTrue(table.lines().anyMatch(line -> line.matches(row)), () -> row + " is not in\n" + table);
    }

    @Test
    void theTableHasEachKernelAndTransfer() throws Exception {
        String table = FreshJvm.run(Program.class, Map.of("JCL_PROFILE", "true", "JCL_INTERNAL_FORCE", "copies"));
        String placeAndTimes = ".+ [\\d.]+ +[\\d.]+ +[\\d.]+";
        assertHasRow(table, "lambda", "3", placeAndTimes, "24000", "12000", ".+",
            "keep the Cell objects in .*, 'heights' on the device");
        assertHasRow(table, "lambda", "5", placeAndTimes, "0", "0", ".+", "-");
        assertHasRow(table, "lambda", "4", placeAndTimes, "8000", ".*", "keep 'heights' on the device");
        assertHasRow(table, "push", "5", placeAndTimes, "20000", "0", ".*");
        assertHasRow(table, "pull", "5", placeAndTimes, "0", "200", ".*");
        assertHasRow(table, "close", "1", placeAndTimes, "0", "3960", ".*");
        assertHasRow(table, "lambda", "1", "Java", ".*", "it ran in Java: .*");
        assertHasRow(table, "lambda", "1", ".*", "1 of 100 items ran in Java: .*ProfileTest.java:\\d+: .*");
    }

    @Test
    void objectsGetAdviceAlsoWhereTheDeviceWorksInPlace() throws Exception {
        String table = FreshJvm.run(Program.class, Map.of(), "-Djcl.profile");
        assertHasRow(table, "lambda", "3", ".*", "keep the Cell objects in .*");
    }

    @Test
    void aMistypedNameGetsAWarningAndNoTable() throws Exception {
        String output = FreshJvm.run(Program.class, Map.of(), "-Djcl.profle", "-Djcl.locks=on");
        assertTrue(output.contains("Ignoring the property jcl.profle; jcl's settings are jcl.device, "), output);
        assertFalse(output.contains("jcl profile") || output.contains("property jcl.locks"), output);
    }
}
