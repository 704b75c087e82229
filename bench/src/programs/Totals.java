package programs;

import java.util.SplittableRandom;
import jcl.Atomics;
import jcl.Device;

/** 2^26 amounts added up by key. They are multiples of a quarter, so that every order gives the same totals. */
class Totals extends Program {
    final int n = (1 << 26) / SHRINK / SHRINK;
    final int[] key = new int[n];
    final float[] amount = floats(n, 25), totals;

    Totals(int keys) {
        totals = new float[keys];
        SplittableRandom random = new SplittableRandom(26);
        for (int i = 0; i < n; i++) {
            key[i] = random.nextInt(keys);
            amount[i] = (int) (amount[i] * 8 + 4) / 4f;
        }
    }

    @Override
    Object[] arrays() {
        return new Object[] {totals, key, amount};
    }

    @Override
    void run(Device device) {
        device.forEach(totals.length, k -> totals[k] = 0);
        device.forEach(n, i -> Atomics.add(totals, key[i], amount[i]));
    }

    /** One thread is much faster here than many that contend. */
    @Override
    void runInJava() {
        for (int i = 0; i < n; i++) {
            totals[key[i]] += amount[i];
        }
    }
}
