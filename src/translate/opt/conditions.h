/* What branches and checks have established, during a walk in ir_dominator_order. */
#ifndef JCL_TRANSLATE_OPT_CONDITIONS_H
#define JCL_TRANSLATE_OPT_CONDITIONS_H

#include "translate/ir/cfg.h"

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

/* Start with the first two members. */
typedef struct {
    Arena *arena;
    const IrCfg *cfg;
    const IrBlock *block;
    Table known;
} Conditions;

/* Moves on to the next block, and learns from the branch into it. */
void conditions_enter(Conditions *conditions, const IrBlock *block);
void conditions_learn(Conditions *conditions, IrValue *condition, bool truth);
Truth conditions_truth(const Conditions *conditions, IrValue *condition);
/* For a comparison that need not exist as a value. */
Truth conditions_compare(const Conditions *conditions, IrOp op, const IrValue *left, const IrValue *right);

#endif
