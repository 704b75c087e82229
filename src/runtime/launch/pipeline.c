/* The order of a launch's commands. In each round one slice goes up and starts, and an earlier one comes
 * down. With several slices these three have a queue each, so they overlap.
 *
 * Arrays of a launch that should be short stay pinned throughout, unless a kernel turns out slow. Otherwise
 * they are pinned only while they move, and the host waits for kernels in between. */
#include "runtime/launch/pipeline.h"

#include "runtime/launch/enqueue.h"
#include "runtime/launch/handed_back.h"
#include "runtime/launch/row_marks.h"

/* How far the host runs ahead with passes, and so how late a cancellation can take effect. */
enum { PASS_WINDOW_NANOS = MILLISECOND, MAX_PASS_WINDOW = 256 };
/* How long the host waits for one slice's kernel with its arrays pinned. */
enum { PINNED_WAIT_NANOS = 10 * MILLISECOND };

typedef struct {
    const PreparedLaunch *launch;
    const LaunchPlan *plan;
    const LaunchBuffers *buffers;
    MemoryProgress *progress;
    RunResult result;
    Mover *mover;
    int32_t slice_count;
    bool holds_pins;
    bool is_guarded;                   /* some download must be dropped after a fault */
    DriverEvent *ran[SLIDING_BUFFERS]; /* by slice, in turn */
} Pipeline;

/* What moves with a slice of a memory that has one buffer. An upload may run a little ahead, and a download
 * may lag, so that the next one starts where copying is fastest. */
static Span advance_frontier(Pipeline *pipeline, uint32_t memory, int32_t slice, Direction direction)
{
    const LaunchPlan *plan = pipeline->plan;
    int64_t *frontier = &pipeline->progress[memory].frontiers[direction];
    const Footprint *footprint = footprints_of_slice(plan->footprints, slice, memory);
    int64_t size = plan->uses[memory].element_bytes;
    int64_t end = direction == UPLOAD ? footprint->arrived_end : footprint->final_end;
    if (slice < pipeline->slice_count - 1)
        end =
            smaller(mover_boundary(&pipeline->mover->arrays[memory], end * size, direction == UPLOAD) / size,
                    plan->footprints->whole[memory].touched.end);
    Span bytes = {*frontier, larger(*frontier, end * size)};
    *frontier = bytes.end;
    return bytes;
}

static bool move_memory(Pipeline *pipeline, uint32_t memory, int32_t slice, Direction direction)
{
    const LaunchPlan *plan = pipeline->plan;
    const MemoryUse *use = &plan->uses[memory];
    const MemoryPlace *place = &pipeline->buffers->places[memory];
    bool slides = pipeline->launch->slices.sizes[memory].slides;
    Move move = {.array = &pipeline->mover->arrays[memory], .direction = direction};
    if (slice < 0 || slice >= pipeline->slice_count || !move.array->moving_bytes || place->is_in_place)
        return true;
    const Footprint *footprint = footprints_of_slice(plan->footprints, slice, memory);
    bool skips_upload = use->skips_upload && (!slides || footprint->is_overwritten);
    if (direction == DOWNLOAD && use->has_marks)
        return true;
    if (use->resident)
        move.bytes = (Span){0, direction == UPLOAD && slice == 0 ? use->resident->bytes : 0};
    else if (direction == UPLOAD && skips_upload)
        return true;
    else if (slides)
        move.bytes =
            span_scaled(direction == UPLOAD ? footprint->touched : footprint->written, use->element_bytes);
    else
        move.bytes = advance_frontier(pipeline, memory, slice, direction);
    move.shared = place->shared_address;
    move.buffer = buffers_of_slice(pipeline->launch, pipeline->buffers, slice, memory)->memory;
    move.origin = slices_window(plan, &pipeline->launch->slices, slice, memory) * use->element_bytes;
    move.is_guarded = skips_upload && choice_can_fault(&pipeline->launch->choice);
    if (direction == UPLOAD || !use->box || use->resident)
        return mover_move(pipeline->mover, &move);
    SpanSet *stored = &pipeline->progress[memory].written_rows;
    return (stored->count ||
            span_set_add_box(stored, use->box, use->element_bytes, pipeline->mover->problem)) &&
           mover_move_set(pipeline->mover, &move, stored);
}

/* Moves the arrays that are pinned or, if none is, those that need not be. */
static bool move_arrays(Pipeline *pipeline, int32_t uploaded, int32_t downloaded)
{
    const LaunchPlan *plan = pipeline->plan;
    for (uint32_t i = 0; i < plan_memory_count(plan); i++) {
        bool is_due = pipeline->mover->is_pinned ? pipeline->mover->arrays[i].address != NULL
                                                 : !pipeline->mover->arrays[i].is_worth_pinning;
        if (is_due &&
            !(move_memory(pipeline, i, uploaded, UPLOAD) && move_memory(pipeline, i, downloaded, DOWNLOAD)))
            return false;
    }
    return true;
}

static bool move_slices(Pipeline *pipeline, int32_t uploaded, int32_t downloaded)
{
    Mover *mover = pipeline->mover;
    if (!mover->has_moves)
        return true;
    int64_t start = clock_nanos();
    bool is_moved = pipeline->holds_pins || !mover->wants_pins || mover_pin(mover, false);
    if (is_moved && mover->is_pinned && !pipeline->holds_pins)
        is_moved = move_arrays(pipeline, uploaded, downloaded) && mover_unpin(mover);
    is_moved = is_moved && move_arrays(pipeline, uploaded, downloaded);
    pipeline->result.transfer_nanos += clock_nanos() - start;
    return is_moved;
}

/* Holds a queue back until another has done what it holds now. */
static bool order_queues(DriverQueue *first, DriverQueue *second, Problem *problem)
{
    DriverEvent *event = driver_mark(first, problem);
    bool is_ordered = event && driver_follow(second, event, problem);
    driver_release_event(event);
    return is_ordered;
}

/* No copy of a pinned array is queued behind a kernel that may be slow, so the pins can always be given up.
 */
static bool await_slice(Pipeline *pipeline, int32_t slice)
{
    Mover *mover = pipeline->mover;
    if (!mover->overlaps)
        return !mover->wants_pins || (pipeline->holds_pins && !pipeline->is_guarded) ||
               mover_finish_kernels(mover);
    DriverEvent *ran = pipeline->ran[slice % SLIDING_BUFFERS];
    if (!mover->wants_pins)
        return driver_follow(mover->tracks[DOWNLOAD]->queue, ran, mover->problem);
    if (pipeline->holds_pins && !driver_ends_within(ran, PINNED_WAIT_NANOS)) {
        pipeline->holds_pins = false;
        if (!mover_unpin(mover))
            return false;
    }
    return driver_wait(ran, mover->problem);
}

/* Queues the copies that tell whether any item was handed back or faulted. */
static bool fetch_outcome(Pipeline *pipeline, int32_t slice)
{
    if (slice == pipeline->slice_count - 1 &&
        !handed_back_fetch(pipeline->launch, pipeline->buffers, pipeline->mover))
        return false;
    if (!choice_can_fault(&pipeline->launch->choice) || pipeline->buffers->queueing.is_only_queued)
        return true;
    mover_kernel_queue(pipeline->mover);
    return stream_fetch_fault(pipeline->mover->stream, pipeline->mover->problem);
}

static bool run_passes(Pipeline *pipeline, int32_t slice)
{
    const LaunchRequest *request = pipeline->plan->request;
    int32_t window = 1;
    for (int32_t pass = 0;;) {
        int64_t start = request->passes > 1 ? clock_nanos() : 0;
        for (int64_t end = smaller((int64_t)pass + window, request->passes); pass < end; pass++) {
            if (pass > 0 && request->before_pass && !request->before_pass(request->pass_data, pass))
                return fetch_outcome(pipeline, slice);
            if (!enqueue_slice(pipeline->launch, pipeline->buffers, pipeline->mover, slice, pass,
                               &pipeline->result.has_started))
                return false;
        }
        if (!fetch_outcome(pipeline, slice) || pass == request->passes ||
            !mover_finish_kernels(pipeline->mover) || pipeline->mover->stream->fault->site)
            return !pipeline->mover->problem->is_set;
        bool is_quick = clock_nanos() - start < PASS_WINDOW_NANOS / 2;
        window = (int32_t)(is_quick ? smaller(window * 2, MAX_PASS_WINDOW) : larger(window / 2, 1));
    }
}

static bool time_passes(Pipeline *pipeline, int32_t slice, Timing **timing)
{
    DriverQueue *queue = pipeline->mover->stream->kernels;
    driver_start_timing(queue);
    bool is_done = run_passes(pipeline, slice);
    *timing = timing_stop(queue);
    return is_done;
}

/* The host's clock stands in if the driver's tells nothing. */
static bool run_timed_passes(Pipeline *pipeline, int32_t slice)
{
    if (!mover_drain(pipeline->mover))
        return false;
    int64_t start = clock_nanos();
    Timing *timing;
    bool is_done = time_passes(pipeline, slice, &timing) && mover_finish_kernels(pipeline->mover);
    if (is_done && timing)
        timing_resolve(timing);
    pipeline->result.kernel_nanos += timing && timing->nanos > 0 ? timing->nanos : clock_nanos() - start;
    timing_release(timing);
    return is_done;
}

static bool start_slice(Pipeline *pipeline, int32_t slice)
{
    Mover *mover = pipeline->mover;
    const TrackedQueue *uploads = mover->tracks[UPLOAD];
    /* Even with nothing to upload, that queue tells when a sliding buffer has been emptied. */
    if (mover->overlaps && (uploads->finished < uploads->queued || pipeline->plan->is_windowed) &&
        !order_queues(uploads->queue, mover_kernel_queue(mover), pipeline->mover->problem))
        return false;
    if (!(pipeline->launch->choice.pick.is_timed ? run_timed_passes(pipeline, slice)
                                                 : run_passes(pipeline, slice)))
        return false;
    if (!mover->overlaps)
        return true;
    DriverEvent **ran = &pipeline->ran[slice % SLIDING_BUFFERS];
    driver_release_event(*ran);
    *ran = driver_mark(mover_kernel_queue(mover), pipeline->mover->problem);
    return *ran != NULL;
}

static bool run_round(Pipeline *pipeline, int32_t uploaded, int32_t downloaded)
{
    Mover *mover = pipeline->mover;
    /* The buffers that this slice is uploaded to are those that the last round emptied. */
    if (pipeline->plan->is_windowed && mover->overlaps &&
        !order_queues(mover->tracks[DOWNLOAD]->queue, mover->tracks[UPLOAD]->queue, pipeline->mover->problem))
        return false;
    return (downloaded < 0 || await_slice(pipeline, downloaded)) &&
           move_slices(pipeline, uploaded, downloaded) &&
           (!mover->overlaps || driver_flush(mover->tracks[DOWNLOAD]->queue, pipeline->mover->problem)) &&
           (uploaded >= pipeline->slice_count || start_slice(pipeline, uploaded));
}

/* A queued launch waits for its uploads, which use the host's memory, but not for its kernel. */
static bool queue_only(Pipeline *pipeline)
{
    if (!move_slices(pipeline, 0, -1) || !mover_drain(pipeline->mover))
        return false;
    return pipeline->buffers->queueing.is_timed ? time_passes(pipeline, 0, &pipeline->result.timing)
                                                : run_passes(pipeline, 0);
}

static bool run_slices(Pipeline *pipeline)
{
    const LaunchPlan *plan = pipeline->plan;
    Mover *mover = pipeline->mover;
    int32_t lag = mover->overlaps ? SLIDING_BUFFERS - 1 : 1;
    bool is_done = row_marks_clear(pipeline->launch, pipeline->buffers, mover) &&
                   handed_back_clear(pipeline->launch, pipeline->buffers, mover);
    for (int32_t round = 0; is_done && round < pipeline->slice_count + lag; round++)
        is_done = run_round(pipeline, round, round - lag);
    for (int i = 0; i < SLIDING_BUFFERS; i++)
        driver_release_event(pipeline->ran[i]);
    is_done = is_done && mover_drain(mover) && mover_finish_kernels(mover);
    for (uint32_t i = 0; is_done && i < plan_memory_count(plan); i++)
        if (plan->uses[i].has_marks)
            is_done = row_marks_collect(pipeline->launch, pipeline->buffers, mover, i,
                                        &pipeline->progress[i].written_rows);
    return is_done && handed_back_collect(pipeline->launch, pipeline->buffers, mover);
}

RunResult pipeline_run(const PreparedLaunch *launch, const LaunchBuffers *buffers, Mover *mover,
                       MemoryProgress *progress)
{
    const LaunchPlan *plan = &launch->plan;
    Pipeline pipeline = {launch,
                         plan,
                         buffers,
                         progress,
                         .mover = mover,
                         .slice_count = launch->slices.count,
                         .holds_pins = mover->is_pinned};
    for (uint32_t i = 0; i < plan_memory_count(plan); i++) {
        const Footprint *whole = &plan->footprints->whole[i];
        int64_t size = plan->uses[i].element_bytes;
        progress[i] =
            (MemoryProgress){.frontiers = {whole->touched.first * size, whole->written.first * size}};
        pipeline.is_guarded |= plan->uses[i].skips_upload && mover->arrays[i].is_worth_pinning &&
                               choice_can_fault(&launch->choice);
    }
    bool is_done = buffers->queueing.is_only_queued ? queue_only(&pipeline) : run_slices(&pipeline);
    pipeline.result.is_done = is_done;
    return pipeline.result;
}
