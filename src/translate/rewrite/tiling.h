/* Finds the loops that tiles.c can work on. */
#ifndef JCL_TRANSLATE_REWRITE_TILING_H
#define JCL_TRANSLATE_REWRITE_TILING_H

#include "translate/lower/tree/uniformity.h"

/* Says what a value in the loop depends on. A value from outside the loop is FIXED. */
typedef enum { FIXED, FROM_COUNTER, FROM_ANYTHING } Origin;

/* `for (; counter < bound; counter += step)`, which a group runs in step and leaves only by `test`. */
typedef struct {
    Statement *loop, *test;
    IrValue *counter, *bound;
    int64_t step;
    Origin *origins; /* by value id */
    Values loads; /* made in every iteration, the same for all items, at positions that the counter decides */
} Tiling;

/* Returns whether `tiling->loop`, which may be any statement, can be tiled, and if so fills in the rest. The
 * other fields must start as zero. */
bool tiling_match(Lowering *lowering, const Uniformity *in_group, Tiling *tiling);

#endif
