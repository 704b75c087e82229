package com.aparapi;

import com.aparapi.exception.AparapiBrokenBarrierException;
import com.aparapi.internal.kernel.IKernelBarrier;
import java.util.concurrent.ForkJoinPool;

/** The barrier of a program that runs items on threads of its own. Its type differs between the two packages. */
abstract class KernelStateBarrier extends KernelStateIds {
    private IKernelBarrier barrier;

    public IKernelBarrier getLocalBarrier() {
        return barrier;
    }

    public void setLocalBarrier(IKernelBarrier localBarrier) {
        barrier = localBarrier;
    }

    public void disableLocalBarrier() {
        barrier = null;
    }

    @Override
    void awaitOwnBarrier() {
        try {
            if (barrier != null) {
                ForkJoinPool.managedBlock(barrier);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AparapiBrokenBarrierException(e);
        }
    }
}
