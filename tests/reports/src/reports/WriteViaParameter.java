package reports;

import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;

/** On a device with its own memory, stores made through a method's array parameter come back. */
final class WriteViaParameter implements Runnable {
    static class Subject extends Witness {
        final int[] out = new int[64];

        void store(int[] into, int at) {
            into[at] = at * at + 1;
        }

        @Override
        public void run() {
            noteRanInJava();
            store(out, getGlobalId());
        }
    }

    @Override
    public void run() {
        Device best = Device.best();
        if (best instanceof OpenCLDevice) {
            ((OpenCLDevice) best).setSharedMemory(false);
        }
        Subject k = new Subject();
        k.execute(64);
        for (int g = 0; g < 64; g++) {
            if (k.out[g] != g * g + 1) {
                throw new AssertionError("item " + g + " is " + k.out[g] + ", Java gives " + (g * g + 1));
            }
        }
        k.expectDevice();
    }
}
