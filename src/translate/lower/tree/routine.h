/* A *routine* is a function that the kernel calls for one of Math's inexact operations. The operation stays
 * whole through every pass and rewrite. At the end, math/routines.c writes a tree for each type and width
 * that it is left with, which has a Lowering of its own and is printed once. */
#ifndef JCL_TRANSLATE_LOWER_TREE_ROUTINE_H
#define JCL_TRANSLATE_LOWER_TREE_ROUTINE_H

#include "translate/lower/tree/tree.h"

/* Null if the kernel has none for the call yet. */
Lowering *routine_find(const Lowering *kernel, const IrValue *call);
/* It has its arguments, and no body yet. */
Lowering *routine_new(const Lowering *kernel, const IrValue *call);
/* A slow path is not, nor is a routine whose copies would make the build slow. */
bool routine_is_inlined(const Lowering *routine);

#endif
