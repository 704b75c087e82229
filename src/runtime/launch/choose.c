/* Finds the variant set for a plan, and asks its tuner for a rewrite. */
#include "runtime/launch/choose.h"

#include "runtime/launch/groups.h"

#include <string.h>

/* With less work than this, starting the kernel takes longer than running it. */
static const double CPU_WORK_WORTH_REWRITING = 2e5;
static const double GPU_WORK_WORTH_REWRITING = 2e7;
static const double GPU_WORK_WORTH_TWO_KERNELS = 1e8;
/* However few the items are, a GPU takes longer over one of these than over a launch. */
static const double ITEM_WORK_WORTH_A_TEAM = 500;

static bool wants_rewrites(const LaunchPlan *plan)
{
    const LaunchRequest *request = plan->request;
    if (request->forced & (FORCED_REWRITES | FORCED_PLAIN))
        return !(request->forced & FORCED_PLAIN);
    if (request->device->driver.target.is_cpu)
        return plan->work / request->passes >= CPU_WORK_WORTH_REWRITING;
    return plan->work / request->passes >= GPU_WORK_WORTH_REWRITING ||
           plan->footprints->plan.work >= ITEM_WORK_WORTH_A_TEAM;
}

/* The items that a rewrite leaves over need a second kernel, which costs a GPU more than blocks save it in a
 * short launch of short items. */
static bool is_worth_its_leftovers(const LaunchPlan *plan, const Variant *variant, const Geometry *geometry)
{
    const LaunchRequest *request = plan->request;
    if (request->forced & FORCED_REWRITES || request->device->driver.target.is_cpu ||
        variant->rewrites.repeats || plan->work / request->passes >= GPU_WORK_WORTH_TWO_KERNELS ||
        plan->footprints->plan.work >= ITEM_WORK_WORTH_A_TEAM)
        return true;
    return memcmp(geometry->ids, plan->footprints->facts.ids, sizeof geometry->ids) == 0;
}

/* Waste is judged for the whole launch. Its slices keep the rewrite, which is what the tuner times. */
static uint32_t find_fitting_rewrites(const LaunchPlan *plan, const VariantSet *set)
{
    uint32_t usable = 0;
    for (int i = 0; i < set->rewrite_count; i++) {
        Geometry geometry;
        const Variant *variant = set->rewritten[i]->variant;
        if (variant_geometry(variant, &plan->footprints->facts, &geometry) && !geometry.is_wasteful &&
            is_worth_its_leftovers(plan, variant, &geometry))
            usable |= 1U << i;
    }
    return usable;
}

/* A bit for each rewrite that can do this launch. */
static uint32_t find_usable_rewrites(const LaunchPlan *plan, const VariantSet *set)
{
    FootprintCache *known = plan->footprints;
    if (known->tested_set != set || known->tested_count != set->rewrite_count)
        known->fitting_rewrites = find_fitting_rewrites(plan, set);
    known->tested_set = set;
    known->tested_count = set->rewrite_count;
    return known->fitting_rewrites & ~set->rejected;
}

/* The first that has the most of what is forced. */
static int forced_option(const LaunchPlan *plan, const VariantSet *set, uint32_t usable)
{
    int best = set->rewrite_count;
    int best_score = 0;
    for (int i = 0; i < set->rewrite_count; i++) {
        const Rewrites *rewrites = &set->rewritten[i]->variant->rewrites;
        int score = (plan->request->forced & FORCED_LANES && items_per_work_item(rewrites) > 1) +
                    (plan->request->forced & FORCED_TILES && (rewrites->has_tiles || rewrites->repeats));
        if (usable >> i & 1 && score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

/* Kernels start at different turns, so that those which run only once still try all kinds between them. */
static int option_in_turn(VariantSet *set, uint32_t usable)
{
    const char *source = set->plain->variant->source;
    if (!usable)
        return set->rewrite_count;
    for (uint64_t turn = (hash_bytes(source, strlen(source)) / 2 + set->forced_turn++) %
                         (uint64_t)__builtin_popcount(usable);
         turn > 0; turn--)
        usable &= usable - 1;
    return __builtin_ctz(usable);
}

/* The best variant depends on how full a GPU is. There, each class has launches 16 times as large as the one
 * before. */
static int size_class(const LaunchPlan *plan)
{
    double items = plan->request->device->driver.target.is_cpu ? 0 : count_items(&plan->footprints->facts);
    return binary_magnitude(items) / 4;
}

/* A CPU's builds take cores from its kernels, so they come late and one by one. A GPU's come all at once, and
 * only the first comparison has to pay for them. They are not free: NVIDIA's driver holds up enqueues for a
 * third of each. */
static void ask_tuner(const LaunchPlan *plan, uint32_t usable, Choice *choice)
{
    VariantSet *set = choice->set;
    bool is_cpu = set->device->driver.target.is_cpu;
    TunerOffer offer = {.usable = usable, .work = plan->work, .price_nanos = -1};
    uint32_t unpaid = 0;
    choice->tuner = tuner_for(&set->tuners, usable, size_class(plan));
    if (!choice->tuner) {
        choice->pick.option = __builtin_ctz(usable);
        return;
    }
    for (int i = 0; i <= set->rewrite_count; i++) {
        const Build *build = variant_set_option(set, i);
        offer.built |= (uint32_t)(build->is_compiled || build->background == BUILD_TRIED) << i;
        unpaid |= (uint32_t)(!build->is_compiled && build->background == BUILD_UNWANTED) << i;
    }
    if (plan->request->mode == LAUNCH_RUN)
        offer.price_nanos = is_cpu ? 2 * set->build_nanos : set->build_nanos / (unpaid & usable ? 1 : 8);
    choice->pick = tuner_pick(choice->tuner, offer);
    uint32_t wanted = choice->pick.awaited && !is_cpu ? usable & ~offer.built : choice->pick.awaited;
    for (; wanted; wanted &= wanted - 1) {
        Build *build = variant_set_option(set, __builtin_ctz(wanted));
        if (build->background == BUILD_UNWANTED) {
            build->background = BUILD_WANTED;
            choice->wanted_builds++;
        }
    }
}

static void pick_rewrite(const LaunchPlan *plan, Choice *choice)
{
    const LaunchRequest *request = plan->request;
    VariantSet *set = choice->set;
    uint32_t usable = find_usable_rewrites(plan, set);
    if (request->forced & (FORCED_TEAMS | FORCED_PRODUCTS)) {
        choice->pick.option = option_in_turn(set, usable);
    } else if (request->forced & FORCED_REWRITES) {
        choice->pick.option = forced_option(plan, set, usable);
    } else {
        ask_tuner(plan, usable | 1U << set->rewrite_count, choice);
    }
    if (choice->pick.option < set->rewrite_count)
        choice->rewritten = set->rewritten[choice->pick.option];
}

static void pick_latency(const LaunchPlan *plan, Choice *choice)
{
    const LaunchRequest *request = plan->request;
    int work_class = binary_magnitude(plan->work);
    if (!has_quirk(&request->device->driver, QUIRK_SHARES_MEMORY) || launch_is_step(request) ||
        request->passes > 1 || plan->is_windowed || request->forced & FORCED_AUDIT)
        return;
    if (request->forced & FORCED_SHORTCUT) {
        choice->is_low_latency = true;
    } else if (work_class < WORK_CLASSES && !choice->pick.is_timed) {
        choice->latency_choice = &choice->set->low_latency[work_class];
        choice->is_low_latency = choice->latency_choice->is_low_latency;
    }
}

/* Later steps and passes are queued before the host could hear of a fault, so they must look themselves. */
static bool skips_after_fault(const LaunchPlan *plan)
{
    const Batch *batch = launch_is_step(plan->request) ? plan->request->batch : NULL;
    return (batch && batch->can_fault) ||
           ((batch || plan->request->passes > 1) && footprints_can_fault(plan->footprints));
}

bool choose_variant(VariantCache *cache, const LaunchPlan *plan, Choice *choice, Problem *problem)
{
    const LaunchRequest *request = plan->request;
    VariantKey key = {
        .device = request->device,
        .plan = &plan->footprints->plan,
        .is_windowed = plan->is_windowed,
        .skips_after_fault = skips_after_fault(plan),
        .is_local_memory_full = groups_fill_local_memory(plan),
        .forced = request->forced,
        .facts = &plan->footprints->facts,
    };
    mutex_lock(&cache->mutex);
    *choice = (Choice){
        .cache = cache,
        .set = variant_set_for(&cache->sets, plan->footprints->translation, &key, plan->work, problem)};
    if (choice->set) {
        if (wants_rewrites(plan) && variant_set_seek_rewrites(choice->set, key.facts, problem))
            pick_rewrite(plan, choice);
        pick_latency(plan, choice);
        variant_cache_number(cache, choice->set->plain);
        variant_cache_number(cache, choice->rewritten);
    }
    mutex_unlock(&cache->mutex);
    return !problem->is_set;
}

void choice_reject(const Choice *choice)
{
    mutex_lock(&choice->cache->mutex);
    choice->set->rejected |= 1U << choice->pick.option;
    mutex_unlock(&choice->cache->mutex);
}

void choice_record(const Choice *choice, const LaunchReport *report, int64_t kernel_nanos)
{
    int64_t nanos = report->is_only_queued ? report->kernel_nanos : report->run_nanos;
    mutex_lock(&choice->cache->mutex);
    if (choice->tuner)
        tuner_record(choice->tuner, choice->pick,
                     (TunerSample){report->work, nanos, kernel_nanos,
                                   .has_copies = report->bytes[UPLOAD] || report->bytes[DOWNLOAD]});
    if (choice->latency_choice && !report->is_only_queued)
        low_latency_record(choice->latency_choice, choice->is_low_latency, report->run_nanos);
    mutex_unlock(&choice->cache->mutex);
}
