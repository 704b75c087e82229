/* One device, with what its launches share. Any thread may use it. */
#ifndef JCL_RUNTIME_DEVICE_DEVICE_H
#define JCL_RUNTIME_DEVICE_DEVICE_H

#include "runtime/device/buffer_pool.h"
#include "runtime/device/disk_cache.h"
#include "runtime/device/stream.h"
#include "runtime/device/verdict.h"
#include "runtime/host/copy_threads.h"
#include "runtime/host/page_locks.h"

/* What all devices share. */
typedef struct {
    int64_t memory_cap;
    unsigned forced; /* as the process started; see forced.h */
    DiskCache cache;
    CopyThreads copiers;
    PageLocks locks;
} SharedServices;

/* Held from a kernel's first argument to its enqueue. Kernels with the same source share one. */
typedef struct {
    Mutex mutex;
    DriverEvent *latest; /* of the last kernel queued under it, on a device that takes turns */
} KernelLock;

enum { KERNEL_LOCK_COUNT = 256 };

typedef struct Device {
    DriverDescription driver;
    SharedServices *services;
    DriverContext *context; /* null until it is opened */
    BufferPool pool;
    Mutex mutex;
    Verdict verdict;
    Stream *idle_streams;
    int pinning_count, long_kernel_count;
    Condition pins_ended;
    KernelLock kernel_locks[KERNEL_LOCK_COUNT];
} Device;

/* A CPU or an integrated GPU, which copies from any of the host's memory at full speed. */
static inline bool device_shares_memory(const Device *device)
{
    return device->driver.target.is_cpu || !device->driver.facts.has_own_memory;
}

/* Null if memory ran out. */
Device *device_new(const DriverDescription *description, SharedServices *services);
void device_free(Device *device);
/* Must succeed before anything else uses the device. Calling it again is harmless. */
bool device_open(Device *device, Problem *problem);
/* The part of that which the self-test needs too. Hold the mutex. */
bool device_make_context(Device *device, Problem *problem);
/* This may run the self-test. */
Verdict device_verdict(Device *device);

/* All that the driver's work on a source depends on, for free(). Null if there is no disk cache. */
char *device_cache_key(const Device *device, const char *options, const char *source);

/* How long its driver should take to compile a kernel, before any has been timed. */
int64_t device_usual_build_nanos(const Device *device);

KernelLock *device_kernel_lock(Device *device, const char *source);
/* For driver_run, with the kernel lock held. */
DriverEvent **device_turn(const Device *device, KernelLock *lock);

/* A device that shares memory copies and computes with the same units, so any command may wait for another
 * launch's kernel. No array may be pinned while that can take long. So pinning is refused while a long kernel
 * is announced, and the announcement waits for the pins that are held. On other devices these do nothing. */
bool device_begin_pinning(Device *device);
void device_end_pinning(Device *device);
/* Either may be called again for the same stream. Giving the stream back ends its announcement too. */
void device_begin_long_kernel(Device *device, Stream *stream);
void device_end_long_kernel(Device *device, Stream *stream);

/* A stream for the caller alone, with nothing queued and no fault recorded. */
Stream *device_take_stream(Device *device, Problem *problem);
/* Accepts null. The stream must be drained or abandoned. */
void device_give_stream(Device *device, Stream *stream);

#endif
