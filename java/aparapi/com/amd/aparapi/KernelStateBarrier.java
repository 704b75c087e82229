package com.amd.aparapi;

import com.amd.aparapi.exception.AparapiBrokenBarrierException;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

/** The barrier of a program that runs items on threads of its own. Its type differs between the two packages. */
abstract class KernelStateBarrier extends KernelStateIds {
    private CyclicBarrier barrier;

    public CyclicBarrier getLocalBarrier() {
        return barrier;
    }

    public void setLocalBarrier(CyclicBarrier localBarrier) {
        barrier = localBarrier;
    }

    public void disableLocalBarrier() {
        barrier = null;
    }

    @Override
    void awaitOwnBarrier() {
        try {
            if (barrier != null) {
                barrier.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AparapiBrokenBarrierException(e);
        } catch (BrokenBarrierException e) {
            throw new AparapiBrokenBarrierException(e);
        }
    }
}
