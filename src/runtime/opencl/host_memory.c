/* Host memory that the driver hands out. */
#include "runtime/opencl/calls.h"

/* From the extension cl_nv_create_buffer. */
typedef cl_mem (*NvidiaBufferMaker)(cl_context context, cl_mem_flags flags, cl_bitfield nvidia_flags,
                                    size_t bytes, void *address, cl_int *status);
enum { NVIDIA_LOCATION_HOST = 1 };

static bool map(cl_mem buffer, cl_int status, DriverQueue *queue, size_t bytes, DriverHostMemory *memory,
                Problem *problem)
{
    if (!opencl_check(status, "create a buffer", problem))
        return false;
    void *address = calls_of(queue->id)->clEnqueueMapBuffer(
        queue->id, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &status);
    if (!opencl_check(status, "map a buffer", problem)) {
        driver_release_buffer((DriverBuffer *)buffer);
        return false;
    }
    *memory = (DriverHostMemory){(DriverBuffer *)buffer, address, bytes};
    return true;
}

bool driver_host_memory(DriverContext *context, DriverQueue *queue, size_t bytes, DriverHostMemory *memory,
                        Problem *problem)
{
    cl_int status;
    cl_mem buffer =
        calls_of(context)->clCreateBuffer((cl_context)context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
    return map(buffer, status, queue, bytes, memory, problem);
}

static bool map_nvidia_buffer(const DriverDescription *driver, DriverContext *context, DriverQueue *queue,
                              size_t bytes, DriverHostMemory *memory, Problem *problem)
{
    cl_platform_id platform = (cl_platform_id)driver->platform;
    NvidiaBufferMaker make = (NvidiaBufferMaker)calls_of(platform)->clGetExtensionFunctionAddressForPlatform(
        platform, "clCreateBufferNV");
    cl_int status = CL_INVALID_OPERATION;
    cl_mem buffer =
        make ? make((cl_context)context, CL_MEM_READ_WRITE, NVIDIA_LOCATION_HOST, bytes, NULL, &status)
             : NULL;
    return map(buffer, status, queue, bytes, memory, problem);
}

/* OpenCL lets a driver map a copy, and then the host would not see what the device writes. */
static bool is_one_memory(DriverQueue *queue, const DriverHostMemory *memory, Problem *problem)
{
    enum { MARK = 0x5A };
    memory->address[0] = 0;
    return driver_fill(queue, memory->buffer, 1, MARK, problem) && driver_finish(queue, problem) &&
           (memory->address[0] == MARK || PROBLEM(problem, "the device does not share the host's memory"));
}

bool driver_shared_memory(const DriverDescription *driver, DriverContext *context, DriverQueue *queue,
                          size_t bytes, DriverHostMemory *memory, Problem *problem)
{
    if (!(driver->target.is_cpu ? driver_host_memory(context, queue, bytes, memory, problem)
                                : map_nvidia_buffer(driver, context, queue, bytes, memory, problem)))
        return false;
    if (is_one_memory(queue, memory, problem))
        return true;
    driver_release_host_memory(queue, memory);
    return false;
}

void driver_release_host_memory(DriverQueue *queue, DriverHostMemory *memory)
{
    if (!memory->buffer)
        return;
    calls_of(queue->id)->clEnqueueUnmapMemObject(queue->id, (cl_mem)memory->buffer, memory->address, 0, NULL,
                                                 NULL);
    calls_of(queue->id)->clFinish(queue->id);
    driver_release_buffer(memory->buffer);
    *memory = (DriverHostMemory){0};
}
