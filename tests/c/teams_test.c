/* How teams use the caches and the local memory of a GPU, which results cannot show. */
#include "fixture_host.h"
#include "translate/variant.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { N = 2048, MAX_ENTRIES = 8 };

/* How often the text stands in the source of the method's teams of a warp, with all checks proven. */
static int count_in_source(const char *method, bool has_ptx, const char *text)
{
    Failure failure = {0};
    Translation *translation = fixture_translate(
        &(TranslateOptions){.class_name = "teams/Rows", .entry = method, .validate = true}, &failure);
    assert_non_null(translation);
    int64_t parameters[MAX_ENTRIES];
    MemoryFacts memories[MAX_ENTRIES];
    for (int i = 0; i < MAX_ENTRIES; i++)
        memories[i] = (MemoryFacts){.length = parameters[i] = N};
    LaunchFacts sample = {parameters, memories, {N, 1, 1}, {1, 1, 1}, {{0, N}, {0, 1}, {0, 1}}, {0, 1}};
    VariantRequest request = {
        .target = {.has_float_denormals = true,
                   .has_volta_ptx = has_ptx,
                   .warp_size = has_ptx ? 32 : 0,
                   .argument_bytes = 1024,
                   .local_bytes = 32 << 10},
        .dropped = {&(uint64_t){UINT64_MAX}, 1},
        .sample = &sample,
        .rewrites = {.lanes = 1, .rows = 1, .group = {32, 1}, .team.size = 32, .is_aligned = true}};
    Variant *variant = variant_new(translation, &request, &failure);
    assert_non_null(variant);
    int count = 0;
    for (const char *at = strstr(variant->source, text); at; at = strstr(at + 1, text))
        count++;
    variant_free(variant);
    translation_free(translation);
    return count;
}

static void only_what_is_read_once_streams(void **state)
{
    (void)state;
    assert_int_equal(count_in_source("run", true, "ld.global.cs"), 1);
    assert_int_not_equal(count_in_source("run", true, "float4 *)&weights["), 0);
    assert_int_equal(count_in_source("run", false, "ld.global.cs"), 0);
    assert_int_equal(count_in_source("window", true, "ld.global.cs"), 0);
    assert_int_equal(count_in_source("twice", true, "ld.global.cs"), 0);
}

static void two_folds_share_an_array(void **state)
{
    (void)state;
    assert_int_equal(count_in_source("twice", true, "local float terms"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_read_once_streams),
        cmocka_unit_test(two_folds_share_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
