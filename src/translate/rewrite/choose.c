/* Picks the rewrites that are worth a try. The runtime times them on real launches, so a wrong guess costs
 * little. */
#include "translate/rewrite/rewrite.h"

enum {
    MAX_WIDENED_SIZE = 16384, /* in operations; past it the driver takes too long to build */
    MAX_LANES = 16,
    FORCED_GROUP = 4,
};

typedef struct {
    const Survey *survey;
    Rewrites *list;
    uint32_t count;
} Choice;

static void offer(Choice *choice, Rewrites rewrites)
{
    if (choice->count < MAX_CANDIDATES &&
        choice->survey->size * rewrites.rows * rewrites.lanes <= MAX_WIDENED_SIZE * 4)
        choice->list[choice->count++] = rewrites;
}

/* Small blocks and groups, so that small launches have several. */
static void choose_forced(Choice *choice, const Target *target)
{
    const Survey *survey = choice->survey;
    Rewrites rewrites = {.lanes = 4, .rows = 1, .group = {FORCED_GROUP, 1}, .is_forced = true};
    rewrites.is_aligned = !target->is_cpu;
    rewrites.has_tiles = survey->can_tile;
    if (survey->has_rows) {
        Rewrites block = rewrites;
        block.rows = 2;
        block.is_split = survey->can_split;
        offer(choice, block);
    }
    offer(choice, rewrites);
    rewrites.has_tiles = rewrites.is_aligned = false;
    offer(choice, rewrites);
}

static void choose_for_cpu(Choice *choice, const Target *target)
{
    const Survey *survey = choice->survey;
    if (survey->has_private_memory || 4 * survey->lane_by_lane > survey->work)
        return;
    /* Two registers' worth hides the latency of a chain of operations. */
    uint32_t lanes = target->vector_width >= MAX_LANES / 2 ? MAX_LANES : MAX_LANES / 2;
    uint32_t group = survey->has_loops ? 4 : 32;
    if (survey->shared_by_rows)
        offer(choice, (Rewrites){lanes, 4, {group, 1}, .is_split = survey->can_split});
    if (survey->can_split) {
        offer(choice, (Rewrites){lanes, 1, {group, 1}, .is_split = true});
        offer(choice, (Rewrites){lanes / 2, 1, {group, 1}, .is_split = true});
    }
    offer(choice, (Rewrites){lanes, 1, {group, 1}, .is_split = false});
    offer(choice, (Rewrites){lanes / 2, 1, {group, 1}, .is_split = false});
}

static void choose_for_gpu(Choice *choice)
{
    const Survey *survey = choice->survey;
    bool is_split = survey->can_split;
    if (survey->has_private_memory)
        return;
    if (survey->shared_by_rows && !survey->has_parting_loops) {
        offer(choice, (Rewrites){4, 4, {16, 8}, .is_split = is_split, .is_aligned = true});
        offer(choice, (Rewrites){1, 8, {32, 4}, .is_split = is_split});
    }
    if (survey->can_tile)
        offer(choice, (Rewrites){1, 1, {128, 1}, .has_tiles = true});
    if (!survey->has_loops && !survey->lane_by_lane)
        offer(choice, (Rewrites){4, 1, {128, 1}, .is_split = is_split, .is_aligned = true});
    if (is_split)
        offer(choice, (Rewrites){1, 1, {32, 4}, .is_split = true});
}

uint32_t rewrite_choose(const Survey *survey, const Target *target, bool is_forced, Rewrites *candidates)
{
    Choice choice = {survey, candidates, 0};
    if (!survey->can_rewrite)
        return 0;
    if (is_forced)
        choose_forced(&choice, target);
    else if (target->is_cpu)
        choose_for_cpu(&choice, target);
    else
        choose_for_gpu(&choice);
    return choice.count;
}
