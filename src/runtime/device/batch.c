/* Counts the users of a batch, bounds its queue, and waits for its launches. */
#include "runtime/device/batch.h"

#include <stdlib.h>

enum { MAX_STRETCH_LAUNCHES = 1024, TIMED_ON_REQUEST = 512 };

Batch *batch_new(Device *device, Problem *problem)
{
    Batch *batch = problem_allocate(1, sizeof *batch, problem);
    Stream *stream = batch ? device_take_stream(device, problem) : NULL;
    if (!stream) {
        free(batch);
        return NULL;
    }
    batch->references = 1;
    batch->device = device;
    batch->stream = stream;
    return batch;
}

Batch *batch_retain(Batch *batch)
{
    batch->references++;
    return batch;
}

void batch_release(Batch *batch)
{
    if (!batch || --batch->references > 0)
        return;
    Problem ignored;
    problem_clear(&ignored);
    batch_wait(batch, &ignored);
    device_give_stream(batch->device, batch->stream);
    free(batch);
}

/* Its launches must be over. */
static void end_stretch(Stretch *stretch)
{
    while (stretch->timings) {
        Timing *timing = stretch->timings;
        stretch->timings = timing->next;
        timing_resolve(timing);
        timing_release(timing);
    }
    driver_release_event(stretch->end);
    *stretch = (Stretch){0};
}

static void end_stretches(Batch *batch)
{
    end_stretch(&batch->earlier);
    end_stretch(&batch->latest);
    device_end_long_kernel(batch->device, batch->stream);
}

void batch_note_idle(Batch *batch)
{
    batch->finished = batch->queued;
    end_stretches(batch);
}

void batch_time_more(Batch *batch)
{
    batch->timed_until = batch->queued + TIMED_ON_REQUEST;
}

void batch_fail(Batch *batch)
{
    batch->has_failed = true;
    stream_abandon(batch->stream);
    end_stretches(batch);
}

static bool check(const Batch *batch, Problem *problem)
{
    return !batch->has_failed || PROBLEM(problem, "the device failed during an earlier launch");
}

bool batch_resume(Batch *batch, Problem *problem)
{
    if (batch->has_failed || !batch->stream->is_broken)
        return check(batch, problem);
    Stream *fresh = device_take_stream(batch->device, problem);
    if (!fresh)
        return false;
    device_give_stream(batch->device, batch->stream);
    batch->stream = fresh;
    return true;
}

bool batch_catch_up(Batch *batch, Problem *problem)
{
    if (submitter_catch_up(batch->stream->submitter, problem))
        return true;
    batch_fail(batch);
    return false;
}

static bool start_stretch(Batch *batch, Problem *problem)
{
    if (!submitter_catch_up(batch->stream->submitter, problem))
        return false;
    batch->latest.end = driver_mark_once(batch->stream->kernels, problem);
    if (!batch->latest.end || (batch->earlier.end && !driver_wait(batch->earlier.end, problem)))
        return false;
    end_stretch(&batch->earlier);
    batch->earlier = batch->latest;
    batch->latest = (Stretch){0};
    return true;
}

bool batch_note_queued(Batch *batch, Timing *timing, int64_t nanos, int64_t stretch_nanos, Problem *problem)
{
    /* A driver may hold commands back until it is told, and an idle device should start on real work at once.
     */
    bool needs_flush = timing && !batch_is_busy(batch);
    Stretch *stretch = &batch->latest;
    batch->queued++;
    stretch->launches++;
    stretch->nanos += nanos;
    if (timing) {
        timing->next = stretch->timings;
        stretch->timings = timing_retain(timing);
    }
    bool is_full = stretch->launches >= MAX_STRETCH_LAUNCHES || stretch->nanos >= stretch_nanos;
    if (is_full ? start_stretch(batch, problem)
                : !needs_flush || driver_flush(batch->stream->kernels, problem))
        return true;
    batch_fail(batch);
    return false;
}

bool batch_wait(Batch *batch, Problem *problem)
{
    Stream *stream = batch->stream;
    if (batch->has_failed || !batch_is_busy(batch))
        return check(batch, problem);
    if (submitter_catch_up(stream->submitter, problem) &&
        (!batch->can_fault || stream_fetch_fault(stream, problem)) && driver_finish(stream->kernels, problem))
        batch_note_idle(batch);
    else
        batch_fail(batch);
    return !batch->has_failed;
}

bool batch_end_steps(Batch *batch, FaultRecord *fault, Problem *problem)
{
    if (!(batch->can_fault ? batch_wait(batch, problem) : check(batch, problem)))
        return false;
    *fault = *batch->stream->fault;
    batch->can_fault = fault->site != 0;
    return true;
}
