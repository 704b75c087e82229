/* The rewritten variant does the box of ids that it covers, and the plain one what lies around that. */
#include "runtime/launch/enqueue.h"

#include "runtime/launch/groups.h"
#include "runtime/launch/pieces.h"

#include <string.h>

/* A Java thread has a stack of 1 MiB, of which the program may be using much. */
enum { MAX_PRIVATE_BYTES_FOR_WAITERS = 12 * KIB };

/* NVIDIA's limit on the groups along the second and third dimension. */
enum { MAX_GROUPS_ACROSS = 65535 };

typedef struct {
    const PreparedLaunch *launch;
    const LaunchPlan *plan;
    const LaunchBuffers *buffers;
    Mover *mover;
    int32_t slice, pass;
    bool *has_started;
} SlicePass;

/* For a buffer, `bits` only tells it from others, and is 0 if it cannot. */
typedef struct {
    int64_t bits;
    size_t bytes;
    DriverBuffer *buffer;
} Value;

/* One run of a kernel. Its values come from the launch, or have been saved for the submitter. */
typedef struct {
    Build *build;
    DriverQueue *queue;
    Geometry geometry;
    uint32_t phase;
    const SlicePass *at; /* null if they are saved */
    Value saved[];
} KernelRun;

static Value int_value(int64_t bits)
{
    return (Value){.bits = bits, .bytes = sizeof(int32_t)};
}

static Value buffer_value(const Buffer *buffer)
{
    return (Value){.bits = buffer->serial, .buffer = buffer->memory};
}

static Value value_of(const SlicePass *at, const Span *ids, uint32_t phase, Argument argument)
{
    const LaunchPlan *plan = at->plan;
    uint32_t index = argument.index;
    switch (argument.kind) {
    case ARGUMENT_BUFFER: return buffer_value(buffers_of_slice(at->launch, at->buffers, at->slice, index));
    case ARGUMENT_PARAMETERS: return buffer_value(at->buffers->parameters);
    case ARGUMENT_FAULT_RECORD: return (Value){.buffer = at->mover->stream->fault_buffer};
    case ARGUMENT_SCRATCH: return (Value){.buffer = at->mover->stream->scratch};
    case ARGUMENT_PHASE: return int_value(phase);
    case ARGUMENT_LOCAL: {
        size_t bytes = (size_t)larger(plan->request->memories[index].length, 1) *
                       element_size(plan->signature->memories.items[index].element);
        return (Value){.bits = (int64_t)bytes, .bytes = bytes};
    }
    case ARGUMENT_WINDOW:
        return (Value){.bits = slices_window(plan, &at->launch->slices, at->slice, index),
                       .bytes = sizeof(int64_t)};
    case ARGUMENT_PARAMETER:
        return (Value){
            .bits = plan->request->parameters[index],
            .bytes = (size_t)larger((int64_t)element_size(plan->signature->parameters.items[index].type),
                                    sizeof(int32_t))};
    case ARGUMENT_GLOBAL_SIZE: return int_value(plan->request->global_size[index]);
    case ARGUMENT_ID_FIRST: return int_value(ids[index].first);
    case ARGUMENT_ID_END: return int_value(ids[index].end);
    case ARGUMENT_GROUP_FIRST: return int_value(ids[index].first / plan->footprints->facts.local_size[index]);
    case ARGUMENT_GROUP_COUNT:
        return int_value(plan->request->global_size[index] / plan->footprints->facts.local_size[index]);
    case ARGUMENT_STEP: return int_value((int64_t)plan->request->step + at->pass + 1);
    case ARGUMENT_PASS: break;
    }
    return int_value(at->pass);
}

static bool set_arguments(const KernelRun *run, Problem *problem)
{
    Build *build = run->build;
    bool had_arguments = build->has_arguments;
    build->has_arguments = false;
    for (uint32_t i = 0; i < build->variant->arguments.count; i++) {
        Argument argument = build->variant->arguments.items[i];
        Value value = run->at ? value_of(run->at, run->geometry.grid, run->phase, argument) : run->saved[i];
        if (had_arguments && build->arguments[i] == value.bits && !(value.buffer && value.bits == 0))
            continue;
        build->arguments[i] = value.bits;
        const void *bytes = argument.kind == ARGUMENT_LOCAL ? NULL : &value.bits;
        if (!(value.buffer ? driver_set_buffer(build->kernel, i, value.buffer, problem)
                           : driver_set_value(build->kernel, i, value.bytes, bytes, problem)))
            return false;
    }
    build->has_arguments = true;
    return true;
}

static bool submit(const KernelRun *run, Problem *problem)
{
    Build *build = run->build;
    const Geometry *geometry = &run->geometry;
    size_t first[3] = {(size_t)geometry->grid[0].first};
    mutex_lock(&build->lock->mutex);
    bool is_queued = set_arguments(run, problem) &&
                     driver_run(run->queue, build->kernel, geometry->dimensions,
                                build->variant->takes_driver_offset ? first : NULL, geometry->global,
                                geometry->local, device_turn(build->device, build->lock), problem);
    mutex_unlock(&build->lock->mutex);
    return is_queued;
}

static void submit_posted(const void *data, Problem *problem)
{
    const KernelRun *run = data;
    if (!problem->is_set)
        submit(run, problem);
    run->build->submitted_runs++;
}

static bool post(const KernelRun *run, Submitter *submitter, Problem *problem)
{
    const Variant *variant = run->build->variant;
    if (sizeof *run + variant->arguments.count * sizeof(Value) > SUBMITTER_JOB_BYTES)
        return submitter_catch_up(submitter, problem) && submit(run, problem);
    KernelRun *posted = submitter_reserve(submitter);
    *posted = *run;
    posted->at = NULL;
    for (uint32_t i = 0; i < variant->arguments.count; i++)
        posted->saved[i] = value_of(run->at, run->geometry.grid, run->phase, variant->arguments.items[i]);
    run->build->posted_runs++;
    submitter_post(submitter, submit_posted);
    return true;
}

static bool enqueue(const SlicePass *at, Build *build, const Geometry *geometry)
{
    Mover *mover = at->mover;
    uint32_t extra_phases = build->variant->extra_phases;
    bool is_queued = !extra_phases || stream_open_scratch(mover->stream, mover->problem);
    if (has_quirk(&build->device->driver, QUIRK_WAITERS_RUN_GROUPS) &&
        build->variant->private_bytes > MAX_PRIVATE_BYTES_FOR_WAITERS)
        driver_keep_waiters_out(build->kernel);
    for (uint32_t phase = 0; is_queued && phase <= extra_phases; phase++) {
        KernelRun run = {build, mover_kernel_queue(mover), *geometry, phase, at};
        is_queued = at->buffers->queueing.is_posted ? post(&run, mover->stream->submitter, mover->problem)
                                                    : submit(&run, mover->problem);
        *at->has_started |= is_queued;
    }
    return is_queued;
}

static bool enqueue_in_groups(const SlicePass *at, const Span ids[3], const size_t group[3])
{
    Geometry geometry = {.dimensions = (uint32_t)at->plan->footprints->dimension + 1};
    for (int d = 0; d < 3; d++) {
        geometry.grid[d] = ids[d];
        geometry.local[d] = group[d];
        geometry.global[d] = (size_t)round_up(span_length(ids[d]), (int64_t)group[d]);
    }
    return !span_length(ids[0]) || enqueue(at, at->launch->kernels.plain, &geometry);
}

static bool enqueue_padded(const SlicePass *at, const Span ids[3], const size_t group[3])
{
    int64_t height = MAX_GROUPS_ACROSS * (int64_t)group[1];
    int64_t depth = MAX_GROUPS_ACROSS * (int64_t)group[2];
    for (int64_t z = ids[2].first; z < ids[2].end; z += depth)
        for (int64_t y = ids[1].first; y < ids[1].end; y += height) {
            Span block[3] = {
                ids[0], {y, smaller(y + height, ids[1].end)}, {z, smaller(z + depth, ids[2].end)}};
            if (!enqueue_in_groups(at, block, group))
                return false;
        }
    return true;
}

static bool enqueue_plain(const SlicePass *at, const Span ids[3])
{
    const LaunchPlan *plan = at->plan;
    if (!span_length(ids[0]) || !span_length(ids[1]) || !span_length(ids[2]))
        return true;
    const int32_t *visible = plan->footprints->facts.local_size;
    size_t group[3] = {(size_t)visible[0], (size_t)visible[1], (size_t)visible[2]};
    if (plan->signature->sees_group)
        return enqueue_in_groups(at, ids, group);
    groups_choose_free(at->launch->kernels.plain, ids, group);
    if (at->launch->choice.set->request.is_padded)
        return enqueue_padded(at, ids, group);
    int64_t tail = ids[0].end - span_length(ids[0]) % (int64_t)group[0];
    return enqueue_in_groups(at, (Span[]){{ids[0].first, tail}, ids[1], ids[2]}, group) &&
           enqueue_in_groups(at, (Span[]){{tail, ids[0].end}, ids[1], ids[2]}, (size_t[]){1, 1, 1});
}

/* Peels the outer box down to the inner one, a dimension at a time. */
static bool enqueue_around(const SlicePass *at, const Span outer[3], const Span inner[3])
{
    Span box[3];
    memcpy(box, outer, sizeof box);
    for (int d = 2; d >= 0; d--) {
        box[d] = (Span){outer[d].first, inner[d].first};
        if (!enqueue_plain(at, box))
            return false;
        box[d] = (Span){inner[d].end, outer[d].end};
        if (!enqueue_plain(at, box))
            return false;
        box[d] = inner[d];
    }
    return true;
}

static bool enqueue_piece(const void *data, const LaunchFacts *facts)
{
    const SlicePass *at = data;
    if (!at->buffers->is_short)
        device_begin_long_kernel(at->mover->device, at->mover->stream);
    Build *rewritten = at->launch->kernels.rewritten;
    Geometry geometry;
    if (!rewritten || !variant_geometry(rewritten->variant, facts, &geometry))
        return enqueue_plain(at, facts->ids);
    return enqueue(at, rewritten, &geometry) && enqueue_around(at, facts->ids, geometry.ids);
}

bool enqueue_slice(const PreparedLaunch *launch, const LaunchBuffers *buffers, Mover *mover, int32_t slice,
                   int32_t pass, bool *has_started)
{
    SlicePass at = {launch, &launch->plan, buffers, mover, slice, pass, has_started};
    LaunchFacts facts = footprints_slice_facts(launch->plan.footprints, slice);
    /* Only short launches are posted, and their queue belongs to the submitter. */
    return pieces_may_be_needed(mover) && !buffers->queueing.is_posted
               ? pieces_enqueue(launch, mover, &facts, enqueue_piece, &at)
               : enqueue_piece(&at, &facts);
}
