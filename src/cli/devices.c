/* Prints the list of OpenCL devices. */
#include "cli/devices.h"

#include "cli/report.h"
#include "runtime/device/inventory.h"

#include <stdio.h>

enum { MAX_ADVICE_BYTES = 512 };

static void print_device(void *data, const DeviceFacts *device)
{
    static const char *const types[] = {
        [DEVICE_GPU] = "GPU", [DEVICE_ACCELERATOR] = "accelerator", [DEVICE_CPU] = "CPU"};
    (void)data;
    printf("%s\n    %s, %u compute units, %llu MiB\n    %s, driver %s\n", device->name, types[device->type],
           device->compute_units, (unsigned long long)(device->global_bytes >> 20), device->platform_name,
           device->driver_version);
}

bool cli_list_devices(void)
{
    if (inventory_visit(print_device, NULL, report_problem) > 0)
        return true;
    char line[MAX_ADVICE_BYTES];
    (void)snprintf(line, sizeof line, "no OpenCL device was found; %s", inventory_advice());
    report_problem(line);
    return false;
}
