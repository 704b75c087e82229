package com.aparapi;

import com.aparapi.device.Device;
import java.util.List;
import jcl.internal.engine.Launcher;
import jcl.internal.fallback.LocalArraySearch;
import jcl.internal.fallback.LocalArrays;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.guard.OwnFields;
import jcl.internal.translation.Specialization;

/** Runs the passes of a launch on one of the Java devices. */
final class JavaPasses {
    /** What is known of a kernel's items. */
    private enum Items { IGNORE_GROUPS, MAY_SEE_GROUPS, MAY_LEAVE_STATE }

    private JavaPasses() {
    }

    static void run(Kernel kernel, Device.TYPE type, Execution execution, Progress progress) {
        // The fallback algorithm does what run does, so it cannot stand in for another entry.
        if (type == Device.TYPE.ALT && Dispatcher.DEFAULT_ENTRY.equals(execution.entry())) {
            for (int pass = 0; pass < execution.passes() && progress.test(pass); pass++) {
                kernel.executeFallbackAlgorithm(execution.range(), pass);
            }
            return;
        }
        List<Object> locals = LocalArraySearch.from(kernel);
        if (locals.isEmpty() || canRenewLocals(kernel, execution)) {
            runItems(kernel, type, execution, progress, false);
        } else {
            LocalArrays.whileClaimed(locals, () -> runItems(kernel, type, execution, progress, true));
        }
    }

    /** If the clones share the Java arrays as their local ones, the groups take turns. */
    private static void runItems(Kernel kernel, Device.TYPE type, Execution execution, Progress progress,
            boolean sharesLocals) {
        boolean isSequential = type == Device.TYPE.SEQ || KernelFields.of(kernel).sharesScratch();
        Items items = isSequential ? Items.MAY_SEE_GROUPS : examine(kernel, execution);
        int threads = isSequential || sharesLocals ? 1 : ParallelLoop.THREADS;
        for (int pass = 0; pass < execution.passes() && progress.test(pass); pass++) {
            JavaLaunch launch = new JavaLaunch(kernel, execution, pass, sharesLocals);
            if (items == Items.MAY_LEAVE_STATE) {
                launch.runByLocalId();
            } else {
                launch.runByThread(threads, items == Items.MAY_SEE_GROUPS);
            }
        }
    }

    /** Only a translation shows that the code has no way to a local array but the clone's own fields. */
    private static boolean canRenewLocals(Kernel kernel, Execution execution) {
        try (Launcher launcher = Launcher.acquire()) {
            if (execution.entry() == null || !launcher.bind(kernel, execution.entry(), OwnFields.PRIVATE)) {
                return false;
            }
            Specialization known = launcher.binding().specialization();
            return !known.reachesKernel() && known.reachesLocalsOnlyThrough(KernelFields.of(kernel).locals());
        }
    }

    /** The translator accepts a kernel only if no item can read what an earlier one left in a field. */
    private static Items examine(Kernel kernel, Execution execution) {
        KernelFields fields = KernelFields.of(kernel);
        if (execution.isAnyShape() || !GroupShapes.canRun(execution.range())) {
            return Items.MAY_SEE_GROUPS;
        } else if (fields.overridesClone()) {
            return Items.MAY_LEAVE_STATE;
        } else if (!fields.hasVariables()) {
            return Items.MAY_SEE_GROUPS;
        }
        try (Launcher launcher = Launcher.acquire()) {
            if (!launcher.bind(kernel, execution.entry(), OwnFields.PRIVATE)) {
                return Items.MAY_LEAVE_STATE;
            }
            return launcher.binding().specialization().seesGroup() ? Items.MAY_SEE_GROUPS : Items.IGNORE_GROUPS;
        }
    }
}
