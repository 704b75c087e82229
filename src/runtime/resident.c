#include "runtime/resident.h"

#include "runtime/mover.h"

#include <stdlib.h>

Resident *resident_new(Device *device, int64_t bytes, bool is_scratch, Problem *problem)
{
    Resident *resident = allocate(1, sizeof *resident, problem);
    if (resident)
        *resident = (Resident){.device = device, .bytes = bytes, .is_current = is_scratch, .filled_step = -1};
    return resident;
}

void resident_invalidate(Resident *resident)
{
    resident->is_current = false;
    resident->dirty = (Span){0};
    resident->filled_step = -1;
}

static bool leave_batch(Resident *resident, Problem *problem)
{
    Batch *batch = resident->batch;
    if (!batch)
        return true;
    bool is_done = batch_wait(batch, problem);
    const FaultRecord *fault = batch->stream->fault;
    if (!is_done || (fault->site && fault->step - 1 <= resident->filled_step))
        resident_invalidate(resident);
    resident->batch = NULL;
    resident->filled_step = -1;
    batch_release(batch);
    return is_done;
}

void resident_free(Resident *resident)
{
    Problem ignored;
    problem_clear(&ignored);
    leave_batch(resident, &ignored);
    pool_give(&resident->device->pool, resident->buffer);
    free(resident);
}

bool resident_prepare(Resident *resident, Batch *batch, Problem *problem)
{
    if (resident->batch != batch && !leave_batch(resident, problem))
        return false;
    if (batch && !resident->batch)
        resident->batch = batch_retain(batch);
    if (!resident->buffer)
        resident->buffer =
            pool_take(&resident->device->pool, resident->device->context, resident->bytes, problem);
    return resident->buffer != NULL;
}

static bool transfer(Resident *resident, const HostArrays *host, Direction direction, Span bytes,
                     unsigned forced, Problem *problem)
{
    Device *device = resident->device;
    Cargo cargo = {.bytes = resident->bytes, .moving_bytes = span_length(bytes)};
    Move move = {.cargo = &cargo, .direction = direction, .bytes = bytes, .buffer = resident->buffer->memory};
    Mover mover = {.device = device,
                   .stream = device_take_stream(device, problem),
                   .host = host,
                   .problem = problem,
                   .cargo = &cargo,
                   .cargo_count = 1,
                   .forced = forced};
    if (!mover.stream)
        return false;
    bool is_done =
        mover_begin(&mover) && mover_pin(&mover, false) && mover_move(&mover, &move) && mover_unpin(&mover);
    mover_end(&mover);
    device_give_stream(device, mover.stream);
    return is_done;
}

int64_t resident_move(Resident *resident, const HostArrays *host, Direction direction, Span bytes,
                      unsigned forced, Problem *problem)
{
    if (!leave_batch(resident, problem))
        return -1;
    if (direction == DOWNLOAD)
        bytes = span_overlap(bytes, resident->dirty);
    else if (!resident->is_current)
        bytes = (Span){0, resident->bytes};
    if (!span_length(bytes))
        return 0;
    if (!resident_prepare(resident, NULL, problem) ||
        !transfer(resident, host, direction, bytes, forced, problem))
        return -1;
    resident->is_current = true;
    if (bytes.first <= resident->dirty.first)
        resident->dirty.first = larger(resident->dirty.first, bytes.end);
    else if (bytes.end >= resident->dirty.end)
        resident->dirty.end = smaller(resident->dirty.end, bytes.first);
    return span_length(bytes);
}
