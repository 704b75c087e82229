/* What a launch touches, as a whole and slice by slice. It remembers its answers while the facts stay the
 * same, so a launch that is repeated plans nothing. One thread at a time may use it. */
#ifndef JCL_RUNTIME_LAUNCH_FOOTPRINT_H
#define JCL_RUNTIME_LAUNCH_FOOTPRINT_H

#include "base/numbers.h"
#include "os/clock.h"
#include "runtime/problem.h"
#include "translate/plan.h"

/* The elements of one memory that some items may touch. */
typedef struct {
    Span touched, written;
    bool is_overwritten;
    /* If slices run in order on one buffer: up to where it must have arrived before this one, and up to where
     * it is final after it. */
    int64_t arrived_end, final_end;
} Footprint;

/* Widens `earlier` to take in `next`, and says whether neither wrote what the other touched. */
bool footprint_absorb(Footprint *earlier, const Footprint *next);

/* Where a range is cut: at `first`, and then after every `length` ids of its last dimension. */
typedef struct {
    int64_t first, length;
} Cuts;

typedef struct {
    const Translation *translation;
    Planner *planner;

    bool is_planned;
    LaunchFacts facts;
    Plan plan;
    Footprint *whole; /* by memory */
    bool is_examined, is_fusable;
    /* The variant set, or null, of whose rewrites so many were tested against these very facts. */
    const void *tested_set;
    int tested_count;
    uint32_t fitting_rewrites;
    bool has_first_half;
    Footprint *first_half; /* likewise */

    int dimension; /* the last one with more than one id, along which slices lie */
    Cuts cuts;
    int32_t slice_count;
    Footprint *slices; /* by slice, then by memory; only if there are several slices */
    size_t slice_room;
} FootprintCache;

/* Whether it succeeds or not, footprints_destroy must follow. */
bool footprints_init(FootprintCache *cache, const Translation *translation, Problem *problem);
void footprints_destroy(FootprintCache *cache);

/* Whether its plan is for that range, those memories and, as far as a plan depends on them, those parameters.
 */
bool footprints_match(const FootprintCache *cache, const int32_t global_size[3], const int64_t *parameters,
                      const MemoryFacts *memories);
/* The facts are copied. */
void footprints_plan(FootprintCache *cache, const LaunchFacts *facts);
/* Whether the plan leaves some check unproven. */
bool footprints_can_fault(const FootprintCache *cache);
/* Whether no item of the planned launch can fault, or touches what another writes. Different handles are
 * taken to be different objects. */
bool footprints_are_fusable(FootprintCache *cache);
/* Plans only those ids of the last dimension, and fills in one footprint for each memory. */
void footprints_of_ids(FootprintCache *cache, Span ids, Footprint *footprints);
/* By memory, for the first half of those ids. */
const Footprint *footprints_first_half(FootprintCache *cache);
bool footprints_cut(FootprintCache *cache, Cuts cuts, Problem *problem);

/* The launch's facts, with the ids of one slice. */
LaunchFacts footprints_slice_facts(const FootprintCache *cache, int32_t slice);
const Footprint *footprints_of_slice(const FootprintCache *cache, int32_t slice, uint32_t memory);
/* Whether each slice can have a copy of its own of what it touches of that memory. */
bool footprints_keeps_slices_apart(const FootprintCache *cache, uint32_t memory);

static inline int last_dimension(const int32_t size[3])
{
    return size[2] > 1 ? 2 : size[1] > 1 ? 1 : 0;
}

static inline double count_items(const LaunchFacts *facts)
{
    return (double)span_length(facts->ids[0]) * (double)span_length(facts->ids[1]) *
           (double)span_length(facts->ids[2]);
}

#endif
