/* Times the peers of jcl.ops: CLBlast's square float product, and the device's copy of ints.
 *
 * usage: bench-ops gpu|cpu WINDOW_MS SIDE INTS */
#include "peer.h"

#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    cl_command_queue queue;
    cl_mem buffers[3];
    size_t size;
} Work;

static void multiply(const void *data)
{
    Work work = *(const Work *)data;
    size_t n = work.size;
    require(!CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1,
                          work.buffers[0], 0, n, work.buffers[1], 0, n, 0, work.buffers[2], 0, n, &work.queue,
                          NULL) &&
                !clFinish(work.queue),
            "multiply");
}

static void copy(const void *data)
{
    const Work *work = data;
    require(!clEnqueueCopyBuffer(work->queue, work->buffers[0], work->buffers[1], 0, 0,
                                 work->size * sizeof(cl_int), 0, NULL, NULL) &&
                !clFinish(work->queue),
            "copy");
}

static double measure(const PeerDevice *device, void (*call)(const void *), size_t size, size_t elements,
                      double window)
{
    const float value = 0.7F;
    size_t bytes = elements * sizeof value;
    Work work = {.queue = new_queue(device), .size = size};
    for (int i = 0; i < 3; i++) {
        work.buffers[i] = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
        require(
            !clEnqueueFillBuffer(work.queue, work.buffers[i], &value, sizeof value, 0, bytes, 0, NULL, NULL),
            "fill a buffer");
    }
    call(&work); /* The first call compiles. */
    double time = median_ms(call, &work, window);
    for (int i = 0; i < 3; i++)
        clReleaseMemObject(work.buffers[i]);
    return time;
}

int main(int argc, char **argv)
{
    require(argc == 5, "do without its arguments");
    PeerDevice device = open_device(argv[1]);
    double window = strtod(argv[2], NULL);
    size_t side = strtoul(argv[3], NULL, 10), ints = strtoul(argv[4], NULL, 10);
    printf("figures\tprefix-sum\tbase=%g\n", measure(&device, copy, ints, ints, window));
    fflush(stdout);
    printf("figures\tproduct\tbase=%g\n", measure(&device, multiply, side, side * side, window));
    return 0;
}
