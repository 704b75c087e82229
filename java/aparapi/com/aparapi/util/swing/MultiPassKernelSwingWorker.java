package com.aparapi.util.swing;

import com.aparapi.Kernel;
import com.aparapi.internal.kernel.KernelRunner;
import javax.swing.SwingUtilities;
import javax.swing.SwingWorker;
import javax.swing.Timer;

/** Runs a kernel of many passes in the background, and reports its progress on the event thread. */
public abstract class MultiPassKernelSwingWorker extends SwingWorker<Void, Void> {
    public static final int DEFAULT_POLL_INTERVAL = 50;

    private final Kernel kernel;

    protected MultiPassKernelSwingWorker(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Stops the kernel before its next pass. */
    public void cancelExecution() {
        kernel.cancelMultiPass();
    }

    /** Calls one of the kernel's {@code execute} methods. */
    protected abstract void executeKernel(Kernel kernelToRun);

    /** Is given the current pass now and then, and {@link KernelRunner#PASS_ID_COMPLETED_EXECUTION} at the end. */
    protected abstract void updatePassId(int passId);

    protected int getPollIntervalMillis() {
        return DEFAULT_POLL_INTERVAL;
    }

    @Override
    protected final Void doInBackground() throws Exception {
        Timer poll = new Timer(getPollIntervalMillis(), event -> updatePassId(kernel.getCurrentPass()));
        SwingUtilities.invokeLater(poll::start);
        try {
            executeKernel(kernel);
        } finally {
            SwingUtilities.invokeLater(() -> {
                poll.stop();
                updatePassId(KernelRunner.PASS_ID_COMPLETED_EXECUTION);
            });
        }
        return null;
    }
}
