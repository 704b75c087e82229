/* Contexts, queues, events and buffers. */
#include "runtime/opencl/calls.h"

static const char *status_name(cl_int status)
{
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return "it has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_INVALID_KERNEL_NAME: return "there is no kernel of that name";
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_MEM_OBJECT:
    case CL_INVALID_ARG_SIZE: return "an argument does not fit its parameter";
    case CL_INVALID_WORK_ITEM_SIZE:
    case CL_INVALID_WORK_GROUP_SIZE: return "it does not accept the size of the group";
    default: return "it reported an error";
    }
}

bool opencl_check(cl_int status, const char *doing, Problem *problem)
{
    if (status == CL_SUCCESS)
        return true;
    if (!problem->is_set)
        problem->lacks_device_memory =
            status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES;
    return PROBLEM(problem, "the OpenCL driver failed to %s: %s (status %d)", doing, status_name(status),
                   status);
}

DriverContext *driver_context(DriverDevice *device, Problem *problem)
{
    cl_int status;
    cl_device_id id = (cl_device_id)device;
    cl_context context = calls_of(id)->clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    return opencl_check(status, "open the device", problem) ? (DriverContext *)context : NULL;
}

void driver_release_context(DriverContext *context)
{
    if (context)
        calls_of(context)->clReleaseContext((cl_context)context);
}

DriverQueue *driver_queue(DriverContext *context, DriverDevice *device, Problem *problem)
{
    cl_int status;
    cl_command_queue queue =
        calls_of(context)->clCreateCommandQueue((cl_context)context, (cl_device_id)device, 0, &status);
    return opencl_check(status, "create a queue", problem) ? (DriverQueue *)queue : NULL;
}

void driver_release_queue(DriverQueue *queue)
{
    if (queue)
        calls_of(queue)->clReleaseCommandQueue((cl_command_queue)queue);
}

bool driver_flush(DriverQueue *queue, Problem *problem)
{
    return opencl_check(calls_of(queue)->clFlush((cl_command_queue)queue), "start its commands", problem);
}

bool driver_finish(DriverQueue *queue, Problem *problem)
{
    return opencl_check(calls_of(queue)->clFinish((cl_command_queue)queue), "finish its commands", problem);
}

DriverEvent *driver_mark(DriverQueue *queue, Problem *problem)
{
    cl_event event;
    cl_int status = calls_of(queue)->clEnqueueMarkerWithWaitList((cl_command_queue)queue, 0, NULL, &event);
    if (!opencl_check(status, "mark a queue", problem))
        return NULL;
    if (driver_flush(queue, problem))
        return (DriverEvent *)event;
    driver_release_event((DriverEvent *)event);
    return NULL;
}

bool driver_follow(DriverQueue *queue, DriverEvent *event, Problem *problem)
{
    cl_event id = (cl_event)event;
    cl_int status = calls_of(queue)->clEnqueueBarrierWithWaitList((cl_command_queue)queue, 1, &id, NULL);
    return opencl_check(status, "order its queues", problem);
}

bool driver_wait(DriverEvent *event, Problem *problem)
{
    cl_event id = (cl_event)event;
    return opencl_check(calls_of(id)->clWaitForEvents(1, &id), "finish a command", problem);
}

void driver_release_event(DriverEvent *event)
{
    if (event)
        calls_of(event)->clReleaseEvent((cl_event)event);
}

static DriverBuffer *new_buffer(DriverContext *context, cl_mem_flags flags, size_t bytes, void *address,
                                Problem *problem)
{
    cl_int status;
    cl_mem buffer = calls_of(context)->clCreateBuffer((cl_context)context, flags, bytes, address, &status);
    return opencl_check(status, "create a buffer", problem) ? (DriverBuffer *)buffer : NULL;
}

DriverBuffer *driver_buffer(DriverContext *context, size_t bytes, Problem *problem)
{
    return new_buffer(context, CL_MEM_READ_WRITE, bytes, NULL, problem);
}

DriverBuffer *driver_wrap(DriverContext *context, void *address, size_t bytes, Problem *problem)
{
    return new_buffer(context, CL_MEM_USE_HOST_PTR, bytes, address, problem);
}

void driver_release_buffer(DriverBuffer *buffer)
{
    if (buffer)
        calls_of(buffer)->clReleaseMemObject((cl_mem)buffer);
}

bool driver_host_memory(DriverContext *context, DriverQueue *queue, size_t bytes, DriverHostMemory *memory,
                        Problem *problem)
{
    DriverBuffer *buffer = new_buffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, problem);
    if (!buffer)
        return false;
    cl_int status;
    void *address =
        calls_of(queue)->clEnqueueMapBuffer((cl_command_queue)queue, (cl_mem)buffer, CL_TRUE,
                                            CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &status);
    if (!opencl_check(status, "map a buffer", problem)) {
        driver_release_buffer(buffer);
        return false;
    }
    *memory = (DriverHostMemory){buffer, address};
    return true;
}

void driver_release_host_memory(DriverQueue *queue, DriverHostMemory *memory)
{
    if (!memory->buffer)
        return;
    calls_of(queue)->clEnqueueUnmapMemObject((cl_command_queue)queue, (cl_mem)memory->buffer, memory->address,
                                             0, NULL, NULL);
    calls_of(queue)->clFinish((cl_command_queue)queue);
    driver_release_buffer(memory->buffer);
    *memory = (DriverHostMemory){0};
}

bool driver_copy(DriverQueue *queue, Direction direction, DriverBuffer *buffer, size_t offset, size_t bytes,
                 void *host, Problem *problem)
{
    cl_command_queue id = (cl_command_queue)queue;
    cl_mem memory = (cl_mem)buffer;
    if (direction == UPLOAD)
        return opencl_check(
            calls_of(id)->clEnqueueWriteBuffer(id, memory, CL_FALSE, offset, bytes, host, 0, NULL, NULL),
            "upload", problem);
    return opencl_check(
        calls_of(id)->clEnqueueReadBuffer(id, memory, CL_FALSE, offset, bytes, host, 0, NULL, NULL),
        "download", problem);
}

bool driver_copy_between(DriverQueue *queue, DriverBuffer *from, DriverBuffer *to, size_t to_offset,
                         size_t bytes, Problem *problem)
{
    cl_int status = calls_of(queue)->clEnqueueCopyBuffer((cl_command_queue)queue, (cl_mem)from, (cl_mem)to, 0,
                                                         to_offset, bytes, 0, NULL, NULL);
    return opencl_check(status, "copy a buffer", problem);
}

bool driver_fill(DriverQueue *queue, DriverBuffer *buffer, size_t bytes, uint8_t value, Problem *problem)
{
    cl_int status = calls_of(queue)->clEnqueueFillBuffer((cl_command_queue)queue, (cl_mem)buffer, &value,
                                                         sizeof value, 0, bytes, 0, NULL, NULL);
    return opencl_check(status, "fill a buffer", problem);
}
