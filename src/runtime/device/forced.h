/* Bits with which tests make the runtime take a path that it would not choose. Forced.java explains each. */
#ifndef JCL_RUNTIME_DEVICE_FORCED_H
#define JCL_RUNTIME_DEVICE_FORCED_H

#include "runtime/device/device.h"

enum {
    FORCED_COPIES = 1 << 0,
    FORCED_AUDIT = 1 << 1,
    FORCED_LANES = 1 << 2,
    FORCED_TILES = 1 << 3,
    FORCED_SLICES = 1 << 4,
    FORCED_PLAIN = 1 << 5,
    FORCED_SHORTCUT = 1 << 6,
    FORCED_TEAMS = 1 << 7,
    FORCED_PRODUCTS = 1 << 8,
    FORCED_WEAK = 1 << 9,
    FORCED_UNTESTED = 1 << 10,
    FORCED_MISCOMPUTE = 1 << 11,
    FORCED_FUNCTIONS = 1 << 12,
    FORCED_PIECES = 1 << 13,
    FORCED_REWRITES = FORCED_LANES | FORCED_TILES | FORCED_TEAMS | FORCED_PRODUCTS,
};

static inline bool is_discrete(const Device *device, unsigned forced)
{
    return !device_shares_memory(device) || (forced & FORCED_COPIES);
}

static inline Target forced_target(const Device *device, unsigned forced)
{
    Target target = device->driver.target;
    if (!(forced & FORCED_WEAK))
        return target;
    target.has_doubles = target.has_float_denormals = target.has_exact_float_division =
        target.has_long_atomics = false;
    target.feigns_flushing =
        !has_quirk(&device->driver, QUIRK_FLUSHES_IF_ASKED) || (forced & FORCED_UNTESTED);
    return target;
}

static inline bool may_lock_pages(const Device *device, unsigned forced)
{
    return has_quirk(&device->driver, QUIRK_LOCKS_PAGES) ||
           (has_quirk(&device->driver, QUIRK_RUNS_IN_PLACE) && (forced & FORCED_COPIES));
}

#endif
