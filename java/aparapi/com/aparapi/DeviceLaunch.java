package com.aparapi;

import com.aparapi.device.OpenCLDevice;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.internal.kernel.KernelProfile;
import com.aparapi.internal.shell.Bookkeeper;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import jcl.internal.aparapi.VisibleDevices;
import jcl.internal.base.Refusal;
import jcl.internal.engine.LaunchReport;
import jcl.internal.engine.Launcher;
import jcl.internal.engine.NativeDevice;
import jcl.internal.fallback.ItemFault;
import jcl.internal.guard.OwnFields;
import jcl.internal.observe.Log;
import jcl.internal.runtime.Build;
import jcl.internal.runtime.LaunchRequest;
import jcl.internal.translation.Specialization;

/** Takes one kernel to OpenCL devices. */
final class DeviceLaunch {
    /** So many items that few checks can be proven away, so that a build needs as much as any launch will. */
    private static final jcl.Range ANY_RANGE = jcl.Range.of(1 << 30).groupSize(1);
    private static final Refusal ENTRY_REFUSAL = Refusal.of("a Kernel.Entry is not translated",
            "make its body a method of the kernel, and give the method's name to execute");

    private final Kernel kernel;
    private final ExplicitMode explicitMode = new ExplicitMode();
    /** That of the latest launch, or null. */
    private Specialization specialization;
    /** Why the kernel's clone keeps that specialization off devices, or null. */
    private Refusal scratchRefusal;
    private OpenCLDevice lastDevice;
    private NativeDevice nativeDevice;
    private jcl.Range items = ANY_RANGE;

    DeviceLaunch(Kernel kernel) {
        this.kernel = kernel;
    }

    ExplicitMode explicitMode() {
        return explicitMode;
    }

    /** Null if the device ran it. Otherwise nothing has changed. */
    Refusal run(OpenCLDevice device, Execution execution, Progress progress, KernelProfile profile,
        LaunchReport report) {
        if (execution.entry() == null) {
            return ENTRY_REFUSAL;
        }
        long start = System.nanoTime();
        if (device != lastDevice) {
            moveTo(device);
        }
        long translationNanos;
        long buildNanos;
        try (Launcher launcher = Launcher.acquire()) {
            if (!launcher.bind(kernel, execution.entry(), OwnFields.PRIVATE)) {
                return launcher.refusal();
            }
            if (specialization != launcher.binding().specialization()) {
                scratchRefusal = ClonedScratch.refusal(kernel, execution, launcher.binding());
                specialization = launcher.binding().specialization();
            }
            if (scratchRefusal != null) {
                return scratchRefusal;
            }
            translationNanos = launcher.translationNanos();
            if (specialization.seesGroup() && !GroupShapes.canRun(execution.range())) {
                return refuseGroups(execution.range());
            }
            LaunchRequest request = launch(launcher, report, execution, progress);
            if (request == null) {
                return launcher.refusal();
            }
            buildNanos = request.buildNanos();
            showIfNew(request);
        } catch (ItemFault fault) {
            throw Failures.of(fault.getCause(), execution.range(), fault.pass(), fault.globalId());
        }
        Bookkeeper.get().record(profile, device, start, translationNanos, buildNanos);
        return null;
    }

    private void moveTo(OpenCLDevice device) {
        nativeDevice = nativeDeviceOf(device);
        nativeDevice.first().openInBackground();
        lastDevice = device;
    }

    /** It counts in the profile as a launch does, unless this kernel was ready for the device already. */
    Build compile(String entry, OpenCLDevice device, KernelProfile profile) throws CompileFailedException {
        long start = System.nanoTime();
        long translationNanos;
        long buildNanos;
        Build build;
        try (Launcher launcher = Launcher.acquire()) {
            if (!launcher.bind(kernel, entry, OwnFields.PRIVATE)) {
                throw new CompileFailedException(Log.describe(launcher.refusal()));
            }
            translationNanos = launcher.translationNanos();
            LaunchRequest request = launcher.prepare(nativeDeviceOf(device), ANY_RANGE);
            if (!launcher.build()) {
                throw new CompileFailedException(Log.describe(launcher.refusal()));
            }
            showIfNew(request);
            buildNanos = request.buildNanos();
            build = request.build();
        }
        if (!device.equals(lastDevice) || translationNanos + buildNanos > 0) {
            moveTo(device);
            Bookkeeper.get().record(profile, device, start, translationNanos, buildNanos);
        }
        return build;
    }

    /** The arrays that the kernel lets go of are not fetched. Those that it still holds get their results. */
    void cleanUpArrays() {
        if (specialization != null) {
            KernelFields fields = KernelFields.of(kernel);
            List<Field> used = specialization.arrayFields();
            Set<Object> dropped = fields.leavesIn(kernel, used);
            fields.shrinkArrays(kernel, used);
            fields.leavesIn(kernel, used).forEach(dropped::remove);
            dropped.forEach(explicitMode::put);
        }
        explicitMode.handToJava();
    }

    /** Java can still give the ids of a group that is too large, but nothing can run part of a group. */
    private static Refusal refuseGroups(Range range) {
        if (!GroupShapes.divides(range)) {
            throw GroupShapes.uneven(range);
        }
        return Refusal.of(GroupShapes.tooLarge(range), "use smaller groups");
    }

    /** The finished request, or null if the device refused it. */
    private LaunchRequest launch(Launcher launcher, LaunchReport report, Execution execution, Progress progress) {
        boolean seesGroup = specialization.seesGroup();
        items = execution.hasItems(items, seesGroup) ? items : execution.items(seesGroup);
        LaunchRequest request = launcher.prepare(nativeDevice, items);
        if (launch(launcher, report, request, execution.passes(), progress)) {
            return request;
        }
        // A derived group has the device's limit, and the kernel's own may be lower. The runtime then chooses.
        boolean mayRegroup = seesGroup && execution.range().mayRegroup();
        return mayRegroup
            && launch(launcher, report, launcher.prepare(nativeDevice, items).groupSize(0, 0, 0), execution.passes(),
            progress)
            ? request : null;
    }

    private boolean launch(Launcher launcher, LaunchReport report, LaunchRequest request, int passes,
        Progress progress) {
        if (passes > 1) {
            request.passes(passes, progress);
        } else {
            progress.beginOnlyPass();
        }
        return explicitMode.isOn() ? explicitMode.launch(launcher, report, request, nativeDevice.first(), kernel)
            : launcher.launch(report);
    }

    private static NativeDevice nativeDeviceOf(OpenCLDevice device) {
        return VisibleDevices.withId(device.getDeviceId());
    }

    private static void showIfNew(LaunchRequest request) {
        if (Config.enableShowGeneratedOpenCL && request.buildNanos() > 0 && request.build() != null) {
            System.out.println(request.build().source());
        }
    }
}
