package com.aparapi.internal.kernel;

import java.util.concurrent.ForkJoinPool;

/** A barrier for a program that runs the items of a kernel on threads of its own. */
public interface IKernelBarrier extends ForkJoinPool.ManagedBlocker {
    void cancelBarrier();

    void breakBarrier(Throwable cause);
}
