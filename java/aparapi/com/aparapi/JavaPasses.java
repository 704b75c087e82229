package com.aparapi;

import com.aparapi.device.Device;
import jcl.internal.engine.Launcher;
import jcl.internal.fallback.ParallelLoop;
import jcl.internal.guard.OwnFields;

/** Runs the passes of a launch on one of the Java devices. */
final class JavaPasses {
    /** What is known of a kernel's items. */
    private enum Items { IGNORE_GROUPS, MAY_SEE_GROUPS, MAY_LEAVE_STATE }

    private JavaPasses() {
    }

    static void run(Kernel kernel, Device.TYPE type, Execution execution, Progress progress) {
        boolean isSequential = type == Device.TYPE.SEQ || KernelFields.of(kernel).sharesScratch();
        // The fallback algorithm does what run does, so it cannot stand in for another entry.
        boolean usesAlgorithm = type == Device.TYPE.ALT && Dispatcher.DEFAULT_ENTRY.equals(execution.entry());
        Items items = usesAlgorithm || isSequential ? Items.MAY_SEE_GROUPS : examine(kernel, execution);
        for (int pass = 0; pass < execution.passes() && progress.test(pass); pass++) {
            if (usesAlgorithm) {
                kernel.executeFallbackAlgorithm(execution.range(), pass);
            } else if (items == Items.MAY_LEAVE_STATE) {
                new JavaLaunch(kernel, execution, pass).runByLocalId();
            } else {
                int threads = isSequential ? 1 : ParallelLoop.THREADS;
                new JavaLaunch(kernel, execution, pass).runByThread(threads, items == Items.MAY_SEE_GROUPS);
            }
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
