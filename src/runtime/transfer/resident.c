/* Moves the bytes of a resident copy between its three states. */
#include "runtime/transfer/resident.h"

#include "runtime/transfer/mover.h"

#include <stdlib.h>
#include <string.h>

Resident *resident_new(Device *device, int64_t bytes, bool is_scratch, Problem *problem)
{
    Resident *resident = problem_allocate(1, sizeof *resident, problem);
    if (resident)
        *resident =
            (Resident){.device = device, .bytes = bytes, .is_all_stale = !is_scratch, .filled_step = -1};
    return resident;
}

static void mark_all_stale(Resident *resident)
{
    resident->is_all_stale = true;
    resident->stale.count = resident->dirty.count = 0;
    resident->dirty_box_count = 0;
    resident->filled_step = -1;
}

bool resident_mark_stale(Resident *resident, const SpanSet *bytes, Problem *problem)
{
    if (resident->is_all_stale || span_set_size(bytes) == resident->bytes) {
        mark_all_stale(resident);
        return true;
    }
    resident->dirty_box_count = 0;
    return span_set_combine(&resident->dirty, &resident->dirty, SET_DIFFERENCE, bytes, problem) &&
           span_set_combine(&resident->stale, &resident->stale, SET_UNION, bytes, problem);
}

static bool was_never_filled(const Resident *resident)
{
    if (resident->filled_step < 0)
        return false;
    const FaultRecord *fault = resident->batch->stream->fault;
    return fault->site && fault->step - 1 <= resident->filled_step;
}

static bool leave_batch(Resident *resident, Problem *problem)
{
    Batch *batch = resident->batch;
    if (!batch)
        return true;
    bool is_done = resident->last_use <= batch->finished || batch_wait(batch, problem);
    if (!is_done || was_never_filled(resident))
        mark_all_stale(resident);
    resident->batch = NULL;
    resident->last_use = 0;
    resident->filled_step = -1;
    batch_release(batch);
    return is_done;
}

void resident_free(Resident *resident)
{
    Problem ignored;
    problem_clear(&ignored);
    leave_batch(resident, &ignored);
    buffer_pool_give(&resident->device->pool, resident->buffer);
    span_set_free(&resident->stale);
    span_set_free(&resident->dirty);
    free(resident);
}

static bool take_buffer(Resident *resident, Problem *problem)
{
    Device *device = resident->device;
    if (!resident->buffer)
        resident->buffer = buffer_pool_take(&device->pool, device->context, resident->bytes, problem);
    return resident->buffer != NULL;
}

/* Gives the bytes moved, or -1. */
static int64_t transfer(Resident *resident, HostArray original, Direction direction, const SpanSet *bytes,
                        Problem *problem)
{
    if (!bytes->count)
        return 0;
    if (!take_buffer(resident, problem))
        return -1;
    Device *device = resident->device;
    ArrayTransfer array = {
        .memory = original.memory, .bytes = resident->bytes, .moving_bytes = span_set_size(bytes)};
    Move move = {.array = &array,
                 .direction = direction,
                 .bytes = {0, resident->bytes},
                 .buffer = resident->buffer->memory};
    Mover mover = {.device = device,
                   .stream = device_take_stream(device, problem),
                   .host = original.host,
                   .problem = problem,
                   .arrays = &array,
                   .array_count = 1,
                   .forced = original.forced};
    if (!mover.stream)
        return -1;
    bool is_done = mover_begin(&mover) && mover_pin(&mover, false) && mover_move_set(&mover, &move, bytes) &&
                   mover_unpin(&mover);
    mover_end(&mover);
    device_give_stream(device, mover.stream);
    return is_done ? mover.moved_bytes[direction] : -1;
}

int64_t resident_push(Resident *resident, HostArray original, Problem *problem)
{
    if (!leave_batch(resident, problem))
        return -1;
    SpanSet all = span_set_of(&(Span){0, resident->bytes});
    int64_t moved =
        transfer(resident, original, UPLOAD, resident->is_all_stale ? &all : &resident->stale, problem);
    if (moved >= 0) {
        resident->is_all_stale = false;
        resident->stale.count = 0;
    }
    return moved;
}

int64_t resident_pull(Resident *resident, HostArray original, const SpanSet *bytes, Problem *problem)
{
    /* A set has a span for each row of which a part was written, so a copy of it can take long. */
    bool wants_all = span_set_size(bytes) == resident->bytes;
    SpanSet wanted = {0};
    int64_t moved = -1;
    if (leave_batch(resident, problem) &&
        (wants_all || span_set_combine(&wanted, &resident->dirty, SET_INTERSECTION, bytes, problem)))
        moved = transfer(resident, original, DOWNLOAD, wants_all ? &resident->dirty : &wanted, problem);
    if (moved > 0 && wants_all)
        resident->dirty.count = 0;
    else if (moved > 0 &&
             !span_set_combine(&resident->dirty, &resident->dirty, SET_DIFFERENCE, &wanted, problem))
        moved = -1;
    resident->dirty_box_count = 0;
    span_set_free(&wanted);
    return moved;
}

bool resident_enter(Resident *resident, const Batch *batch, Problem *problem)
{
    return (resident->batch == batch && !resident->stale.count) || leave_batch(resident, problem);
}

int64_t resident_prepare(Resident *resident, HostArray original, Batch *batch, Problem *problem)
{
    int64_t moved = resident->stale.count ? resident_push(resident, original, problem) : 0;
    if (batch && !resident->batch)
        resident->batch = batch_retain(batch);
    return moved >= 0 && take_buffer(resident, problem) ? moved : -1;
}

bool resident_save(Resident *resident, Resident *spare, Span bytes, Batch *batch, Problem *problem)
{
    SpanSet wanted = span_set_of(&bytes);
    SpanSet *saved = &spare->dirty;
    spare->is_all_stale = false;
    if (!span_set_combine(saved, &resident->dirty, SET_INTERSECTION, &wanted, problem))
        return false;
    if (!saved->count)
        return true;
    if ((resident->batch != batch && !leave_batch(resident, problem)) || !take_buffer(spare, problem) ||
        !batch_resume(batch, problem) || !batch_catch_up(batch, problem))
        return false;
    Span hull = {saved->spans[0].first, saved->spans[saved->count - 1].end};
    if (!driver_duplicate(batch->stream->kernels, resident->buffer->memory, spare->buffer->memory,
                          (size_t)hull.first, (size_t)span_length(hull), problem))
        return false;
    bool is_queued = batch_note_queued(batch, NULL, 0, INT64_MAX, problem);
    if (!resident->batch)
        resident->batch = batch_retain(batch);
    spare->batch = batch_retain(batch);
    resident->last_use = spare->last_use = batch->queued;
    return is_queued;
}

bool resident_note_launch(Resident *resident, const SpanSet *written, int32_t filled_step, Problem *problem)
{
    resident->is_all_stale = false;
    if (resident->batch)
        resident->last_use = resident->batch->queued;
    if (filled_step >= 0)
        resident->filled_step = filled_step;
    return span_set_add_all(&resident->dirty, written, problem);
}

bool resident_note_box(Resident *resident, const Box *box, int64_t element_bytes, Problem *problem)
{
    SpanSet written = {0};
    for (uint64_t i = 0; i < resident->dirty_box_count && i < REMEMBERED_BOXES; i++)
        if (memcmp(&resident->dirty_boxes[i], box, sizeof *box) == 0)
            return resident_note_launch(resident, &written, -1, problem);
    bool is_noted =
        span_set_add_box(resident->dirty.count ? &written : &resident->dirty, box, element_bytes, problem) &&
        resident_note_launch(resident, &written, -1, problem);
    span_set_free(&written);
    if (is_noted)
        resident->dirty_boxes[resident->dirty_box_count++ % REMEMBERED_BOXES] = *box;
    return is_noted;
}
