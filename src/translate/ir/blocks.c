/* Answers questions about blocks and loops, and edits the edges between blocks. */
#include "translate/ir/blocks.h"

/* Logic on bools costs a quarter of any other value. */
enum { VALUE_COST = 4, MAX_CHEAP_COST = 4 * VALUE_COST };

IrBlock **ir_dominator_order(Arena *arena, const IrFunction *function, const IrCfg *cfg)
{
    IrBlock **order = ARENA_ARRAY(arena, IrBlock *, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        order[cfg->enter[i]] = function->blocks.items[i];
    return order;
}

const IrLoop *ir_outermost_loop(const IrCfg *cfg, const IrBlock *block)
{
    const IrLoop *loop = cfg->loops[block->id];
    while (loop && loop->parent)
        loop = loop->parent;
    return loop;
}

bool ir_is_in_every_iteration(const IrCfg *cfg, const IrLoop *loop, const IrBlock *block)
{
    for (uint32_t i = 0; i < loop->header->predecessors.count; i++) {
        const IrBlock *from = loop->header->predecessors.items[i];
        if (ir_loop_contains(loop, from) && !ir_dominates(cfg, block, from))
            return false;
    }
    return ir_loop_contains(loop, block);
}

uint32_t ir_sole_entrance(const IrBlock *block)
{
    uint32_t count = block->predecessors.count;
    uint32_t found = count;
    for (uint32_t i = 0; i < count; i++) {
        if (block->predecessors.items[i]->id >= block->id)
            continue;
        if (found < count)
            return count;
        found = i;
    }
    return found;
}

const IrValue *ir_branch_into(const IrBlock *block, bool *truth)
{
    uint32_t edge = ir_sole_entrance(block);
    const IrBlock *from = edge < block->predecessors.count ? block->predecessors.items[edge] : NULL;
    if (!from || from->last->op != IR_BRANCH)
        return NULL;
    *truth = from->successors[0] == block;
    return from->last;
}

IrOp ir_mirrored(IrOp comparison)
{
    static const IrOp MIRRORS[IR_OP_COUNT] = {
        [IR_EQ] = IR_EQ, [IR_NE] = IR_NE, [IR_LT] = IR_GT, [IR_GT] = IR_LT, [IR_LE] = IR_GE, [IR_GE] = IR_LE};
    return MIRRORS[comparison];
}

IrLess ir_as_less(const IrValue *test, bool truth)
{
    if (test->op == (truth ? IR_LT : IR_GE))
        return (IrLess){test->args[0], test->args[1]};
    if (test->op == (truth ? IR_GT : IR_LE))
        return (IrLess){test->args[1], test->args[0]};
    return (IrLess){0};
}

IrValue *ir_bound_into(const IrBlock *block, const IrValue *counter)
{
    bool is_true = false;
    const IrValue *branch = ir_branch_into(block, &is_true);
    if (!branch)
        return NULL;
    IrLess less = ir_as_less(branch->args[0], is_true);
    return less.low == counter ? less.high : NULL;
}

static bool is_cheap(const IrValue *value)
{
    return ir_can_speculate(value) && !ir_has_trait(value, TRAIT_INEXACT) &&
           !ir_has_trait(value, TRAIT_DIVIDES) && value->op != IR_SQRT && value->op != IR_IEEE_REMAINDER;
}

bool ir_is_cheap_block(const IrBlock *block)
{
    uint32_t cost = 0;
    for (const IrValue *value = block->last->previous; value && value->op != IR_PHI;
         value = value->previous) {
        cost +=
            value->type == IR_BOOL && value->arg_count && value->args[0]->type == IR_BOOL ? 1 : VALUE_COST;
        if (cost > MAX_CHEAP_COST || !is_cheap(value))
            return false;
    }
    return true;
}

void ir_hoist_block(IrBlock *block, IrBlock *into)
{
    while (block != into && block->first != block->last) {
        IrValue *value = block->first;
        ir_remove(value);
        ir_insert(into, into->last, value);
        value->never_wraps = false; /* that was proven only of the items that reached it */
    }
}

void ir_drop_branch(IrBlock *block, IrBlock *dropped)
{
    ir_remove_edge(block, dropped);
    block->last->op = IR_JUMP;
    block->last->arg_count = 0;
}

bool ir_absorb_successor(IrBlock *block)
{
    IrBlock *next = block->successors[0];
    if (block->successor_count != 1 || next->predecessors.count != 1)
        return false;
    ir_remove(block->last);
    IR_EACH_VALUE (value, next) {
        if (value->op == IR_PHI) {
            ir_replace(value, ir_resolve(value->args[0]));
        } else {
            ir_remove(value);
            ir_insert(block, NULL, value);
        }
    }
    block->successors[0] = NULL;
    block->successor_count = next->successor_count;
    for (uint32_t i = 0; i < next->successor_count; i++) {
        IrBlock *target = next->successors[i];
        block->successors[i] = target;
        target->predecessors.items[ir_predecessor_index(target, next)] = block;
    }
    next->successor_count = 0;
    next->predecessors.count = 0;
    return true;
}
