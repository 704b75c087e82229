/* Wraps PoCL's functions within the test's process, to make it fail, lock pages as NVIDIA does, or pose as a
 * GPU. */
#ifndef JCL_TESTS_DRIVER_HOOKS_H
#define JCL_TESTS_DRIVER_HOOKS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    /* Asked before each call that can fail. Null means never. */
    bool (*should_fail)(void);
    atomic_long live_objects;

    /* For one thread only. Copies to or from wrapped memory, which must be a shared mapping, then reach the
     * pages that it had when it was wrapped. */
    bool locks_pages;
    long locked_copies;

    enum { POSE_NONE, POSE_INTEGRATED_GPU, POSE_DISCRETE_GPU } pose;
    /* If they are not null, these hear of each command before it is queued. */
    void (*note_copy)(const void *host, size_t bytes);
    void (*note_kernel)(size_t work_items);
} DriverHooks;

extern DriverHooks driver_hooks;

/* Once for each process. */
void driver_hooks_install(void);

#endif
