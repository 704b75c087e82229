/* Loads one driver and describes its devices. */
#include "os/library.h"
#include "os/signals.h"
#include "runtime/opencl/calls.h"
#include "runtime/opencl/quirk_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PTX_WARP_SIZE = 32 };
enum { MAX_PLATFORMS = 16, MAX_PLATFORM_DEVICES = 64, MAX_DIMENSIONS = 16, MAX_ANSWER_BYTES = 16384 };

/* Asks questions, and remembers whether each had an answer. */
typedef struct {
    cl_platform_id platform;
    cl_device_id device;
    bool is_complete;
} DeviceQuery;

static void ask(DeviceQuery *query, cl_device_info name, size_t size, void *answer)
{
    cl_device_id device = query->device;
    query->is_complete &= calls_of(device)->clGetDeviceInfo(device, name, size, answer, NULL) == CL_SUCCESS;
}

/* For answers of up to 64 bits, on a little-endian host. */
static uint64_t ask_number(DeviceQuery *query, cl_device_info name)
{
    uint64_t answer = 0;
    ask(query, name, sizeof answer, &answer);
    return answer;
}

static void keep_text(char *text, const char *answer)
{
    (void)snprintf(text, DEVICE_TEXT_BYTES, "%.*s", DEVICE_TEXT_BYTES - 1, answer + strspn(answer, " "));
}

static void ask_text(DeviceQuery *query, cl_device_info name, char *text)
{
    char answer[MAX_ANSWER_BYTES] = "";
    ask(query, name, sizeof answer - 1, answer);
    keep_text(text, answer);
}

static void ask_platform(DeviceQuery *query, cl_platform_info name, char *text)
{
    cl_platform_id platform = query->platform;
    char answer[MAX_ANSWER_BYTES] = "";
    query->is_complete &=
        calls_of(platform)->clGetPlatformInfo(platform, name, sizeof answer - 1, answer, NULL) == CL_SUCCESS;
    keep_text(text, answer);
}

static void ask_facts(DeviceQuery *query, DeviceFacts *facts)
{
    ask_text(query, CL_DEVICE_NAME, facts->name);
    ask_text(query, CL_DEVICE_VERSION, facts->version);
    ask_text(query, CL_DRIVER_VERSION, facts->driver_version);
    ask_platform(query, CL_PLATFORM_NAME, facts->platform_name);
    ask_platform(query, CL_PLATFORM_VENDOR, facts->platform_vendor);
    ask_platform(query, CL_PLATFORM_VERSION, facts->platform_version);
    cl_device_type type = ask_number(query, CL_DEVICE_TYPE);
    facts->type = type & CL_DEVICE_TYPE_GPU   ? DEVICE_GPU
                  : type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU
                                              : DEVICE_ACCELERATOR;
    facts->has_own_memory = !ask_number(query, CL_DEVICE_HOST_UNIFIED_MEMORY);
    facts->compute_units = (uint32_t)ask_number(query, CL_DEVICE_MAX_COMPUTE_UNITS);
    facts->global_bytes = ask_number(query, CL_DEVICE_GLOBAL_MEM_SIZE);
    facts->largest_buffer_bytes = ask_number(query, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    facts->local_bytes = ask_number(query, CL_DEVICE_LOCAL_MEM_SIZE);
    facts->max_group_size = ask_number(query, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    size_t shape[MAX_DIMENSIONS] = {0};
    ask(query, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof shape, shape);
    memcpy(facts->max_group_shape, shape, sizeof facts->max_group_shape);
}

static Target ask_target(DeviceQuery *query, const DeviceFacts *facts, const char *extensions)
{
    cl_device_fp_config floats = ask_number(query, CL_DEVICE_SINGLE_FP_CONFIG);
    return (Target){
        .is_cpu = facts->type == DEVICE_CPU,
        .compute_units = facts->compute_units,
        .has_doubles = strstr(extensions, "cl_khr_fp64") != NULL,
        .has_float_denormals = (floats & CL_FP_DENORM) != 0,
        .has_exact_float_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
        .lacks_fma = !(floats & CL_FP_FMA),
        .has_loose_floats = !(floats & CL_FP_ROUND_TO_NEAREST) || !(floats & CL_FP_INF_NAN),
        .has_long_atomics = strstr(extensions, "cl_khr_int64_base_atomics") &&
                            strstr(extensions, "cl_khr_int64_extended_atomics"),
        .has_volta_ptx = strstr(extensions, "cl_nv_device_attribute_query") &&
                         ask_number(query, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 7,
        .argument_bytes = (uint32_t)ask_number(query, CL_DEVICE_MAX_PARAMETER_SIZE),
        .local_bytes = facts->local_bytes < UINT32_MAX ? (uint32_t)facts->local_bytes : UINT32_MAX,
        .vector_width = (uint32_t)ask_number(query, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
    };
}

/* What keeps jcl from using the device, or null. */
static const char *find_obstacle(DeviceQuery *query, const DeviceFacts *facts, const char *extensions)
{
    char profile[DEVICE_TEXT_BYTES];
    ask_text(query, CL_DEVICE_PROFILE, profile);
    if (strcmp(profile, "EMBEDDED_PROFILE") == 0 && !strstr(extensions, "cles_khr_int64"))
        return "has no 64-bit integers";
    if (strncmp(facts->version, "OpenCL 1.0", 10) == 0 || strncmp(facts->version, "OpenCL 1.1", 10) == 0)
        return "is older than OpenCL 1.2";
    if (!ask_number(query, CL_DEVICE_AVAILABLE) || !ask_number(query, CL_DEVICE_COMPILER_AVAILABLE))
        return "is not available, or has no compiler";
    if (!ask_number(query, CL_DEVICE_ENDIAN_LITTLE))
        return "is big-endian";
    return query->is_complete ? NULL : "does not describe itself";
}

/* False for a device that jcl cannot use. */
static bool describe(cl_platform_id platform, cl_device_id device, cl_uint ordinal, int copy,
                     DriverDescription *description, Problem *problem)
{
    DeviceQuery query = {platform, device, .is_complete = true};
    *description = (DriverDescription){.id = (DriverDevice *)device, .platform = platform};
    DeviceFacts *facts = &description->facts;
    ask_facts(&query, facts);
    char extensions[MAX_ANSWER_BYTES] = "";
    ask(&query, CL_DEVICE_EXTENSIONS, sizeof extensions - 1, extensions);
    description->target = ask_target(&query, facts, extensions);
    description->target.warp_size = description->target.has_volta_ptx ? PTX_WARP_SIZE : 0;
    quirks_look_up(description);
    /* Without -w, some compilers print their count of warnings. The macros keep apart the kernels of
     * different devices and copies of jcl. */
    bool takes_turns = has_quirk(description, QUIRK_TAKES_TURNS);
    size_t used = strlen(description->options);
    (void)snprintf(description->options + used, sizeof description->options - used,
                   "-w -DJCL_DEVICE=%u -DJCL_COPY=%d", takes_turns ? ordinal : 0, takes_turns ? copy : 0);
    const char *obstacle = find_obstacle(&query, facts, extensions);
    return !obstacle || PROBLEM(problem, "its device \"%s\" %s", facts->name, obstacle);
}

typedef struct {
    const char *library;
    int copy;
    DriverDescription *devices;
    size_t room, count;
    Problem *problem;
} Loading;

static void describe_platform(Loading *loading, cl_platform_id platform)
{
    const cl_icd_dispatch *cl = calls_of(platform);
    /* With version 2 of cl_khr_icd, a driver may leave its table empty, for a loader to make another. */
    if (!cl->clGetPlatformInfo || !cl->clGetDeviceIDs) {
        problem_note(loading->problem, "it works only through a loader for cl_khr_icd 2.0");
        return;
    }
    DeviceQuery query = {.platform = platform};
    DeviceFacts facts = {0};
    ask_platform(&query, CL_PLATFORM_NAME, facts.platform_name);
    ask_platform(&query, CL_PLATFORM_VERSION, facts.platform_version);
    quirks_prepare_platform(&facts);
    cl_device_id ids[MAX_PLATFORM_DEVICES];
    cl_uint id_count = 0;
    if (cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(ids), ids, &id_count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < id_count && i < COUNT_OF(ids) && loading->count < loading->room; i++)
        loading->count +=
            describe(platform, ids[i], i, loading->copy, &loading->devices[loading->count], loading->problem);
}

typedef cl_int (*PlatformLister)(cl_uint room, cl_platform_id *platforms, cl_uint *count);

/* A vendor's library hands its entry point out on request, and a loader exports the standard one. */
static PlatformLister find_lister(void *library)
{
    void *(*look_up)(const char *) =
        (void *(*)(const char *))library_symbol(library, "clGetExtensionFunctionAddress");
    void *lister = look_up ? look_up("clIcdGetPlatformIDsKHR") : NULL;
    return (PlatformLister)(lister ? lister : library_symbol(library, "clGetPlatformIDs"));
}

static void load(void *data)
{
    Loading *loading = data;
    void *handle = library_open(loading->library);
    PlatformLister list_platforms = handle ? find_lister(handle) : NULL;
    if (!list_platforms) {
        problem_note(loading->problem, "%s", handle ? "it is no OpenCL driver" : library_error());
        return;
    }
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (list_platforms(COUNT_OF(platforms), platforms, &platform_count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < platform_count && i < COUNT_OF(platforms); i++)
        describe_platform(loading, platforms[i]);
}

size_t driver_load(const char *library, int copy, DriverDescription *devices, size_t room, Problem *problem)
{
    Loading loading = {library, copy, devices, room, 0, problem};
    signals_guard(quirks_needs_privileges(library), load, &loading);
    return loading.count;
}

void opencl_guard_signals(const void *object, void (*call)(void *data), void *data)
{
    const char *library = library_file_of((const void *)calls_of(object)->clGetPlatformInfo);
    signals_guard(quirks_needs_privileges(library), call, data);
}
