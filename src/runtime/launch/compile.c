/* Compiles, and checks the groups against what the driver says of the compiled kernels. */
#include "runtime/launch/compile.h"

#include "runtime/launch/groups.h"

#include <string.h>

/* Gives only those of the two variants that some slice needs. */
static Kernels needed_kernels(const LaunchPlan *plan, const Choice *choice)
{
    bool covers_any = false;
    bool covers_all = choice->rewritten != NULL;
    for (int32_t slice = 0; choice->rewritten && slice < plan->footprints->slice_count; slice++) {
        LaunchFacts facts = footprints_slice_facts(plan->footprints, slice);
        Geometry geometry;
        bool covers = variant_geometry(choice->rewritten->variant, &facts, &geometry);
        covers_any |= covers;
        covers_all &= covers && memcmp(geometry.ids, facts.ids, sizeof facts.ids) == 0;
    }
    return (Kernels){.rewritten = covers_any ? choice->rewritten : NULL,
                     .plain = covers_all ? NULL : choice->set->plain};
}

static bool compile(const Choice *choice, Build *build, int64_t *build_nanos, Problem *problem)
{
    if (build->is_compiled)
        return true;
    int64_t start = clock_nanos();
    bool is_compiled = build_compile(build, problem);
    int64_t nanos = clock_nanos() - start;
    *build_nanos += nanos;
    mutex_lock(&choice->cache->mutex);
    variant_set_note_build(choice->set, build, nanos);
    mutex_unlock(&choice->cache->mutex);
    return is_compiled;
}

static bool takes_group(const Build *build, int64_t items)
{
    return items <= larger((int64_t)build->facts.max_group_size, 1) ||
           has_quirk(&build->device->driver, QUIRK_FITS_DECLARED_GROUPS);
}

static void compile_rewritten(const LaunchPlan *plan, const Choice *choice, Kernels *kernels,
                              Problem *problem)
{
    Build *build = kernels->rewritten;
    const uint32_t *group = build->variant->rewrites.group;
    int64_t items = larger(group[0], 1) * larger(group[1], 1);
    Problem own;
    problem_clear(&own);
    if (groups_check_memory(plan, build, items, &own) &&
        compile(choice, build, &kernels->build_nanos, &own) && takes_group(build, items))
        return;
    /* A test that forces a rewrite must hear that it does not compile. */
    if (own.is_lasting && plan->request->forced & FORCED_REWRITES)
        problem_note(problem, "%s", own.text);
    kernels->status = problem->is_set ? KERNELS_FAILED : KERNELS_REWRITE_UNFIT;
}

static void compile_plain(const LaunchPlan *plan, const Choice *choice, Kernels *kernels, Problem *problem)
{
    Build *build = kernels->plain;
    const int32_t *group = plan->footprints->facts.local_size;
    int64_t items = (int64_t)group[0] * group[1] * group[2];
    if (groups_check_memory(plan, build, items, problem) &&
        compile(choice, build, &kernels->build_nanos, problem)) {
        if (takes_group(build, items))
            return;
        if (plan->request->group_size[0])
            problem_note(problem, "its groups have %lld items, but the device allows %zu for this kernel",
                         (long long)items, build->facts.max_group_size);
    }
    kernels->status = problem->is_set ? KERNELS_FAILED : KERNELS_GROUP_TOO_LARGE;
    mutex_lock(&choice->cache->mutex);
    choice->set->has_failed |= problem->is_set;
    mutex_unlock(&choice->cache->mutex);
}

Kernels compile_kernels(const LaunchPlan *plan, const Choice *choice, Problem *problem)
{
    Kernels kernels = needed_kernels(plan, choice);
    if (kernels.rewritten)
        compile_rewritten(plan, choice, &kernels, problem);
    if (kernels.plain && kernels.status == KERNELS_READY)
        compile_plain(plan, choice, &kernels, problem);
    return kernels;
}
