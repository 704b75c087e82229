/* Marks each value of a round with the carried variables that it depends on, and sees how each is used. */
#include "translate/rewrite/teams/accumulators.h"

#include "translate/ir/blocks.h"

enum { MAX_CARRIED = 32, MAX_TERMS = 6, MAX_FOLD_OPERATIONS = 24 };

typedef struct {
    const Lowering *lowering;
    const CountedLoop *counted;
    Statements uses;   /* the round, less the assignments that leave it */
    uint32_t *depends; /* by value id, a bit for each carried variable */
    BitSet folded;
    Accumulators *result;
} Classifier;

static uint32_t depends_of_operands(const Classifier *c, const Statement *statement)
{
    uint32_t bits = 0;
    if (statement->kind == STATEMENT_DO)
        for (uint32_t i = 0; i < statement->value->arg_count; i++)
            bits |= c->depends[statement->value->args[i]->id];
    else if (statement->kind == STATEMENT_ASSIGN || statement->kind == STATEMENT_IF)
        bits = c->depends[statement->value->id];
    return bits;
}

/* Returns false if something that must not wait for earlier rounds depends on them. */
static bool find_dependences(Classifier *c)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t s = 0; s < c->uses.count; s++) {
            const Statement *statement = c->uses.items[s];
            uint32_t bits = depends_of_operands(c, statement);
            if (!bits)
                continue;
            if (statement->kind == STATEMENT_IF ||
                (statement->kind == STATEMENT_DO && !ir_can_speculate(statement->value)))
                return false;
            uint32_t *known = &c->depends[result_of(statement)->id];
            changed |= (bits & ~*known) != 0;
            *known |= bits;
        }
    }
    return true;
}

/* The operation by which a value adds something to its one accumulating operand, or 0. */
static IrOp reducing_op(const Classifier *c, const IrValue *value)
{
    uint32_t operands = 0;
    for (uint32_t i = 0; i < value->arg_count; i++)
        operands |= (c->depends[value->args[i]->id] != 0) << i;
    bool may_reorder = !ir_is_real(value->type) || value->is_fast;
    switch (value->op) {
    case IR_FMA: return may_reorder && operands == 4 ? IR_ADD : 0;
    case IR_SUB: return may_reorder && operands == 1 ? IR_ADD : 0;
    case IR_ADD:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR: return may_reorder && operands != 3 ? value->op : 0;
    case IR_MIN:
    case IR_MAX: return operands != 3 ? value->op : 0;
    default: return 0;
    }
}

static bool only_passes_on(const Classifier *c, const IrValue *value)
{
    IrValue *const *args = value->args;
    return value->op == IR_COPY || (value->op == IR_SELECT && !c->depends[args[0]->id] &&
                                    c->depends[args[1]->id] && c->depends[args[2]->id]);
}

static bool match_reduction(const Classifier *c, uint32_t bit, Accumulator *accumulator)
{
    IrOp op = 0;
    bool is_fast = true;
    for (uint32_t s = 0; s < c->uses.count; s++) {
        const Statement *statement = c->uses.items[s];
        const IrValue *made = result_of(statement);
        if (!made || !(c->depends[made->id] & bit))
            continue;
        if (c->depends[made->id] != bit || !depends_of_operands(c, statement))
            return false;
        if (statement->variable || only_passes_on(c, made))
            continue;
        if (!reducing_op(c, made) || (op && op != reducing_op(c, made)))
            return false;
        op = reducing_op(c, made);
        is_fast &= made->is_fast;
    }
    for (uint32_t i = 0; i < c->result->list.count; i++)
        if ((c->depends[c->result->list.items[i].next->id] & bit) != (bit & 1U << i))
            return false;
    accumulator->op = op;
    accumulator->is_fast = is_fast;
    return op != 0;
}

/* The value that a variable takes under the comparison, or null. */
static IrValue *taken_value(const Classifier *c, const Accumulator *accumulator, const IrValue *comparison,
                            bool takes_if)
{
    const IrValue *next = accumulator->next;
    if (next->op != IR_SELECT || next->args[0] != comparison ||
        next->args[1 + takes_if] != accumulator->variable)
        return NULL;
    return c->depends[next->args[2 - takes_if]->id] ? NULL : next->args[2 - takes_if];
}

/* Whether a variable keeps the better of itself and the value that it is compared with. */
static bool match_comparison(const Classifier *c, Accumulator *best, IrValue *comparison, bool takes_if)
{
    bool is_right = comparison->args[1] == best->variable;
    const IrValue *rival = comparison->args[!is_right];
    /* With a NaN, a comparison that fails is not the opposite one. */
    if (comparison->args[is_right] != best->variable || c->depends[rival->id] ||
        (!takes_if && ir_is_real(rival->type)))
        return false;
    IrOp op = takes_if ? comparison->op : ir_opposite(comparison);
    op = is_right ? op : ir_mirrored(op);
    const IrValue *next = best->next;
    bool is_extreme = !ir_is_real(next->type) && next->op == (op == IR_LT || op == IR_LE ? IR_MIN : IR_MAX) &&
                      next->args[next->args[0] == rival] == best->variable &&
                      next->args[next->args[0] != rival] == rival;
    best->op = op;
    best->comparison = comparison;
    best->takes_if = takes_if;
    return is_extreme || taken_value(c, best, comparison, takes_if) == rival;
}

/* Nothing but the comparison and the next values may depend on the best value and its companions. */
static bool match_companions(const Classifier *c, uint32_t index)
{
    Accumulator *list = c->result->list.items;
    uint32_t bits = 1U << index;
    for (uint32_t i = 0; i < c->result->list.count; i++)
        if (taken_value(c, &list[i], list[index].comparison, list[index].takes_if))
            bits |= 1U << i;
    uint32_t users = 0;
    for (uint32_t s = 0; s < c->uses.count; s++)
        users += (depends_of_operands(c, c->uses.items[s]) & bits) != 0;
    for (uint32_t i = 0; i < c->result->list.count; i++)
        if (!(bits >> i & 1) && (c->depends[list[i].next->id] & bits))
            return false;
    if (users != 1 + (uint32_t)__builtin_popcount(bits))
        return false;
    for (uint32_t i = 0; i < c->result->list.count; i++)
        if (bits >> i & 1) {
            list[i].kind = i == index ? ACCUMULATOR_BEST : ACCUMULATOR_COMPANION;
            list[i].best = index;
        }
    return true;
}

static void match_best(const Classifier *c, uint32_t index)
{
    for (uint32_t s = 0; s < c->uses.count; s++) {
        IrValue *value = c->uses.items[s]->value;
        if (c->uses.items[s]->kind != STATEMENT_DO || value->op < IR_LT || value->op > IR_GE)
            continue;
        for (int takes_if = 0; takes_if < 2; takes_if++)
            if (match_comparison(c, &c->result->list.items[index], value, takes_if) &&
                match_companions(c, index))
                return;
    }
}

static bool is_carried(const Classifier *c, const IrValue *value)
{
    for (uint32_t i = 0; i < c->result->list.count; i++)
        if (c->result->list.items[i].variable == value)
            return true;
    return false;
}

/* The fold is straight code, so it cannot pass through a variable of the round. */
static bool add_to_fold(Classifier *c, IrValue *value, uint32_t depth)
{
    if (!counted_loop_makes(c->counted, value) || bitset_has(c->folded, value->id) || is_carried(c, value))
        return true;
    bitset_add(c->folded, value->id);
    if (!c->depends[value->id]) {
        VECTOR_PUSH(c->lowering->arena, &c->result->terms, value);
        return c->result->terms.count <= MAX_TERMS;
    }
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (is_variable(value) || !depth || !add_to_fold(c, value->args[i], depth - 1))
            return false;
    VECTOR_PUSH(c->lowering->arena, &c->result->fold, value);
    return !is_variable(value) && !ir_has_trait(value, TRAIT_INEXACT) &&
           c->result->fold.count <= MAX_FOLD_OPERATIONS;
}

static Statements find_uses(const Lowering *lowering, const CountedLoop *counted)
{
    Statements uses = {0};
    bool is_in_body = false;
    for (uint32_t s = 0; s < counted->round.count; s++) {
        Statement *statement = counted->round.items[s];
        is_in_body |= statement == counted->test->next;
        if (statement->kind != STATEMENT_ASSIGN || (is_in_body && statement->target != counted->loop))
            VECTOR_PUSH(lowering->arena, &uses, statement);
    }
    return uses;
}

bool accumulators_classify(const Lowering *lowering, const CountedLoop *counted, Accumulators *accumulators)
{
    *accumulators = (Accumulators){0};
    Classifier c = {lowering,
                    counted,
                    find_uses(lowering, counted),
                    ARENA_ARRAY(lowering->arena, uint32_t, lowering->function->value_count),
                    bitset_new(lowering->arena, lowering->function->value_count),
                    accumulators};
    if (counted->carried.count > MAX_CARRIED)
        return false;
    for (uint32_t i = 0; i < counted->carried.count; i++) {
        const Carried *carried = &counted->carried.items[i];
        VECTOR_PUSH(lowering->arena, &accumulators->list,
                    (Accumulator){ACCUMULATOR_ORDERED, carried->variable, .next = carried->next});
        c.depends[carried->variable->id] = 1U << i;
    }
    if (!find_dependences(&c))
        return false;
    Accumulator *list = accumulators->list.items;
    for (uint32_t i = 0; i < accumulators->list.count; i++)
        if (match_reduction(&c, 1U << i, &list[i]))
            list[i].kind = ACCUMULATOR_REDUCTION;
    for (uint32_t i = 0; i < accumulators->list.count; i++)
        if (list[i].kind == ACCUMULATOR_ORDERED)
            match_best(&c, i);
    for (uint32_t i = 0; i < accumulators->list.count; i++) {
        accumulators->has_ordered |= list[i].kind == ACCUMULATOR_ORDERED;
        if (list[i].kind == ACCUMULATOR_ORDERED && !add_to_fold(&c, list[i].next, MAX_FOLD_OPERATIONS))
            return false;
    }
    return true;
}
