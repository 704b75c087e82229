/* Deals the rounds of one loop among a team, so that neighbouring members run neighbouring rounds, and then
 * combines their totals.
 *
 * A round that would fault only notes that. If any did, the leader runs the loop as it was written, and so
 * meets the fault that Java meets first. Rounds that store are first run without their stores, to find that
 * out. */
#include "translate/rewrite/teams/deal.h"

#include "base/numbers.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/teams/sweep.h"
#include "translate/rewrite/teams/totals.h"

enum {
    MAX_UNROLL = 8,
    NESTED_UNROLL = 4,
    FORCED_UNROLL = 2,
    UNROLLED_STATEMENTS = 256,
};
enum { MAX_TERM_BYTES = 16 * KIB };

static uint32_t choose_unroll(const Dealer *d)
{
    const Lowering *lowering = d->team->lowering;
    const CountedLoop *counted = &d->dealt->counted;
    if (lowering->request->target.runs_groups_as_loops)
        return FORCED_UNROLL;
    size_t term_bytes = 0;
    for (uint32_t i = 0; i < d->accumulators->terms.count; i++)
        term_bytes +=
            element_size(element_of_type(d->accumulators->terms.items[i]->type)) * d->hands * d->team->count;
    /* A fold, or the longest of shared items, has little else to hide the latency of its loads. */
    bool waits = d->accumulators->has_ordered ||
                 (lowering->request->rewrites.team.shares_long_items && d->team->count == 1);
    uint32_t most = (waits ? 2 : 1) * MAX_UNROLL;
    uint32_t width = d->wide.width;
    uint32_t unroll = !counted->has_inner_loop ? (width > 1 && d->hands > 1 ? 2 * MAX_UNROLL / width : most)
                      : d->subteam > 1         ? NESTED_UNROLL
                                               : 1;
    while (unroll > 1 && (unroll * width * counted->round.count > 2 * UNROLLED_STATEMENTS ||
                          unroll * width * term_bytes > MAX_TERM_BYTES ||
                          (d->dealt->distance && unroll * width * d->hands > d->dealt->rounds)))
        unroll /= 2;
    return unroll * width * d->hands > 1 ? unroll : 2;
}

/* The loop as it was written, with its variables as they are now, and a return after it. */
static Statement *copy_for_leader(Cursor *at, const CountedLoop *counted)
{
    Lowering *lowering = at->lowering;
    Statement *after = counted->test->body;
    counted->test->body = tree_statement_new(lowering, STATEMENT_RETURN);
    Statement *loop = tree_statement_new(lowering, STATEMENT_LOOP);
    loop->body = tree_copy(lowering, counted->loop->body);
    counted->test->body = after;
    Statements all = tree_list(lowering, loop->body);
    for (uint32_t s = 0; s < all.count; s++)
        if (all.items[s]->target == counted->loop)
            all.items[s]->target = all.items[s]->kind == STATEMENT_CONTINUE ? loop : NULL;
    Statement *first = NULL;
    Cursor restore = cursor_in(at, &first);
    add_assign(&restore, counted->counter, add_unary(at, IR_COPY, counted->counter));
    for (uint32_t i = 0; i < counted->carried.count; i++)
        add_assign(&restore, counted->carried.items[i].variable,
                   add_unary(at, IR_COPY, counted->carried.items[i].variable));
    add_statement(&restore, loop);
    return first;
}

static void add_rerun(Dealer *d, Cursor *at, Statement *for_leader)
{
    sweep_agree_on_failure(d, at);
    Cursor arm = cursor_in(at, &add_if(at, d->failed)->body);
    add_jump_if(&arm, add_unary(&arm, IR_NOT, d->team->is_leader), STATEMENT_RETURN, NULL);
    *arm.place = for_leader;
}

/* A loop up to and including the last int never ends by its test. */
static IrValue *add_is_endless(Cursor *at, const CountedLoop *counted)
{
    if (!counted->is_inclusive)
        return ir_constant(at->lowering->function, IR_BOOL, false);
    return add_binary(at, IR_EQ, counted->bound,
                      lowering_int(at->lowering, counted->step > 0 ? INT32_MAX : INT32_MIN));
}

static void deal_inner_loops(const Team *subteam, const Round *round)
{
    TeamPlan plan = team_plan(subteam->lowering, round->scope->body, true);
    team_lead_straight_code(subteam, &round->scope->body, &plan, NULL);
    for (uint32_t i = 0; i < plan.loops.count; i++)
        team_deal(subteam, &round->scope->body, plan.loops.items[i]);
}

static void add_round_end(Dealer *d, Cursor *before, const Round *round, const Totals *totals)
{
    Lowering *lowering = d->team->lowering;
    Values terms = d->accumulators->terms;
    Cursor at = {lowering, tree_place_of(&round->scope->body, round->end), NULL};
    totals_note_round(totals, &at, d->number);
    d->terms = ARENA_ARRAY(lowering->arena, IrValue *, terms.count);
    for (uint32_t i = 0; i < terms.count; i++) {
        d->terms[i] = tree_variable_new(lowering, terms.items[i]->type, 0, "term");
        add_assign(before, d->terms[i], ir_constant(lowering->function, terms.items[i]->type, 0));
        add_assign(&at, d->terms[i], terms.items[i]);
    }
}

/* Each loop has a phase of its own, in which the parts store their totals and end. */
static void add_phase(Dealer *d, Cursor *at, const Sweep *sweep, const Totals *totals)
{
    Variant *variant = at->lowering->variant;
    IrValue *phase = lowering_int(at->lowering, variant->extra_phases++);
    add_jump_if(at, add_binary(at, IR_LT, d->team->phase, phase), STATEMENT_RETURN, NULL);
    Cursor arm = cursor_in(at, &add_if(at, add_binary(at, IR_EQ, d->team->phase, phase))->body);
    sweep_add(d, &arm, sweep);
    totals_combine(totals, &arm, d->subteam);
    totals_store_part(totals, &arm, variant->scratch_values);
    add_new(&arm, STATEMENT_RETURN);
    totals_merge_parts(totals, at, variant->scratch_values);
    variant->scratch_values += totals->partial.count;
}

/* Rounds share a subteam only where its barriers cannot be mistaken for another team's. */
static uint32_t choose_subteam(const Team *team, const DealtLoop *dealt)
{
    const Target *target = &team->lowering->request->target;
    bool may_nest = team->warp_mask || (target->runs_groups_as_loops && team->count == 1);
    return may_nest ? (uint32_t)smaller(dealt->subteam, larger(team->size / 2, 1)) : 1;
}

static Dealer dealer_new(const Team *team, const DealtLoop *dealt, Cursor *at)
{
    /* A team of one runs its rounds in order, and needs only the way that they are checked. */
    static const Accumulators NONE = {0};
    Lowering *lowering = team->lowering;
    uint32_t subteam = choose_subteam(team, dealt);
    Dealer d = {.team = team,
                .dealt = dealt,
                .accumulators = team->size > 1 ? &dealt->accumulators : &NONE,
                .subteam = subteam,
                .hands = team->size / subteam};
    d.hand = add_binary(at, IR_UNSIGNED_DIV, team->member, lowering_int(lowering, d.subteam));
    bool may_load_wide = !team->is_across && (!dealt->distance || dealt->rounds >= 4 * d.hands ||
                                              lowering->request->rewrites.is_forced);
    d.wide = may_load_wide ? wide_loads_find(lowering, dealt) : (WideLoads){.width = 1};
    d.unroll = choose_unroll(&d);
    d.chunk = d.hands * d.unroll * d.wide.width;
    d.start = add_unary(at, IR_COPY, dealt->counted.counter);
    /* A constant distance is the number of rounds, unless the bound has wrapped and left none. */
    bool is_constant = d.wide.width > 1 && dealt->distance && dealt->distance->op == IR_CONSTANT &&
                       dealt->distance->bits > 0;
    d.rounds = is_constant ? add_select(at, counted_loop_add_has_rounds(at, &dealt->counted, d.start),
                                        dealt->distance, lowering_int(lowering, 0))
                           : counted_loop_add_rounds(at, &dealt->counted);
    d.number = tree_variable_new(lowering, IR_INT, 0, "round");
    if (dealt->counted.may_fault) {
        d.failed = tree_variable_new(lowering, IR_BOOL, 0, "failed");
        add_assign(at, d.failed, add_is_endless(at, &dealt->counted));
    }
    for (uint32_t i = 0; i < dealt->nonzero.count; i++)
        premise_add(lowering, PREMISE_NONZERO, 0, dealt->nonzero.items[i]);
    for (uint32_t i = 0; i < dealt->inner_bounds.count; i++)
        counted_loop_assume_reachable(lowering, dealt->inner_bounds.items[i]);
    return d;
}

static Values variables_in_rounds(const Dealer *d)
{
    const CountedLoop *counted = &d->dealt->counted;
    Values kept = {0};
    for (uint32_t i = 0; i < counted->carried.count; i++)
        if (!d->accumulators->list.count || d->accumulators->list.items[i].kind != ACCUMULATOR_ORDERED)
            VECTOR_PUSH(d->team->lowering->arena, &kept, counted->carried.items[i].variable);
    return kept;
}

/* Joins the header to the body, and gives the header again with what follows the loop. That code may use the
 * header's values, so it gets the originals. The body is only a pattern, of which each round is a copy. */
static Statement *cut_out_test(Lowering *lowering, const CountedLoop *counted)
{
    Statement **end = tree_place_of(&counted->loop->body, counted->test);
    Statement *after = NULL;
    Cursor at = {lowering, &after, NULL};
    for (const Statement *header = counted->loop->body; header != counted->test; header = header->next) {
        at.source = header->source;
        Statement *again = add_new(&at, header->kind);
        again->variable = header->variable;
        again->value = header->value;
        again->target = header->target;
    }
    *at.place = counted->test->body;
    *end = counted->test->next;
    return after;
}

static void add_trial(Dealer *d, Cursor *at, Statement *for_leader)
{
    Lowering *lowering = at->lowering;
    const CountedLoop *counted = &d->dealt->counted;
    Sweep trial = {round_new(lowering, counted, tree_copy(lowering, counted->loop->body), (Values){0}),
                   .may_fail = true};
    round_remove_effects(&trial.round);
    round_catch_faults(lowering, &trial.round, d->failed);
    sweep_add(d, at, &trial);
    add_rerun(d, at, for_leader);
}

void team_deal(const Team *team, Statement **first, const DealtLoop *dealt)
{
    Lowering *lowering = team->lowering;
    const CountedLoop *counted = &dealt->counted;
    Cursor at = {lowering, tree_place_of(first, counted->loop), counted->loop->source};
    *at.place = NULL;
    Dealer d = dealer_new(team, dealt, &at);
    Statement *for_leader = counted->may_fault ? copy_for_leader(&at, counted) : NULL;
    Statement *after = cut_out_test(lowering, counted);
    bool has_trial = counted->may_fault && counted->has_effects;
    if (dealt->touches_written)
        team_sync(team, &at);
    if (has_trial)
        add_trial(&d, &at, for_leader);

    Totals totals = totals_begin(team, &at, d.accumulators);
    Sweep sweep = {round_new(lowering, counted, counted->loop->body, variables_in_rounds(&d)),
                   d.accumulators->has_ordered, counted->may_fault && !has_trial};
    if (has_trial)
        round_remove_checks(&sweep.round);
    if (d.subteam > 1) {
        Team subteam = team_new(&at, d.subteam, false);
        if (subteam.warp_mask && dealt->runs_in_step) {
            d.own_lanes = subteam.warp_mask;
            subteam.warp_mask = d.subteam_mask = tree_variable_new(lowering, IR_INT, 0, "sharingLanes");
        }
        deal_inner_loops(&subteam, &sweep.round);
    } else if (team->is_across && dealt->subteam > 1) {
        /* A member runs the inner loops alone, but loads their elements as vectors. */
        Team alone = team_new(&at, 1, false);
        deal_inner_loops(&alone, &sweep.round);
    }
    d.fold = fold_begin(team, &at, d.accumulators, d.chunk);
    round_catch_faults(lowering, &sweep.round, sweep.may_fail ? d.failed : NULL);
    add_round_end(&d, &at, &sweep.round, &totals);
    if (team->phase) {
        add_phase(&d, &at, &sweep, &totals);
    } else {
        sweep_add(&d, &at, &sweep);
        if (sweep.may_fail)
            add_rerun(&d, &at, for_leader);
        totals_combine(&totals, &at, d.subteam);
    }
    totals_end(&totals, &at);
    fold_end(&d.fold, &at);
    if (dealt->touches_written)
        team_sync(team, &at);
    add_assign(&at, counted->counter, sweep_add_counter_at(&d, &at, d.rounds));
    *at.place = after;
}
