/* Programs and kernels. */
#include "runtime/opencl/calls.h"
#include "runtime/opencl/signals.h"

#include <stdlib.h>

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

DriverProgram *driver_build(DriverContext *context, DriverDevice *device, const char *source,
                            const uint8_t *binary, size_t binary_size, const char *options, Problem *problem)
{
    const cl_icd_dispatch *cl = calls_of(context);
    cl_device_id id = (cl_device_id)device;
    cl_int status;
    cl_program program =
        binary
            ? cl->clCreateProgramWithBinary((cl_context)context, 1, &id, &binary_size, &binary, NULL, &status)
            : cl->clCreateProgramWithSource((cl_context)context, 1, &source, NULL, &status);
    if (!opencl_check(status, "take a program", problem))
        return NULL;

    SignalGuard guard;
    signals_save(&guard);
    status = cl->clBuildProgram(program, 1, &id, options, NULL, NULL);
    signals_restore(&guard);

    if (status == CL_BUILD_PROGRAM_FAILURE)
        note_build_log(program, id, problem);
    if (opencl_check(status, "build a program", problem))
        return (DriverProgram *)program;
    cl->clReleaseProgram(program);
    return NULL;
}

uint8_t *driver_binary(DriverProgram *program, size_t *size)
{
    const cl_icd_dispatch *cl = calls_of(program);
    cl_program id = (cl_program)program;
    if (cl->clGetProgramInfo(id, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL) != CL_SUCCESS || !*size)
        return NULL;
    uint8_t *binary = malloc(*size);
    if (binary && cl->clGetProgramInfo(id, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        return binary;
    free(binary);
    return NULL;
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

DriverKernel *driver_kernel(DriverProgram *program, DriverDevice *device, const char *name,
                            KernelFacts *facts, Problem *problem)
{
    cl_int status;
    cl_kernel kernel = calls_of(program)->clCreateKernel((cl_program)program, name, &status);
    if (!opencl_check(status, "create the kernel", problem))
        return NULL;
    if (opencl_check(describe_kernel(kernel, (cl_device_id)device, facts), "describe the kernel", problem))
        return (DriverKernel *)kernel;
    driver_release_kernel((DriverKernel *)kernel);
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
