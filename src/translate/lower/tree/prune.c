/* Drops from a raw tree the operations and variables that no effect and no branch depends on. */
#include "translate/lower/tree/passes.h"

typedef struct {
    Arena *arena;
    BitSet needed;
    Values pending;
} Pruner;

static void need(Pruner *pruner, IrValue *value)
{
    if (bitset_has(pruner->needed, value->id))
        return;
    bitset_add(pruner->needed, value->id);
    VECTOR_PUSH(pruner->arena, &pruner->pending, value);
}

static void sweep(Statement **place, BitSet needed)
{
    while (*place) {
        Statement *statement = *place;
        const IrValue *made = result_of(statement);
        if (made && !bitset_has(needed, made->id)) {
            *place = statement->next;
            continue;
        }
        sweep(&statement->body, needed);
        sweep(&statement->other, needed);
        place = &statement->next;
    }
}

void lower_prune(Lowering *lowering)
{
    Pruner pruner = {.arena = lowering->arena,
                     .needed = bitset_new(lowering->arena, lowering->function->value_count)};
    Values *sources = ARENA_ARRAY(lowering->arena, Values, lowering->function->value_count);
    Statements all = tree_list(lowering, lowering->body);
    for (uint32_t s = 0; s < all.count; s++) {
        const Statement *statement = all.items[s];
        if (statement->kind == STATEMENT_ASSIGN)
            VECTOR_PUSH(lowering->arena, &sources[statement->variable->id], statement->value);
        else if (statement->value &&
                 (statement->kind != STATEMENT_DO || ir_has_trait(statement->value, TRAIT_EFFECT)))
            need(&pruner, statement->value);
    }
    while (pruner.pending.count) {
        const IrValue *value = pruner.pending.items[--pruner.pending.count];
        for (uint32_t i = 0; i < sources[value->id].count; i++)
            need(&pruner, sources[value->id].items[i]);
        for (uint32_t i = 0; !is_variable(value) && i < value->arg_count; i++)
            need(&pruner, value->args[i]);
    }
    sweep(&lowering->body, pruner.needed);
}
