/* Questions about blocks, and changes to them, that several passes share. */
#ifndef JCL_TRANSLATE_IR_BLOCKS_H
#define JCL_TRANSLATE_IR_BLOCKS_H

#include "translate/ir/cfg.h"

/* A walk of the dominator tree. Each block also comes after all that lead to it by forward edges. */
IrBlock **ir_dominator_order(Arena *arena, const IrFunction *function, const IrCfg *cfg);

static inline bool ir_is_loop_header(const IrCfg *cfg, const IrBlock *block)
{
    return cfg->loops[block->id] && cfg->loops[block->id]->header == block;
}

/* Null if the block is in no loop. */
const IrLoop *ir_outermost_loop(const IrCfg *cfg, const IrBlock *block);
/* Whether the block is in the loop, and every way round it passes the block. */
bool ir_is_in_every_iteration(const IrCfg *cfg, const IrLoop *loop, const IrBlock *block);

/* The place among the predecessors of the only one that is not a back edge, or else their count. */
uint32_t ir_sole_entrance(const IrBlock *block);
/* The branch that is the sole entrance to the block, or null. `truth` is what its condition then is. */
const IrValue *ir_branch_into(const IrBlock *block, bool *truth);

/* The signed comparison that says the same with its operands swapped. */
IrOp ir_mirrored(IrOp comparison);

typedef struct {
    IrValue *low, *high;
} IrLess;

/* Reads `test == truth` as `low < high`, however it is spelled. Both are null if it says something else. */
IrLess ir_as_less(const IrValue *test, bool truth);
/* The value that `counter` must be below for the block to be entered, or null. */
IrValue *ir_bound_into(const IrBlock *block, const IrValue *counter);

/* Whether, between its phis and its terminator, it holds only a few cheap values that are safe to run
 * anywhere. */
bool ir_is_cheap_block(const IrBlock *block);
/* Moves all but the terminator of a block without phis to the end of `into`, unless they are the same. */
void ir_hoist_block(IrBlock *block, IrBlock *into);

/* Turns the block's branch into a jump, by removing its edge to `dropped`. */
void ir_drop_branch(IrBlock *block, IrBlock *dropped);

/* If the block jumps to one that has no other predecessor, takes over its contents and leaves it empty and
 * unreachable. Replaces that block's phis, so ir_apply_replacements must follow. */
bool ir_absorb_successor(IrBlock *block);

#endif
