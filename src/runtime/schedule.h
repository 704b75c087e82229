/* What a launch touches, as a whole and slice by slice. It remembers its answers while the facts stay the
 * same, so a launch that is repeated plans nothing. One thread at a time may use it. */
#ifndef JCL_RUNTIME_SCHEDULE_H
#define JCL_RUNTIME_SCHEDULE_H

#include "runtime/numbers.h"
#include "runtime/problem.h"
#include "translate/plan.h"

/* Of one memory by some items, in elements. */
typedef struct {
    Span touched, written;
    bool is_overwritten;
    /* If slices run in order on one buffer: up to where it must have arrived before this one, and up to where
     * it is final after it. */
    int64_t arrived_end, final_end;
} Reach;

/* Widens `earlier` to take in `next`, and says whether neither wrote what the other touched. */
bool reach_absorb(Reach *earlier, const Reach *next);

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
    Reach *whole; /* by memory */
    bool has_first_half;
    Reach *first_half; /* likewise */

    int dimension; /* the last one with more than one id, along which slices lie */
    Cuts cuts;
    int32_t slice_count;
    Reach *reaches; /* by slice, then by memory; only if there are several slices */
    size_t reach_room;
} Schedule;

/* Whether it succeeds or not, schedule_destroy must follow. */
bool schedule_init(Schedule *schedule, const Translation *translation, Problem *problem);
void schedule_destroy(Schedule *schedule);

/* The facts are copied. */
void schedule_plan(Schedule *schedule, const LaunchFacts *facts);
/* Plans only those ids of the last dimension, and fills in one reach for each memory. */
void schedule_reach_of(Schedule *schedule, Span ids, Reach *reaches);
/* By memory, for the first half of those ids. */
const Reach *schedule_first_half(Schedule *schedule);
bool schedule_cut(Schedule *schedule, Cuts cuts, Problem *problem);

/* The schedule's facts, with the ids of one slice. */
LaunchFacts schedule_slice(const Schedule *schedule, int32_t slice);
const Reach *schedule_reach(const Schedule *schedule, int32_t slice, uint32_t memory);
/* Whether each slice can have a copy of its own of what it touches of that memory. */
bool schedule_keeps_slices_apart(const Schedule *schedule, uint32_t memory);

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
