/* Finds out how the variables that a loop carries can be computed when its rounds are dealt among a team. */
#ifndef JCL_TRANSLATE_REWRITE_TEAMS_ACCUMULATORS_H
#define JCL_TRANSLATE_REWRITE_TEAMS_ACCUMULATORS_H

#include "translate/rewrite/counted_loop.h"

typedef enum {
    /* Each member combines the values of its own rounds with `op`, and the order does not matter. */
    ACCUMULATOR_REDUCTION,
    /* It takes a round's value where `value op variable` holds. Of equal values, the round decides. */
    ACCUMULATOR_BEST,
    /* It takes a round's value whenever the best value `best` does, as an index does. */
    ACCUMULATOR_COMPANION,
    /* The members compute the *terms* that it needs, and one *folds* them in Java's order. */
    ACCUMULATOR_ORDERED,
} AccumulatorKind;

typedef struct {
    AccumulatorKind kind;
    IrValue *variable, *next;
    IrOp op;
    bool is_fast;
    IrValue *comparison; /* of a best value, which a round takes if this is `takes_if` */
    bool takes_if;
    uint32_t best;
} Accumulator;

typedef struct {
    VECTOR(Accumulator) list;
    Values fold;  /* the operations on ordered variables, each after its operands */
    Values terms; /* what else of a round those need */
    bool has_ordered;
} Accumulators;

/* Fails if a load, a store or a branch depends on an earlier round, or if the fold would cost too much. */
bool accumulators_classify(const Lowering *lowering, const CountedLoop *counted, Accumulators *accumulators);

#endif
