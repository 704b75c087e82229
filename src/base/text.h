/* A string builder in an arena, and helpers for plain strings. */
#ifndef JCL_BASE_TEXT_H
#define JCL_BASE_TEXT_H

#include "base/arena.h"

typedef VECTOR(const char *) Strings;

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

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* A copy in which each `from` is a `to`. */
char *text_replace(Arena *arena, const char *text, char from, char to);
/* As strstr, but ASCII letters match in either case. */
const char *text_find_in_any_case(const char *text, const char *part);

#endif
