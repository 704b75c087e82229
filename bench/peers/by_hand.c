/* Times a workload in hand-written OpenCL at its best: the faster of its plain and tuned kernels, with only
 * the inputs going up and the outputs down, from pinned memory, in as many overlapping slices as is fastest.
 *
 * usage: bench-by-hand gpu|cpu WINDOW_MS SOURCE FOLDER
 *
 * The first line of FOLDER/job has the row's name, the kernel's, the items that a work-item of NAME_tuned
 * does or 0, the tolerance, the width and the height. A line for each argument follows: `size N`, or a file
 * and its array's reach (see Workload.java). A file `expectedK` holds the JVM's result for an output. */
#include "peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ARRAYS = 16, QUEUES = 3, GROUP = 256, SIDE = 16, WORD = 4, NAME_SIZE = 80 };
static const size_t SLICE_COUNTS[] = {1, 4, 8, 16, 32};

typedef struct {
    size_t length, reach;
    cl_mem buffer;
    void *pinned;
    void *expected; /* NULL for an input */
} Array;

typedef struct {
    cl_kernel kernel;
    size_t items[2];
    size_t slices;
} Form;

typedef struct {
    PeerDevice device;
    cl_command_queue queues[QUEUES];
    Array arrays[MAX_ARRAYS];
    int array_count;
    double tolerance;
    Form form;
} Bench;

static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "open a file");
    *size = (size_t)ftell(file);
    char *data = calloc(*size + 1, 1);
    require(data && fseek(file, 0, SEEK_SET) == 0 && fread(data, 1, *size, file) == *size, "read a file");
    fclose(file);
    return data;
}

static cl_program build(const PeerDevice *device, const char *path)
{
    size_t size;
    char *source = read_file(path, &size);
    cl_program program = clCreateProgramWithSource(device->context, 1, (const char **)&source, NULL, NULL);
    if (clBuildProgram(program, 1, &device->id, "-cl-fp32-correctly-rounded-divide-sqrt", NULL, NULL)) {
        char log[BUFSIZ] = "";
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    free(source);
    return program;
}

static cl_mem add_array(Bench *bench, const char *path, size_t reach)
{
    require(bench->array_count < MAX_ARRAYS, "take so many arrays");
    size_t size;
    void *data = read_file(path, &size);
    Array *array = &bench->arrays[bench->array_count++];
    *array = (Array){.length = size / WORD, .reach = reach};
    array->buffer = clCreateBuffer(bench->device.context, CL_MEM_READ_WRITE, size, NULL, NULL);
    cl_mem host = clCreateBuffer(bench->device.context, CL_MEM_ALLOC_HOST_PTR, size, NULL, NULL);
    array->pinned = clEnqueueMapBuffer(bench->queues[0], host, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size,
                                       0, NULL, NULL, NULL);
    require(array->buffer && array->pinned, "allocate an array");
    memcpy(array->pinned, data, size);
    if (strncmp(path, "expected", strlen("expected")) == 0)
        array->expected = data;
    else
        free(data);
    return array->buffer;
}

static void read_arguments(Bench *bench, FILE *job, const Form *forms, int form_count)
{
    char name[NAME_SIZE], number[NAME_SIZE];
    for (cl_uint index = 0; fscanf(job, "%63s %63s", name, number) == 2; index++) {
        cl_int value = (cl_int)strtol(number, NULL, 10);
        cl_mem buffer = strcmp(name, "size") == 0 ? NULL : add_array(bench, name, (size_t)value);
        for (int i = 0; i < form_count; i++)
            require(!(buffer ? clSetKernelArg(forms[i].kernel, index, sizeof(cl_mem), &buffer)
                             : clSetKernelArg(forms[i].kernel, index, sizeof value, &value)),
                    "pass an argument");
    }
}

/* Slices are cut along the last dimension, between groups. */
static size_t span_of(const Form *form)
{
    return form->items[form->items[1] > 1];
}

static size_t group_of(const Form *form)
{
    return form->items[1] > 1 ? SIDE : GROUP;
}

static size_t slice_start(const Form *form, size_t slice)
{
    size_t groups = span_of(form) / group_of(form);
    return slice == form->slices ? span_of(form) : groups * slice / form->slices * group_of(form);
}

/* The items beyond the last whole group get a launch of their own, so that no kernel needs a guard. */
static void launch(const Form *form, cl_command_queue queue, size_t from, size_t to)
{
    size_t rest = (to - from) % group_of(form), even = to - from - rest, rest_start = from + even;
    size_t group = GROUP;
    cl_int status = form->items[1] > 1
                        ? clEnqueueNDRangeKernel(queue, form->kernel, 2, (size_t[]){0, from},
                                                 (size_t[]){form->items[0], to - from},
                                                 (size_t[]){SIDE, SIDE}, 0, NULL, NULL)
                        : clEnqueueNDRangeKernel(queue, form->kernel, 1, &from, &even, &group, 0, NULL, NULL);
    if (status == CL_SUCCESS && rest > 0)
        status = clEnqueueNDRangeKernel(queue, form->kernel, 1, &rest_start, &rest, NULL, 0, NULL, NULL);
    require(status == CL_SUCCESS, "run the kernel");
}

/* Enqueues the copies that go with a run of items: of the inputs or the outputs, and of either the arrays
 * that all slices share or the others. A single slice shares none. */
static void copy(const Bench *bench, cl_command_queue queue, size_t from, size_t to, bool outputs,
                 bool shared)
{
    size_t span = span_of(&bench->form);
    for (const Array *array = bench->arrays; array < bench->arrays + bench->array_count; array++) {
        if ((array->expected != NULL) != outputs ||
            (bench->form.slices > 1 && array->reach >= array->length) != shared)
            continue;
        size_t first = array->length * from / span, end = array->length * to / span + array->reach;
        size_t at = WORD * (first > array->reach ? first - array->reach : 0);
        size_t size = WORD * (end < array->length ? end : array->length) - at;
        char *host = (char *)array->pinned + at;
        require(!(outputs
                      ? clEnqueueReadBuffer(queue, array->buffer, CL_FALSE, at, size, host, 0, NULL, NULL)
                      : clEnqueueWriteBuffer(queue, array->buffer, CL_FALSE, at, size, host, 0, NULL, NULL)),
                "copy");
    }
}

static void copy_shared(const Bench *bench, bool outputs)
{
    if (bench->form.slices > 1) {
        copy(bench, bench->queues[0], 0, span_of(&bench->form), outputs, true);
        require(!clFinish(bench->queues[0]), "copy");
    }
}

static void run_resident(const void *data)
{
    const Bench *bench = data;
    launch(&bench->form, bench->queues[0], 0, span_of(&bench->form));
    require(!clFinish(bench->queues[0]), "finish");
}

/* The slices take turns among the queues, so that one's upload overlaps another's kernel and a third's
 * download. */
static void run_whole(const void *data)
{
    const Bench *bench = data;
    const Form *form = &bench->form;
    copy_shared(bench, false);
    for (size_t slice = 0; slice < form->slices; slice++) {
        cl_command_queue queue = bench->queues[slice % QUEUES];
        size_t from = slice_start(form, slice), to = slice_start(form, slice + 1);
        copy(bench, queue, from, to, false, false);
        launch(form, queue, from, to);
        copy(bench, queue, from, to, true, false);
        clFlush(queue);
    }
    for (size_t i = 0; i < QUEUES && i < form->slices; i++)
        require(!clFinish(bench->queues[i]), "finish");
    copy_shared(bench, true);
}

static size_t count_differing(const Array *array, double tolerance)
{
    const cl_int *found_words = array->pinned, *expected_words = array->expected;
    const float *found = array->pinned, *expected = array->expected;
    size_t count = 0;
    for (size_t i = 0; i < array->length; i++)
        count += tolerance == 0
                     ? found_words[i] != expected_words[i]
                     : !(fabsf(found[i] - expected[i]) <= tolerance * fmaxf(1, fabsf(expected[i])));
    return count;
}

/* Clears the inputs on the device and spoils the outputs, as Workload.java does, so that a skipped copy
 * shows. */
static size_t differing_after_run(const Bench *bench)
{
    const Array *end = bench->arrays + bench->array_count;
    for (const Array *array = bench->arrays; array < end; array++) {
        cl_int filler = array->expected ? -1 : 0;
        require(!clEnqueueFillBuffer(bench->queues[0], array->buffer, &filler, WORD, 0, WORD * array->length,
                                     0, NULL, NULL),
                "fill");
        if (array->expected)
            memset(array->pinned, filler, WORD * array->length);
    }
    require(!clFinish(bench->queues[0]), "fill");
    run_whole(bench);
    size_t count = 0;
    for (const Array *array = bench->arrays; array < end; array++)
        count += array->expected ? count_differing(array, bench->tolerance) : 0;
    return count;
}

/* A slicing counts only if it gives the right answers, since OpenCL 1.2 does not promise that queues can
 * share a buffer. A CPU device could work in the host's memory, so it is not charged for copies. */
static void measure(Bench *bench, const char *row, const Form *forms, int form_count, double window)
{
    size_t differing = 0, best_slices = 1;
    double resident = INFINITY, whole = INFINITY;
    Form fastest = forms[0];
    for (int i = 0; i < form_count; i++) {
        bench->form = forms[i];
        differing += differing_after_run(bench);
        double time = median_ms(run_resident, bench, window / 2);
        printf("figures\t%s\t%s=%g\n", row, i == 0 ? "plain" : "tuned", time);
        fastest = time < resident ? forms[i] : fastest;
        resident = fmin(resident, time);
    }
    bench->form = fastest;
    for (size_t i = 0; i < sizeof SLICE_COUNTS / sizeof *SLICE_COUNTS; i++) {
        bench->form.slices = SLICE_COUNTS[i];
        if (span_of(&fastest) < SLICE_COUNTS[i] * group_of(&fastest))
            break;
        if (i > 0 && differing_after_run(bench) > 0) {
            printf("%s is wrong in %zu slices\n", row, SLICE_COUNTS[i]);
            continue;
        }
        double time = bench->device.is_gpu ? median_ms(run_whole, bench, window / 4) : resident;
        best_slices = time < whole ? SLICE_COUNTS[i] : best_slices;
        whole = fmin(whole, time);
    }
    printf("figures\t%s\twhole=%g\tslices=%zu\tresident=%g\tdiffering=%zu\n", row, whole, best_slices,
           resident, differing);
}

int main(int argc, char **argv)
{
    static Bench bench;
    require(argc == 5, "do without its arguments");
    bench.device = open_device(argv[1]);
    for (int i = 0; i < QUEUES; i++)
        bench.queues[i] = new_queue(&bench.device);
    cl_program program = build(&bench.device, argv[3]);
    puts("awaiting its turn"); /* See Figures.java. */
    fflush(stdout);
    getchar();

    char row[NAME_SIZE], name[NAME_SIZE], tuned[2 * NAME_SIZE], numbers[4][NAME_SIZE];
    FILE *job = chdir(argv[4]) == 0 ? fopen("job", "r") : NULL;
    require(job && fscanf(job, "%63s %63s %63s %63s %63s %63s", row, name, numbers[0], numbers[1], numbers[2],
                          numbers[3]) == 6,
            "read the job");
    size_t per_item = strtoul(numbers[0], NULL, 10);
    bench.tolerance = strtod(numbers[1], NULL);
    size_t width = strtoul(numbers[2], NULL, 10), height = strtoul(numbers[3], NULL, 10);
    Form forms[2] = {{clCreateKernel(program, name, NULL), {width, height}, 1}};
    int form_count = 1;
    if (per_item > 0 && width % (per_item * GROUP) == 0) {
        snprintf(tuned, sizeof tuned, "%s_tuned", name);
        forms[form_count++] = (Form){clCreateKernel(program, tuned, NULL), {width / per_item, height}, 1};
    }
    read_arguments(&bench, job, forms, form_count);
    fclose(job);
    measure(&bench, row, forms, form_count, strtod(argv[2], NULL));
    return 0;
}
