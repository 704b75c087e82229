/* Decides which launches are only queued, which of those are timed, and how far the host may run ahead. */
#include "runtime/launch/queueing.h"

#include "os/process.h"
#include "runtime/launch/handed_back.h"

enum { SHORT_KERNEL_NANOS = 200 * MICROSECOND, MAX_UNTIMED_LAUNCHES = 4095 };
/* Steps are kept closer to the device than single launches, so that a batch can be cancelled. */
enum { STEP_STRETCH_NANOS = 5 * MILLISECOND, SINGLE_STRETCH_NANOS = 250 * MILLISECOND };
/* What a launch counts for until one like it has been timed. */
enum { UNKNOWN_NANOS = 5 * MILLISECOND };
/* A submitter keeps a core busy, and pays only in a run of launches with no wait between them. */
enum { LEAST_CORES_TO_POST = 4, LEAST_RUN_TO_POST = 8 };

/* The exception of a single launch must come out of its own call. */
static bool may_return_early(const PreparedLaunch *launch)
{
    const LaunchPlan *plan = &launch->plan;
    bool may = plan->request->batch &&
               (launch_is_step(plan->request) || !choice_can_fault(&launch->choice)) &&
               !launch->choice.pick.is_timed && launch->slices.count == 1 &&
               !buffers_hold_parameters(&launch->kernels);
    for (uint32_t i = 0; may && i < plan_memory_count(plan); i++)
        may = !plan->uses[i].element_bytes || plan->uses[i].resident || handed_back_is_idle(plan, i);
    return may;
}

static void forget_pending(KernelTime *known)
{
    timing_release(known->pending);
    known->pending = NULL;
}

static bool wants_timing(KernelTime *known, const PreparedLaunch *launch)
{
    const Build *build = kernels_main(&launch->kernels);
    double work = launch->plan.work;
    if (known->build != build || work > 2 * known->work || known->work > 2 * work) {
        forget_pending(known);
        *known = (KernelTime){.build = build, .work = work};
    }
    if (known->pending && known->pending->nanos >= 0) {
        known->nanos = larger(known->pending->nanos, 1);
        forget_pending(known);
    }
    const Batch *batch = launch->plan.request->batch;
    return !known->nanos || batch->queued < batch->timed_until || known->nanos >= SHORT_KERNEL_NANOS ||
           ++known->launches_since > MAX_UNTIMED_LAUNCHES ||
           !is_discrete(build->device, launch->plan.request->forced);
}

/* Drivers allocate a buffer at its first use. A lack of memory can be cured only within the launch's own
 * call. */
static bool has_used_all_buffers(const LaunchPlan *plan)
{
    for (const MemoryUse *use = plan->uses; use < plan->uses + plan_memory_count(plan); use++)
        if (use->element_bytes && (!use->resident || !use->resident->last_use || use->moving_bytes))
            return false;
    return true;
}

static bool wants_posting(const LaunchPlan *plan)
{
    const Batch *batch = plan->request->batch;
    Stream *stream = batch->stream;
    bool is_forced = plan->request->forced & FORCED_COPIES;
    if ((!is_forced && batch->queued - batch->finished < LEAST_RUN_TO_POST) || plan->request->passes > 1 ||
        !has_used_all_buffers(plan))
        return false;
    if (!stream->submitter &&
        (is_forced || (!stream->has_sought_submitter && process_core_count() >= LEAST_CORES_TO_POST)))
        stream->submitter = submitter_new();
    stream->has_sought_submitter = true;
    return stream->submitter != NULL;
}

bool queueing_begin(KernelTime *known, const PreparedLaunch *launch, Queueing *queueing, Problem *problem)
{
    Batch *batch = launch->plan.request->batch;
    queueing->is_only_queued = may_return_early(launch);
    queueing->is_timed = queueing->is_only_queued && wants_timing(known, launch);
    queueing->is_posted = queueing->is_only_queued && !queueing->is_timed && wants_posting(&launch->plan);
    return !batch || queueing->is_posted || batch_catch_up(batch, problem);
}

bool queueing_note(KernelTime *known, const LaunchRequest *request, Timing *timing, LaunchReport *report,
                   Problem *problem)
{
    if (timing) {
        known->launches_since = 0;
        known->pending = known->pending ? known->pending : timing_retain(timing);
    }
    if (!batch_note_queued(request->batch, timing, known->nanos ? known->nanos : UNKNOWN_NANOS,
                           launch_is_step(request) ? STEP_STRETCH_NANOS : SINGLE_STRETCH_NANOS, problem))
        return false;
    report->is_only_queued = true;
    report->timing = timing_retain(timing);
    report->kernel_nanos = known->nanos;
    return true;
}
