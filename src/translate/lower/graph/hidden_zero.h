/* A zero that no driver's compiler can see, which keeps it from finding a value to be constant. */
#ifndef JCL_TRANSLATE_LOWER_GRAPH_HIDDEN_ZERO_H
#define JCL_TRANSLATE_LOWER_GRAPH_HIDDEN_ZERO_H

#include "translate/ir/builder.h"

/* Adds one to the entry block. One of floating point is negative. */
IrValue *hidden_zero_new(IrFunction *function, IrType type);
/* Gives the same number, with a hidden integer zero mixed into its bits. */
IrValue *hidden_zero_mix(IrBuilder *ir, IrValue *number, IrValue *zero);

#endif
