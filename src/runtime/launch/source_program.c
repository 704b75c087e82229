/* Builds and launches OpenCL C that the user wrote. */
#include "runtime/launch/source_program.h"

#include <stdlib.h>

struct SourceProgram {
    Device *device;
    DriverProgram *program;
    KernelLock *lock;
};

SourceProgram *source_program_new(Device *device, const char *source, Problem *problem)
{
    SourceProgram *program = problem_allocate(1, sizeof *program, problem);
    DriverOptions options = driver_options(&device->driver, &device->driver.target);
    DriverProgram *built =
        program ? driver_build(device->context, device->driver.id, source, NULL, 0, options.text, problem)
                : NULL;
    if (!built) {
        free(program);
        return NULL;
    }
    *program = (SourceProgram){device, built, device_kernel_lock(device, source)};
    return program;
}

void source_program_free(SourceProgram *program)
{
    driver_release_program(program->program);
    free(program);
}

typedef struct {
    const SourceCall *call;
    KernelLock *lock;
    DriverKernel *kernel;
    Buffer **buffers; /* by argument */
    Mover mover;
} SourceRun;

static bool is_array(const SourceArgument *argument)
{
    return argument->usage == USAGE_READ || argument->usage == USAGE_WRITTEN;
}

static bool set_argument(SourceRun *run, uint32_t index)
{
    const SourceArgument *argument = &run->call->arguments[index];
    Device *device = run->mover.device;
    Problem *problem = run->mover.problem;
    if (!is_array(argument))
        return driver_set_value(run->kernel, index, (size_t)larger(argument->bytes, 1),
                                argument->usage == USAGE_VALUE ? &argument->value : NULL, problem);
    Buffer **buffer = &run->buffers[argument->value];
    if (!*buffer)
        *buffer = buffer_pool_take(&device->pool, device->context, argument->bytes, problem);
    return *buffer && driver_set_buffer(run->kernel, index, (*buffer)->memory, problem);
}

static bool move_arrays(SourceRun *run, Direction direction, bool pinned_ones)
{
    for (uint32_t i = 0; i < run->call->argument_count; i++) {
        const SourceArgument *argument = &run->call->arguments[i];
        if (direction == UPLOAD ? !run->buffers[i] : argument->usage != USAGE_WRITTEN)
            continue;
        Move move = {.array = &run->mover.arrays[argument->value],
                     .direction = direction,
                     .bytes = {0, argument->bytes},
                     .buffer = run->buffers[argument->value]->memory};
        if (move.array->is_worth_pinning == pinned_ones && !mover_move(&run->mover, &move))
            return false;
    }
    return true;
}

static bool move_all(SourceRun *run, Direction direction)
{
    Mover *mover = &run->mover;
    if (mover->wants_pins && !(mover_finish_kernels(mover) && mover_pin(mover, false) &&
                               move_arrays(run, direction, true) && mover_unpin(mover)))
        return false;
    return move_arrays(run, direction, false);
}

static bool enqueue(SourceRun *run, const LaunchRequest *request)
{
    size_t range[3];
    size_t group[3];
    for (int d = 0; d < 3; d++) {
        range[d] = (size_t)request->global_size[d];
        group[d] = (size_t)request->group_size[d];
    }
    device_begin_long_kernel(run->mover.device, run->mover.stream);
    mutex_lock(&run->lock->mutex);
    bool is_queued =
        driver_run(mover_kernel_queue(&run->mover), run->kernel, run->call->dimensions, NULL, range,
                   group[0] ? group : NULL, device_turn(run->mover.device, run->lock), run->mover.problem);
    mutex_unlock(&run->lock->mutex);
    return is_queued;
}

static bool run_kernel(SourceRun *run, const LaunchRequest *request)
{
    Mover *mover = &run->mover;
    for (uint32_t i = 0; i < run->call->argument_count; i++) {
        int64_t bytes = run->call->arguments[i].bytes;
        if (!set_argument(run, i))
            return false;
        mover->arrays[i] =
            (ArrayTransfer){.memory = i, .bytes = bytes, .moving_bytes = run->buffers[i] ? bytes : 0};
    }
    bool is_done = mover_begin(mover) && move_all(run, UPLOAD) && enqueue(run, request) &&
                   move_all(run, DOWNLOAD) && mover_drain(mover);
    mover_end(mover);
    return is_done;
}

bool source_program_launch(SourceProgram *program, const SourceCall *call, const LaunchRequest *request,
                           LaunchReport *report, Problem *problem)
{
    Device *device = program->device;
    int64_t start = clock_nanos();
    KernelFacts facts = {0};
    SourceRun run = {
        .call = call,
        .lock = program->lock,
        .kernel = driver_kernel(program->program, device->driver.id, call->kernel_name, &facts, problem),
        .buffers = problem_allocate(call->argument_count, sizeof *run.buffers, problem),
        .mover = {.device = device,
                  .stream = device_take_stream(device, problem),
                  .host = request->host,
                  .problem = problem,
                  .arrays = problem_allocate(call->argument_count, sizeof(ArrayTransfer), problem),
                  .array_count = call->argument_count,
                  .forced = request->forced},
    };
    if (facts.argument_count != call->argument_count)
        problem_note(problem, "the kernel %s takes %u arguments, but got %u", call->kernel_name,
                     facts.argument_count, call->argument_count);
    bool is_done = !problem->is_set && run.buffers && run.mover.arrays &&
                   (launch_is_empty(request) || run_kernel(&run, request));
    *report = (LaunchReport){.bytes = {run.mover.moved_bytes[UPLOAD], run.mover.moved_bytes[DOWNLOAD]},
                             .run_nanos = clock_nanos() - start,
                             .slices = 1};
    for (uint32_t i = 0; run.buffers && i < call->argument_count; i++)
        buffer_pool_give(&device->pool, run.buffers[i]);
    device_give_stream(device, run.mover.stream);
    driver_release_kernel(run.kernel);
    free(run.mover.arrays);
    free(run.buffers);
    return is_done;
}
