/* Matches the counted loops that can be tiled, and finds the loads that the whole group shares. */
#include "translate/rewrite/tiling.h"

#include "translate/ir/blocks.h"

enum { MAX_TILE_LOADS = 16 };

/* Finds `if (!(counter < bound)) exit`. */
static bool match_test(Tiling *t)
{
    t->test = t->loop->body;
    while (t->test->kind == STATEMENT_DO || t->test->kind == STATEMENT_ASSIGN)
        t->test = t->test->next;
    if (t->test->kind != STATEMENT_IF)
        return false;
    const IrValue *test = t->test->value;
    bool stays_if = test->op == IR_NOT;
    IrLess less = ir_as_less(stays_if ? test->args[0] : test, stays_if);
    if (!less.low)
        return false;
    t->counter = less.low;
    t->bound = less.high;
    return is_variable(t->counter) && t->counter->type == IR_INT;
}

/* The body must run to its end each time, and step the counter by a constant. */
static bool match_body(Lowering *lowering, Tiling *t)
{
    const Statement *last = tree_last(t->test);
    if (last->kind != STATEMENT_CONTINUE || last->target != t->loop ||
        tree_jumps_out(t->test->next, last, true, bitset_new(lowering->arena, lowering->statement_count)))
        return false;
    for (const Statement *statement = t->test->next; statement; statement = statement->next) {
        const IrValue *next = statement->value;
        if (statement->variable == t->counter && statement->target == t->loop && next->op == IR_ADD &&
            next->args[0] == t->counter && next->args[1]->op == IR_CONSTANT)
            t->step = next->args[1]->bits;
    }
    return t->step > 0 && t->step <= INT16_MAX;
}

static Origin origin_of(const Lowering *lowering, const Tiling *t, const IrValue *value)
{
    if (ir_has_trait(value, TRAIT_EFFECT) || (ir_is_access(value) && memory_of(lowering, value)->is_written))
        return FROM_ANYTHING;
    Origin origin = FIXED;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (t->origins[value->args[i]->id] > origin)
            origin = t->origins[value->args[i]->id];
    return origin;
}

/* Returns false if the part before the test could not run once for a whole tile. */
static bool find_loads(Lowering *lowering, const Uniformity *uniformity, Tiling *t)
{
    t->origins = ARENA_ARRAY(lowering->arena, Origin, lowering->function->value_count);
    Statements all = tree_list(lowering, t->loop->body);
    for (uint32_t s = 0; s < all.count; s++) {
        const IrValue *made = result_of(all.items[s]);
        if (made)
            t->origins[made->id] = FROM_ANYTHING;
    }
    t->origins[t->counter->id] = FROM_COUNTER;
    bool is_in_body = false;
    for (const Statement *statement = t->loop->body; statement; statement = statement->next) {
        IrValue *value = statement->value;
        is_in_body |= statement == t->test;
        if (statement->kind != STATEMENT_DO)
            continue;
        Origin origin = t->origins[value->id] = origin_of(lowering, t, value);
        bool is_test =
            value == t->test->value || (t->test->value->op == IR_NOT && value == t->test->value->args[0]);
        if (!is_in_body && origin != FIXED && !is_test)
            return false;
        if (value->op == IR_LOAD && origin == FROM_COUNTER && is_uniform(uniformity->values[value->id]) &&
            t->loads.count < MAX_TILE_LOADS)
            VECTOR_PUSH(lowering->arena, &t->loads, value);
    }
    return t->loads.count && t->origins[t->bound->id] == FIXED;
}

bool tiling_match(Lowering *lowering, const Uniformity *in_group, Tiling *tiling)
{
    const Divergence *divergence = &in_group->statements[tiling->loop->id];
    return tiling->loop->kind == STATEMENT_LOOP && !divergence->is_divergent && !divergence->reconverges &&
           match_test(tiling) && match_body(lowering, tiling) && find_loads(lowering, in_group, tiling);
}
