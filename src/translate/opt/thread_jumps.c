/* Where a block does nothing but test a phi, sends the predecessors that supply a constant straight to the
 * outcome. That is what is left of `if (f(x))` once a method that returns a boolean is inlined.
 *
 * No instruction is copied, so neither is a barrier or a fault site. Loop headers are never passed, which
 * keeps the graph reducible. */
#include "base/bitset.h"
#include "translate/ir/blocks.h"
#include "translate/ir/evaluate.h"
#include "translate/opt/passes.h"

typedef struct {
    IrFunction *function;
    Arena *scratch;
    BitSet fixed; /* loop headers, and blocks whose values others use, but for their successors' phis */
} Threader;

typedef VECTOR(uint32_t) Edges; /* places among a block's predecessors */

static BitSet find_fixed_blocks(const IrFunction *function, Arena *scratch)
{
    BitSet fixed = bitset_new(scratch, function->blocks.count);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const IrBlock *block = function->blocks.items[b];
        for (uint32_t i = 0; i < block->predecessors.count; i++)
            if (block->predecessors.items[i]->id >= b)
                bitset_add(fixed, b);
        for (const IrValue *value = block->first; value; value = value->next) {
            for (uint32_t i = 0; i < value->arg_count; i++) {
                const IrValue *arg = value->args[i];
                bool is_passed_on = value->op == IR_PHI && arg->op == IR_PHI;
                if (arg->block && arg->block != (is_passed_on ? block->predecessors.items[i] : block))
                    bitset_add(fixed, arg->block->id);
            }
        }
    }
    return fixed;
}

static bool is_own_phi(const IrBlock *block, const IrValue *value)
{
    return value->op == IR_PHI && value->block == block;
}

static bool follows_phis(const IrValue *value)
{
    return value->previous && value->previous->op == IR_PHI;
}

/* The phi that the block branches on, perhaps by comparing it with a constant, if it does nothing else. */
static const IrValue *tested_phi(const Threader *threader, const IrBlock *block)
{
    if (bitset_has(threader->fixed, block->id) || block->last->op != IR_BRANCH)
        return NULL;
    const IrValue *test = block->last->args[0];
    if (is_own_phi(block, test))
        return follows_phis(block->last) ? test : NULL;
    bool compares = IR_OPS[test->op].rule == RULE_COMPARE && is_own_phi(block, test->args[0]) &&
                    test->args[1]->op == IR_CONSTANT;
    return compares && test->next == block->last && follows_phis(test) ? test->args[0] : NULL;
}

/* Whether the testing block is known to go to its successor `taken` if its phi has this value. */
static bool decides(const Threader *threader, const IrBlock *block, const IrValue *value, uint32_t taken)
{
    const IrValue *test = block->last->args[0];
    if (value->op == IR_CONSTANT && test->op != IR_PHI)
        value = ir_evaluate(threader->function, test->op, IR_BOOL, value, test->args[1]);
    return value && ir_is_constant(value, taken == 0);
}

/* The edges join `block`'s own in a new block, so that the phis of `target` keep their shape. */
static void redirect(const Threader *threader, IrBlock *block, IrBlock *target, Edges edges)
{
    IrFunction *function = threader->function;
    IrBlock *join = ir_split_edge(function, block, target);
    uint32_t index = ir_predecessor_index(target, join);
    IR_EACH_PHI (user, target) {
        IrValue *passed = user->args[index];
        if (passed->block != block)
            continue;
        IrValue *phi = ir_phi_new(function, join, user->type, edges.count + 1);
        phi->name = passed->name;
        phi->args[0] = passed;
        for (uint32_t i = 0; i < edges.count; i++)
            phi->args[i + 1] = passed->args[edges.items[i]];
        user->args[index] = phi;
    }
    for (uint32_t i = 0; i < edges.count; i++)
        VECTOR_PUSH(function->arena, &join->predecessors, block->predecessors.items[edges.items[i]]);
    for (uint32_t i = edges.count; i > 0; i--) {
        IrBlock *from = join->predecessors.items[i];
        IrBlock *successors[2] = {from->successors[0], from->successors[1]};
        ir_remove_edge(from, block);
        for (uint32_t k = 0; k < 2; k++)
            from->successors[k] = successors[k] == block ? join : successors[k];
        from->successor_count++;
    }
}

static bool thread_to(const Threader *threader, IrBlock *block, const IrValue *phi, uint32_t taken)
{
    Edges edges = {0};
    for (uint32_t i = 0; i < phi->arg_count; i++)
        if (decides(threader, block, phi->args[i], taken))
            VECTOR_PUSH(threader->scratch, &edges, i);
    if (edges.count)
        redirect(threader, block, block->successors[taken], edges);
    return edges.count > 0;
}

bool opt_thread_jumps(IrFunction *function, Arena *scratch)
{
    Threader threader = {function, scratch, find_fixed_blocks(function, scratch)};
    bool changed = false;
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        const IrValue *phi = tested_phi(&threader, block);
        for (uint32_t k = 0; phi && k < block->successor_count; k++)
            changed |= thread_to(&threader, block, phi, k);
    }
    if (changed)
        ir_order_blocks(function);
    return changed;
}
