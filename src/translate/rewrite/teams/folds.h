/* Folds the terms of a dealt loop in Java's order. The members leave a chunk's terms in local memory, and one
 * work-item, the *folder*, goes through them. */
#ifndef JCL_TRANSLATE_REWRITE_TEAMS_FOLDS_H
#define JCL_TRANSLATE_REWRITE_TEAMS_FOLDS_H

#include "translate/rewrite/teams/accumulators.h"
#include "translate/rewrite/teams/team.h"

typedef struct {
    const Team *team;
    Team folders; /* the same teams, but numbered and led as the folders see them */
    const Accumulators *accumulators;
    uint32_t places;  /* for each team, in each array */
    uint32_t *arrays; /* by term */
    Values inputs;    /* what the fold needs from before the loop, if the folder is in another team */
    IrValue **copies; /* the folder's copies of those */
} Fold;

/* Adds what must come before the loop. */
Fold fold_begin(const Team *team, Cursor *at, const Accumulators *accumulators, uint32_t chunk);
/* Call it before terms are stored, since the folder may still be reading, and again after. */
void fold_sync(const Fold *fold, Cursor *at);
void fold_store_terms(const Fold *fold, Cursor *at, IrValue *slot, IrValue *const *terms);
/* Folds that many slots. It has no barrier, so it may stand under any condition. */
void fold_add(const Fold *fold, Cursor *at, IrValue *count);
/* Gives every member the results. */
void fold_end(const Fold *fold, Cursor *at);

#endif
