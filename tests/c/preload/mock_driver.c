/* An OpenCL driver with one device that runs nothing. MOCK_DRIVER names its flaws, if it is to have any. Like
 * a real one, it wants the handler of SIGFPE at every turn. With IS_NVIDIA, it calls itself that. */
#include "runtime/opencl/calls.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#ifndef IS_NVIDIA
#define IS_NVIDIA 0
#endif

#pragma GCC visibility push(default)
/* How often it has tried, and whether its handler was ever in place. */
int mock_attempts;
bool mock_had_handler;
/* Whether it could have run a setuid program when it was loaded, and when it made a context. */
bool mock_started_privileged, mock_opened_privileged;
#pragma GCC visibility pop

static cl_icd_dispatch table;
static const cl_icd_dispatch *object = &table;

static bool has_flaw(const char *flaw)
{
    const char *wanted = getenv("MOCK_DRIVER");
    return wanted && strstr(wanted, flaw);
}

static void ignore(int number)
{
    (void)number;
}

static void *take_handler(void *unused)
{
    struct sigaction action = {.sa_handler = ignore};
    sigaction(SIGFPE, &action, NULL);
    sigaction(SIGFPE, NULL, &action);
    mock_had_handler |= action.sa_handler == ignore;
    mock_attempts++;
    return unused;
}

static void take_handler_on_two_threads(void)
{
    take_handler(NULL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, take_handler, NULL) == 0)
        pthread_join(thread, NULL);
}

static bool is_privileged(void)
{
    return prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 0;
}

__attribute__((constructor)) static void start(void)
{
    mock_started_privileged = is_privileged();
    /* CUDA's loader does this while it starts drivers. */
    char *drivers = getenv("OCL_ICD_FILENAMES");
    if (drivers && has_flaw("splits the list"))
        drivers[strcspn(drivers, ":")] = '\0';
    take_handler_on_two_threads();
}

static void *make(cl_int *status)
{
    take_handler_on_two_threads();
    *status = CL_SUCCESS;
    return &object;
}

static cl_int list(cl_uint room, void *found, cl_uint *count)
{
    cl_int status;
    void *made = make(&status);
    if (count)
        *count = 1;
    if (room)
        *(void **)found = made;
    return has_flaw("failing") ? CL_OUT_OF_HOST_MEMORY : status;
}

static const char *text_for(cl_uint name)
{
    switch (name) {
    case CL_DEVICE_NAME: return "Mock";
    case CL_DEVICE_PROFILE: return has_flaw("embedded") ? "EMBEDDED_PROFILE" : "FULL_PROFILE";
    case CL_PLATFORM_EXTENSIONS: return has_flaw("unknown to loaders") ? "" : "cl_khr_icd";
    case CL_PLATFORM_ICD_SUFFIX_KHR: return "MOCK";
    case CL_DEVICE_EXTENSIONS:
        return IS_NVIDIA ? "cl_nv_device_attribute_query" : "cl_khr_int64_base_atomics";
    case CL_PLATFORM_NAME: return IS_NVIDIA ? "NVIDIA CUDA" : has_flaw("tested") ? "Oclgrind" : "Mock";
    case CL_DEVICE_VERSION:
    case CL_DRIVER_VERSION:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_VERSION: return "OpenCL 1.2 Mock";
    default: return NULL;
    }
}

static cl_int answer(cl_uint name, size_t room, void *place, size_t *size)
{
    uint64_t number = name == CL_DEVICE_TYPE                     ? CL_DEVICE_TYPE_GPU
                      : name == CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV ? has_flaw("display")
                                                                 : 1;
    if (size)
        *size = text_for(name) ? strlen(text_for(name)) + 1 : sizeof number;
    if (text_for(name))
        (void)snprintf(place, room, "%s", text_for(name));
    else if (place)
        memcpy(place, &number, room < sizeof number ? room : sizeof number);
    return CL_SUCCESS;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-*): OpenCL sets these signatures and the last name. */
static cl_int describe_platform(cl_platform_id id, cl_uint name, size_t room, void *place, size_t *size)
{
    return answer(name, room, place, size);
}

static cl_int describe_device(cl_device_id id, cl_uint name, size_t room, void *place, size_t *size)
{
    return answer(name, room, place, size);
}

static cl_int list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *found,
                           cl_uint *count)
{
    return list(room, found, count);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*report)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status)
{
    mock_opened_privileged = is_privileged();
    return make(status);
}

static cl_command_queue create_queue(cl_context context, cl_device_id id,
                                     cl_command_queue_properties properties, cl_int *status)
{
    *status = CL_OUT_OF_RESOURCES;
    return NULL;
}

static cl_int release_context(cl_context context)
{
    take_handler_on_two_threads();
    return CL_SUCCESS;
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *name)
{
    /* With version 2 of cl_khr_icd, a tag stands in two places of the table, and the rest may be empty. */
    void *tag = (void *)0x4F50454E434C3331; // NOLINT(performance-no-int-to-ptr)
    table = has_flaw("icd2") ? (cl_icd_dispatch){.clGetPlatformIDs = tag, .clUnloadCompiler = tag}
                             : (cl_icd_dispatch){.clGetPlatformInfo = describe_platform,
                                                 .clGetDeviceIDs = list_devices,
                                                 .clGetDeviceInfo = describe_device,
                                                 .clCreateContext = create_context,
                                                 .clCreateCommandQueue = create_queue,
                                                 .clReleaseContext = release_context};
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)table.clGetPlatformInfo;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list : NULL;
}
/* NOLINTEND(misc-unused-parameters,readability-*) */
