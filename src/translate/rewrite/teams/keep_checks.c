/* Keeps all the checks of a loop in which one stays. The launch's proofs assume that an item stops at its
 * first failed check, but members run later rounds all the same. */
#include "translate/ir/blocks.h"
#include "translate/rewrite/rewrite.h"

/* The outermost loop whose body holds the block, or has left it for a fault. */
static const IrLoop *loop_around(const IrCfg *cfg, const IrBlock *block)
{
    bool is_inside = cfg->loops[block->id] != NULL;
    while (block && !cfg->loops[block->id])
        block = cfg->dominators[block->id];
    const IrLoop *loop = block ? cfg->loops[block->id] : NULL;
    if (!loop || (block == loop->header && !loop->parent && !is_inside))
        return NULL;
    return ir_outermost_loop(cfg, block);
}

void rewrite_keep_checks_together(Lowering *lowering)
{
    const IrFunction *function = lowering->function;
    IrCfg cfg = ir_cfg(lowering->arena, function);
    BitSet faulting = bitset_new(lowering->arena, function->blocks.count);
    for (int is_keeping = 0; is_keeping < 2; is_keeping++)
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const IrLoop *loop = loop_around(&cfg, function->blocks.items[b]);
            for (const IrValue *value = function->blocks.items[b]->first; loop && value;
                 value = value->next) {
                if (value->op != IR_CHECK && value->op != IR_FAULT)
                    continue;
                if (!bitset_has(lowering->dropped, value->index))
                    bitset_add(faulting, loop->header->id);
                else if (is_keeping && bitset_has(faulting, loop->header->id))
                    bitset_remove(lowering->dropped, value->index);
            }
        }
}
