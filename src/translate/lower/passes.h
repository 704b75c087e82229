/* The passes that take a function from a graph to what the emitter spells. variant.c gives their order, and
 * each file says what its pass needs and leaves. */
#ifndef JCL_TRANSLATE_LOWER_PASSES_H
#define JCL_TRANSLATE_LOWER_PASSES_H

#include "translate/lower/tree.h"

/* On the graph. */
void lower_constants_last(Tree *tree);
void lower_defer_checks(Tree *tree);
void lower_drop_checks(Tree *tree);
void lower_memories(Tree *tree);
void lower_hide_products(Tree *tree);
void lower_close_loops(Tree *tree);
void lower_normal_roots(Tree *tree);
void lower_structure(Tree *tree);

/* On a raw tree. */
void lower_prune(Tree *tree);
void lower_check_target(Tree *tree);
void lower_barriers(Tree *tree);
void lower_bind_arguments(Tree *tree);
void lower_nest(Tree *tree);

/* On a nested tree. */
void lower_coalesce(Tree *tree);
void lower_tidy(Tree *tree);
void lower_suspend_at_barriers(Tree *tree);
void lower_far_jumps(Tree *tree);
void lower_loop_headers(Tree *tree);
void lower_declare(Tree *tree);

#endif
