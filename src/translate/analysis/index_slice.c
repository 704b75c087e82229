/* Finds the values that decide indices, checks and branches, and the tests that end each loop. */
#include "translate/analysis/index_slice.h"

#include "translate/ir/blocks.h"

enum { MAX_USERS = 32, MAX_TESTS = 8, MAX_TEST_NESTING = 3, DIVISION_COST = 8, LIBRARY_COST = 16 };

static bool is_site(const IrValue *value)
{
    return value->op == IR_CHECK || value->op == IR_FAULT;
}

static BitSet find_members(Arena *arena, const IrFunction *function, ValueList *leaves)
{
    ValueList pending = {0};
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        for (const IrValue *value = function->blocks.items[i]->first; value; value = value->next) {
            if (ir_is_access(value) || value->op == IR_CHECK || value->op == IR_BRANCH)
                VECTOR_PUSH(arena, &pending, value->args[0]);
            if (value->op == IR_CLEAR || value->op == IR_RESERVE)
                VECTOR_PUSH(arena, &pending, value->args[1]);
        }
    }
    BitSet members = bitset_new(arena, function->value_count);
    while (pending.count) {
        const IrValue *value = pending.items[--pending.count];
        if (ir_is_real(value->type) || bitset_has(members, value->id))
            continue;
        bitset_add(members, value->id);
        if (ir_is_leaf(value))
            VECTOR_PUSH(arena, leaves, value);
        for (uint32_t i = 0; i < value->arg_count && !ir_is_access(value); i++)
            VECTOR_PUSH(arena, &pending, value->args[i]);
    }
    return members;
}

static double cost_of(const IrValue *value)
{
    if (ir_has_trait(value, TRAIT_INEXACT))
        return LIBRARY_COST;
    if (ir_has_trait(value, TRAIT_DIVIDES) || ir_has_trait(value, TRAIT_ATOMIC) || value->op == IR_SQRT)
        return DIVISION_COST;
    return value->op != IR_PHI && value->op != IR_JUMP && !is_site(value);
}

static void add_operation(Arena *arena, IndexSlice *slice, const IrValue *value)
{
    for (uint32_t i = 0; i < value->arg_count; i++) {
        ValueList *users = &slice->users[value->args[i]->id];
        if (value->args[i]->op != IR_CONSTANT && users->count < MAX_USERS)
            VECTOR_PUSH(arena, users, value);
    }
    const IrBlock *count_block = IR_OPS[value->op].rule == RULE_SHIFT ? value->args[1]->block : NULL;
    if (count_block && slice->cfg.loops[count_block->id])
        slice->blocks[slice->cfg.loops[count_block->id]->header->id].varies_shifts = true;
}

static void note_access(Arena *arena, const IndexSlice *slice, Table *stores, const IrValue *access)
{
    uint32_t key[] = {access->index, access->args[0]->id};
    const IrBlock *store_block = table_find(stores, key, sizeof key);
    bool follows_store = store_block && ir_dominates(&slice->cfg, store_block, access->block);
    if (access->op == IR_LOAD && follows_store)
        bitset_add(slice->sees_own_store, access->id);
    if (access->op == IR_STORE && !follows_store)
        *table_place(stores, arena, key, sizeof key) = access->block;
}

static void add_block(Arena *arena, IndexSlice *slice, BitSet members, Table *stores, const IrBlock *block)
{
    IndexSliceBlock *part = &slice->blocks[block->id];
    for (const IrValue *value = block->first; value; value = value->next) {
        part->cost += cost_of(value);
        if (ir_involves(value, IR_DOUBLE) && !ir_only_moves_bits(value))
            part->double_cost += cost_of(value);
        else if (ir_involves(value, IR_FLOAT) && !ir_only_moves_bits(value) && !value->is_fast)
            part->float_cost += cost_of(value);
        if (!bitset_has(members, value->id) && !ir_is_access(value) && !is_site(value))
            continue;
        slice->places[value->id] = ++slice->size;
        VECTOR_PUSH(arena, value->op == IR_PHI ? &part->phis : &part->steps, value);
        if (ir_is_access(value))
            note_access(arena, slice, stores, value);
        else if (value->op != IR_PHI && !is_site(value))
            add_operation(arena, slice, value);
    }
}

static void add_tests(Arena *arena, IndexSliceBlock *header, LoopTest test, int depth)
{
    const IrValue *condition = test.comparison;
    bool is_not = condition->op == IR_NOT;
    if (IR_OPS[condition->op].rule == RULE_COMPARE) {
        IrType type = condition->args[0]->type;
        if ((type == IR_INT || type == IR_LONG) && header->tests.count < MAX_TESTS)
            VECTOR_PUSH(arena, &header->tests, test);
    } else if (depth < MAX_TEST_NESTING && (is_not || condition->op == (test.truth ? IR_AND : IR_OR))) {
        for (uint32_t i = 0; i < condition->arg_count; i++)
            add_tests(arena, header,
                      (LoopTest){condition->args[i], test.truth != is_not, test.block, test.next}, depth + 1);
    }
}

static void find_tests(Arena *arena, const IndexSlice *slice, const IrBlock *block)
{
    const IrLoop *loop = slice->cfg.loops[block->id];
    if (!loop || block->last->op != IR_BRANCH)
        return;
    bool truth = ir_loop_contains(loop, block->successors[0]);
    if (truth != ir_loop_contains(loop, block->successors[1]) &&
        ir_is_in_every_iteration(&slice->cfg, loop, block))
        add_tests(arena, &slice->blocks[loop->header->id],
                  (LoopTest){block->last->args[0], truth, block, block->successors[!truth]}, 0);
}

IndexSlice index_slice_new(Arena *arena, const IrFunction *function)
{
    IndexSlice slice = {.function = function,
                        .cfg = ir_cfg(arena, function),
                        .blocks = ARENA_ARRAY(arena, IndexSliceBlock, function->blocks.count),
                        .places = ARENA_ARRAY(arena, uint32_t, function->value_count),
                        .users = ARENA_ARRAY(arena, ValueList, function->value_count),
                        .sees_own_store = bitset_new(arena, function->value_count)};
    slice.order = ir_dominator_order(arena, function, &slice.cfg);
    BitSet members = find_members(arena, function, &slice.leaves);
    Table stores = {0};
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        add_block(arena, &slice, members, &stores, slice.order[i]);
        find_tests(arena, &slice, slice.order[i]);
    }
    return slice;
}
