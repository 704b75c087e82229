/* Matches a loop's test and counter, and works out how many rounds it has. */
#include "translate/rewrite/counted_loop.h"

#include "translate/rewrite/premises.h"
#include "translate/rewrite/sums.h"

enum { MAX_STEP = 1 << 16 };

static void note_statement(CountedLoop *parts, const Statement *statement)
{
    const IrValue *value = statement->value;
    if (statement->kind == STATEMENT_ASSIGN)
        bitset_add(parts->made, statement->variable->id);
    parts->may_fault |= statement->kind == STATEMENT_RETURN;
    parts->has_inner_loop |= statement->kind == STATEMENT_LOOP;
    if (statement->kind != STATEMENT_DO)
        return;
    bitset_add(parts->made, value->id);
    parts->has_effects |= ir_has_trait(value, TRAIT_EFFECT);
    if (ir_has_trait(value, TRAIT_WRITES))
        bitset_add(parts->written, value->index);
}

static bool find_parts(const Lowering *lowering, Statement *loop, bool may_break, CountedLoop *parts)
{
    Statement *test = loop->kind == STATEMENT_LOOP ? loop->body : NULL;
    while (test &&
           (test->kind <= STATEMENT_ASSIGN || (test->kind == STATEMENT_IF && tree_only_faults(test->body))))
        test = test->next;
    if (!test || test->kind != STATEMENT_IF)
        return false;
    BitSet inner = bitset_new(lowering->arena, lowering->statement_count);
    bitset_add(inner, loop->id);
    if (!may_break && tree_jumps_out(test->next, NULL, false, inner))
        return false;
    *parts =
        (CountedLoop){.loop = loop,
                      .test = test,
                      .made = bitset_new(lowering->arena, lowering->function->value_count),
                      .written = bitset_new(lowering->arena, lowering->function->signature->memories.count)};
    Statement *after = test->body;
    test->body = NULL;
    Statements all = tree_list(lowering, loop->body);
    test->body = after;
    for (uint32_t s = 0; s < all.count; s++) {
        if (all.items[s] == test)
            continue;
        VECTOR_PUSH(lowering->arena, &parts->round, all.items[s]);
        note_statement(parts, all.items[s]);
        if (all.items[s]->kind == STATEMENT_CONTINUE && all.items[s]->target == loop)
            parts->back_edge = all.items[s];
    }
    /* A closed loop has one back edge, so the arm cannot have another. */
    return parts->back_edge != NULL;
}

bool counted_loop_find_parts(const Lowering *lowering, Statement *loop, CountedLoop *parts)
{
    return find_parts(lowering, loop, false, parts);
}

static int64_t step_of(const Carried *carried)
{
    const IrValue *next = carried->next;
    bool steps = next->type == IR_INT && (next->op == IR_ADD || next->op == IR_SUB) &&
                 next->args[0] == carried->variable && next->args[1]->op == IR_CONSTANT;
    int64_t step = steps ? next->args[1]->bits : 0;
    return step < -MAX_STEP || step > MAX_STEP ? 0 : next->op == IR_SUB ? -step : step;
}

/* Whether the loop goes on while the variable has not passed a bound. */
static bool match_counter(CountedLoop *counted, const Carried *carried)
{
    const IrValue *test = counted->test->value;
    bool stays_if = test->op == IR_NOT;
    test = stays_if ? test->args[0] : test;
    int64_t step = step_of(carried);
    if (!step || IR_OPS[test->op].rule != RULE_COMPARE)
        return false;
    bool is_left = test->args[0] == carried->variable;
    IrOp op = stays_if ? test->op : ir_opposite(test);
    bool is_less = op == IR_LT || op == IR_LE;
    if (test->args[!is_left] != carried->variable || (!is_less && op != IR_GT && op != IR_GE) ||
        (is_less == is_left) != (step > 0) || counted_loop_makes(counted, test->args[is_left]))
        return false;
    /* A longer step could wrap past a bound at the end of the ints, unless a premise rules that out. */
    if (step != 1 && step != -1 && !carried->next->never_wraps &&
        !premise_is_launch_term(test->args[is_left]))
        return false;
    counted->counter = carried->variable;
    counted->bound = test->args[is_left];
    counted->step = step;
    counted->is_inclusive = op == IR_LE || op == IR_GE;
    return true;
}

static bool find_counter(const Lowering *lowering, CountedLoop *counted)
{
    for (uint32_t s = 0; s < counted->round.count; s++) {
        const Statement *statement = counted->round.items[s];
        if (statement->kind != STATEMENT_ASSIGN || statement->target != counted->loop)
            continue;
        Carried carried = {statement->variable, statement->value};
        if (counted->counter || !match_counter(counted, &carried))
            VECTOR_PUSH(lowering->arena, &counted->carried, carried);
    }
    return counted->counter != NULL;
}

bool counted_loop_match(const Lowering *lowering, Statement *loop, CountedLoop *counted)
{
    if (!counted_loop_find_parts(lowering, loop, counted))
        return false;
    for (const Statement *statement = loop->body; statement != counted->test; statement = statement->next)
        if (statement->kind == STATEMENT_IF ||
            (statement->kind == STATEMENT_DO && !ir_can_speculate(statement->value)))
            return false;
    return find_counter(lowering, counted);
}

bool counted_loop_find_bound(const Lowering *lowering, Statement *loop, CountedLoop *counted)
{
    return find_parts(lowering, loop, true, counted) && find_counter(lowering, counted);
}

static int64_t stride_of(const CountedLoop *counted)
{
    return counted->step < 0 ? -counted->step : counted->step;
}

bool counted_loop_may_miss_bound(const CountedLoop *counted)
{
    if (counted->bound->op == IR_CONSTANT) {
        int64_t room =
            counted->step > 0 ? INT32_MAX - counted->bound->bits : counted->bound->bits - INT32_MIN;
        return room < stride_of(counted) - !counted->is_inclusive;
    }
    return counted->is_inclusive || stride_of(counted) > 1;
}

void counted_loop_assume_reachable(Lowering *lowering, const IrValue *bound)
{
    premise_add(lowering, PREMISE_NEAR_ZERO, INT32_MAX - MAX_STEP, bound);
}

bool counted_loop_always_does(const CountedLoop *counted, const IrValue *operation)
{
    for (const Statement *statement = counted->test->next; statement; statement = statement->next)
        if (statement->kind == STATEMENT_DO && statement->value == operation)
            return true;
    return false;
}

IrValue *counted_loop_add_again(Cursor *at, const CountedLoop *counted, IrValue **twins, IrValue *value)
{
    if (twins[value->id] || !counted_loop_makes(counted, value))
        return twins[value->id] ? twins[value->id] : value;
    for (uint32_t i = 0; i < value->arg_count; i++)
        counted_loop_add_again(at, counted, twins, value->args[i]);
    return add_twin(at, twins, value);
}

Statement *counted_loop_start(Statements all, const IrValue *variable)
{
    uint32_t s = 0;
    while (all.items[s]->variable != variable)
        s++;
    return all.items[s];
}

IrValue *counted_loop_distance(Lowering *lowering, Statements all, const CountedLoop *counted)
{
    Sum sum = {0};
    int64_t sign = counted->step > 0 ? 1 : -1;
    sum_add(&sum, sign, counted->bound);
    sum_add(&sum, -sign, counted_loop_start(all, counted->counter)->value);
    IrValue *distance = lowering_int(lowering, counted->is_inclusive);
    for (const Summand *summand = sum.summands; summand < sum.summands + sum.count; summand++) {
        IrValue *product = lowering_int(lowering, summand->times);
        IrValue *factors[] = {summand->left, summand->right};
        for (uint32_t i = 0; summand->times && i < COUNT_OF(factors); i++) {
            if (factors[i] && !premise_is_launch_term(factors[i]))
                return NULL;
            if (factors[i])
                product = expression_binary(lowering, IR_MUL, product, factors[i]);
        }
        bool is_constant = distance->op == IR_CONSTANT && product->op == IR_CONSTANT;
        distance = is_constant ? lowering_int(lowering, (int32_t)(distance->bits + product->bits))
                               : expression_binary(lowering, IR_ADD, distance, product);
    }
    return sum.is_too_long ? NULL : distance;
}

int64_t counted_loop_sample_rounds(const Lowering *lowering, const CountedLoop *counted,
                                   const IrValue *distance)
{
    const LaunchFacts *sample = lowering->request->sample;
    return distance && sample ? divide_up(larger(premise_term_value(distance, sample), 0), stride_of(counted))
                              : -1;
}

void counted_loop_assume_rounds(Lowering *lowering, const CountedLoop *counted, const IrValue *distance,
                                uint32_t rounds)
{
    premise_add(lowering, PREMISE_AT_LEAST,
                (uint32_t)smaller((rounds - 1) * stride_of(counted) + 1, INT32_MAX), distance);
}

static IrValue *comparison_with_bound(Lowering *lowering, const CountedLoop *counted, IrValue *start)
{
    return expression_binary(lowering, counted->is_inclusive ? IR_LE : IR_LT,
                             counted->step > 0 ? start : counted->bound,
                             counted->step > 0 ? counted->bound : start);
}

void counted_loop_assume_a_round(Lowering *lowering, const CountedLoop *counted, IrValue *start)
{
    premise_add(lowering, PREMISE_NONZERO, 0, comparison_with_bound(lowering, counted, start));
}

IrValue *counted_loop_add_has_rounds(Cursor *at, const CountedLoop *counted, IrValue *start)
{
    return add_value(at, comparison_with_bound(at->lowering, counted, start));
}

IrValue *counted_loop_add_rounds(Cursor *at, const CountedLoop *counted)
{
    Lowering *lowering = at->lowering;
    IrValue *low = counted->step > 0 ? counted->counter : counted->bound;
    IrValue *high = counted->step > 0 ? counted->bound : counted->counter;
    IrValue *rounds = add_binary(at, IR_SUB, high, low);
    if (stride_of(counted) > 1) {
        if (premise_is_launch_term(counted->bound))
            counted_loop_assume_reachable(lowering, counted->bound);
        rounds = add_binary(at, IR_SUB, rounds, lowering_int(lowering, !counted->is_inclusive));
        rounds = add_binary(at, IR_UNSIGNED_DIV, rounds, lowering_int(lowering, stride_of(counted)));
    }
    if (stride_of(counted) > 1 || counted->is_inclusive)
        rounds = add_binary(at, IR_ADD, rounds, lowering_int(lowering, 1));
    rounds = add_select(at, counted_loop_add_has_rounds(at, counted, counted->counter), rounds,
                        lowering_int(lowering, 0));
    rounds->name = "rounds";
    return rounds;
}
