/* The IR as text, for people. */
#ifndef JCL_TRANSLATE_IR_PRINT_H
#define JCL_TRANSLATE_IR_PRINT_H

#include "translate/ir/ir.h"

const char *ir_print(Arena *arena, const IrFunction *function);

#endif
