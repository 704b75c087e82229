/* Turns a branch whose arms are short, cheap and safe to run either way into selects. */
#include "translate/ir/blocks.h"
#include "translate/ir/builder.h"
#include "translate/opt/passes.h"

enum { MAX_SELECTS = 4 };

static bool is_short(const IrBlock *block)
{
    return block->last->op == IR_JUMP && ir_is_cheap_block(block);
}

static bool is_arm(const IrBlock *block)
{
    return block->predecessors.count == 1 && block->first->op != IR_PHI && is_short(block);
}

/* The last block before the join, on each side: an arm, or the branching block itself. */
static IrBlock *find_join(IrBlock *block, IrBlock *ends[2])
{
    IrBlock *joins[2];
    for (uint32_t i = 0; i < 2; i++) {
        IrBlock *next = block->successors[i];
        ends[i] = is_arm(next) ? next : block;
        joins[i] = ends[i] == block ? next : next->successors[0];
    }
    return joins[0] == joins[1] ? joins[0] : NULL;
}

static bool convert(IrFunction *function, IrBlock *block)
{
    IrBlock *ends[2];
    IrBlock *join = block->last->op == IR_BRANCH ? find_join(block, ends) : NULL;
    if (!join)
        return false;
    uint32_t yes = ir_predecessor_index(join, ends[0]);
    uint32_t no = ir_predecessor_index(join, ends[1]);
    uint32_t selects = 0;
    IR_EACH_PHI (phi, join)
        selects += ir_resolve(phi->args[yes]) != ir_resolve(phi->args[no]);
    if (selects > MAX_SELECTS)
        return false;

    ir_hoist_block(ends[0], block);
    ir_hoist_block(ends[1], block);
    IrBuilder builder = ir_builder_before(function, block->last);
    IR_EACH_PHI (phi, join) {
        phi->args[yes] = ir_select(&builder, ir_resolve(block->last->args[0]), ir_resolve(phi->args[yes]),
                                   ir_resolve(phi->args[no]));
    }
    ir_drop_branch(block, block->successors[1]);
    if (ends[1] != block)
        ir_remove_edge(ends[1], join);
    /* Joining up now lets the block serve as an arm in its turn. */
    if (ends[0] != block)
        ir_absorb_successor(block);
    if (is_short(join))
        ir_absorb_successor(block);
    return true;
}

bool opt_make_selects(IrFunction *function, Arena *scratch)
{
    (void)scratch;
    bool changed = false;
    for (uint32_t i = function->blocks.count; i-- > 0;)
        changed |= convert(function, function->blocks.items[i]);
    if (changed) {
        ir_order_blocks(function);
        ir_apply_replacements(function);
    }
    return changed;
}
