/* Decides branches on constants, drops what they cut off, joins straight runs of blocks, and leads edges
 * past blocks that only jump. */
#include "translate/ir/blocks.h"
#include "translate/opt/passes.h"

static bool simplify_branch(IrBlock *block)
{
    if (block->last->op != IR_BRANCH)
        return false;
    IrValue *condition = block->last->args[0];
    if (condition->op == IR_CONSTANT) {
        ir_drop_branch(block, block->successors[condition->bits]);
        return true;
    }
    if (condition->op != IR_NOT)
        return false;
    IrBlock *if_true = block->successors[0];
    block->successors[0] = block->successors[1];
    block->successors[1] = if_true;
    block->last->args[0] = condition->args[0];
    return true;
}

static bool leads_to(const IrBlock *from, const IrBlock *to)
{
    return from->successors[0] == to || (from->successor_count == 2 && from->successors[1] == to);
}

static void retarget(IrBlock *from, const IrBlock *old_target, IrBlock *target)
{
    from->successors[from->successors[0] != old_target] = target;
}

/* Phis in the target keep their shape, so with several predecessors the target must have none. */
static bool bypass(IrFunction *function, IrBlock *block)
{
    IrBlock *target = block->successors[0];
    uint32_t count = block->predecessors.count;
    if (!count || block->first->op != IR_JUMP || target == block ||
        (count > 1 && target->first->op == IR_PHI))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (leads_to(block->predecessors.items[i], target))
            return false;
    target->predecessors.items[ir_predecessor_index(target, block)] = block->predecessors.items[0];
    for (uint32_t i = 0; i < count; i++) {
        retarget(block->predecessors.items[i], block, target);
        if (i > 0)
            VECTOR_PUSH(function->arena, &target->predecessors, block->predecessors.items[i]);
    }
    block->predecessors.count = 0;
    block->successor_count = 0;
    return true;
}

bool opt_simplify_graph(IrFunction *function, Arena *scratch)
{
    (void)scratch;
    bool decided = false;
    for (uint32_t i = 0; i < function->blocks.count; i++)
        decided |= simplify_branch(function->blocks.items[i]);
    if (decided)
        ir_order_blocks(function);

    bool joined = false;
    for (uint32_t i = 0; i < function->blocks.count; i++)
        while (ir_absorb_successor(function->blocks.items[i]))
            joined = true;
    /* Going backwards, no edge is moved twice. */
    for (uint32_t i = function->blocks.count; i-- > 0;)
        joined |= bypass(function, function->blocks.items[i]);
    if (joined) {
        ir_order_blocks(function);
        ir_apply_replacements(function);
    }
    return decided || joined;
}
