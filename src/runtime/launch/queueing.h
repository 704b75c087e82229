/* Whether a launch is only queued, and what it then knows of its time. Timing makes a GPU's commands slower,
 * so most short launches take the figure of an earlier one like them. */
#ifndef JCL_RUNTIME_LAUNCH_QUEUEING_H
#define JCL_RUNTIME_LAUNCH_QUEUEING_H

#include "runtime/launch/compile.h"

/* The latest timed launch of a workspace. Zeroed is the start. */
typedef struct {
    const Build *build;
    double work;
    Timing *pending;
    int64_t nanos; /* 0 until one has been resolved */
    int launches_since;
} KernelTime;

typedef struct {
    bool is_only_queued; /* it is in a batch and borrows nothing, so the host need not wait for it */
    bool is_timed;       /* it is only queued, and the device's clock times it */
    bool is_posted;      /* it is only queued, and the stream's submitter hands it to the driver */
} Queueing;

/* Call before the launch uses its stream. */
bool queueing_begin(KernelTime *known, const PreparedLaunch *launch, Queueing *queueing, Problem *problem);
/* Call afterwards. The timing may be null. It waits if the host has got too far ahead. */
bool queueing_note(KernelTime *known, const LaunchRequest *request, Timing *timing, LaunchReport *report,
                   Problem *problem);

#endif
