/* A hand-back leaves an item to Java, which runs it from its start once the launch is over.
 *
 * The front end builds one as an IR_FAULT whose site has a refusal. opt_hoist_hand_backs moves it up to the
 * branch that makes it certain. opt_settle_hand_backs then turns it into plain code where it can: the item
 * undoes what a second run would not merely repeat, sets its bit in MEMORY_HANDED_BACK, and returns. So no
 * later pass needs to know of it. One that remains a fault hands back the whole launch: the host restores the
 * memories that have `needs_backup`, and Java runs every item. */
#ifndef JCL_TRANSLATE_OPT_HAND_BACKS_H
#define JCL_TRANSLATE_OPT_HAND_BACKS_H

#include "translate/ir/cfg.h"

#include <string.h>

/* Null unless the block ends in a hand-back. */
static inline const Refusal *hand_back_of(const IrFunction *function, const IrBlock *block)
{
    return block->last->op == IR_FAULT ? function->signature->sites.items[block->last->index].refusal : NULL;
}

static inline bool is_launch_seed(const IrFunction *function, const IrValue *value)
{
    const Parameter *parameter =
        value->op == IR_PARAMETER ? &function->signature->parameters.items[value->index] : NULL;
    return parameter && parameter->kind == PARAMETER_FIELD && strcmp(parameter->field.name, LAUNCH_SEED) == 0;
}

/* Refuses the whole kernel for a hand-back's reason. */
_Noreturn void hand_back_refuse(const IrFunction *function, const Refusal *refusal);

/* What a write means for an item that runs again. */
typedef enum {
    RERUN_REPEATS,   /* the second run does the same, to no further effect; also all that is not a write */
    RERUN_RESTORES,  /* a store to one element, whose old value must be put back first */
    RERUN_SUBTRACTS, /* an atomic addition to one element, which must be taken off first */
    RERUN_SPOILS,
} Rerun;

/* By value. */
Rerun *reruns_find(Arena *arena, const IrFunction *function, const IrCfg *cfg);

#endif
