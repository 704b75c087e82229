package reports;

import com.aparapi.Kernel;
import java.util.concurrent.atomic.AtomicBoolean;

/** A kernel that can tell where it ran, without taking the implementation's word for it. */
abstract class Witness extends Kernel {
    private final AtomicBoolean ranInJava = new AtomicBoolean();

    /** Calls of this are left out of device code. */
    @NoCL
    void noteRanInJava() {
        ranInJava.set(true);
    }

    void expectDevice() {
        if (ranInJava.get() || !isRunningCL()) {
            throw new AssertionError("right, but not on a device");
        }
    }

    void expectJava() {
        if (!ranInJava.get() || isRunningCL()) {
            throw new AssertionError("right, but not in Java");
        }
    }
}
