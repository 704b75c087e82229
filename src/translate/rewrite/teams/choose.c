/* Picks the teams that are worth a try. The first whose limits a launch meets is used, so each list goes from
 * few long items to many short ones. */
#include "translate/rewrite/candidates.h"

enum {
    LARGE_GROUP = 256,
    SMALL_GROUP = 128,
    GROUPS_PER_UNIT = 8, /* large ones that fill a compute unit */
    SMALLEST_PORTABLE_TEAM = 64,
    MAX_SHARED_BYTES = 32 << 10,
    CPU_GROUP = 4,
    /* In operations. PoCL takes minutes to place the barriers of a team in a larger kernel. */
    MAX_SIZE_OF_CPU_TEAMS = 1000,
};

typedef struct {
    Candidates *candidates;
    const TeamSurvey *survey;
    bool is_forced, loads_wide;
    uint32_t units;
    uint32_t most_items; /* with more, single work-items do as well; 0 if they never do */
} TeamChoice;

static void offer(const TeamChoice *choice, TeamShape team, uint32_t group)
{
    const Target *target = choice->candidates->target;
    const TeamSurvey *survey = choice->survey;
    while (!team.is_across && group > team.size &&
           group / team.size * survey->shared_bytes > MAX_SHARED_BYTES)
        group /= 2;
    if ((team.spans_groups && !survey->can_span) || (team.shares_long_items && !survey->can_share) ||
        (team.is_across && !survey->runs_in_step) || (team.folds_together && !survey->can_fold_together) ||
        group / team.size * survey->shared_bytes > (size_t)smaller(MAX_SHARED_BYTES, target->local_bytes))
        return;
    if (!team.most_items || (choice->most_items && choice->most_items < team.most_items))
        team.most_items = choice->most_items;
    team.runs_in_step = survey->runs_in_step && !survey->may_fault;
    if (choice->is_forced)
        team.least_rounds = team.most_items = 0;
    candidates_offer(choice->candidates, (Rewrites){.lanes = 1,
                                                    .rows = 1,
                                                    .group = {group, 1},
                                                    .team = team,
                                                    .is_aligned = choice->loads_wide,
                                                    .is_forced = choice->is_forced});
}

/* Neighbouring items then read neighbouring elements, or the same ones. */
static void choose_across(const TeamChoice *choice)
{
    uint32_t full = choice->units * GROUPS_PER_UNIT;
    offer(
        choice,
        (TeamShape){32, true, .spans_groups = full, .least_rounds = 8192, .least_items = 3, .most_items = 16},
        LARGE_GROUP);
    offer(choice,
          (TeamShape){8, true, .spans_groups = full, .least_rounds = 8192, .least_items = 17,
                      .most_items = 32 * choice->units},
          LARGE_GROUP);
    /* A long fold leaves time for the loads, so it does better with more items in a group. */
    uint32_t most_items = (choice->survey->has_ordered ? 16 : 32) * choice->units;
    offer(choice, (TeamShape){32, true, .least_rounds = 256, .least_items = 64, .most_items = most_items},
          LARGE_GROUP);
    offer(choice, (TeamShape){16, true, .least_rounds = 256, .least_items = 64},
          choice->survey->has_ordered ? LARGE_GROUP : 2 * LARGE_GROUP);
    offer(choice, (TeamShape){8, true, .least_rounds = 32, .least_items = 64}, LARGE_GROUP);
}

/* With more items, smaller teams let all groups start at once. */
static void choose_folded_together(const TeamChoice *choice)
{
    TeamShape team = {32, .folds_together = true, .least_rounds = 256, .least_items = 64};
    team.most_items = 32 * choice->units;
    offer(choice, team, LARGE_GROUP);
    team.size = 16;
    team.least_items = team.most_items + 1;
    team.most_items *= 2;
    offer(choice, team, LARGE_GROUP);
    team.size = 8;
    team.least_items = team.most_items + 1;
    team.most_items = 0;
    offer(choice, team, SMALL_GROUP);
}

static void choose_along(const TeamChoice *choice)
{
    const TeamSurvey *survey = choice->survey;
    uint32_t units = choice->units;
    uint32_t warp = choice->candidates->target->warp_size;
    offer(choice,
          (TeamShape){LARGE_GROUP, .spans_groups = units * GROUPS_PER_UNIT, .least_rounds = 32768,
                      .most_items = 2 * units},
          LARGE_GROUP);
    /* Neighbouring items then share the loads of what they all read. */
    if (warp && survey->has_short_inner_loop && survey->along > survey->across)
        offer(choice, (TeamShape){32, true, .least_rounds = 256, .least_items = 64}, LARGE_GROUP);
    if (warp)
        choose_folded_together(choice);
    /* Otherwise a fold keeps a whole warp busy, so it wants many small teams. */
    uint32_t large = survey->has_ordered ? SMALL_GROUP : LARGE_GROUP;
    offer(choice, (TeamShape){large, .least_rounds = 256, .most_items = 4 * units}, large);
    if (!survey->has_ordered && survey->has_known_rounds && !choice->is_forced)
        offer(choice, (TeamShape){large, .least_rounds = 2048, .least_items = 4 * units + 1}, large);
    if (!survey->has_known_rounds || choice->is_forced)
        offer(choice, (TeamShape){1, .shares_long_items = true, .least_items = 128 * units},
              warp ? 2 * LARGE_GROUP : LARGE_GROUP);
    if (!warp) {
        offer(choice, (TeamShape){SMALLEST_PORTABLE_TEAM, .least_rounds = 2 * SMALLEST_PORTABLE_TEAM},
              SMALLEST_PORTABLE_TEAM);
        return;
    }
    offer(choice, (TeamShape){warp, .least_rounds = 192, .most_items = survey->has_ordered ? 48 * units : 0},
          SMALL_GROUP);
    offer(choice, (TeamShape){warp / 4, .least_rounds = 16}, SMALL_GROUP);
}

/* Small enough for a CPU to run every way that a GPU has. */
static void choose_small(const TeamChoice *choice)
{
    offer(choice, (TeamShape){.size = 32}, 32);
    offer(choice, (TeamShape){.size = 4}, 8);
    offer(choice, (TeamShape){4, .folds_together = true}, 16);
    offer(choice, (TeamShape){4, .is_across = true}, 16);
    offer(choice, (TeamShape){4, .spans_groups = 1}, 4);
    offer(choice, (TeamShape){2, true, .spans_groups = 1}, 8);
    offer(choice, (TeamShape){1, .shares_long_items = true}, 8);
}

void candidates_offer_teams(Candidates *candidates, bool is_forced)
{
    const Target *target = candidates->target;
    const TeamSurvey *survey = &candidates->survey->team;
    TeamChoice choice = {candidates, survey, is_forced, .loads_wide = true, .units = target->compute_units};
    if (!survey->can_deal)
        return;
    if (target->is_cpu) {
        if (is_forced && candidates->survey->size <= MAX_SIZE_OF_CPU_TEAMS)
            choose_small(&choice);
        if (survey->can_vectorise && (survey->along || is_forced))
            candidates_offer(candidates, (Rewrites){.lanes = 1,
                                                    .rows = 1,
                                                    .group = {CPU_GROUP, 1},
                                                    .has_vector_loops = true,
                                                    .is_forced = is_forced});
        return;
    }
    /* Unless single work-items would waste most of what they load, teams serve only to fill the device. */
    bool runs_along = survey->along > survey->across;
    choice.most_items = runs_along ? 0 : choice.units * (survey->across ? 512 : 128);
    if (target->warp_size && (!runs_along || is_forced))
        choose_across(&choice);
    choose_along(&choice);
    /* A later launch may not be aligned as the sample is. */
    choice.loads_wide = false;
    uint32_t size = target->warp_size ? target->warp_size : SMALLEST_PORTABLE_TEAM;
    if (survey->has_known_rounds && !survey->may_fault)
        offer(&choice, (TeamShape){size, .least_rounds = size}, target->warp_size ? SMALL_GROUP : size);
}
