/* Feeds a class file to the whole translator: front end, passes, planner, rewrites and emitter. Any clear
 * error is fine; an internal one is a finding. The classes that it refers to come from the folder in
 * JCL_FUZZ_CLASSES. */
#include "api/handles.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_CLASS = 1 << 20, ITEMS = 1024 };

static bool load(void *data, const char *name, const uint8_t **bytes, size_t *size)
{
    static uint8_t contents[LARGEST_CLASS];
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s.class", (const char *)data, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    *bytes = contents;
    *size = fread(contents, 1, sizeof contents, file);
    fclose(file);
    return true;
}

static _Noreturn void report(const char *message)
{
    fprintf(stderr, "internal error: %s\n", message);
    abort();
}

static void emit(const Translation *translation, const VariantRequest *request)
{
    Failure failure = {0};
    Variant *variant = variant_new(translation, request, &failure);
    if (variant)
        variant_free(variant);
    else if (failure.kind == FAILURE_INTERNAL)
        report(failure.reason);
}

/* Does what a launch would, with every scalar and length equal to the number of items. */
static void specialize(Arena *arena, const Translation *translation, Planner *planner, bool is_cpu)
{
    const Signature *signature = &translation->signature;
    int64_t *parameters = ARENA_ARRAY(arena, int64_t, signature->parameters.count);
    MemoryFacts *memories = ARENA_ARRAY(arena, MemoryFacts, signature->memories.count);
    for (uint32_t i = 0; i < signature->parameters.count; i++)
        parameters[i] = element_size(signature->parameters.items[i].type) == 1 ? 1 : ITEMS;
    for (uint32_t i = 0; i < signature->memories.count; i++)
        memories[i] = (MemoryFacts){.length = ITEMS, .row_length = {0, ITEMS}};
    LaunchFacts facts = {.parameters = parameters,
                         .memories = memories,
                         .global_size = {ITEMS, 1, 1},
                         .local_size = {16, 1, 1},
                         .ids = {{0, ITEMS}, {0, 1}, {0, 1}},
                         .passes = {0, 1}};

    VariantRequest request = {
        .target = api_portable_target, .is_padded = !signature->sees_group, .validate = true};
    request.target.is_cpu = request.target.runs_groups_as_loops = is_cpu;
    request.target.vector_width = 8;
    request.part_weights.part = is_cpu ? 48 : 0;
    request.dropped = planner_plan(planner, &facts)->proven;
    emit(translation, &request);
    Rewrites candidates[MAX_CANDIDATES];
    request.sample = &facts;
    for (ForcedRewrites forced = FORCE_LANES_AND_TILES; forced <= FORCE_PRODUCTS; forced++) {
        int count = variant_candidates(translation, &request, forced, candidates, &(Failure){0});
        if (count < 0)
            abort();
        for (int i = 0; i < count; i++) {
            request.rewrites = candidates[i];
            emit(translation, &request);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *folder = getenv("JCL_FUZZ_CLASSES");
    JclClasses *classes = jcl_classes_new(folder ? load : NULL, folder);
    JclError *error = NULL;
    const char *name = jcl_classes_add(classes, bytes, size, &error);
    JclOptions options = {.hands_back = size % 4 != 0};
    JclTranslation *result = name ? jcl_translate(classes, name, &options, &error) : NULL;
    if (result) {
        Arena arena = {.failure = &(Failure){0}};
        Planner *planner = planner_new(result->translation);
        if (planner) {
            specialize(&arena, result->translation, planner, size % 2 == 0);
            planner_free(planner);
        }
        arena_release(&arena);
    } else if (jcl_error_kind(error) == JCL_ERROR_INTERNAL) {
        report(jcl_error_message(error));
    }
    jcl_translation_free(result);
    jcl_error_free(error);
    jcl_classes_free(classes);
    return 0;
}
