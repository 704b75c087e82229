package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.IProfileReportObserver;
import com.aparapi.Kernel;
import com.aparapi.ProfileReport;
import com.aparapi.device.Device;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.IntToDoubleFunction;

/**
 * The times of one kernel class on one device, for each thread and for all of them. They are in milliseconds, but
 * for the two sums over all stages, which are in nanoseconds.
 */
public class KernelDeviceProfile {
    private static final ProfilingEvent[] EVENTS = ProfilingEvent.values();

    private final KernelProfile parent;
    private final Class<? extends Kernel> kernelClass;
    private final Device device;
    /** Not a ThreadLocal, whose values would keep the kernel's class alive for as long as the thread. */
    private final Map<Thread, ThreadTimes> threads = new WeakHashMap<>();
    private final long[] totals = new long[EVENTS.length];
    private long launches;
    private ThreadTimes last;

    public KernelDeviceProfile(KernelProfile parent, Class<? extends Kernel> kernelClass, Device device) {
        this.parent = parent;
        this.kernelClass = kernelClass;
        this.device = device;
    }

    /** As in {@code com.amd.aparapi}, like the four methods that name no thread. */
    public KernelDeviceProfile(Class<? extends Kernel> kernelClass, Device device) {
        this(new KernelProfile(kernelClass), kernelClass, device);
    }

    /** Notes that a stage of the calling thread's launch ends now. */
    public void onEvent(ProfilingEvent event) {
        ThreadTimes times = ownTimes();
        Arrays.fill(times.stageEnds, event.ordinal(), EVENTS.length, System.nanoTime());
        if (event == ProfilingEvent.EXECUTED) {
            finish(times);
        }
    }

    public double getElapsedTimeCurrentThread(int stage) {
        return ownTimes().report.getElapsedTime(stage);
    }

    public double getElapsedTimeCurrentThread(int from, int to) {
        return ownTimes().report.getElapsedTime(from, to);
    }

    public synchronized double getElapsedTimeLastThread(int stage) {
        return last == null ? 0 : last.report.getElapsedTime(stage);
    }

    public synchronized double getElapsedTimeLastThread(int from, int to) {
        return last == null ? 0 : last.report.getElapsedTime(from, to);
    }

    /** Null if this thread has made no launch. */
    public WeakReference<ProfileReport> getReportCurrentThread() {
        ThreadTimes times = ownTimes();
        return times.report.getReportId() == 0 ? null : times.reference;
    }

    /** Null before any launch, and while an observer receives the reports. */
    public synchronized WeakReference<ProfileReport> getReportLastThread() {
        return last == null || parent.getReportObserver() != null ? null : last.reference;
    }

    public double getCumulativeElapsedTimeCurrrentThread(ProfilingEvent stage) {
        return ownTimes().totals[stage.ordinal()] / KernelProfile.MILLION;
    }

    public double getCumulativeElapsedTimeAllCurrentThread() {
        return Arrays.stream(ownTimes().totals).sum();
    }

    public synchronized double getCumulativeElapsedTimeGlobal(ProfilingEvent stage) {
        return totals[stage.ordinal()] / KernelProfile.MILLION;
    }

    public synchronized double getCumulativeElapsedTimeAllGlobal() {
        return Arrays.stream(totals).sum();
    }

    public double getLastElapsedTime(ProfilingEvent stage) {
        return getElapsedTimeLastThread(stage.ordinal());
    }

    public double getLastElapsedTime(ProfilingEvent from, ProfilingEvent to) {
        return getElapsedTimeLastThread(from.ordinal(), to.ordinal());
    }

    public double getCumulativeElapsedTime(ProfilingEvent stage) {
        return getCumulativeElapsedTimeGlobal(stage);
    }

    public double getCumulativeElapsedTimeAll() {
        return getCumulativeElapsedTimeAllGlobal();
    }

    public static String getTableHeader() {
        StringBuilder header = new StringBuilder(String.format("%-21s%-8s", "Device", "Count"));
        for (int stage = 1; stage < EVENTS.length; stage++) {
            header.append(String.format("%18s", EVENTS[stage]));
        }
        return header.append("  Total").toString();
    }

    public synchronized String getLastAsTableRow() {
        return row(this::getElapsedTimeLastThread);
    }

    public synchronized String getCumulativeAsTableRow() {
        return row(stage -> getCumulativeElapsedTimeGlobal(EVENTS[stage]));
    }

    public synchronized String getAverageAsTableRow() {
        return row(stage -> getCumulativeElapsedTimeGlobal(EVENTS[stage]) / Math.max(launches, 1));
    }

    @Override
    public String toString() {
        return "KernelDeviceProfile{" + kernelClass + ", " + device.getShortDescription() + "}";
    }

    Device device() {
        return device;
    }

    void record(long start, long translationNanos, long buildNanos) {
        ThreadTimes times = ownTimes();
        long[] ends = times.stageEnds;
        ends[ProfilingEvent.START.ordinal()] = start;
        ends[ProfilingEvent.CLASS_MODEL_BUILT.ordinal()] = start;
        ends[ProfilingEvent.INIT_JNI.ordinal()] = start;
        ends[ProfilingEvent.OPENCL_GENERATED.ordinal()] = start + translationNanos;
        ends[ProfilingEvent.OPENCL_COMPILED.ordinal()] = start + translationNanos + buildNanos;
        ends[ProfilingEvent.PREPARE_EXECUTE.ordinal()] = start + translationNanos + buildNanos;
        ends[ProfilingEvent.EXECUTED.ordinal()] = System.nanoTime();
        finish(times);
    }

    /** The calling thread's if it has one, so that threads which share a class each read their own times. */
    synchronized ProfileReport latestReport() {
        ThreadTimes times = threads.get(Thread.currentThread());
        if (times == null || times.report.getReportId() == 0) {
            times = last;
        }
        return times == null ? null : times.report;
    }

    private void finish(ThreadTimes times) {
        synchronized (this) {
            for (int stage = 1; stage < EVENTS.length; stage++) {
                long elapsed = times.stageEnds[stage] - times.stageEnds[stage - 1];
                times.totals[stage] += elapsed;
                totals[stage] += elapsed;
            }
            times.report.setProfileReport(times.report.getReportId() + 1, times.stageEnds);
            launches++;
            last = times;
        }
        if (Config.dumpProfileOnExecution) {
            System.out.println(this + "\n" + getTableHeader() + "\n" + getLastAsTableRow());
        }
        IProfileReportObserver observer = parent.getReportObserver();
        if (observer != null) {
            observer.receiveReport(kernelClass, device, times.reference);
        }
    }

    private synchronized ThreadTimes ownTimes() {
        Thread thread = Thread.currentThread();
        ThreadTimes times = last != null && last.owner.refersTo(thread) ? last : threads.get(thread);
        if (times == null) {
            times = new ThreadTimes(thread);
            threads.put(thread, times);
        }
        return times;
    }

    private String row(IntToDoubleFunction millis) {
        StringBuilder row = new StringBuilder(String.format("%-21.20s%-8d", device.getShortDescription(), launches));
        double total = 0;
        for (int stage = 1; stage < EVENTS.length; stage++) {
            total += millis.applyAsDouble(stage);
            row.append(String.format(Locale.ROOT, "%,18.3f", millis.applyAsDouble(stage)));
        }
        return row.append(String.format(Locale.ROOT, "  %,.3f", total)).toString();
    }

    private final class ThreadTimes {
        final long[] stageEnds = new long[EVENTS.length];
        final long[] totals = new long[EVENTS.length];
        final WeakReference<Thread> owner;
        final ProfileReport report;
        final WeakReference<ProfileReport> reference;

        @SuppressWarnings("deprecation") // Its successor, threadId, came with Java 19.
        ThreadTimes(Thread thread) {
            owner = new WeakReference<>(thread);
            report = new ProfileReport(thread.getId(), kernelClass, device);
            reference = new WeakReference<>(report);
        }
    }
}
