/* The two ways to a driver's platforms: through the system's ICD loader, or past it. Once a platform is given
 * out, calls_of knows the way for it and for all its objects. */
#ifndef JCL_RUNTIME_OPENCL_LOADER_H
#define JCL_RUNTIME_OPENCL_LOADER_H

#include "runtime/opencl/calls.h"
#include "runtime/opencl/vendors.h"

enum { MAX_PLATFORMS = 32 };

typedef struct {
    cl_platform_id ids[MAX_PLATFORMS];
    size_t count;
} Platforms;

Platforms loader_open(const char *library, Problem *problem);
/* Those of a vendor's library that the loader has not given. */
Platforms loader_bypass(const char *library, Problem *problem);
/* The same, but they are not given out, so only own_calls_of serves them. */
Platforms loader_own_platforms(const char *library, Problem *problem);

#endif
