package com.aparapi.internal.kernel;

import com.aparapi.IProfileReportObserver;
import com.aparapi.Kernel;
import com.aparapi.ProfileReport;
import com.aparapi.device.Device;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The times of one kernel class on each device that ran it, in milliseconds. They are 0 before any launch. */
public class KernelProfile {
    public static final double MILLION = 1_000_000;

    private final Class<? extends Kernel> kernelClass;
    private final Map<Device, KernelDeviceProfile> profiles = new ConcurrentSkipListMap<>();
    private volatile KernelDeviceProfile last;
    private volatile IProfileReportObserver observer;

    public KernelProfile(Class<? extends Kernel> kernelClass) {
        this.kernelClass = kernelClass;
    }

    public double getLastExecutionTime() {
        ProfileReport report = latestReport();
        return report == null ? 0 : report.getExecutionTime();
    }

    public double getLastConversionTime() {
        ProfileReport report = latestReport();
        return report == null ? 0 : report.getConversionTime();
    }

    /** Of all launches on the device that was used last. */
    public double getAccumulatedTotalTime() {
        return last == null ? 0 : last.getCumulativeElapsedTimeAllGlobal() / MILLION;
    }

    public KernelDeviceProfile getLastDeviceProfile() {
        return last;
    }

    /** Null if the class has not run there. */
    public KernelDeviceProfile getDeviceProfile(Device device) {
        return profiles.get(device);
    }

    public Collection<Device> getDevices() {
        return new ArrayList<>(profiles.keySet());
    }

    public Collection<KernelDeviceProfile> getDeviceProfiles() {
        return new ArrayList<>(profiles.values());
    }

    public IProfileReportObserver getReportObserver() {
        return observer;
    }

    public void setReportObserver(IProfileReportObserver reportObserver) {
        observer = reportObserver;
    }

    void record(Device device, long start, long translationNanos, long buildNanos) {
        KernelDeviceProfile profile = last;
        if (profile == null || !profile.device().equals(device)) {
            profiles.putIfAbsent(device, new KernelDeviceProfile(this, kernelClass, device));
            profile = profiles.get(device);
            last = profile;
        }
        profile.record(start, translationNanos, buildNanos);
    }

    private ProfileReport latestReport() {
        return last == null ? null : last.latestReport();
    }
}
