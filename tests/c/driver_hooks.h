/* Wraps PoCL's functions within the test's process, to make it fail and to make it lock pages as NVIDIA does.
 */
#ifndef JCL_TESTS_DRIVER_HOOKS_H
#define JCL_TESTS_DRIVER_HOOKS_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    /* Asked before each call that can fail. Null means never. */
    bool (*should_fail)(void);
    atomic_long live_objects;

    /* For one thread only. Copies to or from wrapped memory, which must be a shared mapping, then reach the
     * pages that it had when it was wrapped. */
    bool locks_pages;
    long locked_copies;
} DriverHooks;

extern DriverHooks driver_hooks;

/* Once for each process. */
void driver_hooks_install(void);

#endif
