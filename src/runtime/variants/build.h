/* One variant of a translation as a kernel on one device. */
#ifndef JCL_RUNTIME_VARIANTS_BUILD_H
#define JCL_RUNTIME_VARIANTS_BUILD_H

#include "runtime/device/device.h"

typedef struct {
    Device *device;
    Target target;
    Variant *variant;
    int32_t number; /* within its program, from 1 */

    /* How far it is as a challenger, which another thread builds. Its cache's mutex guards this. */
    enum { BUILD_UNWANTED, BUILD_WANTED, BUILD_UNDER_WAY, BUILD_TRIED } background;

    Mutex compiling;
    atomic_bool is_compiled;
    char *rejection; /* the compiler's, kept so that it is not asked again */
    DriverProgram *program;
    DriverKernel *kernel;
    KernelFacts facts;
    atomic_bool is_unsaved;

    /* The kernel lock guards these. Setting an argument costs more than comparing it. */
    KernelLock *lock;
    int64_t *arguments; /* what each was last set to, if `has_arguments` */
    bool has_arguments;

    /* A submitter runs on another core, so what it writes and what each launch writes have a cache line each.
     */
    char before_submitted[CACHE_LINE_BYTES];
    atomic_uint submitted_runs;
    char before_posted[CACHE_LINE_BYTES];
    atomic_uint posted_runs;
    _Atomic double nanos_per_work;       /* of the latest launch, transfers included; 0 before the first */
    _Atomic double piece_nanos_per_work; /* of the latest launch that ran in pieces, or 0 */
} Build;

static inline double items_per_work_item(const Rewrites *rewrites)
{
    return (double)(larger(rewrites->lanes, 1) * larger(rewrites->rows, 1)) /
           (double)larger(rewrites->team.size, 1);
}

/* Makes the OpenCL C, and leaves compiling it for later. */
Build *build_new(Device *device, const Translation *translation, const VariantRequest *request,
                 Problem *problem);
void build_free(Build *build);

/* Whether the disk cache has it. */
bool build_is_saved(const Build *build);
/* From the disk cache if it can. Returns at once if it is compiled. */
bool build_compile(Build *build, Problem *problem);
/* Call after a launch: only then does PoCL's binary hold machine code for the group sizes in use. */
void build_save(Build *build);

#endif
