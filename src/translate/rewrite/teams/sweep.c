/* For each whole chunk of rounds, and then for the rest, each member runs its few rounds, unrolled, and
 * stores their terms. Those are then folded in order, if any variable needs that. */
#include "translate/rewrite/teams/sweep.h"

enum { REST_UNROLL = 4 };

static void merge_failed(Cursor *at, const void *failed, IrValue *const *others)
{
    add_assign(at, (IrValue *)failed, add_binary(at, IR_OR, (IrValue *)failed, others[0]));
}

void sweep_agree_on_failure(Dealer *d, Cursor *at)
{
    team_combine(d->team, at, &(Merge){{&d->failed, 1, 1}, merge_failed, d->failed}, d->subteam);
}

IrValue *sweep_add_counter_at(const Dealer *d, Cursor *at, IrValue *number)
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
    share.counter = sweep_add_counter_at(d, at, share.number);
    return share;
}

static IrValue *add_counter_ahead(const Dealer *d, Cursor *at, const Share *share, IrValue *offset)
{
    return add_exact(at, IR_ADD, share->counter,
                     add_exact(at, IR_MUL, offset, lowering_int(at->lowering, d->dealt->counted.step)));
}

/* Null unless the share's rounds load vectors. */
static IrValue **add_vectors(const Dealer *d, Cursor *at, const Share *share, IrValue *offset)
{
    return share->width > 1
               ? wide_loads_add(at, &d->wide, &d->dealt->counted, add_counter_ahead(d, at, share, offset))
               : NULL;
}

/* Runs one round, or the few that share those vectors. `held` gets their terms, unless it is null. */
static void add_rounds(const Dealer *d, Cursor *at, const Sweep *sweep, const Share *share, IrValue *offset,
                       IrValue *const *vectors, HeldTerms *held)
{
    Lowering *lowering = at->lowering;
    const CountedLoop *counted = &d->dealt->counted;
    IrValue *counter = add_counter_ahead(d, at, share, offset);
    for (uint32_t lane = 0; lane < share->width; lane++) {
        IrValue *ahead = add_exact(at, IR_ADD, offset, lowering_int(lowering, lane));
        add_assign(at, counted->counter, add_exact(at, IR_ADD, counter, lowering_int(lowering, lane)));
        add_assign(at, d->number, add_binary(at, IR_ADD, share->number, ahead));
        wide_loads_add_round(at, &d->wide, vectors, &sweep->round, lane);
        if (!sweep->folds || !held)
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
    add_rounds(d, &body, sweep, share, offset, add_vectors(d, &body, share, offset), &held);
    store_terms(d, &body, held);
    add_counted_loop_end(&body, loop, offset, d->hands * share->width);
}

static Share add_share_of_chunk(const Dealer *d, Cursor *at, IrValue *chunk)
{
    if (d->subteam_mask)
        add_assign(at, d->subteam_mask, d->team->warp_mask);
    return add_share(d, at, add_binary(at, IR_MUL, chunk, lowering_int(at->lowering, d->chunk)),
                     d->wide.width);
}

/* What a member holds of its next chunk during a fold: for each unrolled step, its vectors, or else its
 * terms. */
typedef struct {
    IrValue **variables;
    uint32_t count; /* for each step */
} Prefetched;

static Prefetched add_prefetched(const Dealer *d, Cursor *at)
{
    Lowering *lowering = at->lowering;
    Values models = d->wide.width > 1 ? d->wide.loads : d->accumulators->terms;
    uint32_t lanes = d->wide.width > 1 ? d->wide.width : 0;
    Prefetched next = {ARENA_ARRAY(lowering->arena, IrValue *, (size_t)d->unroll * models.count),
                       models.count};
    for (uint32_t i = 0; i < d->unroll * models.count; i++) {
        IrType type = models.items[i % models.count]->type;
        next.variables[i] = tree_variable_new(lowering, type, lanes, "prefetched");
        add_assign(at, next.variables[i], add_splat(at, ir_constant(lowering->function, type, 0), lanes));
    }
    return next;
}

static void begin_chunk(const Dealer *d, Cursor *at, const Sweep *sweep, IrValue *chunk, Prefetched next)
{
    Share share = add_share_of_chunk(d, at, chunk);
    for (uint32_t step = 0; step < d->unroll; step++) {
        IrValue *offset = lowering_int(at->lowering, (int64_t)step * d->hands * share.width);
        IrValue **values = add_vectors(d, at, &share, offset);
        if (!values) {
            add_rounds(d, at, sweep, &share, offset, NULL, NULL);
            values = d->terms;
        }
        for (uint32_t i = 0; i < next.count; i++)
            add_assign(at, next.variables[step * next.count + i], values[i]);
    }
}

static void end_chunk(const Dealer *d, Cursor *at, const Sweep *sweep, IrValue *chunk, Prefetched next)
{
    Share share = add_share_of_chunk(d, at, chunk);
    HeldTerms held = {0};
    for (uint32_t step = 0; step < d->unroll; step++) {
        IrValue *offset = lowering_int(at->lowering, (int64_t)step * d->hands * share.width);
        IrValue **values = next.variables + (size_t)step * next.count;
        if (share.width > 1)
            add_rounds(d, at, sweep, &share, offset, values, &held);
        else
            VECTOR_PUSH(at->lowering->arena, &held,
                        (RoundTerms){add_exact(at, IR_ADD, share.slot, offset), values});
    }
    fold_sync(&d->fold, at);
    store_terms(d, at, held);
    fold_sync(&d->fold, at);
}

/* Each turn folds the chunk before while the loads of its own are on their way, so there is one turn more
 * than chunks. Vectors are used only in the next turn, or NVIDIA's assembler would wait for them before the
 * fold. */
static void add_folding_turn(const Dealer *d, Cursor *at, const Sweep *sweep, IrValue *chunk, IrValue *chunks,
                             Prefetched next)
{
    Lowering *lowering = at->lowering;
    IrValue *has_earlier = add_binary(at, IR_NE, chunk, lowering_int(lowering, 0));
    Cursor arm = cursor_in(at, &add_if(at, has_earlier)->body);
    end_chunk(d, &arm, sweep, add_binary(&arm, IR_SUB, chunk, lowering_int(lowering, 1)), next);
    arm = cursor_in(at, &add_if(at, add_binary(at, IR_NE, chunk, chunks))->body);
    begin_chunk(d, &arm, sweep, chunk, next);
    arm = cursor_in(at, &add_if(at, has_earlier)->body);
    fold_add(&d->fold, &arm, lowering_int(lowering, d->chunk));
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
        sweep_agree_on_failure(d, at);
    add_jump_if(at, d->failed, STATEMENT_EXIT, scope);
}

void sweep_add(Dealer *d, Cursor *at, const Sweep *sweep)
{
    Lowering *lowering = at->lowering;
    const Team *team = d->team;
    IrValue *zero = lowering_int(lowering, 0);
    IrValue *size = lowering_int(lowering, d->chunk);
    Statement *scope = add_new(at, STATEMENT_SCOPE);
    Cursor inside = cursor_in(at, &scope->body);
    IrValue *chunks = add_binary(&inside, IR_UNSIGNED_DIV, d->rounds, size);
    IrValue *chunk = tree_variable_new(lowering, IR_INT, 0, "chunk");
    Prefetched next = sweep->folds ? add_prefetched(d, &inside) : (Prefetched){0};
    IrValue *turns = add_exact(&inside, IR_ADD, chunks, lowering_int(lowering, sweep->folds));
    Cursor body;
    Statement *loop = add_counted_loop(&inside, &body, chunk, team->part ? team->part : zero, turns);
    loop->unroll = !lowering->request->target.runs_groups_as_loops;
    if (sweep->folds) {
        add_folding_turn(d, &body, sweep, chunk, chunks, next);
    } else {
        Share share = add_share_of_chunk(d, &body, chunk);
        add_loop_of_rounds(d, &body, sweep, &share, size, d->unroll);
    }
    leave_after_failure(d, &body, sweep, scope);
    add_assign(&body, chunk,
               add_binary(&body, IR_ADD, chunk, team->part ? team->part_count : lowering_int(lowering, 1)))
        ->target = loop;
    add_jump(&body, STATEMENT_CONTINUE, loop);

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
