package jcl.ops;

import java.util.function.Consumer;
import jcl.Batch;
import jcl.Device;

/**
 * Where an operation's steps go.
 *
 * @param batch the user's batch, or null to run each operation at once
 * @param favoursGroups whether kernels with barriers and local memory pay, as they do on a GPU alone
 */
record Target(Device device, Batch batch, boolean favoursGroups) {
    static Target on(Device device) {
        return new Target(device, null, device.isGpu());
    }

    static Target in(Batch batch) {
        return new Target(batch.device(), batch, batch.device().isGpu());
    }

    void perform(Consumer<Batch> steps) {
        if (batch != null) {
            steps.accept(batch);
            return;
        }
        Batch own = device.batch();
        steps.accept(own);
        own.run();
    }
}
