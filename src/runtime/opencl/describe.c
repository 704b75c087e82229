/* Describes the devices of a driver, or of the ICD loader. */
#include "os/library.h"
#include "os/signals.h"
#include "runtime/opencl/loader.h"
#include "runtime/opencl/quirk_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PTX_WARP_SIZE = 32 };
enum { MAX_PLATFORM_DEVICES = 64, MAX_DIMENSIONS = 16, MAX_ANSWER_BYTES = 16384 };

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

/* Only NVIDIA's driver tells. Any other GPU may drive a display, unless it is a simulator, which is a CPU
 * too. */
static bool ask_watchdog(DeviceQuery *query, const char *extensions)
{
    if (strstr(extensions, "cl_nv_device_attribute_query"))
        return ask_number(query, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV) != 0;
    return (ask_number(query, CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) ==
           CL_DEVICE_TYPE_GPU;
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
    facts->has_watchdog = ask_watchdog(&query, extensions);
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
    if (!obstacle)
        return true;
    problem->is_lasting |= !problem->is_set;
    return PROBLEM(problem, "the device \"%s\" of %s %s", facts->name, facts->platform_name, obstacle);
}

/* Until there is one, no object is looked into, since it might be Apple's. */
static atomic_bool has_privileged_driver;

typedef struct {
    const Vendor *vendor;
    int copy;
    DriverDescription *devices;
    size_t room, count;
    Problem *problem;
    Platforms platforms;
    cl_platform_id platform; /* the one to describe next */
} Loading;

static void prepare_platform(const cl_icd_dispatch *cl, cl_platform_id platform)
{
    DeviceFacts facts = {0};
    cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, DEVICE_TEXT_BYTES - 1, facts.platform_name, NULL);
    cl->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, DEVICE_TEXT_BYTES - 1, facts.platform_version, NULL);
    quirks_prepare_platform(&facts);
    if (strstr(facts.platform_name, PRIVILEGED_PLATFORM))
        has_privileged_driver = true;
}

static void describe_platform(void *data)
{
    Loading *loading = data;
    cl_platform_id platform = loading->platform;
    char name[DEVICE_TEXT_BYTES];
    ask_platform(&(DeviceQuery){.platform = platform}, CL_PLATFORM_NAME, name);
    const char *hazard = quirks_find_hazard(name);
    if (hazard) {
        loading->problem->is_lasting |= !loading->problem->is_set;
        problem_note(loading->problem, "%s", hazard);
        return;
    }
    cl_device_id ids[MAX_PLATFORM_DEVICES];
    cl_uint id_count = 0;
    if (calls_of(platform)->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(ids), ids, &id_count) !=
        CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < id_count && i < COUNT_OF(ids) && loading->count < loading->room; i++) {
        DriverDescription *description = &loading->devices[loading->count];
        loading->count += describe(platform, ids[i], i, loading->copy, description, loading->problem);
        keep_text(description->facts.library, loading->vendor->library);
    }
}

static void find_platforms(void *data)
{
    Loading *loading = data;
    const Vendor *vendor = loading->vendor;
    loading->platforms = vendor->is_loader ? loader_open(vendor->library, loading->problem)
                                           : loader_bypass(vendor->library, loading->problem);
    for (size_t i = 0; i < loading->platforms.count; i++)
        prepare_platform(calls_of(loading->platforms.ids[i]), loading->platforms.ids[i]);
}

size_t driver_load(const Vendor *vendor, int copy, DriverDescription *devices, size_t room, Problem *problem)
{
    Loading loading = {vendor, copy, devices, room, .problem = problem};
    signals_guard(vendor->needs_privileges, find_platforms, &loading);
    for (size_t i = 0; i < loading.platforms.count; i++) {
        loading.platform = loading.platforms.ids[i];
        opencl_guard_signals(loading.platform, describe_platform, &loading);
    }
    return loading.count;
}

static void start(void *data)
{
    const Vendor *vendor = data;
    Problem ignored;
    problem_clear(&ignored);
    Platforms platforms = loader_own_platforms(vendor->library, &ignored);
    for (size_t i = 0; i < platforms.count; i++) {
        const cl_icd_dispatch *cl = own_calls_of(platforms.ids[i]);
        prepare_platform(cl, platforms.ids[i]);
        if (vendor->needs_privileges)
            cl->clGetDeviceIDs(platforms.ids[i], CL_DEVICE_TYPE_ALL, 0, NULL, &(cl_uint){0});
    }
}

void driver_start(const Vendor *vendor)
{
    signals_guard(vendor->needs_privileges, start, (void *)vendor);
}

void opencl_guard_signals(const void *object, void (*call)(void *data), void *data)
{
    bool needs_privileges =
        has_privileged_driver &&
        library_holds(PRIVILEGED_LIBRARY, (const void *)own_calls_of(object)->clGetPlatformInfo);
    signals_guard(needs_privileges, call, data);
}
