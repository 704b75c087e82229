/* Programs and kernels. */
#include "runtime/opencl/calls.h"

#include <stdio.h>
#include <stdlib.h>

/* The option that flushes would flush doubles too. */
DriverOptions driver_options(const DriverDescription *driver, const Target *target)
{
    bool flushes = !target->has_float_denormals && !target->has_doubles && !target->feigns_flushing;
    DriverOptions options;
    (void)snprintf(options.text, sizeof options.text, "%s%s%s", driver->options,
                   target->has_exact_float_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                   flushes ? " -cl-denorms-are-zero" : "");
    return options;
}

static void note_build_log(cl_program program, cl_device_id device, Problem *problem)
{
    const cl_icd_dispatch *cl = calls_of(program);
    size_t size = 0;
    cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    problem_note(problem, "the OpenCL compiler rejected the program: %s", log ? log : "");
    problem->is_lasting = true;
    free(log);
}

typedef struct {
    cl_context context;
    cl_device_id device;
    const char *source, *options;
    const uint8_t *binary;
    size_t binary_size;
    Problem *problem;
    cl_program program;
} NewProgram;

static void build_program(void *data)
{
    NewProgram *job = data;
    const cl_icd_dispatch *cl = calls_of(job->context);
    cl_int status;
    cl_program program = job->binary
                             ? cl->clCreateProgramWithBinary(job->context, 1, &job->device, &job->binary_size,
                                                             &job->binary, NULL, &status)
                             : cl->clCreateProgramWithSource(job->context, 1, &job->source, NULL, &status);
    if (!opencl_check(status, "take a program", job->problem))
        return;
    status = cl->clBuildProgram(program, 1, &job->device, job->options, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        note_build_log(program, job->device, job->problem);
    if (opencl_check(status, "build a program", job->problem))
        job->program = program;
    else
        cl->clReleaseProgram(program);
}

DriverProgram *driver_build(DriverContext *context, DriverDevice *device, const char *source,
                            const uint8_t *binary, size_t binary_size, const char *options, Problem *problem)
{
    NewProgram job = {
        (cl_context)context, (cl_device_id)device, source, options, binary, binary_size, problem, NULL};
    opencl_guard_signals(context, build_program, &job);
    return (DriverProgram *)job.program;
}

typedef struct {
    cl_program program;
    uint8_t *bytes;
    size_t size;
} Binary;

static void fetch_binary(void *data)
{
    Binary *binary = data;
    const cl_icd_dispatch *cl = calls_of(binary->program);
    if (cl->clGetProgramInfo(binary->program, CL_PROGRAM_BINARY_SIZES, sizeof binary->size, &binary->size,
                             NULL) != CL_SUCCESS ||
        !binary->size)
        return;
    uint8_t *bytes = malloc(binary->size);
    if (bytes &&
        cl->clGetProgramInfo(binary->program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL) == CL_SUCCESS)
        binary->bytes = bytes;
    else
        free(bytes);
}

/* PoCL compiles here. */
uint8_t *driver_binary(DriverProgram *program, size_t *size)
{
    Binary binary = {.program = (cl_program)program};
    opencl_guard_signals(program, fetch_binary, &binary);
    *size = binary.size;
    return binary.bytes;
}

void driver_release_program(DriverProgram *program)
{
    if (program)
        calls_of(program)->clReleaseProgram((cl_program)program);
}

static cl_int describe_kernel(cl_kernel kernel, cl_device_id device, KernelFacts *facts)
{
    const struct {
        cl_kernel_work_group_info name;
        size_t size;
        void *value;
    } queries[] = {
        {CL_KERNEL_WORK_GROUP_SIZE, sizeof facts->max_group_size, &facts->max_group_size},
        {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof facts->group_size_multiple,
         &facts->group_size_multiple},
        {CL_KERNEL_LOCAL_MEM_SIZE, sizeof facts->local_bytes, &facts->local_bytes},
        {CL_KERNEL_PRIVATE_MEM_SIZE, sizeof facts->private_bytes, &facts->private_bytes},
    };
    const cl_icd_dispatch *cl = calls_of(kernel);
    cl_int status = cl->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof facts->argument_count,
                                        &facts->argument_count, NULL);
    for (size_t i = 0; status == CL_SUCCESS && i < COUNT_OF(queries); i++)
        status = cl->clGetKernelWorkGroupInfo(kernel, device, queries[i].name, queries[i].size,
                                              queries[i].value, NULL);
    return status;
}

typedef struct {
    cl_program program;
    const char *name;
    cl_kernel kernel;
    cl_int status;
} NewKernel;

static void create_kernel(void *data)
{
    NewKernel *job = data;
    job->kernel = calls_of(job->program)->clCreateKernel(job->program, job->name, &job->status);
}

DriverKernel *driver_kernel(DriverProgram *program, DriverDevice *device, const char *name,
                            KernelFacts *facts, Problem *problem)
{
    NewKernel job = {(cl_program)program, .name = name};
    opencl_guard_signals(program, create_kernel, &job);
    if (!opencl_check(job.status, "create the kernel", problem))
        return NULL;
    if (opencl_check(describe_kernel(job.kernel, (cl_device_id)device, facts), "describe the kernel",
                     problem))
        return (DriverKernel *)job.kernel;
    driver_release_kernel((DriverKernel *)job.kernel);
    return NULL;
}

void driver_release_kernel(DriverKernel *kernel)
{
    if (kernel)
        calls_of(kernel)->clReleaseKernel((cl_kernel)kernel);
}

bool driver_set_value(DriverKernel *kernel, uint32_t index, size_t bytes, const void *value, Problem *problem)
{
    cl_int status = calls_of(kernel)->clSetKernelArg((cl_kernel)kernel, index, bytes, value);
    return opencl_check(status, "set an argument", problem);
}

bool driver_set_buffer(DriverKernel *kernel, uint32_t index, DriverBuffer *buffer, Problem *problem)
{
    cl_mem memory = (cl_mem)buffer;
    return driver_set_value(kernel, index, sizeof memory, &memory, problem);
}
