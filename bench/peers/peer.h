/* What the peers in C share: a device, and the clock of measure/Clock.java. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>

typedef struct {
    cl_device_id id;
    cl_context context;
    bool is_gpu;
} PeerDevice;

/* Exits, saying that it cannot do `what`, unless the condition holds. */
void require(bool holds, const char *what);

/* The first device of the type "gpu" or "cpu". */
PeerDevice open_device(const char *type);

cl_command_queue new_queue(const PeerDevice *device);

/* Of the calls that fit in the window, three at least, after calls for as long that do not count. */
double median_ms(void (*call)(const void *), const void *data, double window);

#endif
