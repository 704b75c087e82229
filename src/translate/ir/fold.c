/* Local simplification: identities that hold bit for bit, looking only at an operation and its arguments'
 * definitions. The exceptions are `narrow`, which keeps to the published ulp bounds, and the reciprocal root
 * under @FastMath. */
#include "translate/ir/builder.h"
#include "translate/ir/evaluate.h"

static IrValue *argument(const IrValue *value, uint32_t index)
{
    return ir_resolve(value->args[index]);
}

static bool is_constant(const IrValue *value)
{
    return value->op == IR_CONSTANT;
}

static bool is_widened(const IrValue *value, IrType from)
{
    return value->op == IR_CONVERT && argument(value, 0)->type == from;
}

/* Whether the double holds a float's value. */
static bool fits_float(const IrValue *value)
{
    if (is_constant(value))
        return (double)(float)ir_real_value(value) == ir_real_value(value);
    return is_widened(value, IR_FLOAT);
}

/* `(float) Math.sqrt(f)` is how Java spells a float's root. */
static IrValue *narrow(IrBuilder *builder, const IrValue *wide)
{
    bool is_exact = wide->op == IR_SQRT || wide->op == IR_FLOOR || wide->op == IR_CEIL || wide->op == IR_RINT;
    bool may_differ = wide->is_fast || !builder->function->has_full_precision;
    if (!is_exact && !(may_differ && ir_has_trait(wide, TRAIT_INEXACT)))
        return NULL;
    IrValue *args[2] = {0};
    for (uint32_t i = 0; i < wide->arg_count; i++)
        if (!fits_float(argument(wide, i)))
            return NULL;
    IrBuilder same_mode = *builder;
    same_mode.is_fast = wide->is_fast;
    for (uint32_t i = 0; i < wide->arg_count; i++)
        args[i] = ir_convert(&same_mode, IR_FLOAT, argument(wide, i));
    return ir_emit(&same_mode, wide->op, IR_FLOAT, 0, wide->arg_count, args);
}

static IrValue *fold_convert(IrBuilder *builder, IrType type, IrValue *value)
{
    if (value->type == type)
        return value;
    if (value->type == IR_DOUBLE && is_widened(value, IR_FLOAT))
        return ir_convert(builder, type, argument(value, 0));
    if (value->type == IR_LONG && is_widened(value, IR_INT))
        return ir_convert(builder, type, argument(value, 0));
    return type == IR_FLOAT && value->type == IR_DOUBLE ? narrow(builder, value) : NULL;
}

static IrValue *fold_not(IrBuilder *builder, const IrValue *value)
{
    if (value->op == IR_NOT)
        return argument(value, 0);
    IrOp opposite = ir_opposite(value);
    return opposite ? ir_binary(builder, opposite, argument(value, 0), argument(value, 1)) : NULL;
}

static IrValue *fold_select(IrBuilder *builder, IrValue *condition, IrValue *yes, IrValue *no)
{
    if (is_constant(condition) || yes == no)
        return condition->bits ? yes : no;
    if (condition->op == IR_NOT)
        return ir_select(builder, argument(condition, 0), no, yes);
    if (yes->type == IR_INT && ir_is_constant(yes, 1) && ir_is_constant(no, 0))
        return ir_convert(builder, IR_INT, condition);
    if (yes->type == IR_INT && ir_is_constant(yes, 0) && ir_is_constant(no, 1))
        return ir_convert(builder, IR_INT, ir_unary(builder, IR_NOT, condition));
    if (yes->type != IR_BOOL || (!is_constant(yes) && !is_constant(no)))
        return NULL;
    if (is_constant(yes))
        return yes->bits ? ir_binary(builder, IR_OR, condition, no)
                         : ir_binary(builder, IR_AND, ir_unary(builder, IR_NOT, condition), no);
    return no->bits ? ir_binary(builder, IR_OR, ir_unary(builder, IR_NOT, condition), yes)
                    : ir_binary(builder, IR_AND, condition, yes);
}

static bool is_choice_of_constants(const IrValue *value, int depth)
{
    if (is_constant(value) || is_widened(value, IR_BOOL))
        return true;
    return depth > 0 && value->op == IR_SELECT && is_choice_of_constants(argument(value, 1), depth - 1) &&
           is_choice_of_constants(argument(value, 2), depth - 1);
}

/* Sees through Java's int for a boolean, and through the -1, 0 or 1 of a three-way comparison. */
static IrValue *compare_choice(IrBuilder *builder, IrOp op, const IrValue *choice, IrValue *constant)
{
    bool is_select = choice->op == IR_SELECT;
    IrValue *yes = ir_binary(builder, op, is_select ? argument(choice, 1) : ir_int(builder, 1), constant);
    IrValue *no = ir_binary(builder, op, is_select ? argument(choice, 2) : ir_int(builder, 0), constant);
    return ir_select(builder, argument(choice, 0), yes, no);
}

static IrValue *fold_compare(IrBuilder *builder, IrOp op, IrValue *left, IrValue *right)
{
    if (left->type == IR_DOUBLE && fits_float(left) && fits_float(right)) {
        IrValue *narrow_left = ir_convert(builder, IR_FLOAT, left);
        return ir_binary(builder, op, narrow_left, ir_convert(builder, IR_FLOAT, right));
    }
    if (ir_is_real(left->type))
        return NULL;
    if (left == right)
        return ir_bool(builder, op == IR_EQ || op == IR_LE || op == IR_GE);
    if (op == IR_BELOW && ir_is_constant(right, 0))
        return ir_bool(builder, false);
    if (left->type == IR_INT && is_constant(right) && is_choice_of_constants(left, 2))
        return compare_choice(builder, op, left, right);
    return NULL;
}

/* Whether the operation gives its other argument back. */
static bool is_neutral(IrOp op, const IrValue *other, int64_t number)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_SHR:
    case IR_USHR: return number == 0;
    case IR_MUL:
    case IR_DIV: return number == 1;
    case IR_AND:
        return number == -1 || (number == 1 && (other->type == IR_BOOL || is_widened(other, IR_BOOL)));
    default: return false;
    }
}

static IrValue *fold_with_constant(IrBuilder *builder, IrOp op, IrValue *left, IrValue *right)
{
    if (is_neutral(op, left, right->bits))
        return left;
    if ((op == IR_MUL || op == IR_AND) && right->bits == 0)
        return right;
    if (op == IR_OR && right->bits == (left->type == IR_BOOL ? 1 : -1))
        return right;
    if (op == IR_ADD && left->op == IR_ADD && is_constant(argument(left, 1)))
        return ir_binary(builder, op, argument(left, 0), ir_binary(builder, op, argument(left, 1), right));
    return NULL;
}

static IrValue *fold_integers(IrBuilder *builder, IrOp op, IrValue *left, IrValue *right)
{
    if (is_constant(right))
        return fold_with_constant(builder, op, left, right);
    if (is_constant(left) && (IR_OPS[op].traits & TRAIT_COMMUTES))
        return fold_with_constant(builder, op, right, left);
    if (left == right && (op == IR_AND || op == IR_OR || op == IR_MIN || op == IR_MAX))
        return left;
    if (left == right && (op == IR_SUB || op == IR_XOR))
        return ir_constant(builder->function, left->type, 0);
    return NULL;
}

static IrValue *fold_unary(IrBuilder *builder, IrOp op, IrType type, IrValue *value)
{
    IrValue *result = is_constant(value) ? ir_evaluate(builder->function, op, type, value, NULL) : NULL;
    if (result)
        return result;
    switch (op) {
    case IR_CONVERT: return fold_convert(builder, type, value);
    case IR_NOT: return fold_not(builder, value);
    case IR_NEG: return value->op == op ? argument(value, 0) : NULL;
    case IR_TO_BYTE:
    case IR_TO_CHAR:
    case IR_TO_SHORT: return value->op == op ? value : NULL;
    default: return NULL;
    }
}

/* Whether it is a negation, or a product with one among its first few factors. */
static bool has_negation(const IrValue *value, int depth)
{
    if (value->op != IR_MUL || !depth)
        return value->op == IR_NEG;
    return has_negation(argument(value, 0), depth - 1) || has_negation(argument(value, 1), depth - 1);
}

static IrValue *without_negation(IrBuilder *builder, const IrValue *value, int depth)
{
    if (value->op == IR_NEG)
        return argument(value, 0);
    IrValue *factors[] = {argument(value, 0), argument(value, 1)};
    IrValue **negated = &factors[!has_negation(factors[0], depth - 1)];
    *negated = without_negation(builder, *negated, depth - 1);
    IrBuilder same_mode = *builder;
    same_mode.is_fast = value->is_fast;
    return ir_binary(&same_mode, IR_MUL, factors[0], factors[1]);
}

/* With its signs cancelled, an even function such as `exp(-0.5 * x * x)` is computed once for x and -x. */
static IrValue *cancel_negations(IrBuilder *builder, const IrValue *left, const IrValue *right)
{
    enum { DEPTH = 2 };
    if (!has_negation(left, DEPTH) || !has_negation(right, DEPTH))
        return NULL;
    IrValue *first = without_negation(builder, left, DEPTH);
    return ir_binary(builder, IR_MUL, first, without_negation(builder, right, DEPTH));
}

static IrValue *fold_binary(IrBuilder *builder, IrOp op, IrType type, IrValue *left, IrValue *right)
{
    if (is_constant(left) && is_constant(right))
        return ir_evaluate(builder->function, op, type, left, right);
    if (IR_OPS[op].rule == RULE_COMPARE)
        return fold_compare(builder, op, left, right);
    if (!ir_is_real(type))
        return fold_integers(builder, op, left, right);
    if (op == IR_MUL)
        return cancel_negations(builder, left, right);
    if (op == IR_POW && is_constant(right) && ir_real_value(right) == 2)
        return ir_binary(builder, IR_MUL, left, left);
    /* Java has no reciprocal square root, and a GPU has one instruction for it. */
    if (op == IR_DIV && builder->is_fast && is_constant(left) && ir_real_value(left) == 1 &&
        right->op == IR_SQRT)
        return ir_unary(builder, IR_RSQRT, argument(right, 0));
    return NULL;
}

IrValue *ir_fold(IrBuilder *builder, IrOp op, IrType type, IrValue *const *args)
{
    switch (IR_OPS[op].rule) {
    case RULE_NUMBER1:
    case RULE_INTEGER1:
    case RULE_COUNT: return fold_unary(builder, op, type, ir_resolve(args[0]));
    case RULE_NUMBER2:
    case RULE_INTEGER2:
    case RULE_REAL2:
    case RULE_BITS2:
    case RULE_SHIFT:
    case RULE_COMPARE: return fold_binary(builder, op, type, ir_resolve(args[0]), ir_resolve(args[1]));
    default: break;
    }
    if (op == IR_SELECT)
        return fold_select(builder, ir_resolve(args[0]), ir_resolve(args[1]), ir_resolve(args[2]));
    if (op == IR_CONVERT || op == IR_BITCAST || op == IR_NOT)
        return fold_unary(builder, op, type, ir_resolve(args[0]));
    return NULL;
}
