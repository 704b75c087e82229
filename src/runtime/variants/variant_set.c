/* Finds or makes the variant set for a launch, and its rewrites. */
#include "runtime/variants/variant_set.h"

#include "runtime/device/forced.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Up to the first count, a launch with much work gets a set of its own. From the second, a new set
 * keeps all its checks. */
enum { MAX_TAILORED_SETS = 4, MAX_SETS_WITH_PROOFS = 8 };
enum { MAX_REFUSALS = 8 };
enum { SMALLEST_CAPACITY = 8, LARGEST_CAPACITY = 1 << 20 };
static const double WORK_WORTH_A_BUILD = 1e6;
static const unsigned SHAPING_SWITCHES =
    FORCED_AUDIT | FORCED_REWRITES | FORCED_FUNCTIONS | FORCED_WEAK | FORCED_UNTESTED;

static bool is_sized_at_launch(const Memory *memory)
{
    return memory->kind == MEMORY_PRIVATE && memory->capacity == 0;
}

/* Rounded up, so that arrays that grow from launch to launch cause few builds. */
static int64_t rounded_capacity(int64_t needed)
{
    return power_of_two_from(larger(needed, SMALLEST_CAPACITY));
}

/* A set may have failed for the size of its private arrays, so a launch that needs less gets another. */
static bool suits_capacity(const VariantSet *set, int64_t capacity, int64_t needed)
{
    return capacity >= needed && (!set->has_failed || capacity == rounded_capacity(needed));
}

static bool is_of_the_kind(const VariantSet *set, const VariantKey *key)
{
    const Signature *signature = &set->translation->signature;
    for (uint32_t i = 0; i < signature->memories.count; i++)
        if (is_sized_at_launch(&signature->memories.items[i]) &&
            !suits_capacity(set, set->request.capacities[i], key->plan->memories[i].capacity))
            return false;
    return set->device == key->device && set->request.is_windowed == key->is_windowed &&
           set->request.skips_after_fault == key->skips_after_fault &&
           set->request.is_local_memory_full == key->is_local_memory_full &&
           set->request.has_flat_marks == key->plan->needs_flat_marks &&
           set->forced == (key->forced & SHAPING_SWITCHES);
}

static int count_of(BitSet set)
{
    int count = 0;
    for (uint32_t i = 0; i < set.word_count; i++)
        count += __builtin_popcountll(set.words[i]);
    return count;
}

void variant_set_free(VariantSet *set)
{
    build_free(set->plain);
    free(set->refusal);
    for (int i = 0; i < set->rewrite_count; i++)
        build_free(set->rewritten[i]);
    free(set->request.dropped.words);
    free((void *)set->request.capacities);
    free(set);
}

static bool refuse_unbounded(const SourcePoint *source, Problem *problem)
{
    char calls[PROBLEM_TEXT_BYTES / 2] = "";
    for (size_t used = 0; source && used + 1 < sizeof calls; source = source->caller) {
        if (strstr(source->class_name, "$$Lambda") ||
            strncmp(source->class_name, "jcl/internal/", strlen("jcl/internal/")) == 0)
            continue;
        (void)snprintf(calls + used, sizeof calls - used, "%s%s.%s(%s:%d)", used ? ", called from " : ", in ",
                       source->class_name, source->method_name,
                       source->file ? source->file : "Unknown Source", source->line);
        for (; calls[used]; used++)
            calls[used] = calls[used] == '/' ? '.' : calls[used];
    }
    return PROBLEM(problem,
                   "the length of a new array has no small bound%s; give it a constant length, or one that "
                   "depends only on fields and ids",
                   calls);
}

static bool choose_capacities(const Signature *signature, const Plan *plan, uint32_t *capacities,
                              Problem *problem)
{
    for (uint32_t i = 0; i < signature->memories.count; i++) {
        const Memory *memory = &signature->memories.items[i];
        if (!is_sized_at_launch(memory))
            continue;
        if (plan->memories[i].capacity > LARGEST_CAPACITY)
            return refuse_unbounded(memory->source, problem);
        capacities[i] = (uint32_t)rounded_capacity(plan->memories[i].capacity);
    }
    return true;
}

/* PoCL builds a whole kernel of the usual weight, about 170 KB of OpenCL C, in a few seconds. */
static PartWeights part_weights_for(const VariantKey *key)
{
    static const PartWeights USUAL = {.whole = 12000, .part = 1000};
    static const PartWeights FORCED = {.part = 48};
    if (key->forced & FORCED_FUNCTIONS)
        return FORCED;
    return has_quirk(&key->device->driver, QUIRK_SLOW_OPTIMISER) ? USUAL : (PartWeights){0};
}

static bool asks_the_same(const VariantSet *set, const VariantSet *other, const VariantKey *key)
{
    size_t capacity_bytes = set->translation->signature.memories.count * sizeof *set->request.capacities;
    return is_of_the_kind(other, key) && bitset_has_all(set->request.dropped, other->request.dropped) &&
           bitset_has_all(other->request.dropped, set->request.dropped) &&
           memcmp(set->request.capacities, other->request.capacities, capacity_bytes) == 0;
}

/* Leaves the set with a plain build, or with a refusal that is worth keeping, or with neither. */
static void make_plain(VariantSet *set, const VariantSet *list, const VariantKey *key, Problem *problem)
{
    int refusal_count = 0;
    for (const VariantSet *other = list; other; other = other->next) {
        if (other->refusal && asks_the_same(set, other, key)) {
            problem_note(problem, "%s", other->refusal);
            return;
        }
        refusal_count += other->refusal != NULL;
    }
    set->plain = build_new(key->device, set->translation, &set->request, problem);
    if (!set->plain && problem->is_lasting && refusal_count < MAX_REFUSALS)
        set->refusal = strdup(problem->text);
}

/* Adds it to the list. */
static VariantSet *variant_set_new(VariantSet **list, const Translation *translation, const VariantKey *key,
                                   BitSet proven, Problem *problem)
{
    VariantSet *set = problem_allocate(1, sizeof *set, problem);
    if (!set)
        return NULL;
    const Signature *signature = &translation->signature;
    uint32_t *capacities = problem_allocate(signature->memories.count, sizeof *capacities, problem);
    BitSet dropped = {problem_allocate(proven.word_count, sizeof *proven.words, problem), proven.word_count};
    set->translation = translation;
    set->device = key->device;
    set->forced = key->forced & SHAPING_SWITCHES;
    set->request = (VariantRequest){
        .target = forced_target(key->device, key->forced),
        .dropped = dropped,
        .capacities = capacities,
        .is_windowed = key->is_windowed,
        /* On a CPU, the test of the id would keep the driver from vectorising. */
        .is_padded = !key->device->driver.target.is_cpu && !signature->sees_group,
        .has_group_offsets = signature->sees_group,
        .skips_after_fault = key->skips_after_fault,
        .is_local_memory_full = key->is_local_memory_full,
        .has_flat_marks = key->plan->needs_flat_marks,
        /* On a CPU it only does harm, but the audit should cover it. */
        .defers_checks = !key->device->driver.target.is_cpu || (key->forced & FORCED_AUDIT),
        .part_weights = part_weights_for(key),
        .validate = set->forced != 0,
    };
    if (capacities && dropped.words && choose_capacities(signature, key->plan, capacities, problem)) {
        bitset_add_all(dropped, proven);
        make_plain(set, *list, key, problem);
    }
    if (!set->plain && !set->refusal) {
        variant_set_free(set);
        return NULL;
    }
    set->next = *list;
    *list = set;
    return set->plain ? set : NULL;
}

VariantSet *variant_set_for(VariantSet **list, const Translation *translation, const VariantKey *key,
                            double work, Problem *problem)
{
    BitSet proven = key->forced & FORCED_AUDIT ? (BitSet){0} : key->plan->proven;
    VariantSet *best = NULL;
    int count = 0;
    for (VariantSet *set = *list; set; set = set->next) {
        if (set->refusal || !is_of_the_kind(set, key))
            continue;
        count++;
        if (bitset_has_all(proven, set->request.dropped) &&
            (!best || count_of(set->request.dropped) > count_of(best->request.dropped)))
            best = set;
    }
    if (best && (work < WORK_WORTH_A_BUILD || count >= MAX_TAILORED_SETS ||
                 bitset_has_all(best->request.dropped, proven)))
        return best;
    return variant_set_new(list, translation, key, count < MAX_SETS_WITH_PROOFS ? proven : (BitSet){0},
                           problem);
}

static bool needs_compiler(const Build *build)
{
    return !build->is_compiled && !build_is_saved(build);
}

static bool has_variant_to_compile(const VariantSet *set)
{
    if (needs_compiler(set->plain))
        return true;
    for (int i = 0; i < set->rewrite_count; i++)
        if (!(set->rejected >> i & 1) && needs_compiler(set->rewritten[i]))
            return true;
    return false;
}

/* Loading one variant from the disk says nothing about compiling the next. */
void variant_set_note_build(VariantSet *set, const Build *build, int64_t nanos)
{
    bool was_loaded = !build->is_unsaved;
    bool is_slower_next = was_loaded && set->rewrite_count && has_variant_to_compile(set);
    set->build_nanos = is_slower_next ? larger(nanos, device_usual_build_nanos(set->device)) : nanos;
}

static ForcedRewrites forced_rewrites(unsigned forced)
{
    if (forced & (FORCED_TEAMS | FORCED_PRODUCTS))
        return forced & FORCED_TEAMS ? FORCE_TEAMS : FORCE_PRODUCTS;
    return forced & FORCED_REWRITES ? FORCE_LANES_AND_TILES : FORCE_NOTHING;
}

/* A rewrite that breaks only loses speed, but a test must hear of it. */
static void add_rewrites(VariantSet *set, const LaunchFacts *facts, bool may_fix_bounds, Problem *problem)
{
    Rewrites candidates[MAX_CANDIDATES];
    VariantRequest request = set->request;
    request.sample = facts;
    request.may_fix_bounds = may_fix_bounds;
    bool is_tested = request.validate || set->translation->validates;
    Failure failure = {0};
    int count =
        variant_candidates(set->translation, &request, forced_rewrites(set->forced), candidates, &failure);
    if (count < 0 && is_tested)
        problem_note(problem, "%s", failure.reason);
    for (int i = 0; i < count; i++) {
        Problem own;
        problem_clear(&own);
        request.rewrites = candidates[i];
        Build *build = build_new(set->device, set->translation, &request, &own);
        if (build)
            set->rewritten[set->rewrite_count++] = build;
        else if (own.is_internal && is_tested)
            problem_note(problem, "%s", own.text);
    }
}

bool variant_set_seek_rewrites(VariantSet *set, const LaunchFacts *facts, Problem *problem)
{
    int count = set->rewrite_count;
    if (!set->has_sought_rewrites) {
        add_rewrites(set, facts, true, problem);
    } else if (count && !set->has_general_rewrites &&
               !variant_has_bounds_of(set->rewritten[0]->variant, facts->parameters)) {
        set->has_general_rewrites = true;
        set->rejected = (1U << count) - 1;
        set->tuners = (Tuners){0};
        add_rewrites(set, facts, false, problem);
    }
    set->has_sought_rewrites = true;
    return !problem->is_set;
}
