/* Java's arithmetic on constants. It keeps to what C does exactly without libm. */
#include "translate/ir/evaluate.h"

static IrValue *compare(IrFunction *function, IrOp op, bool is_less, bool is_equal, bool is_greater)
{
    switch (op) {
    case IR_EQ: return ir_constant(function, IR_BOOL, is_equal);
    case IR_NE: return ir_constant(function, IR_BOOL, !is_equal);
    case IR_LT: return ir_constant(function, IR_BOOL, is_less);
    case IR_LE: return ir_constant(function, IR_BOOL, is_less || is_equal);
    case IR_GT: return ir_constant(function, IR_BOOL, is_greater);
    case IR_GE: return ir_constant(function, IR_BOOL, is_greater || is_equal);
    default: return NULL;
    }
}

static IrValue *divide(IrFunction *function, IrOp op, IrType type, int64_t a, int64_t b)
{
    if (b == 0)
        return NULL;
    int64_t quotient = b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
    int64_t remainder = b == -1 ? 0 : a % b;
    if ((op == IR_FLOOR_DIV || op == IR_FLOOR_MOD) && remainder && (remainder < 0) != (b < 0)) {
        quotient--;
        remainder += b;
    }
    return ir_constant(function, type, op == IR_DIV || op == IR_FLOOR_DIV ? quotient : remainder);
}

static IrValue *on_integers(IrFunction *function, IrOp op, IrType type, IrType from, int64_t a, int64_t b)
{
    int width = from == IR_LONG ? 64 : 32;
    uint64_t mask = from == IR_LONG ? UINT64_MAX : UINT32_MAX;
    uint64_t x = (uint64_t)a & mask;
    uint64_t y = (uint64_t)b & mask;
    uint64_t count = y % (uint64_t)width;
    uint64_t result = 0;
    switch (op) {
    case IR_ADD: result = x + y; break;
    case IR_SUB: result = x - y; break;
    case IR_MUL: result = x * y; break;
    case IR_NEG: result = 0 - x; break;
    case IR_ABS: result = a < 0 ? 0 - x : x; break;
    case IR_MIN: result = a < b ? x : y; break;
    case IR_MAX: result = a > b ? x : y; break;
    case IR_AND: result = x & y; break;
    case IR_OR: result = x | y; break;
    case IR_XOR: result = x ^ y; break;
    case IR_NOT: result = !x; break;
    case IR_SHL: result = x << count; break;
    case IR_SHR: result = (uint64_t)(a >> count); break;
    case IR_USHR: result = x >> count; break;
    case IR_BIT_COUNT: result = (uint64_t)__builtin_popcountll(x); break;
    case IR_LEADING_ZEROS: result = (uint64_t)(x ? __builtin_clzll(x) - 64 + width : width); break;
    case IR_TRAILING_ZEROS: result = (uint64_t)(x ? __builtin_ctzll(x) : width); break;
    case IR_TO_BYTE: result = ((x & 0xff) ^ 0x80) - 0x80; break;
    case IR_TO_SHORT: result = ((x & 0xffff) ^ 0x8000) - 0x8000; break;
    case IR_TO_CHAR: result = x & 0xffff; break;
    case IR_BELOW: result = x < y; break;
    case IR_DIV:
    case IR_REM:
    case IR_FLOOR_DIV:
    case IR_FLOOR_MOD: return divide(function, op, type, a, b);
    default: return compare(function, op, a < b, a == b, b < a);
    }
    return ir_constant(function, type, (int64_t)result);
}

/* A double has over twice a float's digits, so rounding its result again is exact for these. */
static IrValue *on_reals(IrFunction *function, IrOp op, IrType type, double a, double b)
{
    switch (op) {
    case IR_ADD: return ir_real(function, type, a + b);
    case IR_SUB: return ir_real(function, type, a - b);
    case IR_MUL: return ir_real(function, type, a * b);
    case IR_DIV: return b == 0 ? NULL : ir_real(function, type, a / b);
    case IR_NEG: return ir_real(function, type, -a);
    default: return compare(function, op, a < b, a == b, b < a);
    }
}

static int64_t saturate(double number, int64_t largest)
{
    if (__builtin_isnan(number))
        return 0;
    if (number >= (double)largest)
        return largest;
    return number <= (double)(-largest - 1) ? -largest - 1 : (int64_t)number;
}

static IrValue *convert(IrFunction *function, IrType type, const IrValue *value)
{
    if (!ir_is_real(value->type)) {
        if (type == IR_FLOAT)
            return ir_real(function, type, (float)value->bits);
        return type == IR_DOUBLE ? ir_real(function, type, (double)value->bits)
                                 : ir_constant(function, type, value->bits);
    }
    if (ir_is_real(type))
        return ir_real(function, type, ir_real_value(value));
    return ir_constant(function, type,
                       saturate(ir_real_value(value), type == IR_INT ? INT32_MAX : INT64_MAX));
}

IrValue *ir_evaluate(IrFunction *function, IrOp op, IrType type, const IrValue *left, const IrValue *right)
{
    if (op == IR_CONVERT)
        return convert(function, type, left);
    if (op == IR_BITCAST)
        return ir_constant(function, type, left->bits);
    if (ir_is_real(left->type))
        return on_reals(function, op, type, ir_real_value(left), right ? ir_real_value(right) : 0);
    return on_integers(function, op, type, left->type, left->bits, right ? right->bits : 0);
}
