/* Widens loads and stores: one vector access where the lanes' positions are consecutive and all are on, and
 * otherwise an access for each lane that is on. */
#include "translate/rewrite/premises.h"
#include "translate/rewrite/widener.h"

enum { MAX_POSITION_DEPTH = 6 };

static bool is_nearly_consecutive(const Uniformity *uniformity, const IrValue *value, uint32_t depth)
{
    Spread spread = uniformity->values[value->id];
    if (!spread.by_lane)
        return spread.stride == 1;
    bool passes_on = value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MIN ||
                     value->op == IR_MAX || value->op == IR_SELECT || value->op == IR_CONVERT ||
                     value->op == IR_REM || value->op == IR_FLOOR_MOD;
    for (uint32_t i = 0; passes_on && depth && i < value->arg_count; i++)
        if (is_nearly_consecutive(uniformity, value->args[i], depth - 1))
            return true;
    return false;
}

bool widen_is_mostly_consecutive(const Uniformity *uniformity, const IrValue *position)
{
    return is_nearly_consecutive(uniformity, position, MAX_POSITION_DEPTH);
}

/* Whether the first lane's value is a multiple of the number of lanes. It may assume that some launch terms
 * are such multiples, and adds those to `assumed`. */
static bool is_multiple(const Widener *w, IrValue *value, uint32_t depth, Values *assumed)
{
    if (ir_is_leaf(value) || !depth)
        return ((value->op == IR_GLOBAL_ID || value->op == IR_ID_IN_GROUP) && value->index == 0) ||
               (value->op == IR_CONSTANT && value->bits % w->lanes == 0);
    if (value->op == IR_CONVERT)
        return value->args[0]->type == IR_INT && is_multiple(w, value->args[0], depth - 1, assumed);
    if (value->op == IR_ADD || value->op == IR_SUB)
        return is_multiple(w, value->args[0], depth - 1, assumed) &&
               is_multiple(w, value->args[1], depth - 1, assumed);
    for (uint32_t i = 2; value->op == IR_MUL && i-- > 0;) {
        IrValue *factor = value->args[i];
        uint32_t count = assumed->count;
        if (is_multiple(w, factor, depth - 1, assumed))
            return true;
        assumed->count = count;
        if (factor->op != IR_CONSTANT && premise_is_launch_term(factor)) {
            VECTOR_PUSH(w->lowering->arena, assumed, factor);
            return true;
        }
    }
    return false;
}

static bool make_aligned(const Widener *w, const IrValue *access)
{
    Values assumed = {0};
    /* A product's tiles are aligned whatever the launch is like. */
    bool is_tile =
        w->lowering->request->rewrites.product_depth && memory_of(w->lowering, access)->kind == MEMORY_LOCAL;
    if (!(w->lowering->request->rewrites.is_aligned || is_tile) ||
        memory_of(w->lowering, access)->kind == MEMORY_PRIVATE || spread_of(w, access->args[0]).by_lane ||
        !is_multiple(w, access->args[0], MAX_POSITION_DEPTH, &assumed))
        return false;
    for (uint32_t i = 0; i < assumed.count; i++)
        premise_add(w->lowering, PREMISE_MULTIPLE, w->lanes, assumed.items[i]);
    return true;
}

static IrValue *add_whole(const Widener *w, Cursor *at, const IrValue *access, uint32_t row)
{
    bool is_store = access->op == IR_STORE;
    IrValue *args[] = {widen_lane_of(w, at, access->args[0], row, 0), NULL};
    if (is_store)
        args[1] = widen_vector_of(w, at, access->args[1], row);
    IrValue *whole = add_like(at, access, args);
    whole->lanes = w->lanes;
    if (make_aligned(w, access))
        whole->op = is_store ? IR_STORE_ALIGNED : IR_LOAD_ALIGNED;
    return whole;
}

static IrValue *add_scattered(const Widener *w, Cursor *at, const IrValue *access, uint32_t row,
                              IrValue *mask)
{
    IrValue *args[3];
    for (uint32_t i = 0; i < access->arg_count; i++)
        args[i] = widen_vector_of(w, at, access->args[i], row);
    args[access->arg_count] = mask;
    IrValue *scattered = expression_new(w->lowering, access->op == IR_STORE ? IR_SCATTER : IR_GATHER,
                                        access->type, access->arg_count + 1, args);
    scattered->index = access->index;
    scattered->lanes = w->lanes;
    return add_value(at, scattered);
}

static IrValue *add_apart(const Widener *w, Cursor *at, const IrValue *access, uint32_t row, IrValue *mask)
{
    return mask ? add_scattered(w, at, access, row, mask) : widen_lane_by_lane(w, at, access, row, NULL);
}

/* Returns the mask of the lanes whose position is that of lane 0 plus their own number. */
static IrValue *add_in_line(const Widener *w, Cursor *at, IrValue *positions)
{
    return add_binary(at, IR_EQ, positions, widen_steps(w, at, add_lane(at, positions, 0), 1));
}

IrValue *widen_access(const Widener *w, Cursor *at, const IrValue *access, uint32_t row, IrValue *mask)
{
    IrValue *position = access->args[0];
    IrValue *needed = mask;
    if (spread_of(w, position).stride != 1) {
        if (!w->lowering->request->target.is_cpu || !widen_is_mostly_consecutive(&w->uniformity, position))
            return add_apart(w, at, access, row, mask);
        IrValue *in_line = add_in_line(w, at, part_of(w, position, row));
        needed = mask ? add_binary(at, IR_AND, mask, in_line) : in_line;
    }
    if (!needed)
        return add_whole(w, at, access, row);
    Statement *choice = add_if(at, add_unary(at, IR_ALL, needed));
    Cursor together = cursor_in(at, &choice->body);
    Cursor apart = cursor_in(at, &choice->other);
    IrValue *whole = add_whole(w, &together, access, row);
    IrValue *pieces = add_apart(w, &apart, access, row, mask);
    if (access->op == IR_STORE)
        return NULL;
    IrValue *result = tree_variable_new(w->lowering, access->type, w->lanes, access->name);
    add_assign(&together, result, whole);
    add_assign(&apart, result, pieces);
    return result;
}

static void add_private_offsets(Lowering *lowering, Statement **place, IrValue *slot)
{
    for (; *place; place = &(*place)->next) {
        add_private_offsets(lowering, &(*place)->body, slot);
        IrValue *access = access_of(*place);
        if (!access || memory_of(lowering, access)->kind != MEMORY_PRIVATE)
            continue;
        const Memory *memory = memory_of(lowering, access);
        Cursor at = {lowering, place, NULL};
        IrValue *offset =
            add_binary(&at, IR_MUL, slot, lowering_int(lowering, (int64_t)memory->capacity * memory->banks));
        access->args[0] =
            add_binary(&at, IR_ADD, access->args[0], add_convert(&at, access->args[0]->type, offset));
        place = at.place;
    }
}

void widen_private_memory(Lowering *lowering)
{
    const Rewrites *rewrites = &lowering->request->rewrites;
    Cursor at = {lowering, &lowering->body, NULL};
    IrValue *lane = add_binary(&at, IR_AND, ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, 0),
                               lowering_int(lowering, rewrites->lanes - 1));
    IrValue *row = add_binary(&at, IR_AND, ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, 1),
                              lowering_int(lowering, rewrites->rows - 1));
    IrValue *slot =
        add_binary(&at, IR_ADD, add_binary(&at, IR_MUL, row, lowering_int(lowering, rewrites->lanes)), lane);
    add_private_offsets(lowering, at.place, slot);
    const Signature *signature = lowering->function->signature;
    for (uint32_t m = 0; m < signature->memories.count; m++)
        if (signature->memories.items[m].kind == MEMORY_PRIVATE)
            signature->memories.items[m].banks *= rewrites->lanes * rewrites->rows;
    lowering->variant->private_bytes *= (size_t)rewrites->lanes * rewrites->rows;
}
