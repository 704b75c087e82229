/* What jcl knows of particular drivers that they do not report. opencl/quirk_table.c says which driver has
 * which. */
#ifndef JCL_RUNTIME_QUIRKS_H
#define JCL_RUNTIME_QUIRKS_H

typedef enum {
    /* Kernels use wrapped host memory where it is, however it is aligned. */
    QUIRK_RUNS_IN_PLACE = 1 << 0,
    /* Wrapping host memory locks its pages, and copies from them then go faster. */
    QUIRK_LOCKS_PAGES = 1 << 1,
    /* driver_shared_memory is worth a try. */
    QUIRK_SHARES_MEMORY = 1 << 2,
    /* A copy to one part of a buffer may overlap a kernel that uses another, which OpenCL long left
       undefined. */
    QUIRK_OVERLAPS_COPIES = 1 << 3,
    /* It reports a limit of 256 items for every kernel, but compiles one that declares a larger group to fit.
     */
    QUIRK_FITS_DECLARED_GROUPS = 1 << 4,
    /* It aborts the process if launches of one kernel overlap and the latest has the widest range. It knows a
     * kernel by its source and options, across all devices and all copies of jcl. */
    QUIRK_TAKES_TURNS = 1 << 5,
    /* It keeps a whole group's private arrays on a thread's stack, and dies if they do not fit. */
    QUIRK_PRIVATE_ON_STACK = 1 << 6,
    /* Its optimiser takes minutes over a huge function. */
    QUIRK_SLOW_OPTIMISER = 1 << 7,
    /* jcl's tests have run on it, so it need not pass the self-test. */
    QUIRK_IS_TESTED = 1 << 8,
    /* A thread that waits for it runs groups too, with the private arrays of up to 17 items on its stack. */
    QUIRK_WAITERS_RUN_GROUPS = 1 << 9,
    /* It obeys -cl-denorms-are-zero, which is only a hint. NVIDIA's driver does not. From version 6 on, PoCL
     * does not tell its compiler, which then turns tests of a float's bits into comparisons. */
    QUIRK_FLUSHES_IF_ASKED = 1 << 16,

    /* These reach the translator as the fields of Target that explain them. */
    QUIRK_HAS_DEVICE_FENCE = 1 << 10,
    QUIRK_FUSES_CONSTANT_PRODUCTS = 1 << 11,
    QUIRK_RUNS_GROUPS_AS_LOOPS = 1 << 12,
    QUIRK_NEEDS_BARRIER_WITH_PRIVATE_ARRAYS = 1 << 13,
    QUIRK_REORDERS_SUMS = 1 << 14,
    QUIRK_FOLDS_ZEROS = 1 << 15,
} Quirk;

#endif
