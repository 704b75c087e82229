package api;

import static api.Forms.require;

import java.util.Arrays;
import java.util.stream.IntStream;
import jcl.Batch;
import jcl.Device;
import jcl.Parallel;
import jcl.Resident;
import measure.Clock;
import measure.Figures;
import measure.Settings;

/** Times a sum of resident floats beside a copy of them, and the steps of a batch beside separate launches. */
public final class ResidentData {
    private static final int STEPS = 1000;
    private static final int STEP_ITEMS = 1024;

    private ResidentData() {
    }

    public static void main(String[] arguments) {
        System.setProperty("jcl.strict", "true");
        Device device = Device.best();
        sumBesideCopy(device, (1 << 28) / Settings.SHRINK);
        batchBesideLaunches(device);
    }

    private static void sumBesideCopy(Device device, int size) {
        float[] values = new float[size];
        float[] copy = new float[size];
        Arrays.fill(values, 0.5f);
        Resident data = device.keep(values, copy);
        try (data) {
            Forms.compareKept("sum", () -> device.forEach(size, i -> copy[i] = values[i]),
                () -> require(device.sumDouble(size, i -> values[i]) == size * 0.5));
            new Figures("sum").put("bytes", (long) Float.BYTES * size).print();
        }
    }

    private static void batchBesideLaunches(Device device) {
        int[] counts = new int[STEP_ITEMS];
        Parallel.Body step = i -> counts[i]++;
        Runnable launches = () -> IntStream.range(0, STEPS).forEach(i -> device.forEach(STEP_ITEMS, step));
        Forms.compare(Clock.warming(1000), "steps", launches, () -> {
            Batch batch = device.batch();
            IntStream.range(0, STEPS).forEach(i -> batch.forEach(STEP_ITEMS, step));
            batch.submit().join();
        });
        require(counts[0] % STEPS == 0 && counts[STEP_ITEMS - 1] == counts[0]);
    }
}
