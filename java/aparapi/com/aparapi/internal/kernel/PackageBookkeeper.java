package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.internal.shell.Bookkeeper;

/** The one {@link Bookkeeper}, which must live in this package. */
final class PackageBookkeeper extends Bookkeeper {
    @Override
    public Device candidate(KernelPreferences preferences, Kernel kernel, int number) {
        return preferences.candidate(kernel, number);
    }

    @Override
    public void noteOutcome(KernelPreferences preferences, Device device, boolean hasFailed) {
        preferences.noteOutcome(device, hasFailed);
    }

    @Override
    public void record(KernelProfile profile, Device device, long start, long translationNanos, long buildNanos) {
        profile.record(device, start, translationNanos, buildNanos);
    }
}
