/* Gives each item a team of work-items, in one of three ways:
 *
 *   - a group holds one team or several;
 *   - a few long items each span many groups, and the kernel runs once more for each of their loops;
 *   - where lengths differ, each work-item starts on an item of its own, and lists it if its loop is long.
 *     The group's warps, and then the whole group, work through those lists. */
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"
#include "translate/rewrite/teams/deal.h"

/* A tier takes the items that give each of its members about this many rounds, or more. */
enum { ROUNDS_FOR_A_WARP = 2, ROUNDS_FOR_A_GROUP = 4, MAX_TIERS = 2 };
enum { FORCED_WARP = 2 };

static IrValue *leaf_of(const Lowering *lowering, IrOp op, uint32_t dimension)
{
    return ir_leaf(lowering->function, op, IR_INT, dimension);
}

static IrValue *add_id(Cursor *at, uint32_t items_in_group, IrValue *index)
{
    Lowering *lowering = at->lowering;
    IrValue *before =
        add_binary(at, IR_MUL, leaf_of(lowering, IR_GROUP_ID, 0), lowering_int(lowering, items_in_group));
    return add_binary(at, IR_ADD, add_binary(at, IR_ADD, leaf_of(lowering, IR_ID_FIRST, 0), before), index);
}

static IrValue *add_is_padding(Cursor *at, IrValue *id)
{
    return add_binary(at, IR_NOT_BELOW, id, leaf_of(at->lowering, IR_ID_END, 0));
}

static void deal_plan(const Team *team, Statement **first, const TeamPlan *plan)
{
    BitSet shared = team_plan_shared_values(team->lowering, plan, *first);
    for (uint32_t m = 0; m < plan->shared_private.word_count * 64; m++)
        if (bitset_has(plan->shared_private, m))
            team_share_private_memory(team, first, m);
    team_lead_straight_code(team, first, plan, &shared);
    for (uint32_t i = 0; i < plan->loops.count; i++)
        team_deal(team, first, plan->loops.items[i]);
}

static void span_groups(Team *team, Cursor *at, const TeamPlan *plan)
{
    Lowering *lowering = team->lowering;
    Signature *signature = lowering->function->signature;
    lowering->scratch = signature->memories.count;
    VECTOR_PUSH(
        lowering->arena, &signature->memories,
        (Memory){.kind = MEMORY_ARRAY, .element = 'J', .is_read = true, .is_written = true, .name = "parts"});
    team->part = leaf_of(lowering, IR_GROUP_ID, 2);
    team->part_count = leaf_of(lowering, IR_GROUP_COUNT, 2);
    team->phase = leaf_of(lowering, IR_PHASE, 0);
    /* The last phase has no loop left, and one part. */
    team->is_leader =
        add_binary(at, IR_AND, team->is_leader,
                   add_binary(at, IR_EQ, team->phase, lowering_int(lowering, plan->loops.count)));
    team->is_leader =
        add_binary(at, IR_AND, team->is_leader, add_binary(at, IR_EQ, team->part, lowering_int(lowering, 0)));
    leaf_of(lowering, IR_GLOBAL_ID, 2)->replacement = lowering_int(lowering, 0);
}

/* A folder's own team comes no later than the one that it folds for, so it has an item if that has. */
static void appoint_folders(Team *team, Cursor *at)
{
    IrValue *local = leaf_of(at->lowering, IR_LOCAL_ID, 0);
    IrValue *count = lowering_int(at->lowering, team->count);
    team->folded_team = add_binary(at, IR_UNSIGNED_REM, local, count);
    team->folded_team->name = "foldedTeam";
    IrValue *has_item = add_unary(at, IR_NOT, add_is_padding(at, add_id(at, team->count, team->folded_team)));
    team->is_folder = add_binary(at, IR_AND, add_binary(at, IR_BELOW, local, count), has_item);
    team->is_folder->name = "isFolder";
}

static void give_each_item_a_team(Cursor *at, Statement *kernel, IrValue *id)
{
    Lowering *lowering = at->lowering;
    const TeamShape *shape = &lowering->request->rewrites.team;
    Team team = team_new(at, shape->size, shape->is_across);
    if (team.warp_mask && shape->runs_in_step)
        team.warp_mask = lowering_int(lowering, -1);
    add_assign(at, id, add_id(at, team.count, team.index));
    if (team.count > 1)
        add_jump_if(at, add_is_padding(at, id), STATEMENT_RETURN, NULL);
    if (shape->folds_together)
        appoint_folders(&team, at);
    TeamPlan plan = team_plan(lowering, kernel, false);
    const DealtLoop *longest = team_plan_longest(&plan);
    /* Rounds that hold a shared loop of their own fill a team sooner. */
    uint32_t least_rounds = shape->least_rounds / (shape->spans_groups ? 1 : longest->subteam);
    if (longest->distance && least_rounds)
        counted_loop_assume_rounds(lowering, &longest->counted, longest->distance, least_rounds);
    if (shape->spans_groups) {
        premise_add(lowering, PREMISE_SPANNED_DISTANCE, 0, longest->distance);
        span_groups(&team, at, &plan);
    }
    *at->place = kernel;
    deal_plan(&team, at->place, &plan);
}

typedef struct {
    uint32_t size, least_rounds;
    uint32_t count, list; /* local memories */
} Tier;

static void add_referral(Cursor *at, const Tier *tier, IrValue *rounds, IrValue *id)
{
    Lowering *lowering = at->lowering;
    Cursor arm = cursor_in(
        at,
        &add_if(at, add_binary(at, IR_NOT_BELOW, rounds, lowering_int(lowering, tier->least_rounds)))->body);
    IrValue *place =
        add_value(&arm, expression_new(lowering, IR_ATOMIC_ADD, IR_INT, 2,
                                       (IrValue *[]){lowering_int(lowering, 0), lowering_int(lowering, 1)}));
    place->index = tier->count;
    add_store(&arm, tier->list, place, id);
    add_new(&arm, STATEMENT_RETURN);
}

static void add_short_items(Cursor *at, Statement *kernel, IrValue *id, const Tier *tiers,
                            uint32_t tier_count)
{
    Lowering *lowering = at->lowering;
    Team alone = team_new(at, 1, false);
    Statement *scope = add_new(at, STATEMENT_SCOPE);
    Cursor inside = cursor_in(at, &scope->body);
    add_assign(&inside, id, add_id(&inside, alone.count, alone.index));
    add_jump_if(&inside, add_is_padding(&inside, id), STATEMENT_RETURN, NULL);
    *inside.place = kernel;
    TeamPlan plan = team_plan(lowering, kernel, false);
    const CountedLoop *first = &plan.loops.items[0]->counted;
    Cursor before = {lowering, tree_place_of(inside.place, first->loop), first->loop->source};
    IrValue *rounds = counted_loop_add_rounds(&before, first);
    for (uint32_t t = tier_count; t-- > 0;)
        add_referral(&before, &tiers[t], rounds, id);
    for (uint32_t i = 0; i < plan.loops.count; i++)
        if (plan.loops.items[i]->counted.may_fault && !plan.loops.items[i]->counted.has_effects)
            team_deal(&alone, inside.place, plan.loops.items[i]);
    tree_exit_instead_of_returning(lowering, scope);
}

static void add_tier(Cursor *at, Statement *kernel, IrValue *id, const Tier *tier)
{
    Lowering *lowering = at->lowering;
    Team team = team_new(at, tier->size, false);
    IrValue *place = tree_variable_new(lowering, IR_INT, 0, "listed");
    add_barrier(at);
    Cursor body;
    Statement *loop = add_counted_loop(at, &body, place, team.index,
                                       add_load(at, tier->count, IR_INT, lowering_int(lowering, 0)));
    add_assign(&body, id, add_load(&body, tier->list, IR_INT, place));
    Statement *scope = add_new(&body, STATEMENT_SCOPE);
    add_counted_loop_end(&body, loop, place, team.count);
    scope->body = kernel;
    TeamPlan plan = team_plan(lowering, kernel, false);
    deal_plan(&team, &scope->body, &plan);
    /* Where the kernel would return, the work-item goes on to what its group has left to do. */
    tree_exit_instead_of_returning(lowering, scope);
}

static void share_long_items(Cursor *at, Statement *kernel, IrValue *id)
{
    Lowering *lowering = at->lowering;
    const Target *target = &lowering->request->target;
    uint32_t group = lowering->request->rewrites.group[0];
    uint32_t warp = target->runs_groups_as_loops ? FORCED_WARP : target->warp_size;
    Tier tiers[MAX_TIERS];
    uint32_t count = 0;
    if (warp)
        tiers[count++] = (Tier){.size = warp, .least_rounds = warp * ROUNDS_FOR_A_WARP};
    tiers[count++] = (Tier){.size = group, .least_rounds = warp ? group * ROUNDS_FOR_A_GROUP : group / 2};
    Cursor first = cursor_in(
        at, &add_if(at, add_binary(at, IR_EQ, leaf_of(lowering, IR_LOCAL_ID, 0), lowering_int(lowering, 0)))
                 ->body);
    for (uint32_t t = 0; t < count; t++) {
        tiers[t].count = tree_add_local_memory(lowering, 'I', 1, "waitingCount");
        tiers[t].list = tree_add_local_memory(lowering, 'I', group, "waiting");
        add_store(&first, tiers[t].count, lowering_int(lowering, 0), lowering_int(lowering, 0));
    }
    add_barrier(at);
    add_short_items(at, tree_copy(lowering, kernel), id, tiers, count);
    for (uint32_t t = 0; t < count; t++)
        add_tier(at, tree_copy(lowering, kernel), id, &tiers[t]);
    add_new(at, STATEMENT_RETURN);
}

void rewrite_teams(Lowering *lowering)
{
    Statement *kernel = lowering->body;
    lowering->body = NULL;
    Cursor at = {lowering, &lowering->body, NULL};
    IrValue *leaf = leaf_of(lowering, IR_GLOBAL_ID, 0);
    IrValue *id = tree_variable_new(lowering, IR_INT, 0, leaf->name ? leaf->name : "globalId");
    if (lowering->request->rewrites.team.shares_long_items)
        share_long_items(&at, kernel, id);
    else
        give_each_item_a_team(&at, kernel, id);
    leaf->replacement = id;
    tree_apply_replacements(lowering);
    lowering->variant->guards_own_ids = true;
    lowering->function->signature->has_barriers = true;
    lowering->must_suspend = lowering->request->target.runs_groups_as_loops;
}
