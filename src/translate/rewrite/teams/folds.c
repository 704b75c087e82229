/* A team's leader is usually its folder. But a warp takes as long over one lane as over all, so where the
 * teams of a group run in step, the group's first work-items fold for one team each. */
#include "translate/rewrite/teams/folds.h"

#include "base/numbers.h"

/* The operations of a fold that are unrolled. Its loads run ahead of the sums only within those. */
enum { UNROLLED_OPERATIONS = 128, LEAST_UNROLL = 8, REST_UNROLL = 4 };
/* Keeps the terms of different teams in different banks, and still aligned for wide loads. */
enum { TERM_PADDING = 4 };

static bool has_value(Values values, const IrValue *value)
{
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i] == value)
            return true;
    return false;
}

static Values ordered_variables(const Fold *fold)
{
    Values ordered = {0};
    for (uint32_t i = 0; i < fold->accumulators->list.count; i++)
        if (fold->accumulators->list.items[i].kind == ACCUMULATOR_ORDERED)
            VECTOR_PUSH(fold->team->lowering->arena, &ordered, fold->accumulators->list.items[i].variable);
    return ordered;
}

static void note_input(Fold *fold, Values ordered, IrValue *value)
{
    if (value->op != IR_CONSTANT && value->op != IR_PARAMETER && !has_value(ordered, value) &&
        !has_value(fold->accumulators->terms, value) && !has_value(fold->accumulators->fold, value) &&
        !has_value(fold->inputs, value))
        VECTOR_PUSH(fold->team->lowering->arena, &fold->inputs, value);
}

static void find_inputs(Fold *fold, Values ordered)
{
    const Accumulators *accumulators = fold->accumulators;
    for (uint32_t i = 0; i < accumulators->fold.count; i++)
        for (uint32_t k = 0; k < accumulators->fold.items[i]->arg_count; k++)
            note_input(fold, ordered, accumulators->fold.items[i]->args[k]);
    for (uint32_t i = 0; i < accumulators->list.count; i++)
        if (accumulators->list.items[i].kind == ACCUMULATOR_ORDERED)
            note_input(fold, ordered, accumulators->list.items[i].next);
}

/* Passes values from each team's leader in one numbering to all of that team in the other. */
static IrValue **hand_over(const Fold *fold, Cursor *at, const Team *from, const Team *to, Values values)
{
    IrValue **received = ARENA_ARRAY(at->lowering->arena, IrValue *, values.count);
    uint32_t *arrays = ARENA_ARRAY(at->lowering->arena, uint32_t, values.count);
    fold_sync(fold, at);
    Cursor arm = cursor_in(at, &add_if(at, from->is_leader)->body);
    for (uint32_t i = 0; i < values.count; i++) {
        arrays[i] = team_add_array(from, values.items[i]->type, 1, "handed");
        team_add_store(&arm, arrays[i], from->index, values.items[i]);
    }
    fold_sync(fold, at);
    for (uint32_t i = 0; i < values.count; i++)
        received[i] = team_add_load(at, arrays[i], values.items[i]->type, to->index);
    return received;
}

static void hand_to_folders(Fold *fold, Cursor *at)
{
    Values values = ordered_variables(fold);
    uint32_t variable_count = values.count;
    find_inputs(fold, values);
    for (uint32_t i = 0; i < fold->inputs.count; i++)
        VECTOR_PUSH(at->lowering->arena, &values, fold->inputs.items[i]);
    IrValue **received = hand_over(fold, at, fold->team, &fold->folders, values);
    for (uint32_t i = 0; i < variable_count; i++)
        add_assign(at, values.items[i], received[i]);
    fold->copies = received + variable_count;
}

/* A team syncs before it stores terms, so an earlier loop's array is free by then. */
static uint32_t take_term_array(const Fold *fold, uint32_t term)
{
    const Team *team = fold->team;
    IrType type = fold->accumulators->terms.items[term]->type;
    for (uint32_t i = 0; i < team->term_arrays->count; i++) {
        uint32_t array = team->term_arrays->items[i];
        const Memory *memory = &team->lowering->function->signature->memories.items[array];
        bool fits =
            memory->element == element_of_type(type) && memory->capacity == fold->places * team->count;
        for (uint32_t earlier = 0; earlier < term; earlier++)
            fits &= fold->arrays[earlier] != array;
        if (fits)
            return array;
    }
    uint32_t array = team_add_array(team, type, fold->places, "terms");
    VECTOR_PUSH(team->lowering->arena, team->term_arrays, array);
    return array;
}

Fold fold_begin(const Team *team, Cursor *at, const Accumulators *accumulators, uint32_t chunk)
{
    Fold fold = {team, *team, accumulators, chunk + (team->count == 1 ? 0 : TERM_PADDING),
                 .arrays = ARENA_ARRAY(team->lowering->arena, uint32_t, accumulators->terms.count)};
    for (uint32_t i = 0; i < accumulators->terms.count; i++)
        fold.arrays[i] = take_term_array(&fold, i);
    if (team->is_folder && accumulators->has_ordered) {
        fold.folders.is_leader = team->is_folder;
        fold.folders.index = team->folded_team;
        hand_to_folders(&fold, at);
    }
    return fold;
}

void fold_sync(const Fold *fold, Cursor *at)
{
    if (fold->team->is_folder)
        add_barrier(at);
    else
        team_sync(fold->team, at);
}

/* A team's terms lie together, so that its folder loads several at once. */
void fold_store_terms(const Fold *fold, Cursor *at, IrValue *slot, IrValue *const *terms)
{
    IrValue *position = team_add_position(fold->team, at, fold->places, slot);
    for (uint32_t i = 0; i < fold->accumulators->terms.count; i++)
        team_add_store(at, fold->arrays[i], position, terms[i]);
}

static uint32_t choose_unroll(const Fold *fold, const IrValue *count)
{
    if (fold->team->lowering->request->target.runs_groups_as_loops)
        return 0;
    int64_t operations = power_of_two_from(larger(fold->accumulators->fold.count, 1));
    return count->op == IR_CONSTANT
               ? (uint32_t)smaller(larger(UNROLLED_OPERATIONS / operations, LEAST_UNROLL), count->bits)
               : REST_UNROLL;
}

void fold_add(const Fold *fold, Cursor *at, IrValue *count)
{
    Lowering *lowering = at->lowering;
    const Accumulators *accumulators = fold->accumulators;
    Cursor arm = cursor_in(at, &add_if(at, fold->folders.is_leader)->body);
    IrValue *slot = tree_variable_new(lowering, IR_INT, 0, "folded");
    Cursor body;
    Statement *loop = add_counted_loop(&arm, &body, slot, lowering_int(lowering, 0), count);
    loop->unroll = choose_unroll(fold, count);
    IrValue **twins = ARENA_ARRAY(lowering->arena, IrValue *, lowering->function->value_count);
    for (uint32_t i = 0; i < fold->inputs.count; i++)
        twins[fold->inputs.items[i]->id] = fold->copies[i];
    IrValue *position = team_add_position(&fold->folders, &body, fold->places, slot);
    for (uint32_t i = 0; i < accumulators->terms.count; i++)
        twins[accumulators->terms.items[i]->id] =
            team_add_load(&body, fold->arrays[i], accumulators->terms.items[i]->type, position);
    /* All variables change at once. */
    for (uint32_t i = 0; i < accumulators->list.count; i++)
        twins[accumulators->list.items[i].variable->id] =
            add_unary(&body, IR_COPY, accumulators->list.items[i].variable);
    for (uint32_t i = 0; i < accumulators->fold.count; i++)
        add_twin(&body, twins, accumulators->fold.items[i]);
    for (uint32_t i = 0; i < accumulators->list.count; i++) {
        const Accumulator *accumulator = &accumulators->list.items[i];
        if (accumulator->kind == ACCUMULATOR_ORDERED)
            add_assign(&body, accumulator->variable,
                       twins[accumulator->next->id] ? twins[accumulator->next->id] : accumulator->next);
    }
    add_counted_loop_end(&body, loop, slot, 1);
}

void fold_end(const Fold *fold, Cursor *at)
{
    Values ordered = ordered_variables(fold);
    if (!fold->team->is_folder || !ordered.count) {
        team_broadcast(fold->team, at, ordered);
        return;
    }
    IrValue **results = hand_over(fold, at, &fold->folders, fold->team, ordered);
    for (uint32_t i = 0; i < ordered.count; i++)
        add_assign(at, ordered.items[i], results[i]);
}
