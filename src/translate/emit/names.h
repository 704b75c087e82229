/* Identifiers from hints that may be any text. */
#ifndef JCL_TRANSLATE_EMIT_NAMES_H
#define JCL_TRANSLATE_EMIT_NAMES_H

#include "base/table.h"

/* Start with (Names){.arena = arena}. */
typedef struct {
    Arena *arena;
    Table taken;
} Names;

/* Safe in the dialect, and unlike any name given before. `fallback` serves for a null or useless hint. */
const char *names_make(Names *names, const char *hint, const char *fallback);
/* Such as Squares_run. */
const char *names_of_kernel(Arena *arena, const char *class_name);
/* Only characters that can neither end a comment nor continue its line. */
const char *names_for_comment(Arena *arena, const char *text);

#endif
