/* The one layer that talks to OpenCL. Nothing above it includes an OpenCL header.
 * Commands only queue their work; the functions that wait say so. Each release accepts null. */
#ifndef JCL_RUNTIME_DRIVER_H
#define JCL_RUNTIME_DRIVER_H

#include "runtime/device_facts.h"
#include "runtime/problem.h"
#include "runtime/quirks.h"
#include "translate/variant.h"

typedef struct DriverDevice DriverDevice;
typedef struct DriverContext DriverContext;
typedef struct DriverQueue DriverQueue;
typedef struct DriverEvent DriverEvent;
typedef struct DriverBuffer DriverBuffer;
typedef struct DriverProgram DriverProgram;
typedef struct DriverKernel DriverKernel;

typedef struct {
    DriverDevice *id;
    const void *platform;
    DeviceFacts facts;
    Target target;
    unsigned quirks;
    char options[DEVICE_TEXT_BYTES]; /* for any build */
} DriverDescription;

static inline bool has_quirk(const DriverDescription *driver, Quirk quirk)
{
    return (driver->quirks & quirk) != 0;
}

typedef struct Vendor Vendor;

/* Loads the ICD loader or a vendor's library, and describes up to `room` devices. Of a vendor's, it leaves
 * out those that the loader has given. The problem says why it did not load or, if it is lasting, why a
 * device is left out. */
size_t driver_load(const Vendor *vendor, int copy, DriverDescription *devices, size_t room, Problem *problem);
/* Starts a vendor's library as that one needs it, before a loader starts all of them alike. */
void driver_start(const Vendor *vendor);

DriverContext *driver_context(DriverDevice *device, Problem *problem);
void driver_release_context(DriverContext *context);

/* The text of a short test of what jcl relies on and the device claims, for free(). */
char *driver_self_test_source(const DriverDescription *driver, bool miscomputes, Problem *problem);
/* Lists in one line what the device got wrong, if anything. False if the test did not run, but might later.
 */
bool driver_self_test(const DriverDescription *driver, DriverContext *context, const char *source,
                      char errors[DEVICE_TEXT_BYTES], Problem *problem);

/* Commands in one queue run in order. One thread at a time may use a queue. */
DriverQueue *driver_queue(DriverContext *context, DriverDevice *device, Problem *problem);
void driver_release_queue(DriverQueue *queue);
bool driver_flush(DriverQueue *queue, Problem *problem);
/* From now on, no thread waits inside this kernel's driver, where it might be made to run groups. */
void driver_keep_waiters_out(DriverKernel *kernel);
/* Waits for all of its commands. */
bool driver_finish(DriverQueue *queue, Problem *problem);
/* The same, but stays awake for a moment first, since waking up can take longer than a short kernel. */
bool driver_finish_awake(DriverQueue *queue, Problem *problem);

/* An event for the end of all that the queue holds now, which this also flushes. */
DriverEvent *driver_mark(DriverQueue *queue, Problem *problem);
/* The same for a queue that is seldom marked, whose other commands need not pay for events. */
DriverEvent *driver_mark_once(DriverQueue *queue, Problem *problem);
/* Holds the queue's later commands back until the event. */
bool driver_follow(DriverQueue *queue, DriverEvent *event, Problem *problem);
/* Waits for the event. */
bool driver_wait(DriverEvent *event, Problem *problem);
/* Waits for it without sleeping, but no longer than that. False if it has not ended well by then. */
bool driver_ends_within(DriverEvent *event, int64_t nanos);
void driver_release_event(DriverEvent *event);

/* The first and the last of some commands of one queue. Both are null if there was none. */
typedef struct {
    DriverEvent *first, *last;
} DriverCommands;

/* The device's clock times the commands between these two calls, from the first kernel on. The caller
 * releases the two events. */
void driver_start_timing(DriverQueue *queue);
DriverCommands driver_stop_timing(DriverQueue *queue);
/* From the start of the first to the end of the last, which must be over. 0 if the driver does not tell. */
int64_t driver_elapsed_nanos(DriverCommands commands);

DriverBuffer *driver_buffer(DriverContext *context, size_t bytes, Problem *problem);
/* A buffer over host memory, which must stay where it is until the release. */
DriverBuffer *driver_wrap(DriverContext *context, void *address, size_t bytes, Problem *problem);
void driver_release_buffer(DriverBuffer *buffer);

/* Host memory that the device reaches at the bus's rate. */
typedef struct {
    DriverBuffer *buffer;
    char *address;
    size_t bytes;
} DriverHostMemory;

/* These three wait. */
bool driver_host_memory(DriverContext *context, DriverQueue *queue, size_t bytes, DriverHostMemory *memory,
                        Problem *problem);
/* Host memory whose buffer a kernel can take. Between commands, each side sees what the other wrote. */
bool driver_shared_memory(const DriverDescription *driver, DriverContext *context, DriverQueue *queue,
                          size_t bytes, DriverHostMemory *memory, Problem *problem);
void driver_release_host_memory(DriverQueue *queue, DriverHostMemory *memory);

typedef enum { UPLOAD, DOWNLOAD } Direction;

bool driver_copy(DriverQueue *queue, Direction direction, DriverBuffer *buffer, size_t offset, size_t bytes,
                 void *host, Problem *problem);
/* Copies some bytes to the same place in another buffer. */
bool driver_duplicate(DriverQueue *queue, DriverBuffer *from, DriverBuffer *to, size_t offset, size_t bytes,
                      Problem *problem);
bool driver_fill(DriverQueue *queue, DriverBuffer *buffer, size_t bytes, uint8_t value, Problem *problem);

typedef struct {
    char text[2 * DEVICE_TEXT_BYTES];
} DriverOptions;

/* For building a variant. The target may lack some of what the device has, and then gets no more than it asks
 * for. */
DriverOptions driver_options(const DriverDescription *driver, const Target *target);
/* Builds from a binary if `binary` is not null, else from the source. A problem has the compiler's log. */
DriverProgram *driver_build(DriverContext *context, DriverDevice *device, const char *source,
                            const uint8_t *binary, size_t binary_size, const char *options, Problem *problem);
/* For free(). Null if the driver gives none. */
uint8_t *driver_binary(DriverProgram *program, size_t *size);
void driver_release_program(DriverProgram *program);

typedef struct {
    size_t max_group_size, group_size_multiple;
    uint64_t local_bytes, private_bytes;
    uint32_t argument_count;
} KernelFacts;

DriverKernel *driver_kernel(DriverProgram *program, DriverDevice *device, const char *name,
                            KernelFacts *facts, Problem *problem);
void driver_release_kernel(DriverKernel *kernel);

/* One thread at a time, from the first of these calls to driver_run. A null value asks for local memory. */
bool driver_set_value(DriverKernel *kernel, uint32_t index, size_t bytes, const void *value,
                      Problem *problem);
bool driver_set_buffer(DriverKernel *kernel, uint32_t index, DriverBuffer *buffer, Problem *problem);
/* `first` and `group` may be null. If `turn` is not, the kernel waits for the event there, if any, and leaves
 * its own. */
bool driver_run(DriverQueue *queue, DriverKernel *kernel, uint32_t dimensions, const size_t *first,
                const size_t *range, const size_t *group, DriverEvent **turn, Problem *problem);

#endif
