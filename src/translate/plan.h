/* What a launch, or a slice of one, can touch: found by running the kernel's index arithmetic over intervals
 * with the launch's real ids, scalars and lengths. */
#ifndef JCL_TRANSLATE_PLAN_H
#define JCL_TRANSLATE_PLAN_H

#include "base/bitset.h"
#include "base/box.h"
#include "translate/translation.h"

typedef struct {
    int64_t length;  /* in elements */
    Span row_length; /* for MEMORY_ROW_LENGTHS, the values that it holds */
} MemoryFacts;

/* Unused dimensions have size 1 and the ids {0, 1}. */
typedef struct {
    const int64_t *parameters;   /* by the signature's index */
    const MemoryFacts *memories; /* likewise */
    int32_t global_size[3];
    int32_t local_size[3]; /* matters only if the kernel sees its group */
    Span ids[3];           /* the items in question */
    Span passes;
} LaunchFacts;

typedef struct {
    Span read, written;  /* the elements that may be; within the memory */
    Span written_in_row; /* of rows: the same, counted from the start of whichever row it is */
    bool is_overwritten; /* no old value is read, and unless an item faults all of `written` is written */
    Box box;             /* of flat rows that are written: a closer bound than `written` */
    bool fills_box;      /* unless an item faults, all of that is written */
    uint32_t capacity;   /* the longest array that a private memory must hold; UINT32_MAX if unbounded */
} MemoryPlan;

typedef struct {
    /* The fault sites that no item can reach, given that items stop at the others. If one is a check of
     * BELOW(index, length), none of the int sums, differences and products that make up the index wraps. */
    BitSet proven;
    const MemoryPlan *memories;
    double work;                    /* a rough count of the operations of one item */
    double float_work, double_work; /* the parts of that which compute with those */
    bool is_work_bounded;           /* no item does more, whatever the memories hold */
    /* Some row in a box may stay unwritten, so the device must tell which were. Otherwise the launch can run
     * a variant without any MEMORY_FLAT_MARKS, and their plans are empty. */
    bool needs_flat_marks;
} Plan;

/* Scratch space for one thread at a time. The translation must outlive it. */
typedef struct Planner Planner;

/* Null if memory ran out. */
Planner *planner_new(const Translation *translation);
void planner_free(Planner *planner);
/* Whether two sets of parameters differ only in those that no plan depends on. */
bool planner_sees_alike(const Planner *planner, const int64_t *parameters, const int64_t *others);
/* Allocates nothing and cannot fail. The plan is valid until the next call. */
const Plan *planner_plan(Planner *planner, const LaunchFacts *facts);
/* After planner_plan with the same facts, by memory: whether, unless an item faults, every element that comes
 * back to the host has been written. Unlike with `is_overwritten`, it may have been read first. */
void planner_find_filled(Planner *planner, const LaunchFacts *facts, bool *is_filled);

#endif
