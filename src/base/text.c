/* Builds strings in an arena, and searches them. */
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Returns where the next `length` characters go. Arena memory is zeroed, so the terminator is there. */
static char *extend(Text *text, size_t length)
{
    size_t needed = text->length + length + 1;
    if (needed > text->capacity) {
        char *larger = arena_alloc(text->arena, 2, needed);
        text->chars = text->length ? memcpy(larger, text->chars, text->length) : larger;
        text->capacity = 2 * needed;
    }
    text->length += length;
    return text->chars + text->length - length;
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = extend(text, length);
    va_start(arguments, format);
    (void)vsnprintf(end, length + 1, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->chars ? text->chars : "";
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

char *text_replace(Arena *arena, const char *text, char from, char to)
{
    char *copy = arena_strdup(arena, text);
    for (char *at = copy; *at; at++)
        if (*at == from)
            *at = to;
    return copy;
}

const char *text_find_in_any_case(const char *text, const char *part)
{
    for (size_t length = strlen(part); strncasecmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return text;
}
