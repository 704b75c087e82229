/* A library is never closed, so what is known of the loader and the drivers belongs to the process. */
#include "runtime/opencl/loader.h"

#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "os/threads.h"

#include <string.h>

#define FUNCTION(name)                         \
    {                                          \
#name, offsetof(cl_icd_dispatch, name) \
    }

/* The functions of OpenCL 1.2 that jcl calls. The rest of the table stays null. */
static const struct {
    const char *name;
    size_t offset;
} FUNCTIONS[] = {
    FUNCTION(clGetPlatformIDs),
    FUNCTION(clGetPlatformInfo),
    FUNCTION(clGetDeviceIDs),
    FUNCTION(clGetDeviceInfo),
    FUNCTION(clGetExtensionFunctionAddressForPlatform),
    FUNCTION(clCreateContext),
    FUNCTION(clReleaseContext),
    FUNCTION(clCreateCommandQueue),
    FUNCTION(clReleaseCommandQueue),
    FUNCTION(clFlush),
    FUNCTION(clFinish),
    FUNCTION(clCreateBuffer),
    FUNCTION(clReleaseMemObject),
    FUNCTION(clCreateProgramWithSource),
    FUNCTION(clCreateProgramWithBinary),
    FUNCTION(clBuildProgram),
    FUNCTION(clReleaseProgram),
    FUNCTION(clGetProgramInfo),
    FUNCTION(clGetProgramBuildInfo),
    FUNCTION(clCreateKernel),
    FUNCTION(clReleaseKernel),
    FUNCTION(clSetKernelArg),
    FUNCTION(clGetKernelInfo),
    FUNCTION(clGetKernelWorkGroupInfo),
    FUNCTION(clWaitForEvents),
    FUNCTION(clRetainEvent),
    FUNCTION(clReleaseEvent),
    FUNCTION(clGetEventInfo),
    FUNCTION(clGetEventProfilingInfo),
    FUNCTION(clEnqueueReadBuffer),
    FUNCTION(clEnqueueWriteBuffer),
    FUNCTION(clEnqueueCopyBuffer),
    FUNCTION(clEnqueueFillBuffer),
    FUNCTION(clEnqueueMapBuffer),
    FUNCTION(clEnqueueUnmapMemObject),
    FUNCTION(clEnqueueNDRangeKernel),
    FUNCTION(clEnqueueBarrierWithWaitList),
};

static Mutex changing = MUTEX_INITIALIZER;
static cl_icd_dispatch exported;
static Platforms served;
/* The own tables of the drivers that are called past the loader. Launches read these without the mutex. */
static const cl_icd_dispatch *bypassing[MAX_PLATFORMS];
static atomic_size_t bypassing_count;
static atomic_bool serves_any;

_Atomic(const cl_icd_dispatch *) loader_for_all;

static bool is_bypassing(const cl_icd_dispatch *own)
{
    for (size_t i = 0; i < bypassing_count; i++)
        if (bypassing[i] == own)
            return true;
    return false;
}

const cl_icd_dispatch *loader_choose_calls(const void *object)
{
#ifdef __APPLE__
    /* Apple's platform and devices are numbers, not addresses. macOS maps nothing in the first 4 GiB. */
    if ((uintptr_t)object <= UINT32_MAX)
        return &exported;
#endif
    const cl_icd_dispatch *own = own_calls_of(object);
    return !serves_any || is_bypassing(own) ? own : &exported;
}

typedef cl_int (*PlatformLister)(cl_uint room, cl_platform_id *platforms, cl_uint *count);

static Platforms list_platforms(PlatformLister list)
{
    Platforms platforms = {0};
    cl_uint count = 0;
    if (list(MAX_PLATFORMS, platforms.ids, &count) == CL_SUCCESS)
        platforms.count = count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
    return platforms;
}

static bool find_exports(const char *library, cl_icd_dispatch *table, Problem *problem)
{
    void *handle = library_open(library);
    if (!handle)
        return PROBLEM(problem, "%s", library_error());
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        void *function = library_symbol(handle, FUNCTIONS[i].name);
        if (!function)
            return PROBLEM(problem, "it lacks %s of OpenCL 1.2", FUNCTIONS[i].name);
        memcpy((char *)table + FUNCTIONS[i].offset, &function, sizeof function);
    }
    return true;
}

/* CUDA's loader splits its list of drivers in place, which would leave the program's child processes only the
 * first of them. */
static Platforms start_loader(const cl_icd_dispatch *table)
{
    static const char DRIVERS[] = "OCL_ICD_FILENAMES";
    char before[MAX_PATH_BYTES];
    bool is_set = process_variable(DRIVERS, before, sizeof before);
    Platforms platforms = list_platforms(table->clGetPlatformIDs);
    if (is_set)
        process_set_variable(DRIVERS, before);
    return platforms;
}

Platforms loader_open(const char *library, Problem *problem)
{
    cl_icd_dispatch table = {0};
    Platforms platforms = find_exports(library, &table, problem) ? start_loader(&table) : (Platforms){0};
    mutex_lock(&changing);
    if (platforms.count && !serves_any) {
        exported = table;
        served = platforms;
        serves_any = true;
        loader_for_all = bypassing_count ? NULL : &exported;
    }
    mutex_unlock(&changing);
    return platforms;
}

/* An installable driver hands its entry point out on request, and any other exports the standard one. */
static PlatformLister find_lister(void *library)
{
    void *(*look_up)(const char *) =
        (void *(*)(const char *))library_symbol(library, "clGetExtensionFunctionAddress");
    void *lister = look_up ? look_up("clIcdGetPlatformIDsKHR") : NULL;
    return (PlatformLister)(lister ? lister : library_symbol(library, "clGetPlatformIDs"));
}

static bool is_served(cl_platform_id platform)
{
    bool is_found = false;
    mutex_lock(&changing);
    for (size_t i = 0; i < served.count; i++)
        is_found |= served.ids[i] == platform;
    mutex_unlock(&changing);
    return is_found;
}

Platforms loader_own_platforms(const char *library, Problem *problem)
{
    void *handle = library_open(library);
    PlatformLister list = handle ? find_lister(handle) : NULL;
    if (!list) {
        problem_note(problem, "%s", handle ? "it is no OpenCL driver" : library_error());
        return (Platforms){0};
    }
    Platforms all = list_platforms(list);
    Platforms usable = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (!all.ids[i] || is_served(all.ids[i]))
            continue;
        const cl_icd_dispatch *own = own_calls_of(all.ids[i]);
        /* With version 2 of cl_khr_icd, a driver may leave its table empty, for a loader to make another. */
        if (own && own->clGetPlatformInfo && own->clGetDeviceIDs)
            usable.ids[usable.count++] = all.ids[i];
        else
            problem_note(problem, "it works only through a loader for cl_khr_icd 2.0");
    }
    return usable;
}

Platforms loader_bypass(const char *library, Problem *problem)
{
    Platforms platforms = loader_own_platforms(library, problem);
    mutex_lock(&changing);
    for (size_t i = 0; i < platforms.count; i++) {
        const cl_icd_dispatch *own = own_calls_of(platforms.ids[i]);
        if (!is_bypassing(own) && bypassing_count < MAX_PLATFORMS) {
            bypassing[bypassing_count] = own;
            bypassing_count++;
            loader_for_all = NULL;
        }
    }
    mutex_unlock(&changing);
    return platforms;
}
