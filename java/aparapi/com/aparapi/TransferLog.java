package com.aparapi;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcl.internal.base.IdentitySets;
import jcl.internal.engine.LaunchReport;
import jcl.internal.engine.Launcher;
import jcl.internal.runtime.DeviceException;
import jcl.internal.runtime.Elements;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.Residency;

/** Times the latest explicit launch and the transfers around it, by the host's clock. */
final class TransferLog {
    private final List<ProfileInfo> entries = new ArrayList<>();
    /** The arrays of the latest launch that have not been put since. */
    private final Set<Object> onDevice = IdentitySets.create();
    private Map<Object, String> names = new IdentityHashMap<>();

    synchronized List<ProfileInfo> entries() {
        return new ArrayList<>(entries);
    }

    synchronized void notePut(Object array) {
        onDevice.remove(array);
    }

    synchronized void noteGet(Object array, long start) {
        if (names.containsKey(array)) {
            add(names.get(array), ProfileInfo.TYPE.R, start);
        }
    }

    synchronized void forgetArrays() {
        onDevice.clear();
        names.clear();
    }

    /** Uploads the arrays one by one ahead of the launch, so that each gets a time of its own. */
    synchronized boolean launch(Launcher launcher, LaunchReport report, LaunchRequest request, Residency residency,
        Kernel kernel) {
        entries.clear();
        names = KernelFields.of(kernel).namedArrays(kernel, launcher.binding().specialization().arrayFields());
        Object[] arrays = names.keySet().stream().filter(Elements::canKeep).toArray();
        residency.keep(arrays);
        try {
            for (Object array : arrays) {
                if (!onDevice.contains(array)) {
                    upload(residency, array);
                }
            }
            onDevice.clear();
            onDevice.addAll(names.keySet());
            long start = System.nanoTime();
            boolean hasRun = launcher.launch(report);
            add(null, ProfileInfo.TYPE.X, start + request.buildNanos());
            return hasRun;
        } finally {
            residency.release(arrays);
        }
    }

    /** An array that is new to a field may be a row, or hold rows, that the device has written. */
    private void upload(Residency residency, Object array) {
        // The failure of an earlier launch must not pass for that of the upload.
        residency.await();
        long start = System.nanoTime();
        try {
            residency.pushStale(array);
            add(names.get(array), ProfileInfo.TYPE.W, start);
        } catch (DeviceException refused) {
            // The launch tries again, and knows whether Java can take over.
            return;
        }
    }

    private void add(String label, ProfileInfo.TYPE type, long start) {
        entries.add(new ProfileInfo(label, type.ordinal(), start, System.nanoTime(), start, start));
    }
}
