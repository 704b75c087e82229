/* Keeps floats exact on a device that flushes denormals. It runs on the raw tree, after every rewrite.
 *
 * Each operation that a denormal could affect is marked `is_guarded`, and the dialect spells it with a test
 * and a slow way. A test for each sum and product would cost several times what they do, so a *stretch* of
 * statements without effects, such as a whole nest of loops, first runs with plain ones:
 *
 *     save the variables
 *     the stretch, noting the least magnitude, other than 0, of the values that enter its sums and products
 *     if that was too small: restore the variables, and run the stretch again, guarded
 *
 * Call a float *whole* if it is a multiple of 2^-126, as all from 2^-103 up are. It is then no denormal, and
 * nor is any sum of such floats, which is whole again. So is a product of floats from 2^-40 up. Hence running
 * sums need no test, and a loaded value needs one however often it is used.
 *
 * The first run stops before a doubtful float becomes an index or a condition, so it cannot stray or hang. */
#include "translate/lower/tree/passes.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* What a value must be known to be, unless it is 0, infinite or NaN. */
typedef enum { NEED_NOTHING, NEED_WHOLE, NEED_FACTOR, NEED_COUNT } Need;
static const float LEAST_MAGNITUDES[NEED_COUNT] = {0, 0x1p-103F, 0x1p-40F};

enum { LEAST_WEIGHT = 4, MAX_VECTOR_LANES = 16, MAX_DOUBLED_STATEMENTS = 20000 };

typedef struct {
    uint32_t uses;
    uint32_t first_set; /* of a variable: the place in the text of its first assignment, from 1 */
    uint32_t stretch;   /* the one that the rest is about */
    uint32_t uses_inside;
    bool is_set_inside;
    Need need;
    IrValue *twin;    /* in the copy that is being made */
    IrValue *carrier; /* the variable that takes an operation's result out, or that saves a variable */
} Facts;

typedef struct {
    Lowering *lowering;
    Facts *facts;      /* by value id */
    uint32_t *places;  /* in the text, by statement id */
    Statement **twins; /* likewise */
    uint32_t stretch;
    Values mentioned;                                 /* in the stretch */
    IrValue *least[NEED_COUNT][MAX_VECTOR_LANES + 1]; /* variables that hold keys, by their lanes */
    Statement *first_run;                             /* its scope; null while the guarded copy is made */
    bool has_new_doubt;                               /* since the first run last had a chance to stop */
} Guard;

static const IrValue *constant_in(const IrValue *value)
{
    value = value->op == IR_VECTOR && value->arg_count == 1 ? value->args[0] : value;
    return value->op == IR_CONSTANT ? value : NULL;
}

static bool is_fit_constant(const IrValue *value, Need need)
{
    if (!constant_in(value))
        return false;
    double magnitude = fabs(ir_real_value(constant_in(value)));
    return !(magnitude > 0 && magnitude < LEAST_MAGNITUDES[need]);
}

static IrValue *add_constant(Cursor *at, int32_t number, uint32_t lanes)
{
    return add_splat(at, lowering_int(at->lowering, number), lanes);
}

/* Keys are in the order of magnitudes, except that 0 has the greatest. */
static IrValue *add_key(Cursor *at, IrValue *value)
{
    IrValue *bits = add_bitcast(at, IR_INT, value);
    return add_binary(at, IR_ADD, add_binary(at, IR_ADD, bits, bits),
                      add_constant(at, INT32_MAX, value->lanes));
}

static IrValue *add_is_below(Cursor *at, IrValue *key, float limit)
{
    uint32_t bits = (uint32_t)ir_real(at->lowering->function, IR_FLOAT, limit)->bits;
    return add_binary(at, IR_LT, key, add_constant(at, (int32_t)(2 * bits + INT32_MAX), key->lanes));
}

/* Turns a denormal into a tiny normal float of the same sign. */
static IrValue *add_lifted(Cursor *at, IrValue *value)
{
    IrValue *bits =
        add_binary(at, IR_OR, add_bitcast(at, IR_INT, value), add_constant(at, 1 << 23, value->lanes));
    IrValue *lifted = add_bitcast(at, IR_FLOAT, bits);
    return add_select(at, add_is_below(at, add_key(at, value), FLT_MIN), lifted, value);
}

/* Even `x < 1` does, since a compiler may turn `x < 1 ? x : 1` into a minimum, which flushes. */
static bool needs_guard(const IrValue *value)
{
    if (value->op == IR_CONVERT)
        return ir_is_real(value->type) && ir_is_real(value->args[0]->type);
    /* jcl's own functions allow for flushing themselves. */
    if (ir_has_trait(value, TRAIT_INEXACT))
        return value->op == IR_RSQRT;
    return !ir_only_moves_bits(value) && value->op != IR_ROUND && value->op != IR_FROM_HALF;
}

static void mark(Lowering *lowering, Statement **place)
{
    for (Statement *statement; (statement = *place); place = &statement->next) {
        mark(lowering, &statement->body);
        mark(lowering, &statement->other);
        IrValue *value = statement->value;
        if (statement->kind != STATEMENT_DO || value->is_fast || !ir_involves(value, IR_FLOAT))
            continue;
        if (value->op == IR_FLOOR || value->op == IR_CEIL || value->op == IR_RINT || value->op == IR_TO_HALF)
            value->args[0] = add_lifted(&(Cursor){lowering, place, statement->source}, value->args[0]);
        else
            value->is_guarded = needs_guard(value);
    }
}

static Need need_of_operand(const IrValue *operation, uint32_t index)
{
    return operation->op == IR_MUL || (operation->op == IR_FMA && index < 2) ? NEED_FACTOR : NEED_WHOLE;
}

/* Whether the first run does it without its guard. */
static bool is_spared(const Lowering *lowering, const IrValue *value)
{
    bool is_fused = value->op == IR_FMA && !lowering->request->target.lacks_fma;
    if (!value->is_guarded ||
        (value->op != IR_ADD && value->op != IR_SUB && value->op != IR_MUL && !is_fused))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (constant_in(value->args[i]) && !is_fit_constant(value->args[i], need_of_operand(value, i)))
            return false;
    return true;
}

/* Whether its magnitude is that of one of its operands. A vector of several is quicker to test whole. */
static bool passes_operand_on(const IrValue *value)
{
    return value->op == IR_COPY || value->op == IR_SELECT ||
           (value->op == IR_VECTOR && value->arg_count == 1) || value->op == IR_LANE || value->op == IR_NEG ||
           value->op == IR_ABS || value->op == IR_MIN || value->op == IR_MAX;
}

static Facts *facts_of(Guard *g, IrValue *value)
{
    Facts *facts = &g->facts[value->id];
    if (facts->stretch != g->stretch) {
        *facts = (Facts){.uses = facts->uses, .first_set = facts->first_set, .stretch = g->stretch};
        VECTOR_PUSH(g->lowering->arena, &g->mentioned, value);
    }
    return facts;
}

static bool require(Guard *g, IrValue *value, Need need)
{
    Facts *facts = facts_of(g, value);
    if (value->type != IR_FLOAT || facts->need >= need)
        return false;
    facts->need = need;
    return true;
}

static void find_needs(Guard *g, Statements all)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t s = all.count; s-- > 0;) {
            const Statement *statement = all.items[s];
            IrValue *value = statement->value;
            if (statement->kind == STATEMENT_ASSIGN)
                changed |= require(g, value, facts_of(g, statement->variable)->need);
            for (uint32_t i = 0; statement->kind == STATEMENT_DO && i < value->arg_count; i++)
                changed |= require(g, value->args[i],
                                   is_spared(g->lowering, value) ? need_of_operand(value, i)
                                   : passes_operand_on(value)    ? facts_of(g, value)->need
                                                                 : NEED_NOTHING);
        }
    }
}

static void survey_stretch(Guard *g, Statements all)
{
    g->stretch++;
    g->mentioned.count = 0;
    for (uint32_t s = 0; s < all.count; s++) {
        Statement *statement = all.items[s];
        uint32_t count = 0;
        IrValue **operands = tree_operands(statement, &count);
        for (uint32_t i = 0; i < count; i++)
            facts_of(g, operands[i])->uses_inside++;
        if (statement->kind == STATEMENT_DO || statement->kind == STATEMENT_ASSIGN)
            facts_of(g, result_of(statement))->is_set_inside = true;
    }
    find_needs(g, all);
}

static bool needs_test(const Guard *g, const IrValue *value, uint32_t start)
{
    const Facts *facts = &g->facts[value->id];
    if (!facts->need || is_fit_constant(value, facts->need))
        return false;
    if (is_variable(value))
        return facts->first_set < start;
    if (!facts->is_set_inside)
        return true;
    bool is_from_integer = value->op == IR_CONVERT && !ir_is_real(value->args[0]->type);
    return !passes_operand_on(value) && !is_from_integer &&
           !(is_spared(g->lowering, value) && facts->need == NEED_WHOLE);
}

static void add_test(Guard *g, Cursor *at, IrValue *value, Need need)
{
    IrValue *least = g->least[need][value->lanes];
    add_assign(at, least, add_binary(at, IR_MIN, least, add_key(at, value)));
    g->has_new_doubt = true;
}

static IrValue *add_doubt(const Guard *g, Cursor *at)
{
    IrValue *doubt = NULL;
    for (Need need = NEED_WHOLE; need < NEED_COUNT; need++)
        for (uint32_t lanes = 0; lanes <= MAX_VECTOR_LANES; lanes++) {
            if (!g->least[need][lanes])
                continue;
            IrValue *is_below = add_is_below(at, g->least[need][lanes], LEAST_MAGNITUDES[need]);
            is_below = lanes ? add_unary(at, IR_ANY, is_below) : is_below;
            doubt = doubt ? add_binary(at, IR_OR, doubt, is_below) : is_below;
        }
    return doubt ? doubt : ir_constant(g->lowering->function, IR_BOOL, false);
}

static IrValue *twin_of(const Guard *g, IrValue *value)
{
    return value && g->facts[value->id].twin ? g->facts[value->id].twin : value;
}

static IrValue *copy_operation(const Guard *g, const IrValue *operation)
{
    IrValue *copy = expression_like(g->lowering, operation, operation->args);
    copy->lanes = operation->lanes;
    copy->never_wraps = operation->never_wraps;
    copy->is_guarded = operation->is_guarded && !(g->first_run && is_spared(g->lowering, operation));
    for (uint32_t i = 0; i < copy->arg_count; i++)
        copy->args[i] = twin_of(g, copy->args[i]);
    return copy;
}

static void add_operation(Guard *g, Cursor *at, const IrValue *operation)
{
    Facts *facts = &g->facts[operation->id];
    if (g->first_run && g->has_new_doubt && operation->type != IR_FLOAT && ir_involves(operation, IR_FLOAT)) {
        add_jump_if(at, add_doubt(g, at), STATEMENT_EXIT, g->first_run);
        g->has_new_doubt = false;
    }
    facts->twin = add_value(at, copy_operation(g, operation));
    if (g->first_run && needs_test(g, operation, 0))
        add_test(g, at, facts->twin, facts->need);
    if (facts->carrier)
        add_assign(at, facts->carrier, facts->twin);
}

static void add_copy(Guard *g, Cursor *at, const Statement *first)
{
    for (const Statement *original = first; original; original = original->next) {
        at->source = original->source;
        if (original->kind == STATEMENT_DO) {
            add_operation(g, at, original->value);
            continue;
        }
        Statement *copy = g->twins[original->id] = add_new(at, original->kind);
        copy->variable = original->variable;
        copy->value =
            performs_value(original) ? copy_operation(g, original->value) : twin_of(g, original->value);
        copy->target = is_jump(original) && original->target ? g->twins[original->target->id] : NULL;
        copy->unroll = g->first_run ? original->unroll : 1;
        copy->is_vectorised = g->first_run && original->is_vectorised;
        /* Ways meet at the start of a loop and at the end of any construct. */
        bool had_new_doubt = g->has_new_doubt;
        g->has_new_doubt |= original->kind == STATEMENT_LOOP;
        Cursor inside = cursor_in(at, &copy->body);
        add_copy(g, &inside, original->body);
        g->has_new_doubt = had_new_doubt;
        inside = cursor_in(at, &copy->other);
        add_copy(g, &inside, original->other);
        g->has_new_doubt |= original->body || original->other;
    }
}

static void add_preparations(Guard *g, Cursor *at, uint32_t start)
{
    memset(g->least, 0, sizeof g->least);
    for (uint32_t i = 0; i < g->mentioned.count; i++) {
        IrValue *value = g->mentioned.items[i];
        Facts *facts = &g->facts[value->id];
        if (facts->is_set_inside &&
            (is_variable(value) ? facts->first_set < start : facts->uses > facts->uses_inside))
            facts->carrier = tree_variable_new(g->lowering, value->type, value->lanes, value->name);
        if (facts->carrier && is_variable(value))
            add_assign(at, facts->carrier, value);
        if (!needs_test(g, value, start))
            continue;
        IrValue **least = &g->least[facts->need][value->lanes];
        if (!*least) {
            *least = tree_variable_new(g->lowering, IR_INT, value->lanes, "least");
            add_assign(at, *least, lowering_int(g->lowering, INT32_MAX));
        }
        if (is_variable(value) || !facts->is_set_inside)
            add_test(g, at, value, facts->need);
    }
}

/* Replaces the statements from `*place` to `last`, and gives the place after what they have become. */
static Statement **run_twice(Guard *g, Statement **place, Statement *last)
{
    Statement *stretch = *place;
    *place = last->next;
    last->next = NULL;
    survey_stretch(g, tree_list(g->lowering, stretch));
    Cursor at = {g->lowering, place, stretch->source};
    add_preparations(g, &at, g->places[stretch->id]);

    g->first_run = add_new(&at, STATEMENT_SCOPE);
    Cursor inside = cursor_in(&at, &g->first_run->body);
    add_copy(g, &inside, stretch);
    add_jump(&inside, STATEMENT_EXIT, g->first_run);
    g->first_run = NULL;

    inside = cursor_in(&at, &add_if(&at, add_doubt(g, &at))->body);
    for (uint32_t i = 0; i < g->mentioned.count; i++)
        if (is_variable(g->mentioned.items[i]) && g->facts[g->mentioned.items[i]->id].carrier)
            add_assign(&inside, g->mentioned.items[i], g->facts[g->mentioned.items[i]->id].carrier);
    add_copy(g, &inside, stretch);

    for (uint32_t i = 0; i < g->mentioned.count; i++) {
        IrValue *value = g->mentioned.items[i];
        Facts *facts = &g->facts[value->id];
        facts->twin = NULL;
        if (is_variable(value) || !facts->carrier)
            continue;
        /* Later statements still use the original, which may have had no operand. */
        value->args = ARENA_NEW(g->lowering->arena, IrValue *);
        value->is_guarded = false;
        expression_become_copy(add_value(&at, value), facts->carrier);
    }
    return at.place;
}

/* Whether it has no effect, and is left only at its end or by a fault. */
static bool can_repeat(const Guard *g, const Statement *statement, uint32_t start)
{
    if (statement->kind == STATEMENT_DO)
        return !ir_has_trait(statement->value, TRAIT_EFFECT);
    if (is_jump(statement))
        return statement->target ? g->places[statement->target->id] >= start : statement->value != NULL;
    for (const Statement *inner = statement->body; inner; inner = inner->next)
        if (!can_repeat(g, inner, start))
            return false;
    for (const Statement *inner = statement->other; inner; inner = inner->next)
        if (!can_repeat(g, inner, start))
            return false;
    return true;
}

/* How many guards a first run would spare, up to a point. */
static uint32_t weight_of(const Guard *g, const Statement *statement)
{
    if (statement->kind == STATEMENT_DO)
        return is_spared(g->lowering, statement->value) ? (uint32_t)larger(statement->value->lanes, 1) : 0;
    uint32_t weight = 0;
    for (const Statement *inner = statement->body; inner; inner = inner->next)
        weight += weight_of(g, inner);
    for (const Statement *inner = statement->other; inner; inner = inner->next)
        weight += weight_of(g, inner);
    return weight && statement->kind == STATEMENT_LOOP ? LEAST_WEIGHT : weight;
}

static bool may_join_stretch(const Guard *g, const Statement *statement)
{
    return statement && !is_jump(statement) && can_repeat(g, statement, g->places[statement->id]);
}

static void find_stretches(Guard *g, Statement **place)
{
    while (*place) {
        Statement *last = *place;
        uint32_t weight = 0;
        if (!may_join_stretch(g, last)) {
            uint32_t earlier = g->stretch;
            find_stretches(g, &last->body);
            find_stretches(g, &last->other);
            /* Unrolling would multiply the guarded copies. */
            last->unroll = g->stretch == earlier ? last->unroll : 0;
        } else if (weight_of(g, last)) {
            for (Statement *statement = last; may_join_stretch(g, statement); statement = statement->next) {
                uint32_t more = weight_of(g, statement);
                last = more ? statement : last;
                weight += more;
            }
        }
        place = weight >= LEAST_WEIGHT ? run_twice(g, place, last) : &last->next;
    }
}

void lower_guard_floats(Lowering *lowering)
{
    mark(lowering, &lowering->body);
    Statements all = tree_list(lowering, lowering->body);
    if (all.count > MAX_DOUBLED_STATEMENTS)
        return;
    Guard g = {.lowering = lowering,
               .facts = ARENA_ARRAY(lowering->arena, Facts, lowering->function->value_count),
               .places = ARENA_ARRAY(lowering->arena, uint32_t, lowering->statement_count),
               .twins = ARENA_ARRAY(lowering->arena, Statement *, lowering->statement_count)};
    for (uint32_t s = all.count; s-- > 0;) {
        Statement *statement = all.items[s];
        g.places[statement->id] = s + 1;
        if (statement->kind == STATEMENT_ASSIGN)
            g.facts[statement->variable->id].first_set = s + 1;
        uint32_t count = 0;
        IrValue **operands = tree_operands(statement, &count);
        for (uint32_t i = 0; i < count; i++)
            g.facts[operands[i]->id].uses++;
    }
    find_stretches(&g, &lowering->body);
}
