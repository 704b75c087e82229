/* A memory is resident, used in place, shared with the host, or copied into buffers from the pool. */
#include "runtime/launch/buffers.h"

/* Pinned arrays can stall the host's other threads. That is allowed for a moment, or for about as long as it
 * would take to copy them. */
enum { SHORT_LAUNCH_NANOS = 20 * MILLISECOND, COPY_NANOS_PER_BYTE = 1 };
/* The plan's bound takes every branch and every round, one operation at a time, so it may be this far off. */
enum { WORST_CASE_FACTOR = 16, WORST_NANOS_PER_OPERATION = 1 };
enum { POISON = 0xA5 };

static double allowed_pin_nanos(const LaunchPlan *plan)
{
    double nanos = SHORT_LAUNCH_NANOS;
    for (uint32_t i = 0; i < plan_memory_count(plan); i++)
        nanos += (double)plan->uses[i].moving_bytes * COPY_NANOS_PER_BYTE;
    return nanos;
}

static bool is_short(const LaunchPlan *plan)
{
    const LaunchRequest *request = plan->request;
    double units = (double)larger(request->device->driver.facts.compute_units, 1);
    double threads = plan->signature->sees_group ? 1 : count_items(&plan->footprints->facts);
    double nanos = plan->work * WORST_NANOS_PER_OPERATION / (threads < units ? threads : units);
    return !launch_is_step(request) && plan->footprints->plan.is_work_bounded &&
           nanos < WORST_CASE_FACTOR * allowed_pin_nanos(plan);
}

/* Whether arrays stay pinned while kernels run. A GPU's copies have queues of their own only if they overlap,
 * and then the pipeline can let go of the pins at any time. On a CPU the kernel must be sure to be short. */
static bool may_hold_pins(const PreparedLaunch *launch, const Mover *mover, bool is_short_launch)
{
    const LaunchRequest *request = launch->plan.request;
    if (mover->has_scattered || launch_is_step(request) || (request->before_pass && request->passes > 1))
        return false;
    double expected_nanos = kernels_main(&launch->kernels)->nanos_per_work * launch->plan.work;
    return (request->device->driver.target.is_cpu ? is_short_launch : mover->overlaps) &&
           expected_nanos > 0 && expected_nanos < allowed_pin_nanos(&launch->plan);
}

static bool may_run_in_place(const LaunchPlan *plan, const Mover *mover)
{
    return has_quirk(&mover->device->driver, QUIRK_RUNS_IN_PLACE) && !plan->is_windowed && !mover->overlaps &&
           !(mover->forced & (FORCED_COPIES | FORCED_AUDIT));
}

static bool take_buffer(Mover *mover, int64_t bytes, Buffer **buffer)
{
    *buffer = buffer_pool_take(&mover->device->pool, mover->device->context, bytes, mover->problem);
    if (!*buffer || !(mover->forced & FORCED_AUDIT))
        return *buffer != NULL;
    return driver_fill(mover_kernel_queue(mover), (*buffer)->memory, (size_t)(*buffer)->bytes, POISON,
                       mover->problem) &&
           mover_finish_kernels(mover);
}

static bool wrap(const Mover *mover, const ArrayTransfer *array, Wrapper *wrapper, MemoryPlace *place)
{
    DriverContext *context = mover->stream->context;
    if (!wrapper->buffer || wrapper->context != context || wrapper->address != array->address ||
        wrapper->bytes != array->bytes) {
        driver_release_buffer(wrapper->buffer);
        *wrapper = (Wrapper){driver_wrap(context, array->address, (size_t)array->bytes, mover->problem),
                             context, array->address, array->bytes};
    }
    place->borrowed.memory = wrapper->buffer;
    place->buffers[0] = &place->borrowed;
    place->is_in_place = true;
    return wrapper->buffer != NULL;
}

static bool share(const Mover *mover, const ArrayTransfer *array, int *shared_count, MemoryPlace *place)
{
    if (!is_discrete(mover->device, mover->forced) || mover->overlaps || !array->moving_bytes ||
        array->is_worth_pinning || array->bytes > MAX_SHARED_BYTES || *shared_count == MAX_SHARED_MEMORIES)
        return false;
    const DriverHostMemory *memory =
        stream_share(mover->stream, &mover->device->driver, (*shared_count)++, array->bytes);
    if (!memory)
        return false;
    place->borrowed.memory = memory->buffer;
    place->shared_address = memory->address;
    place->buffers[0] = &place->borrowed;
    return true;
}

static bool take_from_pool(Mover *mover, BufferSize size, MemoryPlace *place)
{
    for (int i = 0; i < (size.slides ? SLIDING_BUFFERS : 1); i++)
        if (!take_buffer(mover, size.bytes, &place->buffers[i]))
            return false;
    return true;
}

static bool take_for_marks(Mover *mover, int64_t bytes, MemoryPlace *place)
{
    place->buffers[0] =
        buffer_pool_take_for_zeros(&mover->device->pool, mover->device->context, bytes, mover->problem);
    return place->buffers[0] != NULL;
}

static bool takes_parameter_buffer(const Build *build)
{
    for (uint32_t i = 0; build && i < build->variant->arguments.count; i++)
        if (build->variant->arguments.items[i].kind == ARGUMENT_PARAMETERS)
            return true;
    return false;
}

bool buffers_hold_parameters(const Kernels *kernels)
{
    return takes_parameter_buffer(kernels->plain) || takes_parameter_buffer(kernels->rewritten);
}

static bool send_parameters(const PreparedLaunch *launch, Mover *mover, Buffer **buffer)
{
    if (!buffers_hold_parameters(&launch->kernels))
        return true;
    size_t bytes = launch->plan.signature->parameters.count * sizeof(int64_t);
    return take_buffer(mover, (int64_t)bytes, buffer) &&
           driver_copy(mover_kernel_queue(mover), UPLOAD, (*buffer)->memory, 0, bytes,
                       (void *)launch->plan.request->parameters, mover->problem);
}

static bool place_memories(const PreparedLaunch *launch, Mover *mover, Wrapper *wrappers, MemoryPlace *places)
{
    const LaunchPlan *plan = &launch->plan;
    bool runs_in_place = mover->is_pinned && may_run_in_place(plan, mover);
    bool is_placed = true;
    int shared_count = 0;
    for (uint32_t i = 0; is_placed && i < plan_memory_count(plan); i++) {
        const ArrayTransfer *array = &mover->arrays[i];
        if (!plan->uses[i].element_bytes)
            continue;
        if (plan->uses[i].resident)
            places[i].buffers[0] = plan->uses[i].resident->buffer;
        else if (plan->signature->memories.items[i].kind == MEMORY_HANDED_BACK)
            is_placed = take_for_marks(mover, launch->slices.sizes[i].bytes, &places[i]);
        else if (runs_in_place && array->address)
            is_placed = wrap(mover, array, &wrappers[i], &places[i]);
        else if (!launch->choice.is_low_latency || !share(mover, array, &shared_count, &places[i]))
            is_placed = take_from_pool(mover, launch->slices.sizes[i], &places[i]);
    }
    return is_placed;
}

bool buffers_take(const PreparedLaunch *launch, Mover *mover, Wrapper *wrappers, LaunchBuffers *buffers)
{
    const LaunchPlan *plan = &launch->plan;
    Batch *batch = plan->request->batch;
    for (uint32_t i = 0; i < plan_memory_count(plan); i++) {
        const MemoryUse *use = &plan->uses[i];
        mover->arrays[i] =
            (ArrayTransfer){.memory = i, .bytes = use->bytes, .moving_bytes = use->moving_bytes};
        buffers->places[i] = (MemoryPlace){0};
    }
    if (!mover_begin(mover))
        return false;
    /* Queued launches are never short, because they add up. */
    buffers->is_short = !buffers->queueing.is_only_queued && is_short(plan);
    bool pins_throughout = !buffers->queueing.is_only_queued &&
                           may_hold_pins(launch, mover, buffers->is_short) &&
                           (may_run_in_place(plan, mover) || mover->wants_pins);
    /* Nothing may be pinned while the host waits for earlier launches, and other queues know nothing of them.
     */
    bool starts_idle =
        mover->wants_pins || pins_throughout || mover->overlaps || launch->choice.pick.is_timed;
    return (!batch || !starts_idle || batch_wait(batch, mover->problem)) &&
           (!pins_throughout || mover_pin(mover, true)) &&
           place_memories(launch, mover, wrappers, buffers->places) &&
           send_parameters(launch, mover, &buffers->parameters);
}

void buffers_give_back(const PreparedLaunch *launch, const LaunchBuffers *buffers)
{
    BufferPool *pool = &launch->plan.request->device->pool;
    for (uint32_t i = 0; i < plan_memory_count(&launch->plan); i++) {
        const MemoryPlace *place = &buffers->places[i];
        for (int b = 0; b < SLIDING_BUFFERS; b++)
            if (!launch->plan.uses[i].resident && place->buffers[b] != &place->borrowed)
                buffer_pool_give(pool, place->buffers[b]);
    }
    buffer_pool_give(pool, buffers->parameters);
}
