/* Owns the variant sets, numbers their builds, and compiles challengers. */
#include "runtime/variants/variant_cache.h"

void variant_cache_init(VariantCache *cache)
{
    *cache = (VariantCache){0};
    mutex_init(&cache->mutex);
}

void variant_cache_destroy(VariantCache *cache)
{
    while (cache->sets) {
        VariantSet *set = cache->sets;
        cache->sets = set->next;
        variant_set_free(set);
    }
    mutex_destroy(&cache->mutex);
}

void variant_cache_number(VariantCache *cache, Build *build)
{
    if (build && !build->number)
        build->number = ++cache->build_count;
}

const Build *variant_cache_find(VariantCache *cache, int32_t number)
{
    const Build *found = NULL;
    mutex_lock(&cache->mutex);
    for (const VariantSet *set = cache->sets; set; set = set->next)
        for (int i = 0; !set->refusal && i <= set->rewrite_count; i++) {
            const Build *build = variant_set_option(set, i);
            found = build->number == number ? build : found;
        }
    mutex_unlock(&cache->mutex);
    return found;
}

/* The plain variant comes first, as it does in the comparisons. */
static Build *find_wanted(const VariantSet *set)
{
    for (int i = 0; !set->refusal && i <= set->rewrite_count; i++) {
        Build *build = i ? set->rewritten[i - 1] : set->plain;
        if (build->background == BUILD_WANTED)
            return build;
    }
    return NULL;
}

int32_t variant_cache_build_challenger(VariantCache *cache)
{
    mutex_lock(&cache->mutex);
    VariantSet *set = cache->sets;
    while (set && !find_wanted(set))
        set = set->next;
    Build *build = set ? find_wanted(set) : NULL;
    if (build)
        build->background = BUILD_UNDER_WAY;
    mutex_unlock(&cache->mutex);
    if (!build)
        return 0;

    Problem ignored;
    problem_clear(&ignored);
    int64_t start = clock_nanos();
    bool is_compiled = build_compile(build, &ignored);
    int64_t nanos = clock_nanos() - start;

    mutex_lock(&cache->mutex);
    build->background = BUILD_TRIED;
    variant_set_note_build(set, build, nanos);
    variant_cache_number(cache, build);
    mutex_unlock(&cache->mutex);
    return is_compiled ? build->number : 0;
}
