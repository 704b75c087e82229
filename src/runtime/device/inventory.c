/* Lists the devices through a registry of its own. */
#include "runtime/device/inventory.h"

#include "os/process.h"
#include "runtime/device/registry.h"

size_t inventory_visit(void (*visit)(void *data, const DeviceFacts *device), void *data,
                       void (*complain)(const char *line))
{
    Problem problem;
    problem_clear(&problem);
    Registry *registry = registry_new(&(RegistrySettings){0}, &problem);
    Device *devices[MAX_DEVICES];
    size_t count = registry ? registry_list(registry, devices) : 0;
    for (size_t i = 0; i < count; i++)
        visit(data, &devices[i]->driver.facts);
    if (registry && *registry_omissions(registry))
        complain(registry_omissions(registry));
    registry_free(registry, NULL);
    return count;
}

const char *inventory_advice(void)
{
#if defined _WIN32
    return "install the graphics driver of NVIDIA, AMD, Intel or Qualcomm, which brings OpenCL.dll, or "
           "Intel's CPU Runtime for OpenCL";
#elif defined __APPLE__
    return "macOS brings its own OpenCL, but a virtual machine may hide the GPU: there, install PoCL "
           "(brew install pocl) and name its libpocl.dylib in OCL_ICD_FILENAMES";
#else
    if (process_is_in_wsl())
        return "NVIDIA's driver has no OpenCL in WSL2, so run a Windows JDK for that GPU; otherwise "
               "install intel-opencl-icd for Intel's, ROCm for AMD's, or pocl-opencl-icd for the CPU";
    return "install your GPU vendor's OpenCL driver, or PoCL for the CPU "
           "(on Debian and Ubuntu: apt install pocl-opencl-icd)";
#endif
}
