/* A string builder in an arena. */
#ifndef JCL_BASE_TEXT_H
#define JCL_BASE_TEXT_H

#include "base/arena.h"

/* Start with (Text){.arena = arena}. */
typedef struct {
    Arena *arena;
    char *chars;
    size_t length;
    size_t capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Never null. Valid until the next addition. */
const char *text_string(const Text *text);

/* As strstr, but ASCII letters match in either case. */
const char *text_find_in_any_case(const char *text, const char *part);

#endif
