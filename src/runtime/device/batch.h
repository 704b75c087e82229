/* Launches that run in order on one stream, so that the host need not wait for each: the steps of a user's
 * batch, which share the fault record, and single launches on resident copies.
 *
 * One thread at a time may use a batch, and the residents that its unfinished launches use. */
#ifndef JCL_RUNTIME_DEVICE_BATCH_H
#define JCL_RUNTIME_DEVICE_BATCH_H

#include "runtime/device/device.h"
#include "runtime/device/timing.h"

/* Some launches that were queued one after another. The host is never more than two of these ahead. */
typedef struct {
    int launches;
    int64_t nanos;    /* that they should take */
    Timing *timings;  /* of those that are timed */
    DriverEvent *end; /* null while it grows */
} Stretch;

typedef struct {
    atomic_int references;
    Device *device;
    Stream *stream;
    int64_t queued;           /* how many launches were not waited for */
    _Atomic int64_t finished; /* how many of those are known to have ended well */
    bool has_failed;          /* the others may never have run */
    bool can_fault;           /* some step so far can, so later ones must look at the record */
    int64_t timed_until; /* the user has asked for a time, so launches are timed until so many were queued */
    Stretch earlier, latest;
} Batch;

Batch *batch_new(Device *device, Problem *problem);
Batch *batch_retain(Batch *batch);
/* Accepts null. */
void batch_release(Batch *batch);

static inline bool batch_is_busy(const Batch *batch)
{
    return batch->finished < batch->queued;
}

/* Before each launch. It replaces a stream that broke while nothing was queued. */
bool batch_resume(Batch *batch, Problem *problem);
/* Waits until the driver has been given all launches so far. Call it before using the stream directly. */
bool batch_catch_up(Batch *batch, Problem *problem);
/* After a launch that was only queued, and should take `nanos`. Once the latest stretch should take
 * `stretch_nanos`, or has many launches, this waits for the one before it. The timing may be null. */
bool batch_note_queued(Batch *batch, Timing *timing, int64_t nanos, int64_t stretch_nanos, Problem *problem);
/* After a launch that has waited for the stream. */
void batch_note_idle(Batch *batch);
/* The user has asked for the time of a launch, and may well ask for those of the next. */
void batch_time_more(Batch *batch);
/* Gives up the launches that are not known to have ended. */
void batch_fail(Batch *batch);
/* Waits for the launches so far. The stream's fault record is then current. */
bool batch_wait(Batch *batch, Problem *problem);
/* After the last step: gives their fault, and waits only if there can be one. Without a fault, the batch may
 * go on with other launches. */
bool batch_end_steps(Batch *batch, FaultRecord *fault, Problem *problem);

#endif
