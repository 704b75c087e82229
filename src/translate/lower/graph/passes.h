/* The passes that fit the graph to one device and one launch, before it becomes a tree. variant.c gives their
 * order, and each file says what its pass needs and leaves. */
#ifndef JCL_TRANSLATE_LOWER_GRAPH_PASSES_H
#define JCL_TRANSLATE_LOWER_GRAPH_PASSES_H

#include "translate/lower/lowering.h"

void lower_constants_last(Lowering *lowering);
void lower_defer_checks(Lowering *lowering);
void lower_drop_marks(Lowering *lowering);
void lower_drop_checks(Lowering *lowering);
void lower_memories(Lowering *lowering);
void lower_narrow_doubles(Lowering *lowering);
void lower_hide_products(Lowering *lowering);
void lower_hide_zeros(Lowering *lowering);
void lower_close_loops(Lowering *lowering);
void lower_normal_roots(Lowering *lowering);

static inline bool is_real_in_hardware(const Lowering *lowering, IrType type)
{
    return type == IR_FLOAT || (type == IR_DOUBLE && lowering->request->target.has_doubles);
}

#endif
