/* A copy of an array that stays on a device between launches. One thread at a time may use it.
 *
 * This file owns the state of the copy. Each byte is in one of three:
 *
 *   state    who has the truth   a launch that uses the copy      a pull        resident_mark_stale
 *   stale    the host            uploads it, so it is clean       leaves it     leaves it
 *   clean    both                makes it dirty if it may write   leaves it     makes it stale
 *   dirty    the device          leaves it                        cleans it     makes it stale
 *
 * So only bytes that a launch may have written are ever stored into the host's array. */
#ifndef JCL_RUNTIME_TRANSFER_RESIDENT_H
#define JCL_RUNTIME_TRANSFER_RESIDENT_H

#include "runtime/device/batch.h"
#include "runtime/device/forced.h"
#include "runtime/transfer/span_set.h"

enum { REMEMBERED_BOXES = 4 };

typedef struct {
    Device *device;
    int64_t bytes;
    Buffer *buffer;    /* null until it is first needed */
    bool is_all_stale; /* the two sets are then empty */
    SpanSet stale, dirty;
    /* Boxes that are known to be dirty. One may have a span for each row, too many to add at every launch. */
    Box dirty_boxes[REMEMBERED_BOXES];
    uint64_t dirty_box_count; /* since bytes last ceased to be dirty; the latest take the places in turn */

    Batch *batch;        /* whose launches may still be using it, or null */
    int64_t last_use;    /* it is free once so many of those have finished */
    int32_t filled_step; /* the step that wrote all of it in place of an upload, or -1 */
} Resident;

/* The host's side of a copy. */
typedef struct {
    const HostArrays *host;
    uint32_t memory;
    unsigned forced;
} HostArray;

/* A copy starts stale. A scratch one starts clean, whatever it holds. */
Resident *resident_new(Device *device, int64_t bytes, bool is_scratch, Problem *problem);
void resident_free(Resident *resident);

/* Says that the host's contents of those bytes are the newer ones. */
bool resident_mark_stale(Resident *resident, const SpanSet *bytes, Problem *problem);
/* Uploads what is stale. Gives the bytes moved, or -1. */
int64_t resident_push(Resident *resident, HostArray original, Problem *problem);
/* Downloads those of the bytes that are dirty. Gives the bytes moved, or -1. */
int64_t resident_pull(Resident *resident, HostArray original, const SpanSet *bytes, Problem *problem);
/* Gives a new copy of the same size those of the bytes that are dirty, so that pulling it undoes what later
 * launches write there. Nothing leaves the device, and the work is only queued in the batch. */
bool resident_save(Resident *resident, Resident *spare, Span bytes, Batch *batch, Problem *problem);

/* Before a launch, which is in `batch` if that is not null: waits for any other batch. If that has failed,
 * the contents are lost. */
bool resident_enter(Resident *resident, const Batch *batch, Problem *problem);
/* After that: uploads what is stale. If that is everything, it is left to the launch. Gives the bytes moved,
 * or -1. */
int64_t resident_prepare(Resident *resident, HostArray original, Batch *batch, Problem *problem);
/* After that launch, unless it was to overwrite the copy in place of an upload, and faulted. `filled_step` is
 * its number if it is to do so but is only queued, and otherwise -1. */
bool resident_note_launch(Resident *resident, const SpanSet *written, int32_t filled_step, Problem *problem);
/* The same for a launch that wrote a box, of elements of that size, and did not skip the upload. */
bool resident_note_box(Resident *resident, const Box *box, int64_t element_bytes, Problem *problem);

#endif
