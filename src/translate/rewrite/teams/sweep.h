/* One walk of a team through all the rounds of a dealt loop. */
#ifndef JCL_TRANSLATE_REWRITE_TEAMS_SWEEP_H
#define JCL_TRANSLATE_REWRITE_TEAMS_SWEEP_H

#include "translate/rewrite/teams/folds.h"
#include "translate/rewrite/teams/rounds.h"
#include "translate/rewrite/teams/wide_loads.h"

typedef struct {
    const Team *team;
    const DealtLoop *dealt;
    const Accumulators *accumulators;
    uint32_t subteam, hands; /* members to a round, and so rounds that run side by side */
    IrValue *hand;           /* which of those this member runs */
    WideLoads wide;
    uint32_t unroll, chunk;
    /* If subteams run in step: a variable for the lanes that shuffle in a round, and one subteam's own. */
    IrValue *subteam_mask, *own_lanes;
    IrValue *start, *rounds;
    IrValue *number; /* a variable for the round's place in the loop */
    IrValue *failed; /* a variable, or null if no round can fault */
    IrValue **terms; /* variables */
    Fold fold;
} Dealer;

typedef struct {
    Round round;
    bool folds, may_fail;
} Sweep;

void sweep_add(Dealer *d, Cursor *at, const Sweep *sweep);
/* Sets `failed` in all members if any has set it. */
void sweep_agree_on_failure(Dealer *d, Cursor *at);
/* The loop's counter in the round of that number. */
IrValue *sweep_add_counter_at(const Dealer *d, Cursor *at, IrValue *number);

#endif
