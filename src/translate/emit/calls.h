/* Spells what passes between the parts of a large kernel and their callers. */
#ifndef JCL_TRANSLATE_EMIT_CALLS_H
#define JCL_TRANSLATE_EMIT_CALLS_H

#include "translate/emit/expression.h"

/* The variable's type, and a space. */
void calls_write_type(const Speller *speller, Text *text, const IrValue *variable);
/* Up to the opening brace. The function returns the kind of the jump that left it, or else 0. */
void calls_write_head(Speller *speller, Text *text, const Part *part);
void calls_write_call(Speller *speller, Text *text, const Part *part);
/* Says whether the function being written is this part's, which has some variables by their addresses. */
void calls_set_inside(Speller *speller, const Part *part, bool is_inside);

#endif
