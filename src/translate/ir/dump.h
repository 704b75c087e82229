#ifndef JCL_TRANSLATE_IR_DUMP_H
#define JCL_TRANSLATE_IR_DUMP_H

#include "translate/ir/print.h"
#include "translate/translation.h"

#include <string.h>

/* Hands over the function's text if the dump asks for this pass. */
static inline void ir_dump(Arena *scratch, const IrDump *dump, const char *pass, const IrFunction *function)
{
    if (dump->pass && (strcmp(dump->pass, "all") == 0 || strcmp(dump->pass, pass) == 0))
        dump->write(dump->data, pass, ir_print(scratch, function));
}

#endif
