/* The machine's devices. Drivers are loaded as late as possible. One thread at a time may ask. */
#ifndef JCL_RUNTIME_DEVICE_REGISTRY_H
#define JCL_RUNTIME_DEVICE_REGISTRY_H

#include "runtime/device/device.h"

enum { MAX_DEVICES = 64 };

typedef struct {
    const char *cache_folder; /* null for no disk cache */
    int64_t memory_cap;       /* for each device; 0 for none */
    int copy;                 /* different for each registry of the process that launches kernels */
    unsigned forced;
} RegistrySettings;

typedef struct Registry Registry;

Registry *registry_new(const RegistrySettings *settings, Problem *problem);
/* All programs, residents and batches must be gone. `host` only forgets what page locks watch; it may be null
 * if nothing was launched. */
void registry_free(Registry *registry, const HostArrays *host);

/* Fills MAX_DEVICES places at most, the best first, and gives the count. Both functions leave out a device
 * that fails its self-test, and may run that. */
size_t registry_list(Registry *registry, Device **devices);
/* The best device for a wish: null, "gpu", "cpu", or part of its or its platform's name. Null if none fits.
 */
Device *registry_find(Registry *registry, const char *wish);
/* One line on the drivers that have failed to load so far, and on the devices that are left out. May be
 * empty. */
const char *registry_omissions(const Registry *registry);

#endif
