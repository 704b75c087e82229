/* Zeroed memory that is released all at once. Running out fails through the arena's Failure. */
#ifndef JCL_BASE_ARENA_H
#define JCL_BASE_ARENA_H

#include "base/failure.h"

#include <stddef.h>
#include <stdint.h>

/* No arena grows past this, which bounds what any class file can cost. */
enum { ARENA_MAX_BYTES = 192 << 20 };

/* Start with (Arena){.failure = failure}. */
typedef struct {
    Failure *failure;
    struct ArenaChunk *chunks;
    char *next;
    size_t room;
    size_t bytes; /* taken from the system so far */
} Arena;

void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
/* A copy of a terminated string. */
char *arena_strdup(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
/* Leaves the arena empty and usable. */
void arena_release(Arena *arena);
/* Runs body with an arena that is released when it returns or fails. */
void arena_with_scratch(Failure *failure, void (*body)(Arena *scratch, void *data), void *data);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growing array in an arena; zeroed means empty. Growing moves the items. */
#define VECTOR(Type)       \
    struct {               \
        Type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

/* The item must not be computed from the vector itself. */
#define VECTOR_PUSH(arena, vector, ...)                                                              \
    ((vector)->items = arena_make_room(arena, (vector)->items, (vector)->count, &(vector)->capacity, \
                                       sizeof *(vector)->items),                                     \
     (void)((vector)->items[(vector)->count++] = (__VA_ARGS__)))

/* Returns the items, moved if need be, with room for one more. */
void *arena_make_room(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size);

#endif
