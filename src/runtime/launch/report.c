/* Fills in the report, and updates all that outlives the launch. */
#include "runtime/launch/report.h"

void report_estimate(const LaunchPlan *plan, LaunchReport *report)
{
    for (uint32_t i = 0; i < plan_memory_count(plan); i++) {
        const MemoryUse *use = &plan->uses[i];
        int64_t down =
            smaller(span_length(plan->footprints->whole[i].written) * use->element_bytes, use->moving_bytes);
        report->bytes[DOWNLOAD] += down;
        report->bytes[UPLOAD] += use->moving_bytes - down;
        if (plan->signature->memories.items[i].kind == MEMORY_JOURNAL)
            report->journal_end = plan->footprints->whole[i].written.end;
    }
}

static bool update_resident(const LaunchPlan *plan, uint32_t memory, const SpanSet *written_rows,
                            bool is_only_queued, Problem *problem)
{
    const MemoryUse *use = &plan->uses[memory];
    if (use->box)
        return resident_note_box(use->resident, use->box, use->element_bytes, problem);
    Span planned = span_scaled(plan->footprints->whole[memory].written, use->element_bytes);
    SpanSet written = use->has_marks ? *written_rows : span_set_of(&planned);
    return resident_note_launch(use->resident, &written,
                                use->skips_upload && is_only_queued ? plan->request->step : -1, problem);
}

static void update_batch(const PreparedLaunch *launch, const LaunchBuffers *buffers)
{
    Batch *batch = launch->plan.request->batch;
    if (!buffers->queueing.is_only_queued)
        batch_note_idle(batch);
    /* The fault of a single launch is no concern of the next. */
    if (launch_is_step(launch->plan.request))
        batch->can_fault |= choice_can_fault(&launch->choice);
    else if (!stream_reset(batch->stream))
        stream_abandon(batch->stream);
}

bool report_run(const PreparedLaunch *launch, const LaunchBuffers *buffers, const Mover *mover,
                const RunResult *result, MemoryProgress *progress, LaunchReport *report)
{
    const LaunchPlan *plan = &launch->plan;
    Batch *batch = plan->request->batch;
    bool is_done = result->is_done;
    report->bytes[UPLOAD] += mover->moved_bytes[UPLOAD];
    report->bytes[DOWNLOAD] = mover->moved_bytes[DOWNLOAD];
    report->transfer_nanos += result->transfer_nanos;
    report->has_changed = mover->has_written || (batch && batch->has_failed);
    if (is_done && !buffers->queueing.is_only_queued)
        report->fault = *mover->stream->fault;
    if (is_done && batch)
        update_batch(launch, buffers);
    for (uint32_t i = 0; i < plan_memory_count(plan); i++) {
        const MemoryUse *use = &plan->uses[i];
        report->has_changed |= result->has_started && span_length(plan->footprints->whole[i].written) &&
                               (use->resident || buffers->places[i].is_in_place);
        /* After a fault, a copy that was never uploaded holds garbage, and stays stale. */
        if (is_done && use->resident && !(use->skips_upload && report->fault.site))
            is_done = update_resident(plan, i, &progress[i].written_rows, buffers->queueing.is_only_queued,
                                      mover->problem);
        span_set_free(&progress[i].written_rows);
    }
    return is_done;
}

void report_to_tuners(const PreparedLaunch *launch, const LaunchBuffers *buffers, const RunResult *result,
                      const LaunchReport *report)
{
    const Choice *choice = &launch->choice;
    Build *build = kernels_main(&launch->kernels);
    /* A launch that faulted says nothing about how long the next one takes. */
    if (report->fault.site)
        return;
    choice_record(choice, report, result->kernel_nanos);
    if (!buffers->queueing.is_only_queued)
        build->nanos_per_work = (double)report->run_nanos / report->work;
    else if (!report->kernel_nanos && build->device->driver.target.is_cpu)
        return; /* Saving would wait for this launch. */
    build_save(launch->kernels.rewritten);
    build_save(launch->kernels.plain);
}

bool report_passes_audit(const LaunchPlan *plan, LaunchReport *report, Problem *problem)
{
    int32_t site = report->fault.site - 1;
    if (!(plan->request->forced & FORCED_AUDIT) || launch_is_step(plan->request) || site < 0 ||
        !bitset_has(plan->footprints->plan.proven, (uint32_t)site))
        return true;
    const SourcePoint *source = plan->signature->sites.items[site].source;
    report->has_changed = true;
    return PROBLEM(problem, "audit: check %d, at line %d, was proven never to fail, but failed", site,
                   source ? source->line : 0);
}
