/* Owns the queues, the staging memory and the fault record of a stream. */
#include "runtime/device/stream.h"

#include <stdlib.h>
#include <string.h>

/* The record and the refusal have a page to themselves. */
enum { RECORD_ROOM = 4 * KIB };

static bool replace_host_memory(Stream *stream, int64_t staging_bytes, Problem *problem)
{
    DriverHostMemory memory;
    if (!driver_host_memory(stream->context, stream->kernels, (size_t)(RECORD_ROOM + staging_bytes), &memory,
                            problem))
        return false;
    FaultRecord *fault = (FaultRecord *)memory.address;
    *fault = stream->fault ? *stream->fault : (FaultRecord){0};
    int32_t *refusal = (int32_t *)(fault + 1);
    *refusal = stream->refusal ? *stream->refusal : 0;
    driver_release_host_memory(stream->kernels, &stream->host_memory);
    stream->host_memory = memory;
    stream->fault = fault;
    stream->refusal = refusal;
    stream->staging = memory.address + RECORD_ROOM;
    stream->staging_bytes = staging_bytes;
    return true;
}

static bool clear_fault(Stream *stream, Problem *problem)
{
    memset(stream->fault, 0, sizeof *stream->fault);
    return driver_copy(stream->kernels, UPLOAD, stream->fault_buffer, 0, sizeof *stream->fault, stream->fault,
                       problem) &&
           driver_finish(stream->kernels, problem);
}

Stream *stream_new(DriverContext *context, DriverDevice *device, Problem *problem)
{
    Stream *stream = problem_allocate(1, sizeof *stream, problem);
    if (!stream)
        return NULL;
    stream->context = context;
    stream->device = device;
    stream->kernels = driver_queue(context, device, problem);
    stream->fault_buffer = stream->kernels ? driver_buffer(context, sizeof(FaultRecord), problem) : NULL;
    if (stream->fault_buffer && replace_host_memory(stream, MIN_STAGING_BYTES, problem) &&
        clear_fault(stream, problem))
        return stream;
    stream_free(stream);
    return NULL;
}

void stream_free(Stream *stream)
{
    submitter_free(stream->submitter);
    driver_release_host_memory(stream->kernels, &stream->host_memory);
    for (int i = 0; i < MAX_SHARED_MEMORIES; i++)
        driver_release_host_memory(stream->kernels, &stream->shared[i]);
    driver_release_buffer(stream->scratch);
    driver_release_buffer(stream->fault_buffer);
    driver_release_queue(stream->copies[UPLOAD]);
    driver_release_queue(stream->copies[DOWNLOAD]);
    driver_release_queue(stream->kernels);
    free(stream);
}

bool stream_reset(Stream *stream)
{
    Problem problem;
    problem_clear(&problem);
    return !stream->is_broken && (!stream->fault->site || clear_fault(stream, &problem));
}

bool stream_open_scratch(Stream *stream, Problem *problem)
{
    if (!stream->scratch)
        stream->scratch = driver_buffer(stream->context, SCRATCH_BYTES, problem);
    return stream->scratch != NULL;
}

bool stream_open_copy_queues(Stream *stream, Problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(stream->copies); i++) {
        if (!stream->copies[i])
            stream->copies[i] = driver_queue(stream->context, stream->device, problem);
        if (!stream->copies[i])
            return false;
    }
    return true;
}

bool stream_reserve_staging(Stream *stream, int64_t bytes, Problem *problem)
{
    bytes = smaller(bytes, MAX_STAGING_BYTES);
    return bytes <= stream->staging_bytes || replace_host_memory(stream, power_of_two_from(bytes), problem);
}

const DriverHostMemory *stream_share(Stream *stream, const DriverDescription *driver, int index,
                                     int64_t bytes)
{
    DriverHostMemory *memory = &stream->shared[index];
    if ((int64_t)memory->bytes < bytes && !stream->cannot_share) {
        Problem ignored;
        problem_clear(&ignored);
        driver_release_host_memory(stream->kernels, memory);
        stream->cannot_share = !driver_shared_memory(driver, stream->context, stream->kernels,
                                                     (size_t)power_of_two_from(bytes), memory, &ignored);
    }
    return stream->cannot_share ? NULL : memory;
}

bool stream_fetch_fault(Stream *stream, Problem *problem)
{
    return driver_copy(stream->kernels, DOWNLOAD, stream->fault_buffer, 0, sizeof *stream->fault,
                       stream->fault, problem);
}

void stream_abandon(Stream *stream)
{
    stream->is_broken = true;
    Problem ignored;
    problem_clear(&ignored);
    submitter_catch_up(stream->submitter, &ignored);
    DriverQueue *queues[] = {stream->copies[UPLOAD], stream->kernels, stream->copies[DOWNLOAD]};
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        if (queues[i])
            driver_finish(queues[i], &ignored);
}
