/* What the files of the OpenCL layer share. */
#ifndef JCL_RUNTIME_OPENCL_CALLS_H
#define JCL_RUNTIME_OPENCL_CALLS_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include "runtime/driver.h"

#include <stdatomic.h>

/* Every object of an installable driver starts with a pointer to that driver's functions. Apple's objects do
 * not. */
static inline const cl_icd_dispatch *own_calls_of(const void *object)
{
    return *(const cl_icd_dispatch *const *)object;
}

/* The loader's exported functions, while they serve every driver in use. */
extern _Atomic(const cl_icd_dispatch *) loader_for_all;
const cl_icd_dispatch *loader_choose_calls(const void *object);

/* The loader's functions, or the driver's own if the loader does not know it. */
static inline const cl_icd_dispatch *calls_of(const void *object)
{
    const cl_icd_dispatch *calls = loader_for_all;
    return calls ? calls : loader_choose_calls(object);
}

/* Markers and barriers between queues leave gaps on the bus, so the commands themselves carry the events. */
struct DriverQueue {
    cl_context context;
    cl_device_id device;
    /* A queue that can time its commands makes each of them slower, by 1.5 us on NVIDIA's driver. So there
     * are two, and `id` is the one in use. The other is null until something is timed. */
    cl_command_queue id, other;
    bool can_time;
    int untimed_kernels; /* since the latest timed one */
    bool is_linked;      /* since it was last finished, it was marked or has run a kernel in turn */
    bool is_timing;
    cl_event first;   /* of the first command that is timed */
    cl_event latest;  /* of its latest command, if it is linked or timing */
    cl_event awaited; /* by its next command */
};

/* Runs signals_guard for the driver that made this object. */
void opencl_guard_signals(const void *object, void (*call)(void *data), void *data);

/* Whether the status is success. `doing` completes "the OpenCL driver failed to". */
bool opencl_check(cl_int status, const char *doing, Problem *problem);

#endif
