/* Opens a device, and lends its streams. */
#include "runtime/device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Bounds on what idle streams hold on to. */
enum { MAX_IDLE_STREAMS = 64, MAX_IDLE_STAGING_BYTES = 4 * MAX_STAGING_BYTES };
/* For a device whose idle buffers are the host's own memory. */
enum { MAX_IDLE_HOST_BYTES = 512 * MIB };

Device *device_new(const DriverDescription *description, SharedServices *services)
{
    Device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->driver = *description;
    device->services = services;
    mutex_init(&device->mutex);
    condition_init(&device->pins_ended);
    for (int i = 0; i < KERNEL_LOCK_COUNT; i++)
        mutex_init(&device->kernel_locks[i].mutex);

    const DeviceFacts *facts = &description->facts;
    BufferPoolLimits limits = {.total_bytes = (int64_t)facts->global_bytes};
    limits.idle_bytes = device_shares_memory(device) ? MAX_IDLE_HOST_BYTES : limits.total_bytes / 2;
    if (services->memory_cap)
        limits.total_bytes = smaller(limits.total_bytes, services->memory_cap);
    limits.buffer_bytes = smaller((int64_t)facts->largest_buffer_bytes, limits.total_bytes);
    buffer_pool_init(&device->pool, limits);
    return device;
}

void device_free(Device *device)
{
    while (device->idle_streams) {
        Stream *stream = device->idle_streams;
        device->idle_streams = stream->next;
        stream_free(stream);
    }
    for (int i = 0; i < KERNEL_LOCK_COUNT; i++) {
        driver_release_event(device->kernel_locks[i].latest);
        mutex_destroy(&device->kernel_locks[i].mutex);
    }
    buffer_pool_destroy(&device->pool);
    driver_release_context(device->context);
    condition_destroy(&device->pins_ended);
    mutex_destroy(&device->mutex);
    free(device);
}

bool device_make_context(Device *device, Problem *problem)
{
    if (!device->context)
        device->context = driver_context(device->driver.id, problem);
    return device->context != NULL;
}

/* The registry hands out a device whose self-test could not run, and that may yet fail here. */
bool device_open(Device *device, Problem *problem)
{
    mutex_lock(&device->mutex);
    bool is_open = device_make_context(device, problem) && verdict_reach(device, problem);
    if (is_open && device->verdict.kind == VERDICT_FAILED)
        is_open = PROBLEM(problem, "the device is left out, since %s", device->verdict.text);
    mutex_unlock(&device->mutex);
    return is_open;
}

Verdict device_verdict(Device *device)
{
    Problem ignored;
    problem_clear(&ignored);
    mutex_lock(&device->mutex);
    verdict_reach(device, &ignored);
    Verdict verdict = device->verdict;
    mutex_unlock(&device->mutex);
    return verdict;
}

char *device_cache_key(const Device *device, const char *options, const char *source)
{
    const DeviceFacts *facts = &device->driver.facts;
    char *key;
    if (!disk_cache_is_open(&device->services->cache) ||
        asprintf(&key, "jcl %s\n%s\n%s\n%s\n%s\n%s\n%s\n%s", JCL_VERSION, facts->platform_name,
                 facts->platform_version, facts->name, facts->version, facts->driver_version, options,
                 source) < 0)
        return NULL;
    return key;
}

int64_t device_usual_build_nanos(const Device *device)
{
    return device->driver.target.is_cpu ? SECOND : 300 * MILLISECOND;
}

KernelLock *device_kernel_lock(Device *device, const char *source)
{
    return &device->kernel_locks[hash_bytes(source, strlen(source)) % KERNEL_LOCK_COUNT];
}

DriverEvent **device_turn(const Device *device, KernelLock *lock)
{
    return has_quirk(&device->driver, QUIRK_TAKES_TURNS) ? &lock->latest : NULL;
}

bool device_begin_pinning(Device *device)
{
    if (!device_shares_memory(device))
        return true;
    mutex_lock(&device->mutex);
    bool is_allowed = device->long_kernel_count == 0;
    device->pinning_count += is_allowed;
    mutex_unlock(&device->mutex);
    return is_allowed;
}

void device_end_pinning(Device *device)
{
    if (!device_shares_memory(device))
        return;
    mutex_lock(&device->mutex);
    if (--device->pinning_count == 0)
        condition_wake_all(&device->pins_ended);
    mutex_unlock(&device->mutex);
}

void device_begin_long_kernel(Device *device, Stream *stream)
{
    if (!device_shares_memory(device) || stream->has_long_kernel)
        return;
    stream->has_long_kernel = true;
    mutex_lock(&device->mutex);
    device->long_kernel_count++;
    while (device->pinning_count)
        condition_wait(&device->pins_ended, &device->mutex);
    mutex_unlock(&device->mutex);
}

void device_end_long_kernel(Device *device, Stream *stream)
{
    if (!stream->has_long_kernel)
        return;
    stream->has_long_kernel = false;
    mutex_lock(&device->mutex);
    device->long_kernel_count--;
    mutex_unlock(&device->mutex);
}

Stream *device_take_stream(Device *device, Problem *problem)
{
    mutex_lock(&device->mutex);
    Stream *stream = device->idle_streams;
    if (stream)
        device->idle_streams = stream->next;
    mutex_unlock(&device->mutex);
    return stream ? stream : stream_new(device->context, device->driver.id, problem);
}

static bool has_room_for(const Device *device, const Stream *stream)
{
    int count = 0;
    int64_t bytes = stream->staging_bytes;
    for (const Stream *idle = device->idle_streams; idle; idle = idle->next) {
        count++;
        bytes += idle->staging_bytes;
    }
    return count < MAX_IDLE_STREAMS && bytes <= MAX_IDLE_STAGING_BYTES;
}

void device_give_stream(Device *device, Stream *stream)
{
    if (!stream)
        return;
    device_end_long_kernel(device, stream);
    bool is_kept = stream_reset(stream);
    mutex_lock(&device->mutex);
    is_kept = is_kept && has_room_for(device, stream);
    if (is_kept) {
        stream->next = device->idle_streams;
        device->idle_streams = stream;
    }
    mutex_unlock(&device->mutex);
    if (!is_kept)
        stream_free(stream);
}
