package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.internal.kernel.KernelProfile;
import com.aparapi.internal.kernel.ProfilingEvent;
import java.util.List;

/** How long each stage of one launch took, in milliseconds. Stages are numbered as {@link ProfilingEvent}s. */
public final class ProfileReport {
    private static final List<String> STAGES = List.of(ProfilingEvent.getStagesNames());

    private final long threadId;
    private final Class<? extends Kernel> kernelClass;
    private final Device device;
    private final long[] stageEnds = new long[STAGES.size()];
    private long reportId;

    public ProfileReport(long threadId, Class<? extends Kernel> kernelClass, Device device) {
        this.threadId = threadId;
        this.kernelClass = kernelClass;
        this.device = device;
    }

    /** Takes the nanosecond at which each stage ended. */
    public void setProfileReport(long id, long[] times) {
        reportId = id;
        System.arraycopy(times, 0, stageEnds, 0, stageEnds.length);
    }

    public long getReportId() {
        return reportId;
    }

    public long getThreadId() {
        return threadId;
    }

    public Class<? extends Kernel> getKernelClass() {
        return kernelClass;
    }

    public Device getDevice() {
        return device;
    }

    public List<String> getStageNames() {
        return STAGES;
    }

    public int getNumberOfStages() {
        return STAGES.size();
    }

    public String getStageName(int stage) {
        return STAGES.get(stage);
    }

    public double getElapsedTime(int stage) {
        return stage == 0 ? 0 : getElapsedTime(stage - 1, stage);
    }

    public double getElapsedTime(int from, int to) {
        return (stageEnds[to] - stageEnds[from]) / KernelProfile.MILLION;
    }

    /** The whole launch, conversion included. */
    public double getExecutionTime() {
        return getElapsedTime(ProfilingEvent.START.ordinal(), ProfilingEvent.EXECUTED.ordinal());
    }

    /** Translating and building. */
    public double getConversionTime() {
        return getElapsedTime(ProfilingEvent.START.ordinal(), ProfilingEvent.OPENCL_COMPILED.ordinal());
    }

    @Override
    public ProfileReport clone() {
        ProfileReport copy = new ProfileReport(threadId, kernelClass, device);
        copy.setProfileReport(reportId, stageEnds);
        return copy;
    }
}
