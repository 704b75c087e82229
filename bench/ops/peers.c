/* Prints the milliseconds that CLBlast takes for a square float product, and the device for a copy of ints,
 * on the first GPU or else the first device. usage: peers SIDE INTS */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_PLATFORMS = 16, MIN_RUNS = 5, MIN_MS = 1000 };

typedef struct {
    cl_command_queue queue;
    cl_mem buffers[3];
    size_t size;
} Work;

static void check(int status, const char *what)
{
    if (status != 0) {
        (void)fprintf(stderr, "peers: %s failed with %d\n", what, status);
        exit(1);
    }
}

static cl_device_id find_device(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "listing platforms");
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
            return device;
    check(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL), "listing devices");
    return device;
}

static void multiply(Work *work)
{
    size_t n = work->size;
    check(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1,
                       work->buffers[0], 0, n, work->buffers[1], 0, n, 0, work->buffers[2], 0, n,
                       &work->queue, NULL),
          "the product");
}

static void copy(Work *work)
{
    check(clEnqueueCopyBuffer(work->queue, work->buffers[0], work->buffers[1], 0, 0,
                              work->size * sizeof(cl_int), 0, NULL, NULL),
          "the copy");
}

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double best_ms(cl_context context, Work work, size_t elements, void (*enqueue)(Work *))
{
    const float value = 0.7F;
    for (int i = 0; i < 3; i++) {
        cl_int status = 0;
        size_t bytes = elements * sizeof value;
        work.buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
        check(status, "allocating");
        check(clEnqueueFillBuffer(work.queue, work.buffers[i], &value, sizeof value, 0, bytes, 0, NULL, NULL),
              "filling");
    }
    double best = 1e30, end = 0;
    for (int run = 0; run < MIN_RUNS || now_ms() < end; run++) {
        double start = now_ms();
        enqueue(&work);
        check(clFinish(work.queue), "waiting");
        double time = now_ms() - start;
        best = time < best ? time : best;
        end = run == 0 ? now_ms() + MIN_MS : end;
    }
    for (int i = 0; i < 3; i++)
        clReleaseMemObject(work.buffers[i]);
    return best;
}

int main(int argc, char **argv)
{
    check(argc != 3, "reading SIDE and INTS");
    size_t side = strtoul(argv[1], NULL, 10), ints = strtoul(argv[2], NULL, 10);
    cl_device_id device = find_device();
    cl_int status = 0;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "opening the device");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "making a queue");
    printf("%f ", best_ms(context, (Work){.queue = queue, .size = side}, side * side, multiply));
    printf("%f\n", best_ms(context, (Work){.queue = queue, .size = ints}, ints, copy));
    return 0;
}
