/* Brings loops into the form in which teams and products look for them, from the inside out:
 *
 *   - what is the same in each round moves in front of the loop, such as `start[v + 1]` in its test;
 *   - a second variable that steps along, as in `a[k++]`, is computed from the counter;
 *   - an element that each round updates, as in `y[i] += ...`, stays in a variable until the loop ends;
 *   - so does the element at the best index so far, as in `if (a[j] > a[best]) best = j`. */
#include "translate/rewrite/counted_loop.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"

static bool is_invariant(const CountedLoop *counted, const IrValue *value)
{
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (counted_loop_makes(counted, value->args[i]))
            return false;
    return !ir_has_trait(value, TRAIT_EFFECT) &&
           !(ir_is_access(value) && bitset_has(counted->written, value->index));
}

/* Whether a check fails in the first round if it ever does, and its fault needs nothing from the loop. */
static bool is_invariant_check(CountedLoop *counted, const Statement *check)
{
    for (const Statement *statement = check->body; statement->kind == STATEMENT_DO;
         statement = statement->next)
        if (is_invariant(counted, statement->value))
            bitset_remove(counted->made, statement->value->id);
        else
            return false;
    const IrValue *fault = tree_last(check->body)->value;
    for (uint32_t i = 0; i < fault->arg_count; i++)
        if (counted_loop_makes(counted, fault->args[i]))
            return false;
    return !counted_loop_makes(counted, check->value);
}

/* Whether a value of the loop could be used after a loop around it. The first test of that one rules this out
 * if it is its only way out. */
static bool may_outlive_outer_loop(const Lowering *lowering, const Statement *loop)
{
    Statements all = tree_list(lowering, lowering->body);
    CountedLoop parts;
    for (uint32_t s = 0; all.items[s] != loop; s++)
        if (all.items[s]->kind == STATEMENT_LOOP && tree_place_of(&all.items[s]->body, loop) &&
            !counted_loop_find_parts(lowering, all.items[s], &parts))
            return true;
    return false;
}

/* Whether all the items that reach the loop are known to have the same rounds. */
static bool has_same_rounds(const Lowering *lowering, Statement *loop)
{
    CountedLoop counted;
    return counted_loop_find_bound(lowering, loop, &counted) && premise_is_launch_term(counted.bound) &&
           premise_is_launch_term(
               counted_loop_start(tree_list(lowering, lowering->body), counted.counter)->value);
}

/* The header runs at least once, so loads and checks may leave it, up to the first check that must stay. */
static void hoist(Cursor *before, CountedLoop *counted)
{
    bool is_certain = true;
    Values speculated = {0};
    bool keeps_variables = may_outlive_outer_loop(before->lowering, counted->loop);
    for (Statement **place = &counted->loop->body, *statement; (statement = *place);) {
        bool moves = false;
        if (statement->kind == STATEMENT_DO) {
            moves =
                is_invariant(counted, statement->value) && (is_certain || ir_can_speculate(statement->value));
            if (moves && !is_certain && statement->value->never_wraps)
                VECTOR_PUSH(before->lowering->arena, &speculated, statement->value);
            is_certain &= !ir_has_trait(statement->value, TRAIT_EFFECT);
        } else if (statement->kind == STATEMENT_ASSIGN) {
            /* It was to carry a value out of the loop, which has now left by itself. */
            if (!keeps_variables && !statement->target && !is_variable(statement->value) &&
                !counted_loop_makes(counted, statement->value)) {
                statement->variable->replacement = statement->value;
                *place = statement->next;
                continue;
            }
        } else {
            moves = is_certain =
                is_certain && statement != counted->test && is_invariant_check(counted, statement);
        }
        if (!moves) {
            place = &statement->next;
            continue;
        }
        if (statement->kind == STATEMENT_DO)
            bitset_remove(counted->made, statement->value->id);
        *place = statement->next;
        add_statement(before, statement);
    }
    tree_apply_replacements(before->lowering);
    /* Those may wrap for an item with no round, and the other lanes take their values from the first. */
    if (speculated.count && !has_same_rounds(before->lowering, counted->loop))
        for (uint32_t i = 0; i < speculated.count; i++)
            speculated.items[i]->never_wraps = false;
}

/* What a variable holds when its loop starts. Lanes cannot read the variable itself before then. */
static IrValue *add_first_value(Lowering *lowering, Statements all, const IrValue *variable)
{
    Statement *start = counted_loop_start(all, variable);
    Cursor at = {lowering, tree_place_of(&lowering->body, start), start->source};
    return add_unary(&at, IR_COPY, start->value);
}

static bool is_assignment_to(const Statement *statement, const void *variable)
{
    return statement->variable == variable;
}

static bool derive_from_counter(Lowering *lowering, const CountedLoop *counted, Carried carried)
{
    const IrValue *next = carried.next;
    if (next->type != IR_INT || (next->op != IR_ADD && next->op != IR_SUB) ||
        next->args[0] != carried.variable || counted_loop_makes(counted, next->args[1]) ||
        (counted->step != 1 && counted->step != -1))
        return false;
    Statements all = tree_list(lowering, lowering->body);
    IrValue *first = add_first_value(lowering, all, carried.variable);
    IrValue *start = add_first_value(lowering, all, counted->counter);
    Cursor at = {lowering, &counted->loop->body, counted->loop->source};
    IrValue *done = counted->step > 0 ? add_binary(&at, IR_SUB, counted->counter, start)
                                      : add_binary(&at, IR_SUB, start, counted->counter);
    IrValue *value = add_binary(&at, next->op, first, add_binary(&at, IR_MUL, done, next->args[1]));
    value->name = carried.variable->name;
    tree_remove_if(&lowering->body, is_assignment_to, carried.variable);
    carried.variable->replacement = value;
    tree_apply_replacements(lowering);
    return true;
}

/* A loop whose elements move into variables. */
typedef struct {
    const CountedLoop *counted;
    Cursor before;
    IrValue *has_rounds; /* null if premises promise that */
} Keeper;

/* Loads an element that the first round would. With no round its position means nothing, but every buffer has
 * an element 0. */
static IrValue *add_early_load(Keeper *k, uint32_t memory, IrType type, IrValue *position)
{
    if (k->has_rounds)
        position = add_select(&k->before, k->has_rounds, position,
                              ir_constant(k->before.lowering->function, position->type, 0));
    return add_load(&k->before, memory, type, position);
}

/* Stores after the loop what the last round would, unless there is a condition and it is false. */
static void add_late_store(const Keeper *k, const Statement *original, IrValue *value, IrValue *condition)
{
    Cursor at = {k->before.lowering, &k->counted->test->body, original->source};
    Statement *scope = condition ? add_new(&at, STATEMENT_SCOPE) : NULL;
    if (scope) {
        at = cursor_in(&at, &scope->body);
        add_jump_if(&at, add_unary(&at, IR_NOT, condition), STATEMENT_EXIT, scope);
    }
    add_store(&at, original->value->index, original->value->args[0], value);
    if (scope)
        add_jump(&at, STATEMENT_EXIT, scope);
}

/* Makes a new variable of the loop. The assignment of its next value goes before those of the others. */
static void add_carried(Cursor *before, const CountedLoop *counted, IrValue *variable, IrValue *first,
                        IrValue *next)
{
    add_assign(before, variable, first)->target = counted->loop;
    uint32_t s = 0;
    while (counted->round.items[s]->target != counted->loop)
        s++;
    Cursor at = {before->lowering, tree_place_of(&counted->loop->body, counted->round.items[s]), NULL};
    add_assign(&at, variable, next)->target = counted->loop;
}

/* Whether all else that touches the store's memory in a round is an earlier load of the same element. */
static bool is_sole_update(const CountedLoop *counted, const IrValue *store)
{
    bool has_passed = false;
    for (uint32_t s = 0; s < counted->round.count; s++) {
        const IrValue *access = counted->round.items[s]->value;
        if (!is_access_to(counted->round.items[s], store->index))
            continue;
        if (has_passed || access->args[0] != store->args[0] || (access != store && access->op != IR_LOAD))
            return false;
        has_passed = access == store;
    }
    return true;
}

/* Removes a store of the same element just before the loop, as in `y[i] = 0`. Gives its value, or null. */
static IrValue *take_earlier_store(Lowering *lowering, const CountedLoop *counted, const IrValue *store)
{
    Statements all = tree_list(lowering, lowering->body);
    uint32_t s = 0;
    while (all.items[s] != counted->loop)
        s++;
    while (s-- > 0 && (all.items[s]->kind <= STATEMENT_ASSIGN || all.items[s]->kind == STATEMENT_SCOPE)) {
        IrValue *earlier = all.items[s]->value;
        if (!is_access_to(all.items[s], store->index))
            continue;
        if (earlier->op != IR_STORE || earlier->args[0] != store->args[0])
            break;
        return all.items[s]->value = expression_unary(lowering, IR_COPY, earlier->args[1]);
    }
    return NULL;
}

static bool is_loaded(const CountedLoop *counted, uint32_t memory)
{
    for (uint32_t s = 0; s < counted->round.count; s++)
        if (is_access_to(counted->round.items[s], memory) && counted->round.items[s]->value->op == IR_LOAD)
            return true;
    return false;
}

static bool keep_updated_element(Keeper *k, Statement *statement)
{
    Lowering *lowering = k->before.lowering;
    const CountedLoop *counted = k->counted;
    IrValue *store = statement->value;
    if (store->op != IR_STORE || counted_loop_makes(counted, store->args[0]) ||
        !is_sole_update(counted, store))
        return false;
    if (!counted_loop_makes(counted, store->args[1]) && !is_loaded(counted, store->index)) {
        *tree_place_of(&counted->loop->body, statement) = statement->next;
        add_late_store(k, statement, store->args[1], k->has_rounds);
        return true;
    }
    /* A variable would not be narrowed as the element is. */
    if (element_size(memory_of(lowering, store)->element) < 4)
        return false;
    IrType type = store->args[1]->type;
    IrValue *element = tree_variable_new(lowering, type, 0, "element");
    IrValue *result = tree_variable_new(lowering, type, 0, "element");
    IrValue *stored = take_earlier_store(lowering, counted, store);
    add_late_store(k, statement, result, stored ? NULL : k->has_rounds);
    statement->value = expression_unary(lowering, IR_COPY, store->args[1]);
    add_carried(&k->before, counted, element,
                stored ? stored : add_early_load(k, store->index, type, store->args[0]), statement->value);
    for (uint32_t s = 0; s < counted->round.count; s++)
        if (is_access_to(counted->round.items[s], store->index))
            expression_become_copy(counted->round.items[s]->value, element);
    add_assign(&(Cursor){lowering, &counted->loop->body, NULL}, result, element);
    return true;
}

/* The index in a position that is `index` or `base + index`, with the base from outside the loop. */
static IrValue *split_position(const CountedLoop *counted, IrValue *position, IrValue **base)
{
    bool is_left = position->op == IR_ADD && !counted_loop_makes(counted, position->args[0]);
    bool has_base = is_left || (position->op == IR_ADD && !counted_loop_makes(counted, position->args[1]));
    *base = has_base ? position->args[!is_left] : NULL;
    return has_base ? position->args[is_left] : position;
}

static IrValue *find_load_at(const CountedLoop *counted, uint32_t memory, const IrValue *base,
                             const IrValue *index)
{
    for (const Statement *statement = counted->test->next; statement; statement = statement->next) {
        IrValue *its_base = NULL;
        if (is_access_to(statement, memory) &&
            split_position(counted, statement->value->args[0], &its_base) == index && its_base == base)
            return statement->value;
    }
    return NULL;
}

static bool is_handed_on(const CountedLoop *counted, const IrValue *value)
{
    for (uint32_t c = 0; c < counted->carried.count; c++)
        if (counted->carried.items[c].next == value)
            return true;
    return false;
}

static bool keep_best_element(Keeper *k, const Statement *statement)
{
    Lowering *lowering = k->before.lowering;
    const CountedLoop *counted = k->counted;
    IrValue *load = statement->value;
    /* The element's variable changes before the others, which could not then be assigned its old value. */
    if (load->op != IR_LOAD || bitset_has(counted->written, load->index) || is_handed_on(counted, load))
        return false;
    IrValue *base = NULL;
    IrValue *best = split_position(counted, load->args[0], &base);
    for (uint32_t c = 0; c < counted->carried.count; c++) {
        const IrValue *next = counted->carried.items[c].next;
        if (counted->carried.items[c].variable != best || next->op != IR_SELECT ||
            (next->args[1] != best && next->args[2] != best))
            continue;
        uint32_t taken = next->args[2] == best ? 1 : 2;
        IrValue *rival = find_load_at(counted, load->index, base, next->args[taken]);
        if (!rival)
            return false;
        IrValue *element = tree_variable_new(lowering, load->type, 0, "best");
        IrValue *args[] = {next->args[0], element, element};
        args[taken] = rival;
        IrValue *chosen = expression_new(lowering, IR_SELECT, load->type, 3, args);
        IrValue *first = add_first_value(lowering, tree_list(lowering, lowering->body), best);
        IrValue *position = base ? add_binary(&k->before, IR_ADD, base, first) : first;
        add_carried(&k->before, counted, element, add_early_load(k, load->index, load->type, position),
                    chosen);
        Statement *assignment = counted_loop_start(tree_list(lowering, counted->loop->body), element);
        add_value(&(Cursor){lowering, tree_place_of(&counted->loop->body, assignment), NULL}, chosen);
        load->replacement = element;
        *tree_place_of(&counted->loop->body, statement) = statement->next;
        tree_apply_replacements(lowering);
        return true;
    }
    return false;
}

static Cursor cursor_before(Lowering *lowering, const Statement *loop)
{
    return (Cursor){lowering, tree_place_of(&lowering->body, loop), loop->source};
}

/* The elements are loaded before the first round, which must have no check to pass. A premise can promise
 * that round only if all items have the same start and bound. Otherwise one item's bound may wrap. */
static bool keep_element(Lowering *lowering, const CountedLoop *counted)
{
    Statements all = tree_list(lowering, lowering->body);
    IrValue *start = counted_loop_start(all, counted->counter)->value;
    bool is_promised = premise_is_launch_term(start) && premise_is_launch_term(counted->bound);
    if (!counted_loop_distance(lowering, all, counted) || counted->may_fault ||
        (!is_promised && lowering->request->is_windowed))
        return false;
    Keeper k = {counted, cursor_before(lowering, counted->loop), NULL};
    if (!is_promised)
        k.has_rounds =
            counted_loop_add_has_rounds(&k.before, counted, add_first_value(lowering, all, counted->counter));
    for (Statement *statement = counted->test->next; statement; statement = statement->next)
        if (statement->kind == STATEMENT_DO &&
            (keep_updated_element(&k, statement) || keep_best_element(&k, statement))) {
            if (is_promised)
                counted_loop_assume_a_round(lowering, counted, start);
            return true;
        }
    return false;
}

/* Makes one change, which outdates what is known of the loop. */
static bool improve(Lowering *lowering, Statement *loop)
{
    CountedLoop counted;
    if (!counted_loop_match(lowering, loop, &counted))
        return false;
    for (uint32_t c = 0; c < counted.carried.count; c++)
        if (derive_from_counter(lowering, &counted, counted.carried.items[c]))
            return true;
    return keep_element(lowering, &counted);
}

static void normalise(Lowering *lowering, Statement *loop)
{
    CountedLoop parts;
    Cursor before = cursor_before(lowering, loop);
    if (counted_loop_find_parts(lowering, loop, &parts))
        hoist(&before, &parts);
    while (improve(lowering, loop)) {
    }
}

void rewrite_normalise_loops(Lowering *lowering)
{
    Statements all = tree_list(lowering, lowering->body);
    Statements loops = {0};
    for (uint32_t s = all.count; s-- > 0;)
        if (all.items[s]->kind == STATEMENT_LOOP)
            VECTOR_PUSH(lowering->arena, &loops, all.items[s]);
    for (uint32_t i = 0; i < loops.count && loops.count <= MAX_STUDIED_LOOPS && !lowering->has_dispatch; i++)
        normalise(lowering, loops.items[i]);
}
