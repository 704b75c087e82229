/* Removes the bounds checks that hold for any launch, such as that of `a[k]` in a loop over all of `a`. The
 * launch planner proves far more, but only once it has real sizes. */
#include "translate/ir/blocks.h"
#include "translate/opt/conditions.h"
#include "translate/opt/passes.h"

typedef struct {
    IrCfg cfg;
    Conditions conditions;
    IrValue *zero;
} Prover;

static bool is_offset(const IrValue *value, const IrValue *base, int64_t offset)
{
    return (value->op == IR_ADD || value->op == IR_SUB) && value->args[0] == base &&
           ir_is_constant(value->args[1], value->op == IR_ADD ? offset : -offset);
}

/* Whether the phi's loop goes on only while `phi op something`, and then `bound` is that something. */
static bool continues_while(const Prover *prover, const IrValue *phi, IrOp op, const IrValue **bound)
{
    const IrBlock *header = phi->block;
    const IrLoop *loop = prover->cfg.loops[header->id];
    if (header->last->op != IR_BRANCH)
        return false;
    const IrValue *test = header->last->args[0];
    IrOp opposite = op == IR_LT ? IR_GE : IR_LT;
    if ((test->op != op && test->op != opposite) || test->args[0] != phi)
        return false;
    *bound = test->args[1];
    return !ir_loop_contains(loop, header->successors[test->op == op]);
}

/* The first value of a counter that moves by `step`, 1 or -1, and is stopped before it wraps; or null. */
static const IrValue *counter_start(const Prover *prover, const IrValue *phi, int64_t step)
{
    const IrValue *bound = NULL;
    if (phi->op != IR_PHI || !ir_is_loop_header(&prover->cfg, phi->block) ||
        !continues_while(prover, phi, step > 0 ? IR_LT : IR_GE, &bound) ||
        (step < 0 && bound != prover->zero))
        return NULL;
    const IrValue *start = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        bool enters = phi->block->predecessors.items[i]->id < phi->block->id;
        if (enters ? start && start != phi->args[i] : !is_offset(phi->args[i], phi, step))
            return NULL;
        if (enters)
            start = phi->args[i];
    }
    return start;
}

static bool is_never_negative(const IrValue *value)
{
    return value->op == IR_CONSTANT ? value->bits >= 0 : ir_is_leaf(value) && value->op != IR_PARAMETER;
}

static bool is_at_least_zero(const Prover *prover, const IrValue *index)
{
    const IrValue *start = counter_start(prover, index, 1);
    return is_never_negative(start ? start : index) ||
           conditions_compare(&prover->conditions, IR_GE, index, prover->zero) == TRUTH_TRUE;
}

static bool is_less(const Prover *prover, const IrValue *index, const IrValue *length)
{
    const IrValue *start = counter_start(prover, index, -1);
    return (start && is_offset(start, length, -1)) ||
           conditions_compare(&prover->conditions, IR_LT, index, length) == TRUTH_TRUE;
}

static bool is_implied(const Prover *prover, const IrValue *test)
{
    return test->op == IR_BELOW && test->args[0]->type == IR_INT && is_at_least_zero(prover, test->args[0]) &&
           is_less(prover, test->args[0], test->args[1]);
}

bool opt_remove_implied_checks(IrFunction *function, Arena *scratch)
{
    Prover prover = {.cfg = ir_cfg(scratch, function)};
    prover.conditions = (Conditions){.arena = scratch, .cfg = &prover.cfg};
    prover.zero = ir_constant(function, IR_INT, 0);
    IrBlock **order = ir_dominator_order(scratch, function, &prover.cfg);
    bool changed = false;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        conditions_enter(&prover.conditions, order[i]);
        IR_EACH_VALUE (value, order[i]) {
            if (value->op == IR_CHECK && is_implied(&prover, value->args[0])) {
                ir_remove(value);
                changed = true;
            }
        }
    }
    return changed;
}
