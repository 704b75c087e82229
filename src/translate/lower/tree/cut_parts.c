/* Chooses the parts of a large kernel, since the time that LLVM takes to optimise a function grows much
 * faster than its size. It needs a final tree, in which a jump can leave a run of statements in only three
 * ways.
 *
 * Sequences are cut from the innermost outwards, so a small loop is never torn apart. The cuts follow the
 * Java calls and lines, so that the copies of a method are cut alike and link_parts.c can join them. */
#include "translate/lower/tree/parts.h"
#include "translate/lower/tree/passes.h"

/* Weights count statements and operations. A branch costs the optimiser more than either, and so does a
 * routine, which is inlined in a kernel that stays whole. */
enum { BRANCH_WEIGHT = 4, CALL_WEIGHT = 4, ROUTINE_WEIGHT = 40 };
/* The least weights, as fractions of the most: of any part, of a call that is cut from its neighbours, and of
 * a run that ends at a round line. */
enum { LEAST_PART = 32, LEAST_CALL = 16, LEAST_RUN = 4 };
enum { ROUND_LINE = 16 };

/* A statement with the declarations before it. */
typedef struct {
    Statement *first;
    uint32_t weight_before; /* in its sequence, without what has gone into parts */
    uint32_t shared_calls;  /* the Java calls that both it and the one before are inside */
    bool starts_round_line;
    bool must_stay; /* in the kernel's own function */
} Unit;

typedef struct {
    Lowering *lowering;
    uint32_t most; /* the weight of a part, unless one statement has more */
} Cutter;

static uint32_t weigh_operations(const IrValue *value)
{
    if (!value || is_variable(value) || ir_is_leaf(value))
        return 0;
    uint32_t count = is_routine_call(value) ? ROUTINE_WEIGHT : 1;
    for (uint32_t i = 0; i < value->arg_count; i++)
        count += weigh_operations(value->args[i]);
    return count;
}

static uint32_t own_weight(const Statement *statement)
{
    if (statement->kind == STATEMENT_DECLARE)
        return 0;
    return (statement->body ? BRANCH_WEIGHT : 1) + weigh_operations(statement->value);
}

/* Drivers inline any function that knows of its work-item or its group. */
static bool sees_work_item(const IrValue *value)
{
    if (!value || is_variable(value))
        return false;
    if (ir_is_leaf(value))
        return value->op != IR_CONSTANT && value->op != IR_ARGUMENT;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (sees_work_item(value->args[i]))
            return true;
    return value->op == IR_BARRIER || value->op == IR_WARP_BARRIER || value->op == IR_SHUFFLE;
}

static uint32_t count_calls(const SourcePoint *point)
{
    uint32_t count = 0;
    for (; point->caller; point = point->caller)
        count++;
    return count;
}

static uint32_t count_shared_calls(const SourcePoint *one, const SourcePoint *other)
{
    uint32_t count = count_calls(one);
    for (uint32_t others = count_calls(other); others > count; others--)
        other = other->caller;
    for (uint32_t others = count_calls(other); count > others; count--)
        one = one->caller;
    for (; one->caller != other->caller; count--) {
        one = one->caller;
        other = other->caller;
    }
    return count;
}

static uint32_t weight_of(const Unit *first, const Unit *end)
{
    return end->weight_before - first->weight_before;
}

/* This and the functions below return the weight that is left in place. A light run is not worth a call. */
static uint32_t add_part(const Cutter *c, const Unit *first, const Unit *end, uint32_t weight)
{
    if (weight <= c->most / LEAST_PART + CALL_WEIGHT)
        return weight;
    Parts *parts = c->lowering->parts;
    Part **start = &parts->starts[first->first->id];
    Part *part = ARENA_NEW(c->lowering->arena, Part);
    *part = (Part){parts->all.count + 1, first->first, end->first, .inner = *start, .model = part};
    VECTOR_PUSH(c->lowering->arena, &parts->all, part);
    *start = part;
    return CALL_WEIGHT;
}

/* Takes the pieces between the outermost calls. Heavy ones are cut in their turn, and light ones gathered. */
static uint32_t cut(const Cutter *c, const Unit *first, const Unit *end)
{
    if (weight_of(first, end) <= c->most || first + 1 == end)
        return add_part(c, first, end, weight_of(first, end));
    uint32_t depth = UINT32_MAX;
    for (const Unit *unit = first + 1; unit < end; unit++)
        depth = unit->shared_calls < depth ? unit->shared_calls : depth;
    uint32_t left = 0;
    const Unit *run = first;
    for (const Unit *piece = first, *next; piece < end; piece = next) {
        for (next = piece + 1; next < end && next->shared_calls > depth;)
            next++;
        bool is_heavy = weight_of(piece, next) > c->most / LEAST_CALL + 2 * CALL_WEIGHT;
        if (is_heavy || weight_of(run, next) > c->most ||
            (piece->starts_round_line && weight_of(run, piece) > c->most / LEAST_RUN)) {
            left += add_part(c, run, piece, weight_of(run, piece));
            run = is_heavy ? next : piece;
        }
        left += is_heavy ? cut(c, piece, next) : 0;
    }
    left += add_part(c, run, end, weight_of(run, end));
    return left > c->most ? add_part(c, first, end, left) : left;
}

/* Leaves as little as it can in the kernel's own function. A driver compiles that several times over, and may
 * keep its variables for every item of a group. */
static uint32_t cut_around_staying(const Cutter *c, const Unit *first, const Unit *end)
{
    uint32_t left = 0;
    for (const Unit *unit = first; unit <= end; unit++)
        if (unit == end || unit->must_stay) {
            left += add_part(c, first, unit, cut(c, first, unit));
            first = unit + 1;
        }
    return left;
}

/* A loop's header is too light to be cut. */
static uint32_t divide(const Cutter *c, Statement *first, bool *has_staying)
{
    if (!first)
        return 0;
    uint32_t count = 1;
    for (const Statement *statement = first; statement; statement = statement->next)
        count++;
    Unit *units = ARENA_ARRAY(c->lowering->arena, Unit, count);
    Unit *unit = units;
    const SourcePoint *latest = NULL;
    bool stays = false;
    unit->first = first;
    for (Statement *statement = first; statement; statement = statement->next) {
        if (statement->kind == STATEMENT_DECLARE && statement->next)
            continue;
        const SourcePoint *source = statement->source ? statement->source : latest;
        unit->shared_calls = latest ? count_shared_calls(latest, source) : 0;
        unit->starts_round_line = latest && source->line != latest->line && source->line % ROUND_LINE == 0;
        unit->must_stay =
            sees_work_item(statement->value) || (statement->start && sees_work_item(statement->start->value));
        uint32_t weight = own_weight(statement) + divide(c, statement->body, &unit->must_stay);
        if (statement->kind == STATEMENT_IF)
            weight += divide(c, statement->other, &unit->must_stay);
        stays |= unit->must_stay;
        unit[1] = (Unit){.first = statement->next, .weight_before = unit->weight_before + weight};
        unit++;
        latest = source;
    }
    *has_staying |= stays;
    if (stays || first == c->lowering->body)
        return cut_around_staying(c, units, unit);
    return unit->weight_before > c->most ? cut(c, units, unit) : unit->weight_before;
}

void lower_cut_parts(Lowering *lowering)
{
    Statements all = tree_list(lowering, lowering->body);
    uint32_t weight = 0;
    for (uint32_t i = 0; i < all.count; i++)
        weight += own_weight(all.items[i]);
    if (weight <= lowering->request->part_weights.whole)
        return;
    lowering->parts = ARENA_NEW(lowering->arena, Parts);
    lowering->parts->starts = ARENA_ARRAY(lowering->arena, Part *, lowering->statement_count);
    divide(&(Cutter){lowering, lowering->request->part_weights.part}, lowering->body, &(bool){false});
}
