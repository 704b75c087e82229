/* Fails each allocation of the translator in turn, down to single objects in its arenas; for the larger
 * kernels, a sample of them. The outcome must be the same source as ever, or "out of memory". Under the
 * sanitizers, nothing may leak. */
#include "failing_calls.h"
#include "files.h"
#include "fixture_host.h"
#include "tally.h"

#include "jcl/jcl.h"
#include "translate/independence.h"
#include "translate/variant.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define NAME(nested) "cli/Kernels$" nested
#define PATH(nested) FIXTURES_DIR "/" NAME(nested) ".class"

static const char *const PATHS[] = {PATH("Shape"), PATH("Square"), PATH("Circle"), PATH("ManyShapes")};

typedef struct {
    FileBytes files[COUNT_OF(PATHS)];
    JclTranslation *expected;
} Input;

static void ignore_pass(void *data, const char *pass, const char *ir)
{
    (void)data, (void)pass, (void)ir;
}

static bool fill(JclClasses *classes, JclOptions *options, const Input *input, JclError **error)
{
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        if (!jcl_classes_add(classes, input->files[i].bytes, input->files[i].size, error))
            return false;
    jcl_options_trace(options, ignore_pass, NULL);
    return jcl_classes_list(classes, "cli/Absent", error) &&
           jcl_options_assume(options, NAME("Shape"), NAME("Square"), error) &&
           jcl_options_assume(options, NAME("Shape"), NAME("Circle"), error);
}

static JclTranslation *translate_input(const Input *input)
{
    JclClasses *classes = jcl_classes_new(NULL, NULL);
    JclOptions *options = jcl_options_new();
    JclError *error = NULL;
    JclTranslation *translation = classes && options && fill(classes, options, input, &error)
                                      ? jcl_translate(classes, NAME("ManyShapes"), options, &error)
                                      : NULL;
    if (classes && options && !translation) {
        assert_int_equal(jcl_error_kind(error), JCL_ERROR_NO_MEMORY);
        assert_non_null(strstr(jcl_error_message(error), "out of memory"));
    }
    jcl_error_free(error);
    jcl_options_free(options);
    jcl_classes_free(classes);
    return translation;
}

static bool try_api(const void *data)
{
    const Input *input = data;
    JclTranslation *translation = translate_input(input);
    if (!translation)
        return false;
    assert_string_equal(jcl_translation_source(translation), jcl_translation_source(input->expected));
    jcl_translation_free(translation);
    return true;
}

static void the_public_api(void **state)
{
    (void)state;
    Input input;
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        input.files[i] = file_read(PATHS[i]);
    input.expected = translate_input(&input);
    sweep_run((Sweep){.includes_arenas = true, .trial = try_api, .data = &input});
    jcl_translation_free(input.expected);
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        free(input.files[i].bytes);
}

static bool try_rewrite(const Translation *translation, Failure *failure)
{
    VariantRequest request = {
        .target = {.has_doubles = true, .argument_bytes = 1024, .local_bytes = 32 << 10}};
    Rewrites candidates[MAX_CANDIDATES];
    if (variant_candidates(translation, &request, FORCE_LANES_AND_TILES, candidates, &(Failure){0}) <= 0)
        return false;
    request.rewrites = candidates[0];
    Variant *variant = variant_new(translation, &request, failure);
    if (!variant)
        return false;
    assert_non_null(strstr(variant->source, "int4"));
    variant_free(variant);
    return true;
}

static bool try_analyses(const Translation *translation, Failure *failure)
{
    enum { LENGTH = 64 };
    LaunchFacts facts = {.parameters = (int64_t[]){LENGTH, LENGTH, LENGTH},
                         .memories =
                             (MemoryFacts[]){{.length = LENGTH}, {.length = LENGTH}, {.length = LENGTH}},
                         .global_size = {LENGTH, 1, 1},
                         .ids = {{0, LENGTH}, {0, 1}, {0, 1}},
                         .passes = {0, 1}};
    Planner *planner = planner_new(translation);
    if (!planner)
        return false;
    assert_int_equal(planner_plan(planner, &facts)->memories[0].read.end, LENGTH);
    planner_free(planner);
    return independence_prove(translation, &facts, NULL, failure);
}

static bool try_launch_steps(const void *unused)
{
    (void)unused;
    Failure failure = {.kind = FAILURE_NO_MEMORY};
    Translation *translation = tally_translate(&failure);
    bool is_done = translation && try_analyses(translation, &failure) && try_rewrite(translation, &failure);
    assert_int_equal(failure.kind, FAILURE_NO_MEMORY);
    translation_free(translation);
    return is_done;
}

static void what_a_launch_asks_of_the_translator(void **state)
{
    (void)state;
    sweep_run((Sweep){.includes_arenas = true, .trial = try_launch_steps});
}

typedef struct {
    const char *entry;
    const char *sign; /* in the source, of the feature at work */
    ForcedRewrites rewrite;
    uint32_t part_weight;
    bool is_weak;
    uint64_t unstored; /* see translation_without_stores */
    uint64_t source_hash;
} Feature;

static Variant *lower_feature(const Feature *feature, const Translation *translation, Failure *failure)
{
    uint64_t dropped = feature->rewrite == FORCE_PRODUCTS ? UINT64_MAX : 0;
    VariantRequest request = {.target = {.has_doubles = !feature->is_weak,
                                         .has_float_denormals = !feature->is_weak,
                                         .compute_units = 8,
                                         .warp_size = 32,
                                         .argument_bytes = 1024,
                                         .local_bytes = 32 << 10},
                              .dropped = {&dropped, 1},
                              .part_weights = {.part = feature->part_weight}};
    Rewrites candidates[MAX_CANDIDATES];
    if (feature->rewrite) {
        if (variant_candidates(translation, &request, feature->rewrite, candidates, &(Failure){0}) <= 0)
            return NULL;
        request.rewrites = candidates[0];
    }
    return variant_new(translation, &request, failure);
}

static bool try_feature(const void *data)
{
    Feature *feature = (Feature *)data;
    Failure failure = {.kind = FAILURE_NO_MEMORY};
    TranslateOptions options = {
        .class_name = "runtime/Features", .entry = feature->entry, .hands_back = true};
    Translation *whole = fixture_translate(&options, &failure);
    Translation *translation =
        whole && feature->unstored ? translation_without_stores(whole, feature->unstored, &failure) : whole;
    Variant *variant = translation ? lower_feature(feature, translation, &failure) : NULL;
    if (!variant && failure.kind != FAILURE_NO_MEMORY)
        fail_msg("%s", failure.reason);
    if (variant) {
        uint64_t hash = hash_bytes(variant->source, strlen(variant->source));
        feature->source_hash = feature->source_hash ? feature->source_hash : hash;
        assert_true(hash == feature->source_hash && strstr(variant->source, feature->sign));
    }
    variant_free(variant);
    if (translation != whole)
        translation_free(translation);
    translation_free(whole);
    return variant != NULL;
}

static void sweep_feature(void **state)
{
    sweep_run((Sweep){.includes_arenas = true, .max_points = 200, .trial = try_feature, .data = *state});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_public_api),
        cmocka_unit_test(what_a_launch_asks_of_the_translator),
        {"teams", sweep_feature, NULL, NULL, &(Feature){"run", .sign = "team", .rewrite = FORCE_TEAMS}},
        {"product tiles", sweep_feature, NULL, NULL,
         &(Feature){"product", "barrier", .rewrite = FORCE_PRODUCTS}},
        {"parts", sweep_feature, NULL, NULL, &(Feature){"product", "jcl_part", .part_weight = 8}},
        {"a flat array", sweep_feature, NULL, NULL, &(Feature){"flat", .sign = "gridRowLength"}},
        {"a hand-back", sweep_feature, NULL, NULL, &(Feature){"handBack", .sign = "handedBack"}},
        {"the journal", sweep_feature, NULL, NULL, &(Feature){"store", .sign = "journal"}},
        {"recursion", sweep_feature, NULL, NULL, &(Feature){"recurse", .sign = "stack"}},
        {"exp without doubles", sweep_feature, NULL, NULL, &(Feature){"math", "jcl_fused", .is_weak = true}},
        {"discarded stores", sweep_feature, NULL, NULL, &(Feature){"run", "int outLength", .unstored = 2}},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
