/* Queues, their commands, and the events between them. */
#include "runtime/opencl/calls.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "os/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { AWAKE_NANOS = 300 * MICROSECOND, POLL_NANOS = 100 * MICROSECOND };
/* So many untimed kernels cost about as much on the queue that can time as a change of queues does. */
enum { MAX_UNTIMED_KERNELS = 8 };

typedef struct {
    const DriverQueue *queue;
    cl_command_queue_properties properties;
    cl_command_queue id;
    cl_int status;
} NewQueue;

static void create_queue(void *data)
{
    NewQueue *job = data;
    const DriverQueue *queue = job->queue;
    job->id = calls_of(queue->context)
                  ->clCreateCommandQueue(queue->context, queue->device, job->properties, &job->status);
}

static cl_command_queue new_id(const DriverQueue *queue, cl_command_queue_properties properties,
                               Problem *problem)
{
    NewQueue job = {.queue = queue, .properties = properties};
    opencl_guard_signals(queue->context, create_queue, &job);
    return opencl_check(job.status, "create a queue", problem) ? job.id : NULL;
}

DriverQueue *driver_queue(DriverContext *context, DriverDevice *device, Problem *problem)
{
    DriverQueue *queue = problem_allocate(1, sizeof *queue, problem);
    if (!queue)
        return NULL;
    queue->context = (cl_context)context;
    queue->device = (cl_device_id)device;
    queue->id = new_id(queue, 0, problem);
    if (queue->id)
        return queue;
    free(queue);
    return NULL;
}

static void replace_event(cl_event *place, cl_event event)
{
    driver_release_event((DriverEvent *)*place);
    *place = event;
}

static cl_event retained(cl_event event)
{
    calls_of(event)->clRetainEvent(event);
    return event;
}

void driver_release_queue(DriverQueue *queue)
{
    if (!queue)
        return;
    replace_event(&queue->latest, NULL);
    replace_event(&queue->awaited, NULL);
    if (queue->other)
        calls_of(queue->other)->clReleaseCommandQueue(queue->other);
    calls_of(queue->id)->clReleaseCommandQueue(queue->id);
    free(queue);
}

/* The last three arguments of every command. `done` must start as null, and then goes to note_command. */
#define LINKS(queue, done)                                                 \
    (queue)->awaited != NULL, (queue)->awaited ? &(queue)->awaited : NULL, \
        (queue)->is_linked || (queue)->is_timing ? &(done) : NULL

static bool note_command(DriverQueue *queue, cl_int status, cl_event done, const char *doing,
                         Problem *problem)
{
    if (!opencl_check(status, doing, problem))
        return false;
    replace_event(&queue->latest, done);
    replace_event(&queue->awaited, NULL);
    return true;
}

bool driver_flush(DriverQueue *queue, Problem *problem)
{
    return opencl_check(calls_of(queue->id)->clFlush(queue->id), "start its commands", problem);
}

static void note_idle(DriverQueue *queue)
{
    queue->is_linked = false;
    replace_event(&queue->latest, NULL);
}

/* It holds for all queues, since a thread that waits for one may be given the groups of another. */
static _Atomic(const cl_icd_dispatch *) polled_driver;

void driver_keep_waiters_out(DriverKernel *kernel)
{
    polled_driver = own_calls_of(kernel);
}

static bool is_polled(const void *object)
{
    return polled_driver && own_calls_of(object) == polled_driver;
}

/* Negative if the command has failed, or the driver cannot tell. */
static cl_int state_of(cl_event event)
{
    cl_int state;
    cl_int status =
        calls_of(event)->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return status == CL_SUCCESS ? state : status;
}

static cl_int wait_for(cl_event event)
{
    while (is_polled(event) && state_of(event) > CL_COMPLETE)
        thread_sleep(POLL_NANOS);
    return calls_of(event)->clWaitForEvents(1, &event);
}

static cl_int finish(cl_command_queue id)
{
    const cl_icd_dispatch *cl = calls_of(id);
    cl_event end;
    if (!is_polled(id))
        return cl->clFinish(id);
    cl_int status = cl->clEnqueueBarrierWithWaitList(id, 0, NULL, &end);
    if (status != CL_SUCCESS)
        return status;
    status = cl->clFlush(id);
    status = status == CL_SUCCESS ? wait_for(end) : status;
    cl->clReleaseEvent(end);
    return status;
}

bool driver_finish(DriverQueue *queue, Problem *problem)
{
    /* No command may have followed a change of queues yet. */
    cl_int status = queue->awaited && queue->other ? finish(queue->other) : CL_SUCCESS;
    if (status == CL_SUCCESS)
        status = finish(queue->id);
    note_idle(queue);
    return opencl_check(status, "finish its commands", problem);
}

bool driver_ends_within(DriverEvent *awaited, int64_t nanos)
{
    for (int64_t end = clock_nanos() + nanos; clock_nanos() < end; thread_yield()) {
        cl_int state = state_of((cl_event)awaited);
        if (state <= CL_COMPLETE)
            return state == CL_COMPLETE;
    }
    return false;
}

bool driver_finish_awake(DriverQueue *queue, Problem *problem)
{
    if (!queue->latest || !driver_flush(queue, problem) ||
        !driver_ends_within((DriverEvent *)queue->latest, AWAKE_NANOS))
        return driver_finish(queue, problem) && !problem->is_set;
    note_idle(queue);
    return true;
}

static bool add_barrier(DriverQueue *queue, Problem *problem)
{
    cl_event done = NULL;
    cl_int status = calls_of(queue->id)->clEnqueueBarrierWithWaitList(queue->id, LINKS(queue, done));
    return note_command(queue, status, done, "order its queues", problem);
}

DriverEvent *driver_mark(DriverQueue *queue, Problem *problem)
{
    queue->is_linked = true;
    if ((!queue->latest || queue->awaited) && !add_barrier(queue, problem))
        return NULL;
    return driver_flush(queue, problem) ? (DriverEvent *)retained(queue->latest) : NULL;
}

DriverEvent *driver_mark_once(DriverQueue *queue, Problem *problem)
{
    DriverEvent *event = driver_mark(queue, problem);
    queue->is_linked = false;
    return event;
}

bool driver_follow(DriverQueue *queue, DriverEvent *event, Problem *problem)
{
    if (queue->awaited && !add_barrier(queue, problem))
        return false;
    queue->awaited = retained((cl_event)event);
    return true;
}

bool driver_wait(DriverEvent *event, Problem *problem)
{
    return opencl_check(wait_for((cl_event)event), "finish a command", problem);
}

void driver_release_event(DriverEvent *event)
{
    if (event)
        calls_of(event)->clReleaseEvent((cl_event)event);
}

void driver_start_timing(DriverQueue *queue)
{
    queue->is_timing = true;
}

DriverCommands driver_stop_timing(DriverQueue *queue)
{
    cl_event first = queue->first;
    queue->first = NULL;
    queue->is_timing = false;
    return (DriverCommands){(DriverEvent *)first,
                            (DriverEvent *)(first ? retained(queue->latest ? queue->latest : first) : NULL)};
}

static bool read_clock(DriverEvent *event, cl_profiling_info moment, cl_ulong *nanos)
{
    return event && calls_of(event)->clGetEventProfilingInfo((cl_event)event, moment, sizeof *nanos, nanos,
                                                             NULL) == CL_SUCCESS;
}

int64_t driver_elapsed_nanos(DriverCommands commands)
{
    cl_ulong start;
    cl_ulong end;
    bool is_told = read_clock(commands.first, CL_PROFILING_COMMAND_START, &start) &&
                   read_clock(commands.last, CL_PROFILING_COMMAND_END, &end);
    return is_told && end > start ? (int64_t)(end - start) : 0;
}

bool driver_copy(DriverQueue *queue, Direction direction, DriverBuffer *buffer, size_t offset, size_t bytes,
                 void *host, Problem *problem)
{
    const cl_icd_dispatch *cl = calls_of(queue->id);
    cl_mem memory = (cl_mem)buffer;
    cl_event done = NULL;
    cl_int status =
        direction == UPLOAD
            ? cl->clEnqueueWriteBuffer(queue->id, memory, CL_FALSE, offset, bytes, host, LINKS(queue, done))
            : cl->clEnqueueReadBuffer(queue->id, memory, CL_FALSE, offset, bytes, host, LINKS(queue, done));
    return note_command(queue, status, done, direction == UPLOAD ? "upload" : "download", problem);
}

bool driver_duplicate(DriverQueue *queue, DriverBuffer *from, DriverBuffer *to, size_t offset, size_t bytes,
                      Problem *problem)
{
    cl_event done = NULL;
    cl_int status = calls_of(queue->id)->clEnqueueCopyBuffer(queue->id, (cl_mem)from, (cl_mem)to, offset,
                                                             offset, bytes, LINKS(queue, done));
    return note_command(queue, status, done, "copy a buffer", problem);
}

bool driver_fill(DriverQueue *queue, DriverBuffer *buffer, size_t bytes, uint8_t value, Problem *problem)
{
    cl_event done = NULL;
    cl_int status = calls_of(queue->id)->clEnqueueFillBuffer(queue->id, (cl_mem)buffer, &value, sizeof value,
                                                             0, bytes, LINKS(queue, done));
    return note_command(queue, status, done, "fill a buffer", problem);
}

static bool change_queues(DriverQueue *queue, Problem *problem)
{
    if (!queue->other)
        queue->other = new_id(queue, CL_QUEUE_PROFILING_ENABLE, problem);
    bool was_linked = queue->is_linked;
    DriverEvent *end = queue->other ? driver_mark(queue, problem) : NULL;
    queue->is_linked = was_linked;
    if (!end)
        return false;
    cl_command_queue left = queue->id;
    queue->id = queue->other;
    queue->other = left;
    queue->can_time = !queue->can_time;
    queue->awaited = (cl_event)end;
    return true;
}

static bool choose_queue(DriverQueue *queue, Problem *problem)
{
    queue->untimed_kernels = queue->is_timing || !queue->can_time ? 0 : queue->untimed_kernels + 1;
    bool is_right = queue->can_time ? queue->untimed_kernels <= MAX_UNTIMED_KERNELS : !queue->is_timing;
    return is_right || change_queues(queue, problem);
}

bool driver_run(DriverQueue *queue, DriverKernel *kernel, uint32_t dimensions, const size_t *first,
                const size_t *range, const size_t *group, DriverEvent **turn, Problem *problem)
{
    if (!choose_queue(queue, problem) || (turn && *turn && !driver_follow(queue, *turn, problem)))
        return false;
    queue->is_linked |= turn != NULL;
    cl_event done = NULL;
    cl_int status = calls_of(queue->id)->clEnqueueNDRangeKernel(queue->id, (cl_kernel)kernel, dimensions,
                                                                first, range, group, LINKS(queue, done));
    if (!note_command(queue, status, done, "start the kernel", problem))
        return false;
    if (!done)
        return true;
    if (queue->is_timing && !queue->first)
        queue->first = retained(done);
    if (turn) {
        driver_release_event(*turn);
        *turn = (DriverEvent *)retained(done);
    }
    return true;
}
