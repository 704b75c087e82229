package com.aparapi.internal.shell;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelPreferences;
import com.aparapi.internal.kernel.KernelProfile;

/** Lets a launch use the methods of preferences and profiles that are hidden from programs. */
public abstract class Bookkeeper {
    private static Bookkeeper installed;

    protected Bookkeeper() {
    }

    /** Called as the class {@code KernelManager} is initialised. */
    public static void install(Bookkeeper bookkeeper) {
        installed = bookkeeper;
    }

    public static Bookkeeper get() {
        if (installed == null) {
            // A launch whose mode names Java has had no need of the manager yet.
            KernelManager.instance();
        }
        return installed;
    }

    /** Counts from 0 through the devices that a launch tries, the failed ones included. Null past the last. */
    public abstract Device candidate(KernelPreferences preferences, Kernel kernel, int number);

    public abstract void noteOutcome(KernelPreferences preferences, Device device, boolean hasFailed);

    /** For a launch that began at a {@link System#nanoTime} and has just ended. */
    public abstract void record(KernelProfile profile, Device device, long start, long translationNanos,
        long buildNanos);
}
