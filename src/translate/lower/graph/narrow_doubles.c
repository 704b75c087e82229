/* For a device without doubles: does in floats or ints what gives the same result there. That is most of what
 * Java widens on its own, as in `(float) (x * 0.5)`, `x < 0.1` and `(int) Math.floor(x)`. It leaves dead
 * code. */
#include "translate/ir/builder.h"
#include "translate/lower/graph/passes.h"

#include <math.h>

enum { MAX_DEPTH = 4 };

/* Whether the result is a float's value if the operands are. */
static bool never_rounds(IrOp op)
{
    return op == IR_NEG || op == IR_ABS || op == IR_MIN || op == IR_MAX || op == IR_REM || op == IR_FLOOR ||
           op == IR_CEIL || op == IR_RINT || op == IR_SIGNUM || op == IR_COPY_SIGN || op == IR_SELECT;
}

/* A double has more than twice a float's digits, so for these, rounding to it first changes nothing. */
static bool may_round_twice(IrOp op)
{
    return op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_DIV || op == IR_SQRT;
}

static bool is_float_in_effect(const IrValue *value, uint32_t depth);

static bool has_float_operands(const IrValue *value, uint32_t depth)
{
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (value->args[i]->type == IR_DOUBLE && !is_float_in_effect(value->args[i], depth))
            return false;
    return true;
}

static bool is_float_in_effect(const IrValue *value, uint32_t depth)
{
    if (value->op == IR_CONSTANT)
        return (double)(float)ir_real_value(value) == ir_real_value(value);
    if (value->op == IR_CONVERT)
        return value->args[0]->type == IR_FLOAT;
    return depth && never_rounds(value->op) && has_float_operands(value, depth - 1);
}

/* Builds the double's operation again, on floats. */
static IrValue *as_float(IrBuilder *ir, IrValue *value)
{
    if (value->type != IR_DOUBLE)
        return value;
    if (value->op == IR_CONSTANT)
        return ir_real(ir->function, IR_FLOAT, ir_real_value(value));
    if (value->op == IR_CONVERT)
        return ir_convert(ir, IR_FLOAT, value->args[0]);
    IrValue *args[3] = {0};
    for (uint32_t i = 0; i < value->arg_count; i++)
        args[i] = as_float(ir, value->args[i]);
    IrValue *narrow = ir_emit(ir, value->op, IR_FLOAT, 0, value->arg_count, args);
    narrow->is_fast = value->is_fast;
    return narrow;
}

/* The float with which any other float compares as it does with the constant. */
static IrValue *nearest_bound(IrBuilder *ir, const IrValue *constant, bool rounds_up)
{
    double exact = ir_real_value(constant);
    float bound = (float)exact;
    IrValue *nearest = ir_real(ir->function, IR_FLOAT, bound);
    if (rounds_up ? bound < exact : bound > exact)
        return ir_constant(ir->function, IR_FLOAT, nearest->bits + (fabsf(bound) < fabs(exact) ? 1 : -1));
    return nearest;
}

static IrValue *narrow_comparison(IrBuilder *ir, const IrValue *test)
{
    if (ir_is_widened_int(test->args[0]) && ir_is_widened_int(test->args[1]))
        return ir_binary(ir, test->op, test->args[0]->args[0], test->args[1]->args[0]);
    bool is_order = test->op != IR_EQ && test->op != IR_NE;
    bool fits[] = {is_float_in_effect(test->args[0], MAX_DEPTH),
                   is_float_in_effect(test->args[1], MAX_DEPTH)};
    for (uint32_t i = 0; i < 2; i++)
        if (!fits[i] && !(is_order && fits[1 - i] && test->args[i]->op == IR_CONSTANT))
            return NULL;
    IrValue *sides[2];
    for (uint32_t i = 0; i < 2; i++)
        sides[i] =
            test->args[i]->op == IR_CONSTANT
                ? nearest_bound(ir, test->args[i], (test->op == IR_LT || test->op == IR_GE) == (i == 1))
                : as_float(ir, test->args[i]);
    return ir_binary(ir, test->op, sides[0], sides[1]);
}

static IrValue *narrow_conversion(IrBuilder *ir, IrType type, IrValue *wide)
{
    if (ir_is_widened_int(wide))
        return ir_convert(ir, type, wide->args[0]);
    if (is_float_in_effect(wide, MAX_DEPTH) ||
        (type == IR_FLOAT && may_round_twice(wide->op) && has_float_operands(wide, MAX_DEPTH)))
        return ir_convert(ir, type, as_float(ir, wide));
    return NULL;
}

static IrValue *narrow(IrBuilder *ir, const IrValue *value)
{
    if (!value->arg_count || value->args[0]->type != IR_DOUBLE)
        return NULL;
    if (value->op == IR_CONVERT)
        return narrow_conversion(ir, value->type, value->args[0]);
    return IR_OPS[value->op].rule == RULE_COMPARE ? narrow_comparison(ir, value) : NULL;
}

void lower_narrow_doubles(Lowering *lowering)
{
    IrFunction *function = lowering->function;
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            for (uint32_t i = 0; i < value->arg_count; i++)
                value->args[i] = ir_resolve(value->args[i]);
            /* The driver has no fast functions of doubles to offer. */
            if (value->type == IR_DOUBLE && ir_has_trait(value, TRAIT_INEXACT))
                value->is_fast = false;
            IrBuilder ir = ir_builder_before(function, value);
            IrValue *narrowed = narrow(&ir, value);
            if (narrowed)
                ir_replace(value, narrowed);
        }
    ir_apply_replacements(function);
}
