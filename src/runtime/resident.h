/* A copy of an array that stays on a device between launches. One thread at a time may use it. */
#ifndef JCL_RUNTIME_RESIDENT_H
#define JCL_RUNTIME_RESIDENT_H

#include "runtime/batch.h"
#include "runtime/forced.h"

typedef struct {
    Device *device;
    int64_t bytes;
    Buffer *buffer;  /* null until it is first needed */
    bool is_current; /* otherwise the next launch uploads it */
    Span dirty;      /* the bytes that kernels may have written since the host last had them */

    Batch *batch;        /* whose steps may still be using it, or null */
    int32_t filled_step; /* the step that wrote all of it in place of an upload, or -1 */
} Resident;

/* A scratch copy counts as current from the start, whatever it holds. */
Resident *resident_new(Device *device, int64_t bytes, bool is_scratch, Problem *problem);
void resident_free(Resident *resident);

/* Says that the host's contents are the newer ones. */
void resident_invalidate(Resident *resident);
/* Moves bytes of memory 0 of the host. An upload to a copy that is not current sends all of it, and a
 * download brings only what is dirty. Gives the bytes moved, or -1. */
int64_t resident_move(Resident *resident, const HostArrays *host, Direction direction, Span bytes,
                      unsigned forced, Problem *problem);

/* Before a launch, which is a step of `batch` if that is not null: waits for any other batch. */
bool resident_prepare(Resident *resident, Batch *batch, Problem *problem);

#endif
