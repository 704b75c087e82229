/* What one launch at a time needs of a device besides buffers: queues, staging memory and a fault record. */
#ifndef JCL_RUNTIME_DEVICE_STREAM_H
#define JCL_RUNTIME_DEVICE_STREAM_H

#include "base/numbers.h"
#include "os/clock.h"
#include "runtime/device/submitter.h"
#include "runtime/driver.h"

enum { MIN_STAGING_BYTES = 256 * KIB, MAX_STAGING_BYTES = 32 * MIB };
enum { MAX_SHARED_MEMORIES = 8, MAX_SHARED_BYTES = 256 * KIB };

typedef struct Stream {
    DriverContext *context;
    DriverDevice *device;
    DriverQueue *kernels;
    Submitter *submitter; /* may be null; it must have caught up before anything else uses `kernels` */
    bool has_sought_submitter;
    DriverQueue *copies[2]; /* by Direction; null until stream_open_copy_queues */

    DriverHostMemory host_memory; /* holds `fault` and `refusal`, then `staging` */
    char *staging;
    int64_t staging_bytes;
    DriverHostMemory shared[MAX_SHARED_MEMORIES];
    bool cannot_share;

    DriverBuffer *scratch; /* for ARGUMENT_SCRATCH; null until stream_open_scratch */
    DriverBuffer *fault_buffer;
    FaultRecord *fault;   /* as of the latest stream_fetch_fault that has finished */
    int32_t *refusal;     /* the first int of MEMORY_HANDED_BACK, as of the latest handed_back_fetch */
    bool has_long_kernel; /* announced to the device */
    bool is_broken;       /* a command failed, so it is not used again */
    struct Stream *next;
} Stream;

Stream *stream_new(DriverContext *context, DriverDevice *device, Problem *problem);
void stream_free(Stream *stream);
/* Clears a fault, and says whether the stream is fit for another launch. */
bool stream_reset(Stream *stream);

bool stream_open_scratch(Stream *stream, Problem *problem);
bool stream_open_copy_queues(Stream *stream, Problem *problem);
/* Grows the staging memory toward that size. No staged copy may be under way. */
bool stream_reserve_staging(Stream *stream, int64_t bytes, Problem *problem);
/* The shared memory of that index, grown to that size. Null if the driver gives none, which is no failure. */
const DriverHostMemory *stream_share(Stream *stream, const DriverDescription *driver, int index,
                                     int64_t bytes);
/* Queues a copy of the fault record, after the kernels so far. */
bool stream_fetch_fault(Stream *stream, Problem *problem);

/* After a failure: waits until no command uses any memory, as far as the driver allows. */
void stream_abandon(Stream *stream);

#endif
