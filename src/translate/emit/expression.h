/* Spells nested expressions, and collects the helper functions that they call. */
#ifndef JCL_TRANSLATE_EMIT_EXPRESSION_H
#define JCL_TRANSLATE_EMIT_EXPRESSION_H

#include "translate/emit/dialect.h"
#include "translate/emit/names.h"
#include "translate/lower/tree/parts.h"

typedef struct {
    const Lowering *lowering;
    Names names;
    const char **variable_names, **argument_names, **memory_names;
    BitSet indirect; /* the variables that the present function has by their addresses */
    Text helpers;
    Table defined_helpers;
} Speller;

Speller speller_new(const Lowering *lowering);
/* Of a variable, an argument or a part's formal. */
const char *speller_name_of(Speller *speller, const IrValue *value);
void speller_write(Speller *speller, Text *text, const IrValue *value);
/* From the attributes to the opening brace. The speller is the routine's. */
void speller_write_routine_head(const Speller *speller, Text *text, bool is_inlined);
/* What follows the variable in an assignment: ` = value`, ` += ...` or `++`. */
void speller_write_update(Speller *speller, Text *text, const IrValue *variable, const IrValue *value);

#endif
