package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelPreferences;
import com.aparapi.internal.kernel.KernelProfile;
import com.aparapi.internal.shell.Bookkeeper;
import java.util.List;
import java.util.stream.Collectors;
import jcl.internal.aparapi.PerClass;
import jcl.internal.aparapi.VisibleDevices;
import jcl.internal.base.Refusal;
import jcl.internal.engine.LaunchPath;
import jcl.internal.engine.LaunchReport;
import jcl.internal.resident.Loan;
import jcl.internal.runtime.Build;

/** Sends the launches of one kernel to the first device that can run them. Its callers hold the kernel's lock. */
final class Dispatcher {
    static final String DEFAULT_ENTRY = "run";

    private final Kernel kernel;
    private final ExecutionModes modes;
    private final Progress progress = new Progress();
    private final DeviceLaunch openCl;
    /** Made at the first launch, which most clones never have, and anew for a launch from inside another. */
    private ShellPath path;
    private volatile LastLaunch last;
    /** The range that {@code execute(int)} is about to run, whose groups the program has had no say in. */
    private Range ownRange;
    /** The last such range that the program has not seen. It is kept so that a repeated launch allocates nothing. */
    private Range spareRange;
    private Device spareRangeDevice;
    private int spareRangeLimit;
    private Execution lastExecution;
    private boolean cleansUpArrays;

    private record LastLaunch(Device device, Kernel.EXECUTION_MODE mode) {
    }

    Dispatcher(Kernel kernel) {
        this(kernel, new ExecutionModes());
    }

    private Dispatcher(Kernel kernel, ExecutionModes modes) {
        this.kernel = kernel;
        this.modes = modes;
        openCl = new DeviceLaunch(kernel);
    }

    Dispatcher copyFor(Kernel clone) {
        Dispatcher copy = new Dispatcher(clone, modes.copy());
        copy.openCl.explicitMode().set(openCl.explicitMode().isOn());
        copy.cleansUpArrays = cleansUpArrays;
        return copy;
    }

    ExecutionModes modes() {
        return modes;
    }

    Progress progress() {
        return progress;
    }

    ExplicitMode explicitMode() {
        return openCl.explicitMode();
    }

    KernelProfile profile() {
        return KernelManager.instance().getProfile(kernel.getClass());
    }

    boolean cleansUpArrays() {
        return cleansUpArrays;
    }

    void setCleansUpArrays(boolean isAutomatic) {
        cleansUpArrays = isAutomatic;
    }

    void cleanUpArrays() {
        openCl.cleanUpArrays();
    }

    /** The range for {@code execute(int)}. */
    Range rangeFor(int size) {
        if (KernelFields.of(kernel).seesOwnRanges()) {
            return kernel.createRange(size);
        }
        Device device = limitingDevice();
        int limit = device instanceof OpenCLDevice
            ? Math.min(device.getMaxWorkGroupSize(), device.getMaxWorkItemSize()[0]) : 0;
        if (spareRange == null || spareRange.getGlobalSize(0) != size || spareRangeDevice != device
            || spareRangeLimit != limit) {
            spareRange = Range.create(device, size);
            spareRangeDevice = device;
            spareRangeLimit = limit;
        }
        ownRange = spareRange;
        return ownRange;
    }

    Range createRange(int size) {
        ownRange = Range.create(limitingDevice(), size);
        return ownRange;
    }

    private Device limitingDevice() {
        return modes.isAutomatic() ? targetDevice() : null;
    }

    Device targetDevice() {
        Device device = modes.isAutomatic() ? preferences().getPreferredDevice(kernel) : deviceOfMode(null);
        return device == null ? JavaDevice.THREAD_POOL : device;
    }

    Device runningDevice() {
        LastLaunch launch = last;
        return launch != null && launch.mode() == modes.current() ? launch.device() : targetDevice();
    }

    /** The mode, unless that is automatic and has had a launch: then the one that names where the launch ran. */
    Kernel.EXECUTION_MODE modeOfLastPlace() {
        LastLaunch launch = last;
        if (!modes.isAutomatic() || launch == null || launch.mode() != modes.current()) {
            return modes.current();
        }
        return switch (launch.device().getType()) {
            case ALT, UNKNOWN -> Kernel.EXECUTION_MODE.JTP;
            default -> Kernel.EXECUTION_MODE.valueOf(launch.device().getType().name());
        };
    }

    void execute(String entry, Range range, int passes) {
        Execution execution = lastExecution;
        if (execution == null || execution.range() != range || execution.passes() != passes
            || !entry.equals(execution.entry())) {
            ItemLoop loop = entry.equals(DEFAULT_ENTRY) ? null : ItemLoop.of(kernel.getClass(), entry);
            execution = new Execution(entry, loop, range, passes, range == ownRange);
            lastExecution = execution;
        }
        execute(execution);
    }

    void execute(Kernel.Entry entry, Range range) {
        execute(new Execution(null, ItemLoop.of(copy -> entry.run()), range, 1, true));
    }

    /** A Java device needs nothing built, and has no limits to tell of. */
    Build compile(String entry, Device device) throws CompileFailedException {
        if (device == null) {
            throw new CompileFailedException("the device is null, as firstGPU() and its like are on a machine that "
                    + "has no such device");
        } else if (device instanceof OpenCLDevice openClDevice) {
            return openCl.compile(entry, openClDevice, profile());
        }
        return new Build("", "", device.getMaxWorkGroupSize(), 1, 0, 0);
    }

    String describe() {
        String name = PerClass.shortName(kernel.getClass());
        if (!modes.isAutomatic()) {
            return name + ", " + modes;
        }
        return preferences().getPreferredDevices(kernel).stream().map(Device::getShortDescription)
                .collect(Collectors.joining("|", name + ", devices={", "}"));
    }

    private void execute(Execution execution) {
        execution.check();
        if (execution.isEmpty()) {
            return;
        }
        if (path == null || path.isInUse()) {
            path = new ShellPath();
        }
        progress.begin();
        try {
            Device device = path.launch(execution);
            if (Config.enableExecutionModeReporting) {
                System.out.println("execution complete on " + device.getShortDescription() + ": " + kernel);
            }
        } finally {
            progress.end();
        }
        if (cleansUpArrays) {
            // The program has had no chance to get its results.
            explicitMode().handToJava();
            kernel.cleanUpArrays();
        }
    }

    /** Null if the machine has no such device. */
    private Device deviceOfMode(Device ofRange) {
        Kernel.EXECUTION_MODE mode = modes.current();
        if (!mode.isOpenCL()) {
            return mode == Kernel.EXECUTION_MODE.SEQ ? JavaDevice.SEQUENTIAL : JavaDevice.THREAD_POOL;
        }
        if (ofRange != null) {
            return ofRange;
        }
        Device.TYPE type = Device.TYPE.valueOf(mode.name());
        KernelPreferences preferences = preferences();
        Device candidate = Bookkeeper.get().candidate(preferences, kernel, 0);
        for (int next = 1; candidate != null; next++) {
            if (candidate.getType() == type) {
                return candidate;
            }
            candidate = Bookkeeper.get().candidate(preferences, kernel, next);
        }
        List<OpenCLDevice> devices = OpenCLDevice.listDevices(type);
        return devices.isEmpty() ? null : devices.get(0);
    }

    /** A program that lists further modes expects some to be missing. */
    private void warnOfMissingDevice() {
        if (!modes.hasNext()) {
            Logging.fallingBack(kernel, "its execution mode is " + modes.current() + ", and "
                    + (VisibleDevices.problem() == null ? "there is no OpenCL device of that type; "
                    + "AUTO would use the best one there is" : VisibleDevices.problem()));
        }
    }

    private KernelPreferences preferences() {
        return KernelManager.instance().getPreferences(kernel);
    }

    /**
     * Offers a launch to devices in Aparapi's order: those of the execution modes, and once the mode is automatic, the
     * range's own device, the preferred ones, and the thread pool. The first Java device among them ends the search.
     */
    private final class ShellPath extends LaunchPath<OpenCLDevice> {
        private final LaunchReport report = new LaunchReport("the execution mode or the preferred devices name it");
        /** Null between launches. */
        private Execution execution;
        /** The device that is being tried. */
        private Device current;
        /** Null as long as an execution mode names the device. */
        private KernelPreferences preferences;
        private Device ofRange;
        private int nextPreferred;
        private long javaStart;

        boolean isInUse() {
            return execution != null;
        }

        /** Gives the device that ran it. */
        Device launch(Execution toRun) {
            execution = toRun;
            preferences = null;
            report.restart();
            try {
                run(kernel.getClass(), execution.itemCount(), report);
                return current;
            } finally {
                execution = null;
            }
        }

        @Override
        protected OpenCLDevice firstDevice() {
            while (!modes.isAutomatic()) {
                Device device = deviceOfMode(execution.range().getDevice());
                if (device != null) {
                    return moveTo(device);
                }
                warnOfMissingDevice();
                modes.fallBack();
            }
            preferences = preferences();
            nextPreferred = 0;
            // The range of execute(int) has a device only to take its limits from.
            ofRange = execution.isAnyShape() ? null : execution.range().getDevice();
            // This looks for devices, so it comes before asking whether there are any.
            Device preferred = nextPreferredDevice();
            if (VisibleDevices.problem() != null) {
                Logging.noDevice(VisibleDevices.problem());
            }
            nextPreferred = ofRange == null ? nextPreferred : 0;
            return moveTo(ofRange == null ? preferred : ofRange);
        }

        @Override
        protected OpenCLDevice nextDevice() {
            if (preferences == null) {
                modes.fallBack();
                return firstDevice();
            }
            Bookkeeper.get().noteOutcome(preferences, current, true);
            return moveTo(nextPreferredDevice());
        }

        @Override
        protected Refusal runOnDevice(OpenCLDevice device) {
            return openCl.run(device, execution, progress, profile(), report);
        }

        @Override
        protected Loan handToJava() {
            javaStart = System.nanoTime();
            explicitMode().handToJava();
            return Loan.toUnknownCode(kernel);
        }

        @Override
        protected void runInJava() {
            JavaPasses.run(kernel, current.getType(), execution, progress);
        }

        @Override
        protected void afterRun() {
            if (!(current instanceof OpenCLDevice)) {
                Bookkeeper.get().record(profile(), current, javaStart, 0, 0);
            }
            if (preferences != null) {
                Bookkeeper.get().noteOutcome(preferences, current, false);
            }
        }

        @Override
        protected void announce(Class<?> code, Refusal refusal) {
            Logging.fallingBack(kernel, refusal);
        }

        private Device nextPreferredDevice() {
            Device device;
            do {
                device = Bookkeeper.get().candidate(preferences, kernel, nextPreferred++);
            } while (device != null && device.equals(ofRange));
            return device == null ? JavaDevice.THREAD_POOL : device;
        }

        /** Gives null for a Java device. */
        private OpenCLDevice moveTo(Device device) {
            current = device;
            LastLaunch before = last;
            if (before == null || before.device() != device || before.mode() != modes.current()) {
                last = new LastLaunch(device, modes.current());
            }
            return device instanceof OpenCLDevice openClDevice ? openClDevice : null;
        }
    }
}
