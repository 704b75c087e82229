/* Widens one operation: to a scalar for each row where the lanes agree or have a stride, to a vector where
 * the dialect has one, and otherwise lane by lane. */
#include "translate/rewrite/widener.h"

enum { MAX_OPERANDS = 3, MAX_RECOMPUTED_DEPTH = 4 };

Rows widen_rows_new(const Widener *w)
{
    return ARENA_ARRAY(w->lowering->arena, IrValue *, w->rows);
}

static IrValue *empty_vector(const Widener *w, IrType type)
{
    IrValue *vector = expression_new(w->lowering, IR_VECTOR, type, w->lanes, NULL);
    vector->lanes = w->lanes;
    return vector;
}

IrValue *widen_steps(const Widener *w, Cursor *at, IrValue *first, int32_t stride)
{
    IrValue *same = add_splat(at, first, w->lanes);
    if (!stride)
        return same;
    IrValue *steps = empty_vector(w, first->type);
    for (uint32_t lane = 0; lane < w->lanes; lane++)
        steps->args[lane] = ir_constant(w->lowering->function, first->type, (int64_t)lane * stride);
    return add_binary(at, IR_ADD, same, add_value(at, steps));
}

IrValue *widen_vector_of(const Widener *w, Cursor *at, IrValue *value, uint32_t row)
{
    IrValue *part = part_of(w, value, row);
    return part->lanes ? part : widen_steps(w, at, part, spread_of(w, value).stride);
}

IrValue *widen_lane_of(const Widener *w, Cursor *at, IrValue *value, uint32_t row, uint32_t lane)
{
    IrValue *part = part_of(w, value, row);
    int64_t step = (int64_t)lane * spread_of(w, value).stride;
    if (part->lanes)
        return add_lane(at, part, lane);
    return step ? add_binary(at, IR_ADD, part, ir_constant(w->lowering->function, value->type, step)) : part;
}

IrValue *widen_zero(const Widener *w, Cursor *at, IrType type, bool is_vector)
{
    return add_splat(at, ir_constant(w->lowering->function, type, 0), is_vector ? w->lanes : 0);
}

IrValue *widen_any_row(const Widener *w, Cursor *at, Rows mask)
{
    IrValue *any = mask[0];
    for (uint32_t row = 1; row < w->rows; row++)
        any = add_binary(at, IR_OR, any, mask[row]);
    return any;
}

IrValue *widen_any_lane(Cursor *at, IrValue *mask)
{
    return mask->lanes ? add_unary(at, IR_ANY, mask) : mask;
}

bool widen_has_vector_form(const Lowering *lowering, const IrValue *operation)
{
    IrValue wide = *operation;
    wide.lanes = 2;
    return lowering->can_spell(lowering, &wide);
}

/* Adds the operation where `condition` holds, and returns its result, which is 0 elsewhere. */
static IrValue *add_only_if(const Widener *w, Cursor *at, IrValue *condition, const IrValue *operation,
                            IrValue *const *args)
{
    IrValue *result = operation->type == IR_VOID
                          ? NULL
                          : tree_variable_new(w->lowering, operation->type, 0, operation->name);
    if (result)
        add_assign(at, result, widen_zero(w, at, operation->type, false));
    Cursor arm = cursor_in(at, &add_if(at, condition)->body);
    IrValue *value = add_like(&arm, operation, args);
    if (result)
        add_assign(&arm, result, value);
    return result;
}

static IrValue *widen_to_scalar(const Widener *w, Cursor *at, const IrValue *operation, uint32_t row,
                                IrValue *mask)
{
    IrValue *args[MAX_OPERANDS];
    for (uint32_t i = 0; i < operation->arg_count; i++)
        args[i] = part_of(w, operation->args[i], row);
    if (mask && spread_of(w, operation).by_row)
        return add_only_if(w, at, widen_any_lane(at, mask), operation, args);
    return add_like(at, operation, args);
}

/* Whether it is a short sum of products of values that have a scalar for each lane, such as `id * n + k`. */
static bool can_recompute(const Widener *w, const IrValue *value, uint32_t depth)
{
    if (!spread_of(w, value).by_lane)
        return true;
    return depth && (value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL) &&
           can_recompute(w, value->args[0], depth - 1) && can_recompute(w, value->args[1], depth - 1);
}

static IrValue *recompute(const Widener *w, Cursor *at, IrValue *value, uint32_t row, uint32_t lane)
{
    if (!spread_of(w, value).by_lane)
        return widen_lane_of(w, at, value, row, lane);
    IrValue *args[] = {recompute(w, at, value->args[0], row, lane),
                       recompute(w, at, value->args[1], row, lane)};
    IrValue *scalar = add_like(at, value, args);
    scalar->never_wraps = value->never_wraps;
    return scalar;
}

IrValue *widen_lane_by_lane(const Widener *w, Cursor *at, const IrValue *operation, uint32_t row,
                            IrValue *mask)
{
    IrValue *results = empty_vector(w, operation->type);
    /* The driver can turn scalar positions into pointer steps, but not those taken from a vector. */
    bool recomputes =
        !mask && ir_is_access(operation) && can_recompute(w, operation->args[0], MAX_RECOMPUTED_DEPTH);
    for (uint32_t lane = 0; lane < w->lanes; lane++) {
        IrValue *args[MAX_OPERANDS];
        for (uint32_t i = 0; i < operation->arg_count; i++)
            args[i] =
                (recomputes && i == 0 ? recompute : widen_lane_of)(w, at, operation->args[i], row, lane);
        results->args[lane] = mask ? add_only_if(w, at, add_lane(at, mask, lane), operation, args)
                                   : add_like(at, operation, args);
    }
    return operation->type == IR_VOID ? NULL : add_value(at, results);
}

static IrValue *widen_to_vector(const Widener *w, Cursor *at, const IrValue *operation, uint32_t row,
                                IrValue *mask)
{
    IrValue *args[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < operation->arg_count; i++)
        args[i] = widen_vector_of(w, at, operation->args[i], row);
    if (mask && args[1])
        args[1] = add_select(at, mask, args[1],
                             add_splat(at, ir_constant(w->lowering->function, operation->type, 1), w->lanes));
    IrValue *vector = add_like(at, operation, args);
    vector->lanes = w->lanes;
    return vector;
}

/* The mask is null unless the operation is unsafe for a lane that is off: an access or a division. */
static IrValue *widen_row(const Widener *w, Cursor *at, const IrValue *operation, uint32_t row, IrValue *mask)
{
    if (!spread_of(w, operation).by_lane)
        return widen_to_scalar(w, at, operation, row, mask);
    if (operation->op == IR_LOAD || operation->op == IR_STORE)
        return widen_access(w, at, operation, row, mask);
    if (widen_has_vector_form(w->lowering, operation))
        return widen_to_vector(w, at, operation, row, mask);
    return widen_lane_by_lane(w, at, operation, row, mask);
}

void widen_operation(Widener *w, Cursor *at, const IrValue *operation, Rows mask)
{
    Rows result = w->values[operation->id] = widen_rows_new(w);
    bool by_row = spread_of(w, operation).by_row;
    bool needs_mask = mask && !ir_can_speculate(operation);
    for (uint32_t row = 0; row < w->rows; row++) {
        if (row && !by_row) {
            result[row] = result[0];
            continue;
        }
        result[row] = widen_row(w, at, operation, row,
                                !needs_mask ? NULL
                                : by_row    ? mask[row]
                                            : widen_any_row(w, at, mask));
        /* The proof that an operation never wraps covers only real items, and not lanes that are off. */
        if (operation->never_wraps && !mask)
            result[row]->never_wraps = !result[row]->lanes;
    }
}
