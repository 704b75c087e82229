package com.aparapi;

import com.aparapi.device.Device;
import java.lang.ref.WeakReference;

/** Is told of each launch of a kernel class, on the thread that made it. */
public interface IProfileReportObserver {
    /** The report is reused by the thread's next launch: clone it to keep it. */
    void receiveReport(Class<? extends Kernel> kernelClass, Device device, WeakReference<ProfileReport> report);
}
