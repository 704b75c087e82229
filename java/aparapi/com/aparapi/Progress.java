package com.aparapi;

import com.aparapi.internal.kernel.KernelRunner;
import java.util.function.IntPredicate;

/** How far a kernel's launch has come, for other threads to watch and cancel. As a predicate, it admits a pass. */
final class Progress implements IntPredicate {
    private volatile int pass = KernelRunner.PASS_ID_COMPLETED_EXECUTION;
    private volatile boolean isCancelled;

    void begin() {
        isCancelled = false;
        pass = KernelRunner.PASS_ID_PREPARING_EXECUTION;
    }

    @Override
    public boolean test(int nextPass) {
        if (isCancelled) {
            return false;
        }
        pass = nextPass;
        return true;
    }

    void beginOnlyPass() {
        pass = 0;
    }

    void end() {
        pass = KernelRunner.PASS_ID_COMPLETED_EXECUTION;
    }

    void cancel() {
        isCancelled = true;
    }

    int cancelState() {
        return isCancelled ? KernelRunner.CANCEL_STATUS_TRUE : KernelRunner.CANCEL_STATUS_FALSE;
    }

    int pass() {
        return pass;
    }

    boolean isRunning() {
        return pass != KernelRunner.PASS_ID_COMPLETED_EXECUTION;
    }
}
