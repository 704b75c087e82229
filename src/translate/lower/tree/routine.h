/* A *routine* is a function that the kernel calls for one of Math's inexact operations. The operation stays
 * whole through every pass and rewrite. At the end, math/routines.c writes a tree for each type and width
 * that it is left with, which has a Lowering of its own and is printed once. */
#ifndef JCL_TRANSLATE_LOWER_TREE_ROUTINE_H
#define JCL_TRANSLATE_LOWER_TREE_ROUTINE_H

#include "translate/lower/tree/tree.h"

bool has_routine(const Lowering *kernel, const IrValue *call);
/* It has its arguments, and no body yet. */
Lowering *routine_new(const Lowering *kernel, const IrValue *call);
/* Whether it is the slow path of another. */
bool routine_is_rare(const Lowering *routine);

#endif
