/* What a caller asks of a launch, and what it is told afterwards. */
#ifndef JCL_RUNTIME_LAUNCH_REQUEST_H
#define JCL_RUNTIME_LAUNCH_REQUEST_H

#include "runtime/transfer/resident.h"

typedef enum {
    LAUNCH_RUN,
    LAUNCH_BUILD,    /* stops before any data moves */
    LAUNCH_ESTIMATE, /* only plans, and needs no device */
    LAUNCH_EXAMINE,  /* likewise, and finds `is_fusable` */
} LaunchMode;

typedef struct {
    LaunchMode mode;
    Device *device; /* an open one */
    int32_t global_size[3];
    int32_t group_size[3]; /* zeros leave it to the runtime */
    Span part;             /* the ids to run, of the last dimension; empty for all */
    int32_t passes;
    unsigned forced;

    const int64_t *parameters;
    const MemoryFacts *memories;
    Resident *const *residents; /* by memory, with null for those that are not; or null */
    const HostArrays *host;

    /* Or null. A launch in a batch has one pass, and is only queued if all its memories are resident, and it
     * is a step or cannot fault. */
    Batch *batch;
    int32_t
        step; /* counted from 0 within the batch, and in the fault record from 1; -1 for a single launch */

    /* May be null. Called with nothing pinned; false cancels that pass and the rest. */
    bool (*before_pass)(void *data, int32_t pass);
    void *pass_data;
} LaunchRequest;

static inline bool launch_is_empty(const LaunchRequest *request)
{
    return request->global_size[0] <= 0 || request->global_size[1] <= 0 || request->global_size[2] <= 0 ||
           request->passes <= 0;
}

static inline bool launch_is_step(const LaunchRequest *request)
{
    return request->batch && request->step >= 0;
}

typedef struct {
    bool has_changed; /* an array or a resident may have, so after a failure the kernel must not run again */
    int64_t bytes[2]; /* by Direction */
    int64_t build_nanos, transfer_nanos, run_nanos;
    int32_t slices;
    double work;
    double float_share, double_share; /* of the work */
    int32_t build;                    /* for program_build; 0 if none was used */
    int32_t wanted_builds;            /* how often the caller should have another thread call
                                         variant_cache_build_challenger */
    bool is_fusable;                  /* no item can fault, or touches what another writes */
    int64_t journal_end;              /* of an estimate: how far MEMORY_JOURNAL may be written */
    FaultRecord fault;

    bool is_only_queued;
    Timing *timing;       /* of such a launch, or null. The caller releases it. */
    int64_t kernel_nanos; /* without one: what the kernels took when such a launch was last timed */
} LaunchReport;

#endif
