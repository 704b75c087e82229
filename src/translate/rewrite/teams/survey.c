/* Finds out which kinds of team a kernel can have, and how its loops run through memory. */
#include "translate/rewrite/rewrite.h"
#include "translate/rewrite/teams/plan.h"

enum { MAX_SPANNED_LOOPS = 6, SHORT_INNER_SUBTEAM = 8, LONG_INNER_SUBTEAM = 16 };

typedef struct {
    Lowering *lowering;
    TeamPlan plan;
    Statements straight;
    BitSet shared;
} TeamSurveyor;

static bool is_shared_access(const TeamSurveyor *s, const Statement *statement)
{
    return team_access_is_shared(s->lowering, statement) ||
           (access_of(statement) && bitset_has(s->plan.shared_private, statement->value->index));
}

static bool loop_touches(const DealtLoop *dealt, uint32_t memory)
{
    for (uint32_t s = 0; s < dealt->counted.round.count; s++)
        if (is_access_to(dealt->counted.round.items[s], memory))
            return true;
    return false;
}

/* Every phase runs the straight code again, and must find the same values. Its stores wait for the last
 * phase. */
static bool can_span(const TeamSurveyor *s)
{
    bool can = s->plan.loops.count <= MAX_SPANNED_LOOPS && team_plan_longest(&s->plan)->distance;
    for (uint32_t i = 0; can && i < s->plan.loops.count; i++) {
        const DealtLoop *dealt = s->plan.loops.items[i];
        can = !dealt->is_repeated && !dealt->counted.may_fault && !dealt->accumulators.has_ordered;
        for (uint32_t k = 0; can && k < s->straight.count; k++) {
            const IrValue *value = s->straight.items[k]->value;
            can = !is_shared_access(s, s->straight.items[k]) ||
                  (!bitset_has(s->shared, value->id) && !loop_touches(dealt, value->index));
        }
    }
    return can;
}

/* An item on the list starts again, so it must have done nothing before its first loop. */
static bool can_share(const TeamSurveyor *s)
{
    const DealtLoop *first = s->plan.loops.items[0];
    for (uint32_t k = 0; s->straight.items[k] != first->counted.loop; k++) {
        const Statement *statement = s->straight.items[k];
        if (statement->kind == STATEMENT_LOOP ||
            (team_access_is_shared(s->lowering, statement) && ir_has_trait(statement->value, TRAIT_WRITES)))
            return false;
    }
    return true;
}

/* Teams can share a group's barriers, or a warp's shuffles, only if all items reach them together. */
static bool run_in_step(const TeamSurveyor *s, bool faults_diverge)
{
    Uniformity uniformity = uniformity_in_group(s->lowering, faults_diverge);
    for (uint32_t i = 0; i < s->plan.loops.count; i++) {
        const CountedLoop *counted = &s->plan.loops.items[i]->counted;
        const Divergence *divergence = &uniformity.statements[counted->loop->id];
        if (divergence->is_divergent || divergence->reconverges ||
            !is_uniform(uniformity.values[counted->test->value->id]))
            return false;
        /* A team that has failed could not leave the barriers of its fold early. */
        if (counted->may_fault && s->plan.loops.items[i]->accumulators.has_ordered)
            return false;
    }
    for (uint32_t k = 0; k < s->straight.count; k++) {
        const Statement *statement = s->straight.items[k];
        bool syncs = is_shared_access(s, statement) &&
                     (bitset_has(s->shared, statement->value->id) || statement->value->op == IR_CLEAR);
        if (syncs && uniformity.statements[statement->id].is_divergent)
            return false;
    }
    return true;
}

static void survey_loop(const TeamSurveyor *s, const DealtLoop *dealt, const Stride *by_item,
                        TeamSurvey *survey)
{
    const Lowering *lowering = s->lowering;
    survey->can_vectorise |= team_can_vectorise(dealt) || dealt->subteam > 1;
    survey->may_fault |= dealt->counted.may_fault;
    survey->has_ordered |= dealt->accumulators.has_ordered;
    for (uint32_t k = 0; k < dealt->counted.round.count; k++) {
        const IrValue *access = access_of(dealt->counted.round.items[k]);
        if (!access || memory_of(lowering, access)->kind == MEMORY_PRIVATE)
            continue;
        bool is_far_by_round = stride_is_far(lowering, dealt->strides, access) && dealt->subteam == 1;
        /* In a long inner loop, an item's own row is read again and again. */
        bool moves =
            !stride_is_zero(dealt->strides[access->args[0]->id]) || dealt->subteam >= LONG_INNER_SUBTEAM;
        survey->along += moves && !is_far_by_round && stride_is_far(lowering, by_item, access);
        survey->across += is_far_by_round && stride_is_near(lowering, by_item, access);
    }
}

TeamSurvey rewrite_survey_teams(Lowering *lowering)
{
    TeamSurveyor s = {.lowering = lowering, .plan = team_plan(lowering, lowering->body, false)};
    if (!s.plan.loops.count || lowering->has_dispatch ||
        (s.plan.has_serial_loop && !lowering->request->rewrites.is_forced))
        return (TeamSurvey){0};
    s.straight = team_plan_straight_code(lowering, &s.plan, lowering->body);
    s.shared = team_plan_shared_values(lowering, &s.plan, lowering->body);
    TeamSurvey survey = {.can_deal = true, .has_known_rounds = team_plan_longest(&s.plan)->distance != NULL};
    const Signature *signature = lowering->function->signature;
    for (uint32_t m = 0; m < signature->memories.count; m++) {
        const Memory *memory = &signature->memories.items[m];
        if (bitset_has(s.plan.shared_private, m))
            survey.shared_bytes += (size_t)memory->capacity * memory->banks * element_size(memory->element);
    }
    survey.can_span = !survey.shared_bytes && can_span(&s);
    survey.can_share = !survey.shared_bytes && can_share(&s);
    survey.runs_in_step = run_in_step(&s, false);
    const Stride *by_item = strides_find(lowering, tree_list(lowering, lowering->body),
                                         ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, 0), 1);
    for (uint32_t i = 0; i < s.plan.loops.count; i++)
        survey_loop(&s, s.plan.loops.items[i], by_item, &survey);
    /* An item that has faulted could not fold for the others. */
    survey.can_fold_together = survey.has_ordered && !survey.may_fault && run_in_step(&s, true);
    uint32_t subteam = team_plan_longest(&s.plan)->subteam;
    survey.has_short_inner_loop = subteam > 1 && subteam <= SHORT_INNER_SUBTEAM;
    return survey;
}
