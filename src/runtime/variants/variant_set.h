/* The variants of a translation that serve the same launches on one device: the plain one and its rewrites.
 * Its cache's mutex guards it. */
#ifndef JCL_RUNTIME_VARIANTS_VARIANT_SET_H
#define JCL_RUNTIME_VARIANTS_VARIANT_SET_H

#include "runtime/variants/build.h"
#include "runtime/variants/low_latency.h"
#include "runtime/variants/tuner.h"

/* What a launch asks of its variants. */
typedef struct {
    Device *device;
    const Plan *plan; /* checks that it proves may go, and private arrays must hold its capacities */
    bool is_windowed, skips_after_fault, is_local_memory_full;
    unsigned forced;
    const LaunchFacts *facts;
} VariantKey;

/* Latencies are compared only among launches of about the same work: there is a class for each power of two.
 */
enum { WORK_CLASSES = 26 };

typedef struct VariantSet {
    const Translation *translation;
    Device *device;
    unsigned forced;
    VariantRequest request;
    bool has_failed; /* its plain variant did not suit the device for some launch */

    Build *plain;
    char *refusal; /* in place of any build, so that the same request is not lowered again */
    bool has_sought_rewrites, has_general_rewrites;
    int rewrite_count;
    Build *rewritten[2 * MAX_CANDIDATES]; /* those with fixed bounds, if any, and then those without */
    uint32_t rejected; /* a bit for each of those that the driver would not take, or whose bounds changed */

    uint32_t forced_turn; /* counts the launches that have taken the forced rewrites in turn */

    Tuners tuners;
    LowLatencyChoice low_latency[WORK_CLASSES];
    int64_t build_nanos; /* what the next build should take */

    struct VariantSet *next;
} VariantSet;

/* The build behind one of a tuner's options. */
static inline Build *variant_set_option(const VariantSet *set, int option)
{
    return option < set->rewrite_count ? set->rewritten[option] : set->plain;
}

/* A set that serves the key: one of the list, or one that it adds. There are never many, and a launch
 * of little work does not wait for a build just to lose some checks. */
VariantSet *variant_set_for(VariantSet **list, const Translation *translation, const VariantKey *key,
                            double work, Problem *problem);
void variant_set_free(VariantSet *set);

void variant_set_note_build(VariantSet *set, const Build *build, int64_t nanos);

/* Makes the rewritten variants, with the small loop bounds of this launch fixed. Should those ever
 * change, it makes them once more, for any bounds. Variants that cannot be made are left out. */
bool variant_set_seek_rewrites(VariantSet *set, const LaunchFacts *facts, Problem *problem);

#endif
