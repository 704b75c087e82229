/* Runs the slice over intervals, for all the items of a launch at once, and tells an observer of everything
 * that some item may do. It may tell of one instruction many times; together these cover every execution. */
#ifndef JCL_TRANSLATE_ANALYSIS_WALK_H
#define JCL_TRANSLATE_ANALYSIS_WALK_H

#include "translate/analysis/counters.h"

typedef struct {
    Counter *counters;
    TripCount trips;
    bool is_silent; /* this pass only looks for the ranges of its phis, or of those of a loop around it */
    double repeats; /* how often one item may run its blocks, roughly */
} LoopState;

/* Rough counts of one item's operations; see Plan. */
typedef struct {
    double all, floats, doubles;
} Work;

typedef struct Walk Walk;

/* Called at each access that may run, when the walk's ranges are those at the access. */
typedef void AccessObserver(void *data, const Walk *walk, const IrValue *access);

struct Walk {
    IndexSlice slice;
    Ranges ranges;
    LoopState *loops; /* by the header's id */
    /* The loop that is being run one iteration at a time, or with a guess. No edge out of it is followed. */
    const IrLoop *isolated_loop;
    int64_t fuel; /* for such extra passes */
    AccessObserver *observe;
    void *data;

    Interval *arriving; /* by phi */
    bool *is_awaited;   /* by block: an edge into it has been taken */
    Mark *marks;        /* by block: what was known at its end */

    /* What the last walk found: */
    BitSet failing;  /* sites that an item may fault at */
    BitSet wrapping; /* values whose operation may wrap, or passes on an int that may have */
    uint8_t *exits;  /* by block: a bit for each successor that may be taken, and WALK_REACHED */
    Work work;
    bool guesses_rounds; /* of some loop, for the sake of `work` */
};

enum { WALK_REACHED = 4 };

Walk *walk_new(Arena *arena, const IrFunction *function);
void walk_run(Walk *walk, const LaunchFacts *facts, AccessObserver *observe, void *data);

/* walk.c and loops.c call each other through these. walk_from runs a block whose phis are set, and then the
 * blocks that it dominates. walk_settle_loop is called on entry to a loop, and sets its phis to ranges that
 * hold in every iteration. */
void walk_from(Walk *walk, const IrBlock *top);
void walk_settle_loop(Walk *walk, const IrLoop *loop);

static inline Interval walk_take_arriving(const Walk *walk, const IrValue *phi)
{
    Interval arriving = walk->arriving[phi->id];
    walk->arriving[phi->id] = INTERVAL_EMPTY;
    return arriving;
}

#endif
