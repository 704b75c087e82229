/* The stages of a launch, in order: plan, choose, compile, take buffers, run, report. Each takes the results
 * of those before it, and changes none of them. */
#include "runtime/launch/launch.h"

#include "runtime/launch/report.h"

/* What a resident holds is known only once any other batch that uses it is over. */
static bool settle_residents(const Signature *signature, const LaunchRequest *request, LaunchReport *report,
                             Problem *problem)
{
    if (request->batch && !batch_resume(request->batch, problem)) {
        report->has_changed = request->batch->has_failed;
        return false;
    }
    for (uint32_t i = 0; request->residents && i < signature->memories.count; i++) {
        if (!request->residents[i] || !needs_buffer(&signature->memories.items[i]))
            continue;
        HostArray original = {request->host, i, request->forced};
        if (!resident_enter(request->residents[i], request->batch, problem)) {
            report->has_changed = true;
            return false;
        }
        int64_t moved = resident_prepare(request->residents[i], original, request->batch, problem);
        if (moved < 0)
            return false;
        report->bytes[UPLOAD] += moved;
    }
    return true;
}

/* Only the compiled kernel shows whether a rewrite or a group suits the device, so this may start again. */
static bool prepare(Program *program, Workspace *workspace, const LaunchRequest *request,
                    PreparedLaunch *launch, LaunchReport *report, Problem *problem)
{
    for (;;) {
        launch->plan = plan_memories(&workspace->footprints, request, workspace->uses);
        report->work = launch->plan.work;
        if (!choose_variant(&program->variants, &launch->plan, &launch->choice, problem))
            return false;
        report->wanted_builds += launch->choice.wanted_builds;
        if (!slices_cut(&launch->plan, &launch->choice, workspace->sizes, &launch->slices, problem))
            return false;
        launch->kernels = compile_kernels(&launch->plan, &launch->choice, problem);
        report->build_nanos += launch->kernels.build_nanos;
        switch (launch->kernels.status) {
        case KERNELS_READY: return true;
        case KERNELS_FAILED: return false;
        case KERNELS_REWRITE_UNFIT: choice_reject(&launch->choice); break;
        case KERNELS_GROUP_TOO_LARGE:
            if (!plan_footprints(&workspace->footprints, request,
                                 larger((int64_t)launch->kernels.plain->facts.max_group_size, 1), problem))
                return false;
        }
    }
}

/* A single launch that lacks memory can still be refused, if those before it end well. Any other failure
 * takes them with it. */
static void abandon(const LaunchRequest *request, Stream *stream, const Problem *problem)
{
    Batch *batch = request->batch;
    Problem ignored;
    problem_clear(&ignored);
    if (batch && !launch_is_step(request) && problem->lacks_device_memory)
        batch_wait(batch, &ignored);
    if (batch && (launch_is_step(request) || batch_is_busy(batch)))
        batch_fail(batch);
    stream_abandon(stream);
}

/* Gives back all that it takes, whatever happens. */
static bool execute(const PreparedLaunch *launch, Workspace *workspace, LaunchReport *report,
                    Problem *problem)
{
    const LaunchRequest *request = launch->plan.request;
    Device *device = request->device;
    Mover mover = {.device = device,
                   .stream = request->batch ? request->batch->stream : device_take_stream(device, problem),
                   .host = request->host,
                   .problem = problem,
                   .arrays = workspace->arrays,
                   .array_count = plan_memory_count(&launch->plan),
                   .forced = request->forced,
                   .overlaps = launch->slices.count > 1 && !launch->choice.pick.is_timed &&
                               has_quirk(&device->driver, QUIRK_OVERLAPS_COPIES),
                   .stays_awake = launch->choice.is_low_latency && device->driver.target.is_cpu};
    if (!mover.stream)
        return false;
    int64_t start = clock_nanos();
    LaunchBuffers buffers = {.places = workspace->places};
    if (!queueing_begin(&workspace->kernel_time, launch, &buffers.queueing, problem)) {
        report->has_changed = true;
        return false;
    }
    RunResult result = {0};
    if (buffers_take(launch, &mover, workspace->wrappers, &buffers))
        result = pipeline_run(launch, &buffers, &mover, workspace->progress);
    if (result.is_done && buffers.queueing.is_only_queued)
        result.is_done = queueing_note(&workspace->kernel_time, request, result.timing, report, problem);
    timing_release(result.timing);
    if (!result.is_done)
        abandon(request, mover.stream, problem);
    buffers_give_back(launch, &buffers);
    mover_end(&mover);
    report->run_nanos = clock_nanos() - start;

    bool is_done = report_run(launch, &buffers, &mover, &result, workspace->progress, report);
    if (!request->batch)
        device_give_stream(device, mover.stream);
    if (is_done)
        report_to_tuners(launch, &buffers, &result, report);
    return is_done && report_passes_audit(&launch->plan, report, problem);
}

static bool attempt(Program *program, Workspace *workspace, const LaunchRequest *request,
                    LaunchReport *report, Problem *problem)
{
    PreparedLaunch launch;
    if (!settle_residents(&program->translation->signature, request, report, problem) ||
        !prepare(program, workspace, request, &launch, report, problem))
        return false;
    report->slices = launch.slices.count;
    report->build = kernels_main(&launch.kernels)->number;
    return request->mode == LAUNCH_BUILD || execute(&launch, workspace, report, problem);
}

static bool run_in_workspace(Program *program, Workspace *workspace, const LaunchRequest *request,
                             LaunchReport *report, Problem *problem)
{
    if (!plan_footprints(&workspace->footprints, request, 0, problem))
        return false;
    const Plan *item = &workspace->footprints.plan;
    report->float_share = item->float_work / item->work;
    report->double_share = item->double_work / item->work;
    if (request->mode == LAUNCH_ESTIMATE || request->mode == LAUNCH_EXAMINE) {
        report->is_fusable =
            request->mode == LAUNCH_EXAMINE && footprints_are_fusable(&workspace->footprints);
        LaunchPlan plan = plan_memories(&workspace->footprints, request, workspace->uses);
        report->work = plan.work;
        report_estimate(&plan, report);
        return true;
    }
    if ((request->before_pass && !request->before_pass(request->pass_data, 0)) ||
        attempt(program, workspace, request, report, problem))
        return true;
    if (!problem->lacks_device_memory || report->has_changed)
        return false;
    /* Drivers allocate late, so only now does it show that idle buffers are in the way. */
    buffer_pool_free_idle(&request->device->pool);
    problem_clear(problem);
    return attempt(program, workspace, request, report, problem);
}

bool launch_run(Program *program, const LaunchRequest *request, LaunchReport *report, Problem *problem)
{
    *report = (LaunchReport){.slices = 1};
    if (launch_is_empty(request))
        return true;
    Workspace *workspace = program_take_workspace(program, request, problem);
    if (!workspace)
        return false;
    bool is_done = run_in_workspace(program, workspace, request, report, problem);
    program_give_workspace(program, workspace);
    return is_done;
}
