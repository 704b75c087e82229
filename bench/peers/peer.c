#include "peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_PLATFORMS = 16, LEAST_CALLS = 3, MAX_CALLS = 100000 };

void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "cannot %s\n", what);
        exit(1);
    }
}

PeerDevice open_device(const char *type)
{
    PeerDevice device = {.is_gpu = strcmp(type, "gpu") == 0};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && !device.context; i++)
        if (!clGetDeviceIDs(platforms[i], device.is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1,
                            &device.id, NULL))
            device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, NULL);
    require(device.context, "open a device");
    return device;
}

cl_command_queue new_queue(const PeerDevice *device)
{
    cl_command_queue queue = clCreateCommandQueue(device->context, device->id, 0, NULL);
    require(queue, "make a queue");
    return queue;
}

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_ms(void (*call)(const void *), const void *data, double window)
{
    static double times[MAX_CALLS];
    double end = now_ms() + window;
    do
        call(data);
    while (now_ms() < end);
    size_t count = 0;
    end = now_ms() + window;
    while (count < MAX_CALLS && (count < LEAST_CALLS || now_ms() < end)) {
        double start = now_ms();
        call(data);
        times[count++] = now_ms() - start;
    }
    qsort(times, count, sizeof *times, ascending);
    return times[(count - 1) / 2];
}
