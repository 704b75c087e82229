/* Picks the rewrites that are worth a try. The runtime times them on real launches, so a wrong guess costs
 * little. */
#include "translate/rewrite/candidates.h"

enum {
    MAX_WIDENED_SIZE = 1 << 16, /* in operations; past it the driver takes too long to build */
    MAX_SIZE_IN_LARGE_GROUPS = 200,
    MAX_LANES = 16,
    MAX_MATH_IN_GPU_LANES = 16,
    FORCED_GROUP = 4,
    CPU_GROUP = 32,
    GPU_GROUP = 128,
    /* A compute unit of a GPU needs this many work-items to hide its latencies. It needs fewer if each has
     * many independent operations, as a block that shares its loads has. */
    LEAST_WORK_ITEMS_PER_UNIT = 1024,
    LEAST_SHARING_WORK_ITEMS_PER_UNIT = 256,
    LEAST_CPU_GROUPS = 8,
    KEYED_REPEATS = 32,
    MAX_BLOCK_BYTES = 256,      /* of a product's results in one work-item, which must stay in registers */
    MAX_WORK_BEFORE_BINS = 256, /* an item that does more spends little of its time on the atomic */
};

void candidates_offer(Candidates *candidates, Rewrites rewrites)
{
    rewrites.has_fixed_bounds = candidates->survey->can_fix_bounds;
    rewrites.lane_dimension = rewrites.repeats ? 0 : candidates->survey->lane_dimension;
    if (candidates->count < MAX_CANDIDATES &&
        candidates->survey->size * rewrites.rows * rewrites.lanes <= MAX_WIDENED_SIZE)
        candidates->list[candidates->count++] = rewrites;
}

/* The compute units that a rewrite must keep busy. One in eleven may idle, so that a launch of 128 groups is
 * enough for a GPU of 132 units. */
static uint32_t busy_units(const Target *target)
{
    return target->compute_units - target->compute_units / 11;
}

static bool shares_loads(const Survey *survey)
{
    return survey->shared_by_rows && survey->shared_by_lanes && !survey->has_parting_loops;
}

/* Offers every legal rewrite, for tests. Blocks and groups are small, so that even a small launch has
 * several. */
static void choose_forced(Candidates *candidates)
{
    const Target *target = candidates->target;
    const Survey *survey = candidates->survey;
    if (survey->can_bin)
        candidates_offer(candidates, (Rewrites){.lanes = 1,
                                                .rows = 1,
                                                .group = {target->is_cpu ? 1 : FORCED_GROUP, 1},
                                                .repeats = 3,
                                                .is_forced = true});
    Rewrites rewrites = {.lanes = 4, .rows = 1, .group = {FORCED_GROUP, 1}, .is_forced = true};
    rewrites.is_aligned = !target->is_cpu;
    rewrites.has_tiles = survey->can_tile;
    if (survey->has_rows) {
        Rewrites block = rewrites;
        block.rows = 2;
        block.is_split = survey->can_split;
        candidates_offer(candidates, block);
    }
    candidates_offer(candidates, rewrites);
    rewrites.has_tiles = rewrites.is_aligned = false;
    candidates_offer(candidates, rewrites);
    if (survey->can_bin)
        candidates_offer(candidates, (Rewrites){.lanes = 1,
                                                .rows = 1,
                                                .group = {FORCED_GROUP, 1},
                                                .repeats = 3,
                                                .has_keyed_bins = true,
                                                .is_forced = true});
}

/* A launch starts with the first candidate that fits it, so each list ends with candidates that fit more
 * launches. */
static void choose_for_cpu(Candidates *candidates)
{
    const Target *target = candidates->target;
    const Survey *survey = candidates->survey;
    /* The driver vectorises simple straight code itself, with masked accesses that OpenCL C cannot spell. */
    bool driver_does_better =
        survey->has_masked_accesses && !survey->has_loops && !survey->math_calls && !survey->can_split;
    if (driver_does_better || 4 * survey->lane_by_lane > survey->work)
        return;
    /* Lanes that fill two SIMD registers hide the latency of a chain of operations. */
    Rewrites rewrites = {.lanes = target->vector_width >= MAX_LANES / 2 ? MAX_LANES : MAX_LANES / 2,
                         .rows = 1};
    rewrites.group[0] = survey->has_loops ? 4 : CPU_GROUP;
    rewrites.group[1] = 1;
    rewrites.is_split = survey->can_split;
    if (shares_loads(survey) && survey->carried <= 2) {
        Rewrites block = rewrites;
        block.rows = survey->carried > 1 ? 2 : 4;
        block.group[0] = 1;
        block.group[1] = 4;
        candidates_offer(candidates, block);
    }
    candidates_offer(candidates, rewrites);
    rewrites.lanes /= 2;
    candidates_offer(candidates, rewrites);
    rewrites.is_split = false;
    if (survey->can_split)
        candidates_offer(candidates, rewrites);
}

static void offer_on_gpu(Candidates *candidates, uint32_t lanes, uint32_t rows, uint32_t group_width,
                         bool is_aligned)
{
    const Survey *survey = candidates->survey;
    uint32_t per_unit = shares_loads(survey) ? LEAST_SHARING_WORK_ITEMS_PER_UNIT : LEAST_WORK_ITEMS_PER_UNIT;
    uint32_t group_height = survey->has_rows ? GPU_GROUP / group_width : 1;
    candidates_offer(candidates, (Rewrites){.lanes = lanes,
                                            .rows = rows,
                                            .group = {GPU_GROUP / group_height, group_height},
                                            .least_work_items = per_unit * busy_units(candidates->target),
                                            .is_split = survey->can_split,
                                            .is_aligned = is_aligned});
}

/* Items in a square tend to leave a loop together. */
static void offer_grid(Candidates *candidates)
{
    if (candidates->survey->can_split)
        offer_on_gpu(candidates, 1, 1, candidates->survey->has_parting_loops ? 8 : 32, false);
}

/* Offers a block in its aligned form, which stores its results as vectors, and then for any launch. */
static void offer_product(Candidates *candidates, Rewrites rewrites)
{
    const ProductSurvey *product = &candidates->survey->product;
    uint32_t longer_side =
        (uint32_t)larger(rewrites.group[0] * rewrites.lanes, rewrites.group[1] * rewrites.rows);
    rewrites.is_split = candidates->survey->can_split;
    if ((size_t)rewrites.lanes * rewrites.rows * product->carried_bytes > MAX_BLOCK_BYTES ||
        (size_t)rewrites.product_depth * (longer_side + MAX_LANES) * product->operand_bytes >
            candidates->target->local_bytes)
        return;
    rewrites.is_aligned = true;
    candidates_offer(candidates, rewrites);
    rewrites.is_aligned = false;
    candidates_offer(candidates, rewrites);
}

/* A larger block loads less for each operation, but a small launch has too few of them. */
static void choose_products(Candidates *candidates, bool is_forced)
{
    Rewrites blocks[] = {{.lanes = 4, .rows = 8, .group = {16, 8}, .product_depth = 16},
                         {.lanes = 4, .rows = 4, .group = {16, 16}, .product_depth = 16},
                         {.lanes = 2, .rows = 2, .group = {16, 16}, .product_depth = 32}};
    static const Rewrites SMALL = {
        .lanes = 2, .rows = 2, .group = {2, 2}, .product_depth = 4, .is_forced = true};
    if (!candidates->survey->product.can_tile)
        return;
    if (candidates->target->is_cpu) {
        offer_product(candidates, SMALL);
        return;
    }
    /* Neighbours then read neighbouring vectors of 16 bytes from a tile, as they do with floats. */
    if (candidates->survey->product.carried_bytes > sizeof(float))
        blocks[0] = (Rewrites){.lanes = 2, .rows = 8, .group = {32, 8}, .product_depth = 16};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        Rewrites block = blocks[i];
        block.is_forced = is_forced;
        block.least_work_items = block.group[0] * block.group[1] * busy_units(candidates->target) /
                                 (i + 1 < COUNT_OF(blocks) ? 1 : 4);
        offer_product(candidates, block);
    }
}

/* These speed up only loads and stores. A kernel that is busy with Math's functions gains nothing from them,
 * and pays in registers and in the time of its build. */
static void offer_wider_accesses(Candidates *candidates, bool is_even)
{
    const Survey *survey = candidates->survey;
    if (is_even && survey->has_rows && survey->has_loops)
        offer_on_gpu(candidates, 2, 4, 32, true);
    else if (is_even && !survey->lane_by_lane)
        offer_on_gpu(candidates, 4, 1, 32, true);
    if (survey->has_rows && !survey->has_loops)
        offer_on_gpu(candidates, 1, 4, 64, false);
}

static void choose_for_gpu(Candidates *candidates)
{
    const Survey *survey = candidates->survey;
    bool is_even = !survey->has_parting_loops && 4 * survey->masked < survey->work;
    /* A square block uses whole sectors of memory both ways, and the cache joins its loads up. */
    if (survey->is_transpose && survey->has_rows && !survey->has_loops) {
        offer_on_gpu(candidates, 4, 4, 4, true);
        offer_on_gpu(candidates, 4, 4, 4, false);
    }
    if (is_even && shares_loads(survey) && survey->carried <= 4) {
        /* If each column loads from a row of its own, a wide group touches too many cache lines at once. */
        uint32_t width = survey->lane_by_lane >= survey->shared_by_rows ? 4 : 16;
        offer_on_gpu(candidates, 4, 4, width, true);
        offer_on_gpu(candidates, 4, 4, width, false);
        offer_on_gpu(candidates, 2, 2, width, false);
        return;
    }
    /* A larger group fetches less for each item. But a small launch has too few large groups, and a large
     * kernel would run out of registers in one. */
    uint32_t largest = survey->size <= MAX_SIZE_IN_LARGE_GROUPS ? 4 * GPU_GROUP : GPU_GROUP;
    for (uint32_t group = largest; survey->can_tile && group >= GPU_GROUP; group /= 4)
        candidates_offer(
            candidates,
            (Rewrites){.lanes = 1,
                       .rows = 1,
                       .group = {group, 1},
                       .least_work_items = group > GPU_GROUP ? group * busy_units(candidates->target) : 0,
                       .has_tiles = true});
    if (survey->math_calls <= MAX_MATH_IN_GPU_LANES)
        offer_wider_accesses(candidates, is_even);
    offer_grid(candidates);
}

/* Each work-item does so many items that emptying the bins and adding them to the array costs little in
 * comparison. */
static void choose_bins(Candidates *candidates)
{
    const Target *target = candidates->target;
    if (target->is_cpu) {
        candidates_offer(candidates, (Rewrites){.lanes = 1,
                                                .rows = 1,
                                                .group = {1, 1},
                                                .least_work_items = LEAST_CPU_GROUPS,
                                                .repeats = 1 << 14});
        return;
    }
    for (uint32_t repeats = 64; repeats >= 8; repeats /= 8)
        candidates_offer(candidates, (Rewrites){.lanes = 1,
                                                .rows = 1,
                                                .group = {2 * GPU_GROUP, 1},
                                                .least_work_items = 2 * GPU_GROUP * busy_units(target),
                                                .repeats = repeats});
    candidates_offer(candidates, (Rewrites){.lanes = 1,
                                            .rows = 1,
                                            .group = {2 * GPU_GROUP, 1},
                                            .least_work_items = 2 * GPU_GROUP * busy_units(target),
                                            .repeats = KEYED_REPEATS,
                                            .has_keyed_bins = true});
}

static void choose_lanes_and_tiles(Candidates *candidates)
{
    const Survey *survey = candidates->survey;
    const Target *target = candidates->target;
    bool bins_come_first = survey->can_bin && survey->work <= MAX_WORK_BEFORE_BINS;
    if (bins_come_first)
        choose_bins(candidates);
    if (target->is_cpu)
        choose_for_cpu(candidates);
    else
        choose_for_gpu(candidates);
    if (survey->can_bin && !bins_come_first)
        choose_bins(candidates);
}

/* The kernel as it is, but for its fixed bounds and the order of its ids. */
static void offer_single_items(Candidates *candidates, bool is_forced)
{
    const Survey *survey = candidates->survey;
    bool is_cpu = candidates->target->is_cpu;
    uint32_t height = survey->lane_dimension && !is_cpu ? 4 : 1;
    if (survey->can_fix_bounds || survey->lane_dimension)
        candidates_offer(candidates, (Rewrites){.lanes = 1,
                                                .rows = 1,
                                                .group = {is_cpu ? CPU_GROUP : GPU_GROUP / height, height},
                                                .is_forced = is_forced});
}

static void choose_unforced(Candidates *candidates)
{
    const Survey *survey = candidates->survey;
    bool is_cpu = candidates->target->is_cpu;
    if (!is_cpu && !survey->has_private_memory)
        choose_products(candidates, false);
    /* On a CPU, a block that shares its loads beats a vector that does not. */
    bool teams_come_first = !is_cpu || !shares_loads(survey);
    if (teams_come_first)
        candidates_offer_teams(candidates, false);
    if (survey->can_widen && !survey->has_private_memory)
        choose_lanes_and_tiles(candidates);
    else if (!is_cpu)
        offer_grid(candidates);
    if (!teams_come_first)
        candidates_offer_teams(candidates, false);
    if (!is_cpu || !survey->has_private_memory || survey->lane_dimension)
        offer_single_items(candidates, false);
}

uint32_t rewrite_choose(const Survey *survey, const Target *target, ForcedRewrites forced, Rewrites *list)
{
    Candidates candidates = {.survey = survey, .target = target, .list = list};
    if (!survey->can_rewrite)
        return 0;
    switch (forced) {
    case FORCE_NOTHING: choose_unforced(&candidates); break;
    case FORCE_LANES_AND_TILES:
        if (survey->can_widen)
            choose_forced(&candidates);
        break;
    case FORCE_TEAMS: candidates_offer_teams(&candidates, true); break;
    case FORCE_PRODUCTS:
        choose_products(&candidates, true);
        if (!candidates.count && survey->lane_dimension)
            offer_single_items(&candidates, true);
    }
    return candidates.count;
}
