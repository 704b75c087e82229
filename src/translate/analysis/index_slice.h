/* The part of a function that the planner runs: accesses, checks, and the integers and bools that decide
 * positions, checks and branches. It is the same for every launch. */
#ifndef JCL_TRANSLATE_ANALYSIS_INDEX_SLICE_H
#define JCL_TRANSLATE_ANALYSIS_INDEX_SLICE_H

#include "base/bitset.h"
#include "translate/ir/cfg.h"

typedef VECTOR(const IrValue *) ValueList;

/* A comparison of integers that must come out as `truth` for its loop to iterate again. */
typedef struct {
    const IrValue *comparison;
    bool truth;
    const IrBlock *block, *next; /* the edge that is then taken */
} LoopTest;

typedef struct {
    ValueList phis;
    ValueList steps;                /* the rest, without the terminator */
    double cost;                    /* of all its instructions, also those outside the slice */
    double float_cost, double_cost; /* parts of that */
    /* Of the loop that this block heads: */
    VECTOR(LoopTest) tests;
    bool varies_shifts;
} IndexSliceBlock;

typedef struct {
    const IrFunction *function;
    IrCfg cfg;
    IrBlock **order;         /* see ir_dominator_order */
    IndexSliceBlock *blocks; /* by id */
    ValueList leaves;
    uint32_t size;
    uint32_t *places;      /* by value, rising in that order */
    ValueList *users;      /* by value: the first few operations in the slice that take it */
    BitSet sees_own_store; /* loads of an element that the item has always stored before */
} IndexSlice;

IndexSlice index_slice_new(Arena *arena, const IrFunction *function);

#endif
