/* Lets a member run a few neighbouring rounds at once, and load their elements as one vector. */
#ifndef JCL_TRANSLATE_REWRITE_TEAMS_WIDE_LOADS_H
#define JCL_TRANSLATE_REWRITE_TEAMS_WIDE_LOADS_H

#include "translate/rewrite/teams/rounds.h"

typedef struct {
    uint32_t width; /* rounds; 1 if the loop has no wide loads */
    Values loads;
    IrOp *ops; /* with which each of those is loaded */
} WideLoads;

/* This adds the premises that keep the vectors aligned. */
WideLoads wide_loads_find(Lowering *lowering, const DealtLoop *dealt);
/* Adds the vectors for the rounds from that value of the counter on. */
IrValue **wide_loads_add(Cursor *at, const WideLoads *wide, const CountedLoop *counted, IrValue *counter);
/* Adds a copy of the round that takes that lane of the vectors in place of its loads. */
void wide_loads_add_round(Cursor *at, const WideLoads *wide, IrValue *const *vectors, const Round *round,
                          uint32_t lane);

#endif
