/* Numbers the items of a launch, for memories that have a part for each. */
#ifndef JCL_TRANSLATE_IR_ITEMS_H
#define JCL_TRANSLATE_IR_ITEMS_H

#include "translate/ir/builder.h"

/* How many dimensions the kernel takes ids from. Asking for an id in a further one would mislead the rewrites
 * about its shape. */
uint32_t ir_count_dimensions(const IrFunction *function);
/* Counted row by row, over the signature's `marked_dimensions`. */
IrValue *ir_item_number(IrBuilder *ir, IrType type);

/* Whether it is the store that ends a hand-back, just before the item returns. */
static inline bool ir_marks_hand_back(const IrFunction *function, const IrValue *value)
{
    return value->op == IR_STORE &&
           function->signature->memories.items[value->index].kind == MEMORY_HANDED_BACK;
}

#endif
