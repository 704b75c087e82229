/* The way into jcl's own Math functions. */
#ifndef JCL_TRANSLATE_MATH_ROUTINES_H
#define JCL_TRANSLATE_MATH_ROUTINES_H

#include "translate/lower/lowering.h"

/* Gives a new routine its raw tree. */
void math_write_routine(Lowering *routine);

#endif
