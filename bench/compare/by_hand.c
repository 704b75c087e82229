/* Times a hand-written kernel as a plain OpenCL program runs it, with blocking copies from ordinary memory.
 *
 * usage: by_hand SOURCE KERNEL gpu|cpu WINDOW_MS WIDTH HEIGHT [in:FILE | out:FILE | int:N]...
 * An output's file holds its first contents, and afterwards the result of one launch. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_ARRAYS = 16,
    MAX_PLATFORMS = 16,
    MAX_RUNS = 100000,
    FIRST_KERNEL_ARGUMENT = 7,
    GROUP = 256,
    SIDE = 16
};

typedef struct {
    const char *path;
    char *data;
    size_t size;
    bool is_output;
    cl_mem buffer;
} Array;

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    size_t items[2];
    Array arrays[MAX_ARRAYS];
    int array_count;
} Bench;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "by_hand: cannot %s\n", what);
        exit(1);
    }
}

static char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "open a file");
    *size = (size_t)ftell(file);
    char *data = calloc(*size + 1, 1);
    require(data && fseek(file, 0, SEEK_SET) == 0 && fread(data, 1, *size, file) == *size, "read a file");
    fclose(file);
    return data;
}

static void open_device(Bench *bench, cl_device_type type)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && !bench->context; i++) {
        if (clGetDeviceIDs(platforms[i], type, 1, &bench->device, NULL) == CL_SUCCESS) {
            bench->context = clCreateContext(NULL, 1, &bench->device, NULL, NULL, NULL);
        }
    }
    require(bench->context, "open a device");
    bench->queue = clCreateCommandQueue(bench->context, bench->device, 0, NULL);
}

static void build_kernel(Bench *bench, const char *path, const char *name)
{
    size_t size;
    char *source = read_file(path, &size);
    cl_program program = clCreateProgramWithSource(bench->context, 1, (const char **)&source, NULL, NULL);
    if (clBuildProgram(program, 1, &bench->device, "-cl-fp32-correctly-rounded-divide-sqrt", NULL, NULL)) {
        char log[BUFSIZ] = "";
        clGetProgramBuildInfo(program, bench->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    bench->kernel = clCreateKernel(program, name, NULL);
    require(bench->kernel, "build the kernel");
    free(source);
}

static void add_argument(Bench *bench, cl_uint index, const char *text)
{
    const char *colon = strchr(text, ':');
    require(colon && bench->array_count < MAX_ARRAYS, "take an argument");
    if (strncmp(text, "int:", 4) == 0) {
        cl_int value = (cl_int)strtol(colon + 1, NULL, 10);
        require(!clSetKernelArg(bench->kernel, index, sizeof value, &value), "pass a size");
        return;
    }
    Array *array = &bench->arrays[bench->array_count++];
    array->path = colon + 1;
    array->is_output = text[0] == 'o';
    array->data = read_file(array->path, &array->size);
    array->buffer = clCreateBuffer(bench->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, array->size,
                                   array->data, NULL);
    require(!clSetKernelArg(bench->kernel, index, sizeof(cl_mem), &array->buffer), "pass an array");
}

static void copy(const Bench *bench, bool outputs)
{
    for (int i = 0; i < bench->array_count; i++) {
        const Array *a = &bench->arrays[i];
        if (a->is_output && outputs) {
            require(
                !clEnqueueReadBuffer(bench->queue, a->buffer, CL_TRUE, 0, a->size, a->data, 0, NULL, NULL),
                "download");
        } else if (!a->is_output && !outputs) {
            require(
                !clEnqueueWriteBuffer(bench->queue, a->buffer, CL_TRUE, 0, a->size, a->data, 0, NULL, NULL),
                "upload");
        }
    }
}

/* The items beyond the last whole group get a launch of their own, so that no kernel needs a guard. */
static void run_resident(const Bench *bench)
{
    bool is_flat = bench->items[1] == 1;
    size_t group[2] = {is_flat ? GROUP : SIDE, is_flat ? 1 : SIDE};
    size_t rest[2] = {bench->items[0] % group[0], bench->items[1]};
    size_t even[2] = {bench->items[0] - rest[0], bench->items[1]};
    size_t offset[2] = {even[0], 0};
    cl_int status = clEnqueueNDRangeKernel(bench->queue, bench->kernel, 2, NULL, even, group, 0, NULL, NULL);
    if (status == CL_SUCCESS && rest[0] > 0) {
        status = clEnqueueNDRangeKernel(bench->queue, bench->kernel, 2, offset, rest, NULL, 0, NULL, NULL);
    }
    require(status == CL_SUCCESS && !clFinish(bench->queue), "run the kernel");
}

static void run_whole(const Bench *bench)
{
    copy(bench, false);
    run_resident(bench);
    copy(bench, true);
}

static void save_outputs(const Bench *bench)
{
    for (int i = 0; i < bench->array_count; i++) {
        const Array *array = &bench->arrays[i];
        if (array->is_output) {
            FILE *file = fopen(array->path, "r+b");
            require(file && fwrite(array->data, 1, array->size, file) == array->size && fclose(file) == 0,
                    "write a file");
        }
    }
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

/* Of the later half of as many runs as fit in the window, three at least. */
static double median_ms(const Bench *bench, void (*run)(const Bench *), double window)
{
    static double times[MAX_RUNS];
    size_t count = 0;
    double end = now_ms() + window;
    while (count < MAX_RUNS && (count < 3 || now_ms() < end)) {
        double start = now_ms();
        run(bench);
        times[count++] = now_ms() - start;
    }
    qsort(times + count / 2, count - count / 2, sizeof *times, ascending);
    return times[(count / 2 + count) / 2];
}

int main(int argc, char **argv)
{
    static Bench bench;
    require(argc >= FIRST_KERNEL_ARGUMENT, "do without its arguments");
    open_device(&bench, strcmp(argv[3], "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
    build_kernel(&bench, argv[1], argv[2]);
    double window = strtod(argv[4], NULL);
    bench.items[0] = strtoul(argv[5], NULL, 10);
    bench.items[1] = strtoul(argv[6], NULL, 10);
    for (int i = FIRST_KERNEL_ARGUMENT; i < argc; i++) {
        add_argument(&bench, (cl_uint)(i - FIRST_KERNEL_ARGUMENT), argv[i]);
    }
    run_whole(&bench);
    save_outputs(&bench);
    double whole = median_ms(&bench, run_whole, window / 2);
    printf("figures whole=%f resident=%f\n", whole, median_ms(&bench, run_resident, window / 2));
    return 0;
}
