/* The passes that build the statement tree and prepare it for the emitter. variant.c gives their order, and
 * each file says what its pass needs and leaves. */
#ifndef JCL_TRANSLATE_LOWER_TREE_PASSES_H
#define JCL_TRANSLATE_LOWER_TREE_PASSES_H

#include "translate/lower/tree/tree.h"

/* From the graph to a raw tree. */
void lower_structure(Lowering *lowering);

/* On a raw tree. */
void lower_prune(Lowering *lowering);
void lower_check_target(Lowering *lowering);
void lower_barriers(Lowering *lowering);
void lower_bind_arguments(Lowering *lowering);
void lower_guard_floats(Lowering *lowering);
void lower_feign_flushing(Lowering *lowering);
void lower_nest(Lowering *lowering);

/* On a nested tree. */
void lower_coalesce(Lowering *lowering);
void lower_tidy(Lowering *lowering);
void lower_suspend_at_barriers(Lowering *lowering);
void lower_far_jumps(Lowering *lowering);
void lower_loop_headers(Lowering *lowering);
void lower_declare(Lowering *lowering);

/* On a final tree. */
void lower_cut_parts(Lowering *lowering);
void lower_link_parts(Lowering *lowering);

#endif
