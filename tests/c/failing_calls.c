#include "failing_calls.h"

#include "base/arena.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void run_out(const Arena *arena)
{
    fail(arena->failure, FAILURE_NO_MEMORY, "out of memory");
}

/* It has a macro called fail. */
#include <cmocka.h>

static atomic_long points_passed;
static long failing_point;
static bool keeps_failing, includes_arenas;

bool should_fail(void)
{
    long point = ++points_passed;
    return failing_point && (keeps_failing ? point >= failing_point : point == failing_point);
}

void sweep_run(Sweep sweep)
{
    includes_arenas = sweep.includes_arenas;
    failing_point = 0;
    points_passed = 0;
    assert_true(sweep.trial(sweep.data));
    long stride = sweep.max_points ? points_passed / sweep.max_points + 1 : 1;
    long trials = 0;
    long survived = 0;
    for (long point = 1; point == 1 || points_passed >= failing_point; point += stride)
        for (int lasting = 0; lasting < 2; lasting++) {
            points_passed = 0;
            failing_point = point;
            keeps_failing = lasting;
            survived += sweep.trial(sweep.data);
            trials++;
        }
    failing_point = 0;
    assert_true(survived < trials);
    print_message("%ld trials, of which %ld still got the answer\n", trials, survived);
}

static Arena *checked(Arena *arena)
{
    if (includes_arenas && should_fail())
        run_out(arena);
    return arena;
}

static int format_or_fail(char **text, const char *format, va_list arguments)
{
    return should_fail() ? -1 : vasprintf(text, format, arguments);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker sets these names. */
#define WRAP(Result, name, parameters, ...) \
    Result __real_##name parameters;        \
    Result __wrap_##name parameters         \
    {                                       \
        return __VA_ARGS__;                 \
    }

typedef int (*Filter)(const struct dirent *);
typedef int (*Ordering)(const struct dirent **, const struct dirent **);

WRAP(void *, malloc, (size_t size), should_fail() ? NULL : __real_malloc(size))
WRAP(void *, calloc, (size_t count, size_t size), should_fail() ? NULL : __real_calloc(count, size))
WRAP(void *, realloc, (void *old, size_t size), should_fail() ? NULL : __real_realloc(old, size))
WRAP(char *, strdup, (const char *text), should_fail() ? NULL : __real_strdup(text))
WRAP(int, scandir, (const char *path, struct dirent ***entries, Filter filter, Ordering ordering),
     should_fail() ? -1 : __real_scandir(path, entries, filter, ordering))
WRAP(int, pthread_create, (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *data),
     should_fail() ? EAGAIN : __real_pthread_create(thread, how, run, data))

WRAP(void *, arena_alloc, (Arena * arena, size_t count, size_t size),
     __real_arena_alloc(checked(arena), count, size))
WRAP(void *, arena_copy, (Arena * arena, const void *items, size_t count, size_t size),
     __real_arena_copy(checked(arena), items, count, size))
WRAP(char *, arena_string, (Arena * arena, const char *text, size_t length),
     __real_arena_string(checked(arena), text, length))
WRAP(void *, arena_make_room, (Arena * arena, void *items, uint32_t count, uint32_t *capacity, size_t size),
     __real_arena_make_room(count < *capacity ? arena : checked(arena), items, count, capacity, size))

char *__wrap_arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = __wrap_arena_alloc(arena, size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = format_or_fail(text, format, arguments);
    va_end(arguments);
    return length;
}

/* What asprintf becomes under _FORTIFY_SOURCE. */
int __wrap___asprintf_chk(char **text, int level, const char *format, ...)
{
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    int length = format_or_fail(text, format, arguments);
    va_end(arguments);
    return length;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */
