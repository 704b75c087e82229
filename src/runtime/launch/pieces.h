/* Keeps each enqueue short on a GPU that the system resets if one runs for seconds. Unlike slices, pieces
 * move no data, so passes, steps and queued launches can have them too. */
#ifndef JCL_RUNTIME_LAUNCH_PIECES_H
#define JCL_RUNTIME_LAUNCH_PIECES_H

#include "runtime/launch/buffers.h"

static inline bool pieces_may_be_needed(const Mover *mover)
{
    return mover->device->driver.facts.has_watchdog || (mover->forced & FORCED_PIECES);
}

/* Calls `enqueue` for parts of the ids in order, or once for all of them if that should be quick. */
bool pieces_enqueue(const PreparedLaunch *launch, Mover *mover, const LaunchFacts *whole,
                    bool (*enqueue)(const void *data, const LaunchFacts *piece), const void *data);

#endif
