/* Allocates memory in chunks that are released all at once. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Without poisoned gaps, AddressSanitizer would see a chunk as one object and miss overruns inside it. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define POISON_GAPS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(POISON_GAPS)
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP_BYTES = 0 };
#endif

enum { ALIGNMENT = 8, SMALLEST_CHUNK = 16 << 10, LARGEST_CHUNK = 1 << 20 };

struct ArenaChunk {
    struct ArenaChunk *next;
    alignas(ALIGNMENT) char bytes[];
};

static _Noreturn void fail_over_limit(const Arena *arena)
{
    fail(arena->failure, FAILURE_REFUSED, "translating it takes more than %d MiB of memory",
         ARENA_MAX_BYTES >> 20);
}

static void add_chunk(Arena *arena, size_t needed)
{
    size_t size = arena->bytes < LARGEST_CHUNK ? arena->bytes + SMALLEST_CHUNK : LARGEST_CHUNK;
    if (size < needed)
        size = needed;
    if (size > ARENA_MAX_BYTES - arena->bytes)
        fail_over_limit(arena);
    struct ArenaChunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
        fail(arena->failure, FAILURE_NO_MEMORY, "out of memory");
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->room = size;
    arena->bytes += size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > ARENA_MAX_BYTES)
        fail_over_limit(arena);
    size_t taken = (bytes + GAP_BYTES + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (taken > arena->room || !arena->next)
        add_chunk(arena, taken);
    void *result = arena->next;
    arena->next += taken;
    arena->room -= taken;
    ASAN_UNPOISON_MEMORY_REGION(result, bytes);
    return result;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return arena_string(arena, text, strlen(text));
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_make_room(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    uint32_t larger = count ? 2 * count : 4;
    void *moved = arena_alloc(arena, larger, size);
    *capacity = larger;
    return count ? memcpy(moved, items, count * size) : moved;
}

void arena_release(Arena *arena)
{
    while (arena->chunks) {
        struct ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (Arena){.failure = arena->failure};
}

typedef struct {
    Arena arena;
    void (*body)(Arena *scratch, void *data);
    void *data;
} ScratchCall;

static void call_with_scratch(void *data)
{
    ScratchCall *call = data;
    call->body(&call->arena, call->data);
}

void arena_with_scratch(Failure *failure, void (*body)(Arena *scratch, void *data), void *data)
{
    ScratchCall call = {{.failure = failure}, body, data};
    bool finished = failure_guard(failure, call_with_scratch, &call);
    arena_release(&call.arena);
    if (!finished)
        failure_resume(failure);
}
