/* Arenas and failures. The sanitizers add that nothing leaks on the way out of a failure. */
#include "base/table.h"
#include "base/text.h"

#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void take_too_much(Arena *scratch, void *size)
{
    for (;;)
        arena_alloc(scratch, *(size_t *)size, 2);
}

static void use_scratch(void *failure)
{
    arena_with_scratch(failure, take_too_much, &(size_t){ARENA_MAX_BYTES / 7});
}

static void overflow_a_size(void *failure)
{
    arena_with_scratch(failure, take_too_much, &(size_t){SIZE_MAX / 2 + 1});
}

static void an_arena_past_its_limit_fails_to_the_outer_guard(void **unused)
{
    (void)unused;
    void (*const bodies[])(void *) = {use_scratch, overflow_a_size};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        Failure failure = {0};
        assert_false(failure_guard(&failure, bodies[i], &failure));
        assert_int_equal(failure.kind, FAILURE_REFUSED);
        assert_non_null(strstr(failure.reason, "192 MiB"));
        assert_null(failure.unwind);
    }
}

static void text_and_tables_keep_their_contents_as_they_grow(void **unused)
{
    (void)unused;
    enum { COUNT = 5000 };
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    Text text = {.arena = &arena};
    Table table = {0};
    assert_string_equal(text_string(&text), "");
    for (int i = 0; i < COUNT; i++) {
        text_format(&text, "%04d", i);
        *table_place(&table, &arena, &i, sizeof i) = arena_format(&arena, "%04d", i);
    }
    assert_int_equal(strlen(text_string(&text)), 4 * COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_memory_equal(text_string(&text) + 4 * i, table_find(&table, &i, sizeof i), 4);
    assert_null(table_find(&table, &(int){COUNT}, sizeof(int)));
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arena_past_its_limit_fails_to_the_outer_guard),
        cmocka_unit_test(text_and_tables_keep_their_contents_as_they_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
