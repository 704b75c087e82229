package jcl.internal.engine;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Queue;
import jcl.Device;
import jcl.internal.base.Refusal;
import jcl.internal.observe.Log;
import jcl.internal.observe.Profile;
import jcl.internal.runtime.Build;
import jcl.internal.runtime.DeviceException;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.runtime.QueuedLaunch;

/** The record of one launch. It refers to none of the user's objects, and builds its text only when asked. */
public final class LaunchReport implements Profile.Details {
    private long start = System.nanoTime();
    private AbstractDevice usedDevice = AbstractDevice.JAVA;
    private String reason;
    private Refusal refusal;
    /** What placement expected here and at the runner-up; 0 if it did not choose. */
    private double expectedNanos;
    private String rival;
    private double rivalNanos;
    private String remark;
    /** The step of a batch in whose launch this one ran, or -1. */
    private int fusedWith = -1;
    private boolean isSecondStage;
    private double work;
    private double floatWork;
    private double doubleWork;
    private long bytesUp;
    private long bytesDown;
    private long totalNanos;
    private long compileNanos;
    private long transferNanos;
    /** Null unless the call returned before the kernels had run. */
    private QueuedLaunch queued;
    /** Those of the added launches whose time is not in the total yet; null if none was added. */
    private Queue<QueuedLaunch> alsoQueued;
    private Build build;
    private long itemsInJava;
    private Refusal handBack;
    private int slices;
    private int deviceCount;

    public LaunchReport(String reason) {
        this.reason = reason;
    }

    /** Begins the record of another launch. It is for a shell, whose reports no user gets to keep. */
    public void restart() {
        start = System.nanoTime();
        usedDevice = AbstractDevice.JAVA;
        refusal = null;
        remark = null;
        bytesUp = 0;
        bytesDown = 0;
        compileNanos = 0;
        transferNanos = 0;
        queued = null;
        build = null;
        slices = 0;
        deviceCount = 0;
    }

    /** For code that is refused before any launch, and that its caller runs instead. */
    public static LaunchReport ofRefusal(Refusal refusal) {
        LaunchReport report = new LaunchReport("");
        report.refused(refusal);
        report.end();
        return report;
    }

    void because(String why) {
        reason = why;
    }

    void expect(double nanos, String runnerUp, double runnerUpNanos) {
        expectedNanos = nanos;
        rival = runnerUp;
        rivalNanos = runnerUpNanos;
    }

    void refused(Refusal why) {
        refusal = why;
    }

    void ranOn(NativeDevice device, LaunchRequest request) {
        deviceCount = request.devicesUsed();
        usedDevice = deviceCount == 1 && device.devices().size() > 1 ? Devices.of(device.first()) : device;
        refusal = null;
        remark = request.reason();
        work += request.work();
        floatWork += request.floatWork();
        doubleWork += request.doubleWork();
        bytesUp += request.bytesUp();
        bytesDown += request.bytesDown();
        transferNanos += request.transferNanos();
        compileNanos += request.buildNanos();
        queued = request.queued();
        build = request.build();
        slices = request.slices();
    }

    void handedBack(long count, Refusal why) {
        itemsInJava = count;
        handBack = why;
    }

    /** Adds the bytes and times of another launch, whose report is then of no more use. Gives this. */
    LaunchReport add(LaunchReport other) {
        work += other.work;
        floatWork += other.floatWork;
        doubleWork += other.doubleWork;
        bytesUp += other.bytesUp;
        bytesDown += other.bytesDown;
        itemsInJava += other.itemsInJava;
        handBack = handBack == null ? other.handBack : handBack;
        totalNanos += other.totalNanos;
        compileNanos += other.compileNanos;
        transferNanos += other.transferNanos;
        alsoQueued = alsoQueued != null ? alsoQueued : other.alsoQueued != null ? other.alsoQueued : new ArrayDeque<>();
        if (other.queued != null) {
            alsoQueued.add(other.queued);
        }
        while (alsoQueued.size() > 1 && alsoQueued.peek().knownNanos() >= 0) {
            totalNanos += alsoQueued.remove().knownNanos();
        }
        return this;
    }

    /** The report of a step that ran inside this launch, which has all the bytes and times. */
    LaunchReport forStepFusedWith(int step) {
        LaunchReport part = new LaunchReport(reason);
        part.fusedWith = step;
        part.usedDevice = usedDevice;
        part.deviceCount = deviceCount;
        part.build = build;
        part.slices = slices;
        return part;
    }

    /** For time that was spent on this launch before its report began. */
    void addEarlierCompileNanos(long nanos) {
        compileNanos += nanos;
        totalNanos += nanos;
    }

    /** For a call that has gone on, and has waited for this launch since. */
    void endLater() {
        queued = null;
        end();
    }

    void addCompileNanos(long nanos) {
        compileNanos += nanos;
    }

    void addBytesUp(long bytes) {
        bytesUp += bytes;
    }

    void addBytesDown(long bytes) {
        bytesDown += bytes;
    }

    void end() {
        totalNanos = System.nanoTime() - start;
    }

    /** The time since the call began, less that of compiling. */
    long runNanosSoFar() {
        return System.nanoTime() - start - compileNanos;
    }

    double floatWork() {
        return floatWork;
    }

    double doubleWork() {
        return doubleWork;
    }

    /** A rough count of the operations that a device has run. */
    double work() {
        return work;
    }

    /** The variant that ran; null in Java. */
    public Build build() {
        return build;
    }

    /** Whether the launch was only queued, and not waited for. */
    public boolean wasQueued() {
        return queued != null;
    }

    /** How many slices the range was cut into; 0 in Java. */
    public int slices() {
        return slices;
    }

    @Override
    public boolean onDevice() {
        return usedDevice != AbstractDevice.JAVA;
    }

    @Override
    public long itemsInJava() {
        return itemsInJava;
    }

    @Override
    public Device device() {
        return usedDevice;
    }

    @Override
    public String reason() {
        if (refusal != null) {
            return Log.describe(refusal);
        }
        StringBuilder text = new StringBuilder(reason);
        if (fusedWith >= 0) {
            text.append(", and it is fused with step ").append(fusedWith);
        }
        if (rival != null) {
            text.append(": about ").append(time(expectedNanos)).append(", against ").append(time(rivalNanos))
                .append(" for ").append(rival);
        }
        return remark == null ? text.toString() : text + "; " + remark;
    }

    @Override
    public long bytesUp() {
        return bytesUp;
    }

    @Override
    public long bytesDown() {
        return bytesDown;
    }

    @Override
    public Duration totalTime() {
        return Duration.ofNanos(totalNanos + awaitKernelNanos());
    }

    private long awaitKernelNanos() {
        try {
            return (queued == null ? 0 : queued.awaitNanos())
                + (alsoQueued == null ? 0 : alsoQueued.stream().mapToLong(QueuedLaunch::awaitNanos).sum());
        } catch (DeviceException problem) {
            throw Launcher.failure(usedDevice, problem.getMessage());
        }
    }

    @Override
    public Duration compileTime() {
        return Duration.ofNanos(compileNanos);
    }

    @Override
    public Duration transferTime() {
        return Duration.ofNanos(transferNanos);
    }

    @Override
    public String source() {
        return build == null ? "" : build.source();
    }

    @Override
    public int deviceCount() {
        return deviceCount;
    }

    @Override
    public String toString() {
        String moved = onDevice() ? ", " + bytesUp + " bytes up, " + bytesDown + " down" : "";
        String handedBack = itemsInJava == 0 ? "" : ", " + itemsInJava + " items in Java";
        return usedDevice + ", " + time(totalTime().toNanos()) + moved + rewrites() + handedBack + " (" + reason()
            + ")";
    }

    @Override
    public boolean wasRefused() {
        return refusal != null;
    }

    @Override
    public Refusal handBack() {
        return handBack;
    }

    @Override
    public boolean isSecondStage() {
        return isSecondStage;
    }

    /** Says that the launch combines the results of a reduction. Gives this. */
    LaunchReport asSecondStage() {
        isSecondStage = true;
        return this;
    }

    @Override
    public String rewrites() {
        if (build == null) {
            return "";
        }
        return build.rewrites() + (slices > 1 ? ", " + slices + " slices" : "");
    }

    private static String time(double nanos) {
        return nanos < 1e6 ? String.format(Locale.ROOT, "%.1f us", nanos / 1e3)
            : String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
    }
}
