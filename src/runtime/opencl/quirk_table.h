/* The one table of drivers' quirks, by name and version. */
#ifndef JCL_RUNTIME_OPENCL_QUIRK_TABLE_H
#define JCL_RUNTIME_OPENCL_QUIRK_TABLE_H

#include "runtime/driver.h"

/* Sets the environment variables that turn a driver's faults off, unless the user has set them. Call it with
 * the facts of a platform, before the platform is asked for its devices. */
void quirks_prepare_platform(const DeviceFacts *facts);
/* Why a platform of this name must not be asked for its devices, or null. */
const char *quirks_find_hazard(const char *platform_name);
/* Fills in the description's quirks from its facts, and appends the build options that they call for. */
void quirks_look_up(DriverDescription *description);

/* The driver that may start a setuid program, by part of the name of its library and of its platform. */
#define PRIVILEGED_LIBRARY "libnvidia"
#define PRIVILEGED_PLATFORM "NVIDIA"

#endif
