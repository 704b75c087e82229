/* The fourth stage of a launch: gives each memory its place on the device, and pins what stays pinned. */
#ifndef JCL_RUNTIME_LAUNCH_BUFFERS_H
#define JCL_RUNTIME_LAUNCH_BUFFERS_H

#include "runtime/launch/queueing.h"
#include "runtime/transfer/mover.h"

/* A buffer over an array, kept for as long as the array is found at the same place. It is used only while the
 * array is pinned there. */
typedef struct {
    DriverBuffer *buffer;
    DriverContext *context;
    char *address;
    int64_t bytes;
} Wrapper;

/* Where one memory is during a launch. */
typedef struct {
    Buffer *buffers[SLIDING_BUFFERS];
    Buffer borrowed;      /* a buffer that is not the pool's, for the next two cases */
    bool is_in_place;     /* the kernel works on the array itself */
    char *shared_address; /* the kernel works on a shared memory of the stream's */
} MemoryPlace;

typedef struct {
    MemoryPlace *places; /* by memory */
    Buffer *parameters;  /* null unless the variant takes them in a buffer */
    bool is_short;       /* the kernels are sure to end soon, once they start */
    Queueing queueing;
} LaunchBuffers;

/* Whether the variants take their parameters in a buffer, which the launch must borrow. */
bool buffers_hold_parameters(const Kernels *kernels);
/* Begins the mover. `buffers->queueing` is set, and `buffers->places` and `wrappers` have room for each
 * memory. Whether it succeeds or not, buffers_give_back must follow. */
bool buffers_take(const PreparedLaunch *launch, Mover *mover, Wrapper *wrappers, LaunchBuffers *buffers);
void buffers_give_back(const PreparedLaunch *launch, const LaunchBuffers *buffers);

static inline Buffer *buffers_of_slice(const PreparedLaunch *launch, const LaunchBuffers *buffers,
                                       int32_t slice, uint32_t memory)
{
    return buffers->places[memory].buffers[launch->slices.sizes[memory].slides ? slice % SLIDING_BUFFERS : 0];
}

#endif
