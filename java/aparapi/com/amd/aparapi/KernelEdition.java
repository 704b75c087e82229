package com.amd.aparapi;

import com.amd.aparapi.exception.DeprecatedException;

/**
 * What this package's kernels have in place of {@code com.aparapi}'s later methods. Those must be missing here,
 * because programs define methods of the same names.
 */
abstract class KernelEdition extends KernelTransfers {
    /** The same as {@link #localBarrier}. It declares the exception because callers catch it. */
    protected final void globalBarrier() throws DeprecatedException {
        localBarrier();
    }
}
