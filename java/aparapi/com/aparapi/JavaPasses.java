package com.aparapi;

import com.aparapi.device.Device;
import jcl.internal.Launcher;
import jcl.internal.fallback.Pool;
import jcl.internal.host.OwnFields;

/** Runs the passes of a launch on one of the Java devices. */
final class JavaPasses {
    /** What is known of a kernel's items. */
    private enum Items { IGNORE_GROUPS, MAY_SEE_GROUPS, MAY_LEAVE_STATE }

    private JavaPasses() {
    }

    static void run(Kernel kernel, Device.TYPE type, Order order, Progress progress) {
        boolean isSequential = type == Device.TYPE.SEQ || KernelFields.of(kernel).sharesScratch();
        Items items = type == Device.TYPE.ALT || isSequential ? Items.MAY_SEE_GROUPS : examine(kernel, order);
        for (int pass = 0; pass < order.passes() && progress.test(pass); pass++) {
            if (type == Device.TYPE.ALT && order.entry() != null) {
                kernel.executeFallbackAlgorithm(order.range(), pass);
            } else if (items == Items.MAY_LEAVE_STATE) {
                new JavaLaunch(kernel, order, pass).runByLocalId();
            } else {
                int threads = isSequential ? 1 : Pool.THREADS;
                new JavaLaunch(kernel, order, pass).runByThread(threads, items == Items.MAY_SEE_GROUPS);
            }
        }
    }

    /** The translator accepts a kernel only if no item can read what an earlier one left in a field. */
    private static Items examine(Kernel kernel, Order order) {
        KernelFields fields = KernelFields.of(kernel);
        if (order.isAnyShape() || !GroupShapes.canRun(order.range())) {
            return Items.MAY_SEE_GROUPS;
        } else if (fields.overridesClone()) {
            return Items.MAY_LEAVE_STATE;
        } else if (!fields.hasVariables()) {
            return Items.MAY_SEE_GROUPS;
        }
        try (Launcher launcher = Launcher.acquire()) {
            if (!launcher.bind(kernel, order.entry(), OwnFields.PRIVATE)) {
                return Items.MAY_LEAVE_STATE;
            }
            return launcher.binding().specialization().seesGroup() ? Items.MAY_SEE_GROUPS : Items.IGNORE_GROUPS;
        }
    }
}
