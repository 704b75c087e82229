/* Deals the rounds of one loop among a team, so that neighbouring members run neighbouring rounds:
 *
 *     for each whole chunk of rounds, and then for the rest:
 *         each member runs its few rounds of the chunk, unrolled, and stores their terms
 *         the terms are folded in order, if any variable needs that
 *     the members combine their totals
 *
 * A round that would fault only notes that. If any did, the leader runs the loop as it was written, and so
 * meets the fault that Java meets first. Rounds that store are first run without their stores, to find that
 * out. */
#include "translate/rewrite/teams/deal.h"

#include "base/numbers.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/teams/folds.h"
#include "translate/rewrite/teams/rounds.h"
#include "translate/rewrite/teams/totals.h"
#include "translate/rewrite/teams/wide_loads.h"

enum {
    MAX_UNROLL = 8,
    NESTED_UNROLL = 4,
    FORCED_UNROLL = 2,
    UNROLLED_STATEMENTS = 256,
    REST_UNROLL = 4,
};
enum { MAX_TERM_BYTES = 16 * KIB };

typedef struct {
    const Team *team;
    const DealtLoop *dealt;
    const Accumulators *accumulators;
    uint32_t subteam, hands; /* members to a round, and so rounds that run side by side */
    IrValue *hand;           /* which of those this member runs */
    WideLoads wide;
    uint32_t unroll, chunk;
    /* If subteams run in step, a variable for the lanes that shuffle within a round, and one subteam's own.
     */
    IrValue *subteam_mask, *own_lanes;
    IrValue *start, *rounds;
    IrValue *number; /* a variable for the round's place in the loop */
    IrValue *failed; /* a variable, or null if no round can fault */
    IrValue **terms; /* variables */
    Fold fold;
} Dealer;

/* One walk through all the rounds. */
typedef struct {
    Round round;
    bool folds, may_fail;
} Sweep;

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

static void merge_failed(Cursor *at, const void *failed, IrValue *const *others)
{
    add_assign(at, (IrValue *)failed, add_binary(at, IR_OR, (IrValue *)failed, others[0]));
}

static void agree_on_failure(Dealer *d, Cursor *at)
{
    team_combine(d->team, at, &(Merge){{&d->failed, 1, 1}, merge_failed, d->failed}, d->subteam);
}

static IrValue *add_counter_at(const Dealer *d, Cursor *at, IrValue *number)
{
    return add_binary(at, IR_ADD, d->start,
                      add_binary(at, IR_MUL, number, lowering_int(at->lowering, d->dealt->counted.step)));
}

/* A member's rounds in one chunk. They lie at constant distances from its first, and so do their elements. */
typedef struct {
    IrValue *slot, *number, *counter; /* of the first: its place in the chunk and in the loop */
    uint32_t width;
} Share;

/* The terms of one round, on their way to local memory. */
typedef struct {
    IrValue *slot;
    IrValue **values;
} RoundTerms;

typedef VECTOR(RoundTerms) HeldTerms;

static Share add_share(const Dealer *d, Cursor *at, IrValue *first, uint32_t width)
{
    Share share = {add_exact(at, IR_MUL, d->hand, lowering_int(at->lowering, width)), .width = width};
    share.number = add_binary(at, IR_ADD, first, share.slot);
    share.counter = add_counter_at(d, at, share.number);
    return share;
}

/* Runs one round, or the few that share their loads. */
static void add_rounds(const Dealer *d, Cursor *at, const Sweep *sweep, const Share *share, IrValue *offset,
                       HeldTerms *held)
{
    Lowering *lowering = at->lowering;
    const CountedLoop *counted = &d->dealt->counted;
    IrValue *counter = add_exact(at, IR_ADD, share->counter,
                                 add_exact(at, IR_MUL, offset, lowering_int(lowering, counted->step)));
    IrValue **vectors = share->width > 1 ? wide_loads_add(at, &d->wide, counted, counter) : NULL;
    for (uint32_t lane = 0; lane < share->width; lane++) {
        IrValue *ahead = add_exact(at, IR_ADD, offset, lowering_int(lowering, lane));
        add_assign(at, counted->counter, add_exact(at, IR_ADD, counter, lowering_int(lowering, lane)));
        add_assign(at, d->number, add_binary(at, IR_ADD, share->number, ahead));
        wide_loads_add_round(at, &d->wide, vectors, &sweep->round, lane);
        if (!sweep->folds)
            continue;
        RoundTerms terms = {add_exact(at, IR_ADD, share->slot, ahead),
                            ARENA_ARRAY(lowering->arena, IrValue *, d->accumulators->terms.count)};
        for (uint32_t i = 0; i < d->accumulators->terms.count; i++)
            terms.values[i] = add_unary(at, IR_COPY, d->terms[i]);
        VECTOR_PUSH(lowering->arena, held, terms);
    }
}

static void store_terms(const Dealer *d, Cursor *at, HeldTerms held)
{
    for (const RoundTerms *terms = held.items; terms < held.items + held.count; terms++)
        fold_store_terms(&d->fold, at, terms->slot, terms->values);
}

static void add_loop_of_rounds(const Dealer *d, Cursor *at, const Sweep *sweep, const Share *share,
                               IrValue *end, uint32_t unroll)
{
    IrValue *offset = tree_variable_new(at->lowering, IR_INT, 0, "ahead");
    Cursor body;
    Statement *loop = add_counted_loop(at, &body, offset, lowering_int(at->lowering, 0), end);
    loop->unroll = at->lowering->request->target.runs_groups_as_loops ? 0 : unroll;
    HeldTerms held = {0};
    add_rounds(d, &body, sweep, share, offset, &held);
    store_terms(d, &body, held);
    add_counted_loop_end(&body, loop, offset, d->hands * share->width);
}

/* Folds the whole chunk before this one, if there is one. */
static void add_fold_before(const Dealer *d, Cursor *at, IrValue *chunk)
{
    Cursor arm =
        cursor_in(at, &add_if(at, add_binary(at, IR_NE, chunk, lowering_int(at->lowering, 0)))->body);
    fold_add(&d->fold, &arm, lowering_int(at->lowering, d->chunk));
}

/* The chunk before is folded while this one's loads are on their way. */
static void add_whole_chunk(const Dealer *d, Cursor *at, const Sweep *sweep, IrValue *chunk)
{
    IrValue *size = lowering_int(at->lowering, d->chunk);
    Share share = add_share(d, at, add_binary(at, IR_MUL, chunk, size), d->wide.width);
    if (d->subteam_mask)
        add_assign(at, d->subteam_mask, d->team->warp_mask);
    if (!sweep->folds) {
        add_loop_of_rounds(d, at, sweep, &share, size, d->unroll);
        return;
    }
    HeldTerms held = {0};
    for (uint32_t offset = 0; offset < d->chunk; offset += d->hands * share.width)
        add_rounds(d, at, sweep, &share, lowering_int(at->lowering, offset), &held);
    add_fold_before(d, at, chunk);
    fold_sync(&d->fold, at);
    store_terms(d, at, held);
    fold_sync(&d->fold, at);
}

static void add_rest(const Dealer *d, Cursor *at, const Sweep *sweep, IrValue *count)
{
    Share share = add_share(d, at, add_binary(at, IR_SUB, d->rounds, count), 1);
    if (d->subteam_mask)
        add_assign(at, d->subteam_mask, d->own_lanes);
    if (sweep->folds)
        fold_sync(&d->fold, at);
    add_loop_of_rounds(d, at, sweep, &share, add_exact(at, IR_SUB, count, share.slot),
                       d->dealt->counted.has_inner_loop ? 1 : REST_UNROLL);
    if (!sweep->folds)
        return;
    fold_sync(&d->fold, at);
    fold_add(&d->fold, at, count);
}

/* A loop that faults early may have a huge bound, so it ends at the first failure. */
static void leave_after_failure(Dealer *d, Cursor *at, const Sweep *sweep, Statement *scope)
{
    if (!sweep->may_fail)
        return;
    if (sweep->folds)
        agree_on_failure(d, at);
    add_jump_if(at, d->failed, STATEMENT_EXIT, scope);
}

static void add_sweep(Dealer *d, Cursor *at, const Sweep *sweep)
{
    Lowering *lowering = at->lowering;
    const Team *team = d->team;
    IrValue *zero = lowering_int(lowering, 0);
    IrValue *size = lowering_int(lowering, d->chunk);
    Statement *scope = add_new(at, STATEMENT_SCOPE);
    Cursor inside = cursor_in(at, &scope->body);
    IrValue *chunks = add_binary(&inside, IR_UNSIGNED_DIV, d->rounds, size);
    IrValue *chunk = tree_variable_new(lowering, IR_INT, 0, "chunk");
    Cursor body;
    Statement *loop = add_counted_loop(&inside, &body, chunk, team->part ? team->part : zero, chunks);
    loop->unroll = !lowering->request->target.runs_groups_as_loops;
    add_whole_chunk(d, &body, sweep, chunk);
    leave_after_failure(d, &body, sweep, scope);
    add_assign(&body, chunk,
               add_binary(&body, IR_ADD, chunk, team->part ? team->part_count : lowering_int(lowering, 1)))
        ->target = loop;
    add_jump(&body, STATEMENT_CONTINUE, loop);
    if (sweep->folds)
        add_fold_before(d, &inside, chunks);

    IrValue *rest = add_binary(&inside, IR_UNSIGNED_REM, d->rounds, size);
    add_jump_if(&inside, add_binary(&inside, IR_EQ, rest, zero), STATEMENT_EXIT, scope);
    if (team->part)
        add_jump_if(&inside,
                    add_binary(&inside, IR_NE, team->part,
                               add_binary(&inside, IR_UNSIGNED_REM, chunks, team->part_count)),
                    STATEMENT_EXIT, scope);
    add_rest(d, &inside, sweep, rest);
    add_jump(&inside, STATEMENT_EXIT, scope);
}

/* The loop as it was written, with its variables as they are now, and a return in place of what follows it.
 */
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
    agree_on_failure(d, at);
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
    add_sweep(d, &arm, sweep);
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
    Dealer d = {team, dealt, team->size > 1 ? &dealt->accumulators : &NONE,
                .subteam = choose_subteam(team, dealt)};
    d.hands = team->size / d.subteam;
    d.hand = add_binary(at, IR_UNSIGNED_DIV, team->member, lowering_int(lowering, d.subteam));
    bool may_load_wide = !team->is_across && (!dealt->distance || dealt->rounds >= 4 * d.hands ||
                                              lowering->request->rewrites.is_forced);
    d.wide = may_load_wide ? wide_loads_find(lowering, dealt, dealt->start) : (WideLoads){.width = 1};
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
    add_sweep(d, at, &trial);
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
        add_sweep(&d, &at, &sweep);
        if (sweep.may_fail)
            add_rerun(&d, &at, for_leader);
        totals_combine(&totals, &at, d.subteam);
    }
    totals_end(&totals, &at);
    fold_end(&d.fold, &at);
    if (dealt->touches_written)
        team_sync(team, &at);
    add_assign(&at, counted->counter, add_counter_at(&d, &at, d.rounds));
    *at.place = after;
}
