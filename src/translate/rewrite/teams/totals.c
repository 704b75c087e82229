/* A sum starts from its identity in each member, and gets its first value at the end. A least or best value
 * can start from its first value everywhere. */
#include "translate/rewrite/teams/totals.h"

static bool counts_each_once(const Accumulator *accumulator)
{
    return accumulator->kind == ACCUMULATOR_REDUCTION &&
           (accumulator->op == IR_ADD || accumulator->op == IR_MUL || accumulator->op == IR_XOR);
}

static IrValue *identity_of(IrFunction *function, const Accumulator *accumulator)
{
    IrType type = accumulator->variable->type;
    bool is_product = accumulator->op == IR_MUL;
    return ir_is_real(type) ? ir_real(function, type, is_product ? 1 : -0.0)
                            : ir_constant(function, type, is_product);
}

static void add_reduction(Cursor *at, const Accumulator *accumulator, IrValue *other)
{
    IrValue *total = add_binary(at, accumulator->op, accumulator->variable, other);
    total->is_fast = accumulator->is_fast;
    add_assign(at, accumulator->variable, total);
}

Totals totals_begin(const Team *team, Cursor *at, const Accumulators *accumulators)
{
    Lowering *lowering = team->lowering;
    Totals totals = {team, accumulators, ARENA_ARRAY(lowering->arena, IrValue *, accumulators->list.count),
                     .best_rounds = ARENA_ARRAY(lowering->arena, IrValue *, accumulators->list.count)};
    for (uint32_t i = 0; i < accumulators->list.count; i++) {
        const Accumulator *accumulator = &accumulators->list.items[i];
        if (accumulator->kind != ACCUMULATOR_ORDERED)
            VECTOR_PUSH(lowering->arena, &totals.partial, accumulator->variable);
        if (counts_each_once(accumulator)) {
            totals.initial[i] = add_unary(at, IR_COPY, accumulator->variable);
            add_assign(at, accumulator->variable, identity_of(lowering->function, accumulator));
        } else if (accumulator->kind == ACCUMULATOR_BEST) {
            totals.best_rounds[i] = tree_variable_new(lowering, IR_INT, 0, "bestRound");
            add_assign(at, totals.best_rounds[i], lowering_int(lowering, 0));
            VECTOR_PUSH(lowering->arena, &totals.partial, totals.best_rounds[i]);
        }
    }
    return totals;
}

/* Ranks are unsigned and count from 1, since the first value comes before every round. */
void totals_note_round(const Totals *totals, Cursor *at, IrValue *round)
{
    for (uint32_t i = 0; i < totals->accumulators->list.count; i++) {
        const Accumulator *best = &totals->accumulators->list.items[i];
        IrValue *kept = totals->best_rounds[i];
        if (!kept)
            continue;
        IrValue *rank = add_binary(at, IR_ADD, round, lowering_int(at->lowering, 1));
        add_assign(
            at, kept,
            add_select(at, best->comparison, best->takes_if ? rank : kept, best->takes_if ? kept : rank));
    }
}

static IrValue *other_of(const Totals *totals, IrValue *const *others, const IrValue *variable)
{
    uint32_t i = 0;
    while (totals->partial.items[i] != variable)
        i++;
    return others[i];
}

/* Under < and >, the earliest of equal values wins. Under <= and >=, the latest does. */
static void merge_best(const Totals *totals, Cursor *at, uint32_t index, IrValue *const *others)
{
    const Accumulator *list = totals->accumulators->list.items;
    IrOp op = list[index].op;
    IrValue *rival = other_of(totals, others, list[index].variable);
    IrValue *rank = totals->best_rounds[index];
    IrValue *rival_rank = other_of(totals, others, rank);
    IrValue *is_better =
        add_binary(at, op == IR_LT || op == IR_LE ? IR_LT : IR_GT, rival, list[index].variable);
    IrValue *wins_tie = op == IR_LT || op == IR_GT ? add_binary(at, IR_BELOW, rival_rank, rank)
                                                   : add_binary(at, IR_BELOW, rank, rival_rank);
    IrValue *is_tie = add_binary(at, IR_EQ, rival, list[index].variable);
    IrValue *wins = add_binary(at, IR_OR, is_better, add_binary(at, IR_AND, is_tie, wins_tie));
    add_assign(at, rank, add_select(at, wins, rival_rank, rank));
    for (uint32_t i = 0; i < totals->accumulators->list.count; i++)
        if ((list[i].kind == ACCUMULATOR_BEST || list[i].kind == ACCUMULATOR_COMPANION) &&
            list[i].best == index)
            add_assign(at, list[i].variable,
                       add_select(at, wins, other_of(totals, others, list[i].variable), list[i].variable));
}

static void merge(Cursor *at, const void *data, IrValue *const *others)
{
    const Totals *totals = data;
    for (uint32_t i = 0; i < totals->accumulators->list.count; i++) {
        const Accumulator *accumulator = &totals->accumulators->list.items[i];
        if (accumulator->kind == ACCUMULATOR_REDUCTION)
            add_reduction(at, accumulator, other_of(totals, others, accumulator->variable));
        else if (accumulator->kind == ACCUMULATOR_BEST)
            merge_best(totals, at, i, others);
    }
}

void totals_combine(const Totals *totals, Cursor *at, uint32_t alike)
{
    team_combine(totals->team, at, &(Merge){totals->partial, merge, totals}, alike);
}

/* The scratch memory holds a long for each value, team and part, in that order. */
static IrValue *add_scratch_position(const Team *team, Cursor *at, uint32_t value, IrValue *part)
{
    Lowering *lowering = team->lowering;
    IrValue *position = lowering_int(lowering, value);
    for (uint32_t d = 2; d-- > 0;)
        position =
            add_exact(at, IR_ADD,
                      add_exact(at, IR_MUL, position, ir_leaf(lowering->function, IR_GROUP_COUNT, IR_INT, d)),
                      ir_leaf(lowering->function, IR_GROUP_ID, IR_INT, d));
    position = add_exact(at, IR_ADD, add_exact(at, IR_MUL, position, lowering_int(lowering, team->count)),
                         team->index);
    return add_exact(at, IR_ADD, add_exact(at, IR_MUL, position, team->part_count), part);
}

void totals_store_part(const Totals *totals, Cursor *at, uint32_t first)
{
    const Team *team = totals->team;
    Cursor arm = cursor_in(
        at, &add_if(at, add_binary(at, IR_EQ, team->member, lowering_int(team->lowering, 0)))->body);
    for (uint32_t i = 0; i < totals->partial.count; i++)
        add_store(&arm, team->lowering->scratch, add_scratch_position(team, &arm, first + i, team->part),
                  add_convert(&arm, IR_LONG, team_add_bits(&arm, totals->partial.items[i])));
}

void totals_merge_parts(const Totals *totals, Cursor *at, uint32_t first)
{
    const Team *team = totals->team;
    Lowering *lowering = team->lowering;
    IrValue *part = tree_variable_new(lowering, IR_INT, 0, "part");
    IrValue **others = ARENA_ARRAY(lowering->arena, IrValue *, totals->partial.count);
    Cursor body;
    Statement *loop = add_counted_loop(at, &body, part, team->member, team->part_count);
    for (uint32_t i = 0; i < totals->partial.count; i++)
        others[i] = team_add_from_bits(
            &body, totals->partial.items[i]->type,
            add_load(&body, lowering->scratch, IR_LONG, add_scratch_position(team, &body, first + i, part)));
    merge(&body, totals, others);
    add_counted_loop_end(&body, loop, part, team->size);
    totals_combine(totals, at, 1);
}

void totals_end(const Totals *totals, Cursor *at)
{
    for (uint32_t i = 0; i < totals->accumulators->list.count; i++)
        if (totals->initial[i])
            add_reduction(at, &totals->accumulators->list.items[i], totals->initial[i]);
}
