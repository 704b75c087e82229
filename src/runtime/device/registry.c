/* Loads drivers as they are needed, and ranks their devices. */
#include "runtime/device/registry.h"

#include "base/text.h"
#include "runtime/opencl/vendors.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LOADER }; /* its place among the vendors */

struct Registry {
    SharedServices services;
    Vendor vendors[MAX_VENDORS];
    bool is_loaded[MAX_VENDORS];
    size_t vendor_count;
    Device *devices[MAX_DEVICES]; /* the best first */
    size_t device_count;
    int copy;
    char omissions[PROBLEM_TEXT_BYTES];
};

Registry *registry_new(const RegistrySettings *settings, Problem *problem)
{
    Registry *registry = problem_allocate(1, sizeof *registry, problem);
    if (!registry)
        return NULL;
    registry->vendor_count = vendors_find(registry->vendors);
    registry->copy = settings->copy;
    registry->services.memory_cap = settings->memory_cap;
    registry->services.forced = settings->forced;
    disk_cache_open(&registry->services.cache, settings->cache_folder);
    copy_threads_init(&registry->services.copiers);
    page_locks_init(&registry->services.locks);
    return registry;
}

void registry_free(Registry *registry, const HostArrays *host)
{
    if (!registry)
        return;
    page_locks_destroy(&registry->services.locks, host);
    for (size_t i = 0; i < registry->device_count; i++)
        device_free(registry->devices[i]);
    copy_threads_destroy(&registry->services.copiers);
    disk_cache_close(&registry->services.cache);
    free(registry);
}

/* A discrete GPU may count fewer and larger compute units than an integrated one. */
static bool is_better(const DriverDescription *a, const DriverDescription *b)
{
    if (a->facts.type != b->facts.type)
        return a->facts.type < b->facts.type;
    if (a->facts.has_own_memory != b->facts.has_own_memory)
        return a->facts.has_own_memory;
    return a->facts.compute_units * a->facts.max_group_size >
           b->facts.compute_units * b->facts.max_group_size;
}

static void note_omission(Registry *registry, const char *format, ...) PRINTF_LIKE(2, 3);

static void note_omission(Registry *registry, const char *format, ...)
{
    char text[PROBLEM_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t used = strlen(registry->omissions);
    if (!strstr(registry->omissions, text))
        (void)snprintf(registry->omissions + used, sizeof registry->omissions - used, "%s%s",
                       used ? "; " : "", text);
}

const char *registry_omissions(const Registry *registry)
{
    return registry->omissions;
}

static void add_device(Registry *registry, const DriverDescription *description)
{
    /* One library may be listed under two names. */
    for (size_t i = 0; i < registry->device_count; i++)
        if (registry->devices[i]->driver.id == description->id)
            return;
    Device *device = device_new(description, &registry->services);
    if (!device)
        return;
    size_t place = registry->device_count++;
    for (; place > 0 && is_better(description, &registry->devices[place - 1]->driver); place--)
        registry->devices[place] = registry->devices[place - 1];
    registry->devices[place] = device;
}

/* The system's error names the file that it could not open, which may be one that the driver needs. */
static bool is_absent(const Vendor *vendor, const Problem *problem)
{
    const char *name = strstr(problem->text, vendor->library);
    return name && (name == problem->text || name[-1] == ' ') && name[strlen(vendor->library)] == ':';
}

static void load_vendor(Registry *registry, size_t index)
{
    DriverDescription *found = registry->is_loaded[index] ? NULL : calloc(MAX_DEVICES, sizeof *found);
    if (!found)
        return;
    registry->is_loaded[index] = true;
    const Vendor *vendor = &registry->vendors[index];
    for (size_t i = 0; vendor->is_loader && i < registry->vendor_count; i++)
        if (registry->vendors[i].needs_own_start)
            driver_start(&registry->vendors[i]);
    Problem problem;
    problem_clear(&problem);
    size_t count = driver_load(vendor, registry->copy, found, MAX_DEVICES - registry->device_count, &problem);
    if (problem.is_lasting)
        note_omission(registry, "%s", problem.text);
    else if (problem.is_set && !(vendor->is_guess && is_absent(vendor, &problem)))
        note_omission(registry, "the OpenCL driver %s cannot be used: %s", vendor->library, problem.text);
    for (size_t i = 0; i < count; i++)
        add_device(registry, &found[i]);
    free(found);
}

/* The loader has the first try at a listed driver. Loading it once more adds what the loader passed over, or
 * shows why it did. */
static void load_vendors(Registry *registry, bool mainly_for_cpus)
{
    for (size_t i = LOADER + 1; i < registry->vendor_count; i++) {
        if (registry->vendors[i].is_mainly_for_cpus != mainly_for_cpus)
            continue;
        if (!registry->vendors[i].is_guess)
            load_vendor(registry, LOADER);
        load_vendor(registry, i);
    }
}

static void load_all_vendors(Registry *registry)
{
    load_vendors(registry, false);
    load_vendors(registry, true);
    load_vendor(registry, LOADER);
}

static bool is_admitted(Registry *registry, Device *device)
{
    Verdict verdict = device_verdict(device);
    if (verdict.kind == VERDICT_FAILED)
        note_omission(registry, "the device \"%s\" is left out, since %s", device->driver.facts.name,
                      verdict.text);
    return verdict.kind != VERDICT_FAILED;
}

size_t registry_list(Registry *registry, Device **devices)
{
    load_all_vendors(registry);
    size_t count = 0;
    for (size_t i = 0; i < registry->device_count; i++)
        if (is_admitted(registry, registry->devices[i]))
            devices[count++] = registry->devices[i];
    return count;
}

static bool fits(const DeviceFacts *facts, const char *wish)
{
    if (strcasecmp(wish, "gpu") == 0)
        return facts->type == DEVICE_GPU;
    if (strcasecmp(wish, "cpu") == 0)
        return facts->type == DEVICE_CPU;
    return text_find_in_any_case(facts->name, wish) || text_find_in_any_case(facts->platform_name, wish);
}

static bool find_loaded(Registry *registry, const char *wish, Device **best)
{
    for (size_t i = 0; i < registry->device_count; i++) {
        *best = registry->devices[i];
        if (fits(&(*best)->driver.facts, wish) && is_admitted(registry, *best))
            return true;
    }
    return false;
}

Device *registry_find(Registry *registry, const char *wish)
{
    Device *device = NULL;
    load_vendors(registry, wish && strcasecmp(wish, "cpu") == 0);
    if (find_loaded(registry, wish ? wish : "gpu", &device))
        return device;
    load_all_vendors(registry);
    return find_loaded(registry, wish ? wish : "", &device) ? device : NULL;
}
