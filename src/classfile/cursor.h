/* Reads big-endian numbers from bytes that cannot be trusted: reading past the end fails. */
#ifndef JCL_CLASSFILE_CURSOR_H
#define JCL_CLASSFILE_CURSOR_H

#include "base/arena.h"

typedef struct {
    Arena *arena;
    const uint8_t *next;
    size_t left;
} Cursor;

static inline void require_sound(const Arena *arena, bool condition, const char *damage)
{
    if (!condition)
        fail(arena->failure, FAILURE_BAD_INPUT, "damaged class file: %s", damage);
}

static inline const uint8_t *cursor_take(Cursor *cursor, size_t size)
{
    require_sound(cursor->arena, size <= cursor->left, "it is truncated");
    const uint8_t *start = cursor->next;
    cursor->next += size;
    cursor->left -= size;
    return start;
}

/* Takes the next `size` bytes as a cursor of their own. */
static inline Cursor cursor_part(Cursor *cursor, size_t size)
{
    return (Cursor){cursor->arena, cursor_take(cursor, size), size};
}

static inline uint8_t cursor_u1(Cursor *cursor)
{
    return *cursor_take(cursor, 1);
}

static inline uint16_t cursor_u2(Cursor *cursor)
{
    const uint8_t *bytes = cursor_take(cursor, 2);
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t cursor_u4(Cursor *cursor)
{
    uint32_t high = cursor_u2(cursor);
    return high << 16 | cursor_u2(cursor);
}

/* Reads the 16-bit length of a table whose entries take `entry_size` bytes or more. Checking it against what
 * is left keeps a few bytes from claiming much memory. */
static inline uint32_t cursor_count(Cursor *cursor, size_t entry_size)
{
    uint32_t count = cursor_u2(cursor);
    require_sound(cursor->arena, count * entry_size <= cursor->left, "it is truncated");
    return count;
}

#endif
