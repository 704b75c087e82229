/* Asks the planner about a launch and its slices, and keeps the answers. */
#include "runtime/launch/footprint.h"

#include "translate/independence.h"

#include <stdlib.h>
#include <string.h>

static uint32_t memory_count(const FootprintCache *cache)
{
    return cache->translation->signature.memories.count;
}

bool footprints_init(FootprintCache *cache, const Translation *translation, Problem *problem)
{
    const Signature *signature = &translation->signature;
    uint32_t word_count = (uint32_t)divide_up(signature->sites.count, 64);
    *cache = (FootprintCache){
        .translation = translation,
        .planner = planner_new(translation),
        .facts.parameters = problem_allocate(signature->parameters.count, sizeof(int64_t), problem),
        .facts.memories = problem_allocate(signature->memories.count, sizeof(MemoryFacts), problem),
        .plan.proven = {problem_allocate(word_count, sizeof(uint64_t), problem), word_count},
        .plan.memories = problem_allocate(signature->memories.count, sizeof(MemoryPlan), problem),
        .whole = problem_allocate(signature->memories.count, sizeof(Footprint), problem),
        .first_half = problem_allocate(signature->memories.count, sizeof(Footprint), problem),
    };
    return cache->planner ? !problem->is_set : PROBLEM(problem, "the host is out of memory");
}

void footprints_destroy(FootprintCache *cache)
{
    if (cache->planner)
        planner_free(cache->planner);
    free((void *)cache->facts.parameters);
    free((void *)cache->facts.memories);
    free(cache->plan.proven.words);
    free((void *)cache->plan.memories);
    free(cache->whole);
    free(cache->first_half);
    free(cache->slices);
}

/* Says whether that changed anything. */
static bool update(const void *kept, const void *latest, size_t size)
{
    if (size == 0 || memcmp(kept, latest, size) == 0)
        return false;
    memcpy((void *)kept, latest, size);
    return true;
}

bool footprints_match(const FootprintCache *cache, const int32_t global_size[3], const int64_t *parameters,
                      const MemoryFacts *memories)
{
    const LaunchFacts *kept = &cache->facts;
    return cache->is_planned && memcmp(kept->global_size, global_size, sizeof kept->global_size) == 0 &&
           (!memory_count(cache) ||
            memcmp(kept->memories, memories, memory_count(cache) * sizeof *memories) == 0) &&
           planner_sees_alike(cache->planner, kept->parameters, parameters);
}

static bool update_facts(FootprintCache *cache, const LaunchFacts *facts)
{
    LaunchFacts *kept = &cache->facts;
    size_t parameter_count = cache->translation->signature.parameters.count;
    bool differs = !planner_sees_alike(cache->planner, kept->parameters, facts->parameters);
    bool has_new_values =
        update(kept->parameters, facts->parameters, parameter_count * sizeof *facts->parameters);
    differs |= update(kept->memories, facts->memories, memory_count(cache) * sizeof *facts->memories);
    differs |= update(kept->global_size, facts->global_size, sizeof facts->global_size);
    differs |= update(kept->local_size, facts->local_size, sizeof facts->local_size);
    differs |= update(kept->ids, facts->ids, sizeof facts->ids);
    differs |= update(&kept->passes, &facts->passes, sizeof facts->passes);
    if (differs || has_new_values)
        cache->tested_set = NULL;
    return differs;
}

static Span tidy(Span span)
{
    return span_length(span) ? span : (Span){0};
}

static Footprint footprint_of(const MemoryPlan *plan)
{
    Span touched = tidy(span_hull(plan->read, plan->written));
    Span written = tidy(plan->written);
    return (Footprint){touched, written, plan->is_overwritten, .arrived_end = touched.end,
                       .final_end = written.end};
}

void footprints_plan(FootprintCache *cache, const LaunchFacts *facts)
{
    if (!update_facts(cache, facts) && cache->is_planned)
        return;
    const Plan *plan = planner_plan(cache->planner, &cache->facts);
    BitSet proven = cache->plan.proven;
    for (uint32_t i = 0; i < proven.word_count; i++)
        proven.words[i] = i < plan->proven.word_count ? plan->proven.words[i] : 0;
    update(cache->plan.memories, plan->memories, memory_count(cache) * sizeof *plan->memories);
    cache->plan.work = plan->work > 1 ? plan->work : 1;
    cache->plan.needs_flat_marks = plan->needs_flat_marks;
    cache->plan.float_work = plan->float_work;
    cache->plan.double_work = plan->double_work;
    cache->plan.is_work_bounded = plan->is_work_bounded;
    for (uint32_t i = 0; i < memory_count(cache); i++)
        cache->whole[i] = footprint_of(&plan->memories[i]);
    cache->is_planned = true;
    cache->has_first_half = cache->is_examined = false;
    cache->dimension = last_dimension(facts->global_size);
    cache->cuts = (Cuts){0};
    cache->slice_count = 1;
}

bool footprints_are_fusable(FootprintCache *cache)
{
    if (!cache->is_examined)
        cache->is_fusable = !footprints_can_fault(cache) &&
                            independence_prove(cache->translation, &cache->facts, NULL, &(Failure){0});
    cache->is_examined = true;
    return cache->is_fusable;
}

bool footprints_can_fault(const FootprintCache *cache)
{
    for (uint32_t site = 0; site < cache->translation->signature.sites.count; site++)
        if (!bitset_has(cache->plan.proven, site))
            return true;
    return false;
}

void footprints_of_ids(FootprintCache *cache, Span ids, Footprint *footprints)
{
    LaunchFacts facts = cache->facts;
    facts.ids[cache->dimension] = ids;
    const Plan *plan = planner_plan(cache->planner, &facts);
    for (uint32_t i = 0; i < memory_count(cache); i++) {
        footprints[i] = footprint_of(&plan->memories[i]);
        footprints[i].touched = tidy(span_overlap(footprints[i].touched, cache->whole[i].touched));
        footprints[i].written = tidy(span_overlap(footprints[i].written, cache->whole[i].written));
    }
}

const Footprint *footprints_first_half(FootprintCache *cache)
{
    Span ids = cache->facts.ids[cache->dimension];
    ids.end -= span_length(ids) / 2;
    if (!cache->has_first_half)
        footprints_of_ids(cache, ids, cache->first_half);
    cache->has_first_half = true;
    return cache->first_half;
}

static Footprint *footprint_at(const FootprintCache *cache, int32_t slice, uint32_t memory)
{
    return &cache->slices[(size_t)slice * memory_count(cache) + memory];
}

/* Two frontiers move up the memory. All below one has arrived; nothing below the other is written again. */
static void find_frontiers(FootprintCache *cache, uint32_t memory)
{
    const Footprint *whole = &cache->whole[memory];
    int32_t last = cache->slice_count - 1;
    int64_t written_later = whole->written.end;
    for (int32_t slice = last; slice >= 0; slice--) {
        Footprint *footprint = footprint_at(cache, slice, memory);
        footprint->final_end = written_later;
        if (span_length(footprint->written))
            written_later = smaller(written_later, footprint->written.first);
    }
    int64_t arrived = whole->touched.first;
    for (int32_t slice = 0; slice <= last; slice++) {
        Footprint *footprint = footprint_at(cache, slice, memory);
        arrived = slice == last ? whole->touched.end : larger(arrived, footprint->touched.end);
        footprint->arrived_end = arrived;
        footprint->final_end = smaller(footprint->final_end, arrived);
    }
}

bool footprints_cut(FootprintCache *cache, Cuts cuts, Problem *problem)
{
    if (!update(&cache->cuts, &cuts, sizeof cuts))
        return true;
    Span ids = cache->facts.ids[cache->dimension];
    cache->slice_count = (int32_t)larger(divide_up(ids.end - cuts.first, cuts.length), 1);
    if (cache->slice_count == 1)
        return true;
    size_t room = (size_t)cache->slice_count * memory_count(cache) + 1;
    if (room > cache->slice_room) {
        free(cache->slices);
        cache->slices = problem_allocate(room, sizeof *cache->slices, problem);
        cache->slice_room = cache->slices ? room : 0;
    }
    if (!cache->slices) {
        cache->is_planned = false;
        return false;
    }
    for (int32_t slice = 0; slice < cache->slice_count; slice++)
        footprints_of_ids(cache, footprints_slice_facts(cache, slice).ids[cache->dimension],
                          footprint_at(cache, slice, 0));
    for (uint32_t memory = 0; memory < memory_count(cache); memory++)
        find_frontiers(cache, memory);
    return true;
}

LaunchFacts footprints_slice_facts(const FootprintCache *cache, int32_t slice)
{
    LaunchFacts facts = cache->facts;
    Span *ids = &facts.ids[cache->dimension];
    int64_t first = cache->cuts.first + slice * cache->cuts.length;
    if (slice > 0)
        ids->first = first;
    if (slice < cache->slice_count - 1)
        ids->end = first + cache->cuts.length;
    return facts;
}

const Footprint *footprints_of_slice(const FootprintCache *cache, int32_t slice, uint32_t memory)
{
    return cache->slice_count == 1 ? &cache->whole[memory] : footprint_at(cache, slice, memory);
}

bool footprint_absorb(Footprint *earlier, const Footprint *next)
{
    bool is_apart = !span_length(span_overlap(earlier->touched, next->written)) &&
                    !span_length(span_overlap(earlier->written, next->touched));
    earlier->touched = span_hull(earlier->touched, next->touched);
    earlier->written = span_hull(earlier->written, next->written);
    return is_apart;
}

bool footprints_keeps_slices_apart(const FootprintCache *cache, uint32_t memory)
{
    Footprint earlier = {0};
    for (int32_t slice = 0; slice < cache->slice_count; slice++)
        if (!footprint_absorb(&earlier, footprints_of_slice(cache, slice, memory)))
            return false;
    return true;
}
