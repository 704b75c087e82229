#include "driver_hooks.h"

#include "runtime/opencl/calls.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

DriverHooks driver_hooks;
static cl_icd_dispatch real;

static bool fails(void)
{
    return driver_hooks.should_fail && driver_hooks.should_fail();
}

static void *counted(void *object)
{
    driver_hooks.live_objects += object != NULL;
    return object;
}

#define SPREAD(...) __VA_ARGS__

/* Functions that give a status, with their parameters and arguments. */
#define COMMANDS(X)                                                                                       \
    X(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id * d, cl_uint * e),     \
      (a, b, c, d, e))                                                                                    \
    X(clGetProgramInfo, (cl_program a, cl_uint b, size_t c, void *d, size_t *e), (a, b, c, d, e))         \
    X(clGetKernelInfo, (cl_kernel a, cl_uint b, size_t c, void *d, size_t *e), (a, b, c, d, e))           \
    X(clGetKernelWorkGroupInfo, (cl_kernel a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f),   \
      (a, b, c, d, e, f))                                                                                 \
    X(clBuildProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, Notify e, void *f), \
      (a, b, c, d, e, f))                                                                                 \
    X(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))                    \
    X(clGetEventProfilingInfo, (cl_event a, cl_uint b, size_t c, void *d, size_t *e), (a, b, c, d, e))    \
    X(clFlush, (cl_command_queue a), (a))                                                                 \
    X(clWaitForEvents, (cl_uint a, const cl_event *b), (a, b))

/* Functions that make an object, and take a place for the status last. */
#define MAKERS(X)                                                                                            \
    X(clCreateContext, cl_context,                                                                           \
      (const cl_context_properties *a, cl_uint b, const cl_device_id *c, LaunchReport d, void *e),           \
      (a, b, c, d, e))                                                                                       \
    X(clCreateCommandQueue, cl_command_queue, (cl_context a, cl_device_id b, cl_command_queue_properties c), \
      (a, b, c))                                                                                             \
    X(clCreateProgramWithSource, cl_program, (cl_context a, cl_uint b, const char **c, const size_t *d),     \
      (a, b, c, d))                                                                                          \
    X(clCreateProgramWithBinary, cl_program,                                                                 \
      (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d, const unsigned char **e, cl_int *f), \
      (a, b, c, d, e, f))                                                                                    \
    X(clCreateKernel, cl_kernel, (cl_program a, const char *b), (a, b))

#define RELEASERS(X)                           \
    X(clReleaseContext, cl_context)            \
    X(clReleaseCommandQueue, cl_command_queue) \
    X(clReleaseProgram, cl_program)            \
    X(clReleaseKernel, cl_kernel)              \
    X(clReleaseEvent, cl_event)

#define EVENTS cl_uint waits, const cl_event *events, cl_event *event
typedef void (*Notify)(cl_program, void *);
typedef void (*LaunchReport)(const char *, const void *, size_t, void *);

#define DEFINE_COMMAND(name, parameters, arguments)                 \
    static cl_int name##Hook parameters                             \
    {                                                               \
        return fails() ? CL_OUT_OF_RESOURCES : real.name arguments; \
    }
#define DEFINE_MAKER(name, Object, parameters, arguments)                     \
    static Object name##Hook(SPREAD parameters, cl_int *status)               \
    {                                                                         \
        *status = CL_OUT_OF_HOST_MEMORY;                                      \
        return fails() ? NULL : counted(real.name(SPREAD arguments, status)); \
    }
#define DEFINE_RELEASER(name, Object)       \
    static cl_int name##Hook(Object object) \
    {                                       \
        driver_hooks.live_objects--;        \
        return real.name(object);           \
    }
COMMANDS(DEFINE_COMMAND)
MAKERS(DEFINE_MAKER)
RELEASERS(DEFINE_RELEASER)

static cl_int describe_device(cl_device_id device, cl_uint name, size_t room, void *answer, size_t *size)
{
    cl_int status = fails() ? CL_OUT_OF_RESOURCES : real.clGetDeviceInfo(device, name, room, answer, size);
    if (driver_hooks.pose != POSE_NONE && name == CL_DEVICE_TYPE)
        *(cl_device_type *)answer = CL_DEVICE_TYPE_GPU;
    if (driver_hooks.pose != POSE_NONE && name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)answer = driver_hooks.pose == POSE_INTEGRATED_GPU;
    return status;
}

/* A device that fails no longer touches memory afterwards, so this waits in any case. */
static cl_int finish(cl_command_queue queue)
{
    cl_int status = real.clFinish(queue);
    return fails() ? CL_OUT_OF_RESOURCES : status;
}

static cl_int count_event(cl_int status, const cl_event *event)
{
    driver_hooks.live_objects += status == CL_SUCCESS && event;
    return status;
}

static cl_int retain_event(cl_event event)
{
    return count_event(real.clRetainEvent(event), &event);
}

static cl_int barrier(cl_command_queue queue, EVENTS)
{
    return fails() ? CL_OUT_OF_RESOURCES
                   : count_event(real.clEnqueueBarrierWithWaitList(queue, waits, events, event), event);
}

static cl_int run(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                  const size_t *range, const size_t *group, EVENTS)
{
    if (driver_hooks.note_kernel)
        driver_hooks.note_kernel(range[0]);
    return fails() ? CL_OUT_OF_RESOURCES
                   : count_event(real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, range, group,
                                                             waits, events, event),
                                 event);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                   size_t offset, size_t bytes, EVENTS)
{
    return fails() ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                   : count_event(real.clEnqueueFillBuffer(queue, buffer, pattern, pattern_bytes, offset,
                                                          bytes, waits, events, event),
                                 event);
}

static cl_int duplicate(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                        size_t bytes, EVENTS)
{
    return fails() ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                   : count_event(real.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes,
                                                          waits, events, event),
                                 event);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                 size_t bytes, EVENTS, cl_int *status)
{
    *status = CL_MAP_FAILURE;
    return fails() ? NULL
                   : real.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits, events,
                                             event, status);
}

static struct Lock {
    cl_mem wrapper;
    char *address, *pages;
    size_t bytes;
} locks[8];

static struct Lock *lock_of(cl_mem wrapper)
{
    for (size_t i = 0; driver_hooks.locks_pages && i < COUNT_OF(locks); i++)
        if (locks[i].wrapper == wrapper)
            return &locks[i];
    return NULL;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *address,
                            cl_int *status)
{
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    cl_mem buffer = fails() ? NULL : counted(real.clCreateBuffer(context, flags, bytes, address, status));
    struct Lock *lock = buffer && address ? lock_of(NULL) : NULL;
    /* With an old size of 0, mremap gives a second view of the same pages. */
    if (lock)
        *lock = (struct Lock){buffer, address, mremap(address, 0, bytes, MREMAP_MAYMOVE), bytes};
    return buffer;
}

static cl_int release_buffer(cl_mem buffer)
{
    struct Lock *lock = lock_of(buffer);
    if (lock) {
        munmap(lock->pages, lock->bytes);
        *lock = (struct Lock){0};
    }
    driver_hooks.live_objects--;
    return real.clReleaseMemObject(buffer);
}

static void *through_locks(const char *address)
{
    for (size_t i = 0; driver_hooks.locks_pages && i < COUNT_OF(locks); i++)
        if (locks[i].wrapper && address >= locks[i].address && address < locks[i].address + locks[i].bytes) {
            driver_hooks.locked_copies++;
            return locks[i].pages + (address - locks[i].address);
        }
    return (void *)address;
}

static cl_int upload(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                     const void *host, EVENTS)
{
    if (driver_hooks.note_copy)
        driver_hooks.note_copy(host, bytes);
    return fails() ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                   : count_event(real.clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes,
                                                           through_locks(host), waits, events, event),
                                 event);
}

static cl_int download(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                       void *host, EVENTS)
{
    if (driver_hooks.note_copy)
        driver_hooks.note_copy(host, bytes);
    return fails() ? CL_OUT_OF_HOST_MEMORY
                   : count_event(real.clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes,
                                                          through_locks(host), waits, events, event),
                                 event);
}

static cl_icd_dispatch *writable_table_of_pocl(void)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    clGetPlatformIDs(COUNT_OF(platforms), platforms, &count);
    for (cl_uint i = 0; i < count && i < COUNT_OF(platforms); i++) {
        char name[DEVICE_TEXT_BYTES] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        char *table = (char *)own_calls_of(platforms[i]);
        size_t into_page = (uintptr_t)table % (size_t)sysconf(_SC_PAGESIZE);
        if (strstr(name, "Portable") &&
            mprotect(table - into_page, into_page + sizeof real, PROT_READ | PROT_WRITE) == 0)
            return (cl_icd_dispatch *)table;
    }
    abort();
}

void driver_hooks_install(void)
{
    cl_icd_dispatch *table = writable_table_of_pocl();
    real = *table;
#define INSTALL(name, ...) table->name = name##Hook;
    COMMANDS(INSTALL)
    MAKERS(INSTALL)
    RELEASERS(INSTALL)
    table->clGetDeviceInfo = describe_device;
    table->clRetainEvent = retain_event;
    table->clEnqueueBarrierWithWaitList = barrier;
    table->clEnqueueNDRangeKernel = run;
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueCopyBuffer = duplicate;
    table->clFinish = finish;
    table->clEnqueueMapBuffer = map;
    table->clCreateBuffer = create_buffer;
    table->clReleaseMemObject = release_buffer;
    table->clEnqueueWriteBuffer = upload;
    table->clEnqueueReadBuffer = download;
}
