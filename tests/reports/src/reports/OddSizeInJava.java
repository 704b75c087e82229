package reports;

import com.aparapi.device.Device;

/** A kernel that ends up in the Java thread pool still runs every item of an odd-sized range. */
final class OddSizeInJava implements Runnable {
    static final int N = 1009;

    static class Subject extends Witness {
        final int[] out = new int[N];

        @Override
        public boolean isAllowDevice(Device device) {
            return device.getType() == Device.TYPE.JTP;
        }

        @Override
        public void run() {
            noteRanInJava();
            out[getGlobalId()] = 2 * getGlobalId() + 1;
        }
    }

    @Override
    public void run() {
        Subject k = new Subject();
        k.execute(N);
        for (int g = 0; g < N; g++) {
            if (k.out[g] != 2 * g + 1) {
                throw new AssertionError("item " + g + " of " + N + " is " + k.out[g] + ", Java gives " + (2 * g + 1));
            }
        }
        k.expectJava();
    }
}
