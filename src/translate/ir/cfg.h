/* The shape of a function's graph: order, dominators and loops. */
#ifndef JCL_TRANSLATE_IR_CFG_H
#define JCL_TRANSLATE_IR_CFG_H

#include "translate/ir/ir.h"

/* Drops unreachable blocks and renumbers the rest in a reverse postorder in which the blocks of each loop are
 * consecutive. An edge then goes back exactly if it closes a loop. Returns whether it dropped any. */
bool ir_order_blocks(IrFunction *function);

typedef struct IrLoop {
    IrBlock *header;
    uint32_t end;   /* its blocks have the ids from the header's up to but excluding this */
    uint32_t depth; /* 1 for an outermost loop */
    const struct IrLoop *parent;
} IrLoop;

/* The arrays are indexed by block id. */
typedef struct {
    IrBlock **dominators;    /* the immediate one; null for the entry */
    const IrLoop **loops;    /* the innermost one, or null */
    uint32_t *enter, *leave; /* each block's span in a walk of the dominator tree */
} IrCfg;

/* The blocks must be in order. */
IrCfg ir_cfg(Arena *arena, const IrFunction *function);

/* A block dominates itself. */
static inline bool ir_dominates(const IrCfg *cfg, const IrBlock *above, const IrBlock *below)
{
    return cfg->enter[above->id] <= cfg->enter[below->id] && cfg->enter[below->id] < cfg->leave[above->id];
}

/* False for the null block of a leaf. */
static inline bool ir_loop_contains(const IrLoop *loop, const IrBlock *block)
{
    return block && loop->header->id <= block->id && block->id < loop->end;
}

#endif
