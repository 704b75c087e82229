/* Math, the exact part of StrictMath, the static methods of the boxes, and the maths of Aparapi's Kernel. */
#include "translate/front/intrinsics/intrinsics.h"

#include <float.h>

#define PI 3.141592653589793

static IrValue *whole(const Call *call, IrType type, int64_t number)
{
    return ir_constant(call->ir->function, type, number);
}

static IrValue *real(const Call *call, IrType type, double number)
{
    return ir_real(call->ir->function, type, number);
}

static IrType result_type(const Call *call)
{
    return ir_type_of(call->method->type.result[0]);
}

static IrValue *is_negative(const Call *call, IrValue *value)
{
    return ir_binary(call->ir, IR_LT, value, whole(call, value->type, 0));
}

/* The operation that the row names, on the arguments as they are. */
static IrValue *operation(const Call *call)
{
    IrValue *args[3] = {call->a, call->b};
    uint32_t count = call->method->type.parameter_count;
    if (count == 3)
        args[2] = call->arguments[2].ir;
    return ir_build(call->ir, (IrOp)call->detail, result_type(call), count, args);
}

/* The second argument may be an int beside a long. */
static IrValue *division(const Call *call)
{
    IrValue *result =
        front_divide(call->parser, (IrOp)call->detail, call->a, ir_convert(call->ir, call->a->type, call->b));
    return ir_convert(call->ir, result_type(call), result);
}

static Fault overflow_of(IrType type)
{
    return type == IR_INT ? FAULT_INT_OVERFLOW : FAULT_LONG_OVERFLOW;
}

/* With one argument, the other is 1. */
static IrValue *exact(const Call *call)
{
    IrBuilder *ir = call->ir;
    IrOp op = (IrOp)call->detail;
    IrType type = call->a->type;
    IrValue *a = call->a;
    IrValue *b = call->b ? ir_convert(ir, type, call->b) : whole(call, type, 1);
    IrValue *result = ir_binary(ir, op, a, b);
    IrValue *fits = NULL;
    if (op == IR_MUL) {
        IrValue *sign = ir_binary(ir, IR_SHR, result, ir_int(ir, type == IR_INT ? 31 : 63));
        fits = ir_binary(ir, IR_EQ, sign, ir_binary(ir, IR_MUL_HIGH, a, b));
    } else {
        /* It wrapped if it moved away from `a` in the wrong direction. */
        IrValue *went_down = ir_binary(ir, op == IR_ADD ? IR_LT : IR_GT, result, a);
        fits = ir_unary(ir, IR_NOT, ir_binary(ir, IR_XOR, went_down, is_negative(call, b)));
    }
    front_check(call->parser, fits, overflow_of(type), NULL);
    return result;
}

static IrValue *exact_sign(const Call *call)
{
    IrType type = call->a->type;
    Fault fault = call->detail == IR_NEG ? overflow_of(type)
                  : type == IR_INT       ? FAULT_INT_ABS
                                         : FAULT_LONG_ABS;
    front_check(
        call->parser,
        ir_binary(call->ir, IR_NE, call->a, whole(call, type, type == IR_INT ? INT32_MIN : INT64_MIN)), fault,
        NULL);
    return operation(call);
}

static IrValue *exact_int(const Call *call)
{
    IrValue *result = ir_convert(call->ir, IR_INT, call->a);
    IrValue *wide = ir_convert(call->ir, IR_LONG, result);
    front_check(call->parser, ir_binary(call->ir, IR_EQ, wide, call->a), FAULT_INT_OVERFLOW, NULL);
    return result;
}

static IrValue *multiply_full(const Call *call)
{
    IrValue *a = ir_convert(call->ir, IR_LONG, call->a);
    return ir_binary(call->ir, IR_MUL, a, ir_convert(call->ir, IR_LONG, call->b));
}

static IrValue *rotate_right(const Call *call)
{
    return ir_binary(call->ir, IR_ROTATE_LEFT, call->a, ir_unary(call->ir, IR_NEG, call->b));
}

static IrValue *count_as_argument_type(const Call *call)
{
    return ir_convert(call->ir, call->a->type, ir_unary(call->ir, (IrOp)call->detail, call->a));
}

static IrValue *highest_one_bit(const Call *call)
{
    IrValue *top = whole(call, call->a->type, call->a->type == IR_INT ? INT32_MIN : INT64_MIN);
    return ir_binary(call->ir, IR_AND, call->a,
                     ir_binary(call->ir, IR_USHR, top, ir_unary(call->ir, IR_LEADING_ZEROS, call->a)));
}

static IrValue *lowest_one_bit(const Call *call)
{
    return ir_binary(call->ir, IR_AND, call->a, ir_unary(call->ir, IR_NEG, call->a));
}

/* With one argument, against 0. */
static IrValue *compare_integers(const Call *call)
{
    return front_three_way(call->parser, call->a, call->b ? call->b : whole(call, call->a->type, 0), 0);
}

static IrValue *compare_unsigned(const Call *call)
{
    IrValue *rest = ir_convert(call->ir, IR_INT, ir_binary(call->ir, IR_NE, call->a, call->b));
    return ir_select(call->ir, ir_binary(call->ir, IR_BELOW, call->a, call->b), ir_int(call->ir, -1), rest);
}

static IrValue *to_unsigned(const Call *call)
{
    char letter = call->method->type.parameters[0][0];
    int64_t mask = letter == 'B' ? 0xff : letter == 'S' ? 0xffff : 0xffffffff;
    return ir_binary(call->ir, IR_AND, ir_convert(call->ir, result_type(call), call->a),
                     whole(call, result_type(call), mask));
}

/* Compares the magnitude with infinity's. Tests for NaN and infinity must survive @FastMath, so it reads the
 * bits. */
static IrValue *against_infinity(const Call *call, IrOp op, IrValue *value)
{
    IrValue *bits = ir_bits_of(call->ir, value);
    IrValue *magnitude = ir_binary(call->ir, IR_AND, bits,
                                   whole(call, bits->type, bits->type == IR_INT ? INT32_MAX : INT64_MAX));
    return ir_binary(call->ir, op, magnitude, ir_bits_of(call->ir, real(call, value->type, __builtin_inf())));
}

static IrValue *classify(const Call *call)
{
    return against_infinity(call, (IrOp)call->detail, call->a);
}

static IrValue *canonical_bits_of(const Call *call, IrValue *value)
{
    IrValue *nan =
        value->type == IR_FLOAT ? whole(call, IR_INT, 0x7fc00000) : whole(call, IR_LONG, 0x7ff8000000000000);
    return ir_select(call->ir, against_infinity(call, IR_GT, value), nan, ir_bits_of(call->ir, value));
}

static IrValue *canonical_bits(const Call *call)
{
    return canonical_bits_of(call, call->a);
}

static IrValue *compare_reals(const Call *call)
{
    IrBuilder *ir = call->ir;
    IrValue *a = canonical_bits_of(call, call->a);
    IrValue *by_bits = front_three_way(call->parser, a, canonical_bits_of(call, call->b), 0);
    IrValue *unless_less = ir_select(ir, ir_binary(ir, IR_GT, call->a, call->b), ir_int(ir, 1), by_bits);
    return ir_select(ir, ir_binary(ir, IR_LT, call->a, call->b), ir_int(ir, -1), unless_less);
}

static IrValue *hash_code(const Call *call)
{
    IrBuilder *ir = call->ir;
    IrValue *bits = ir_is_real(call->a->type) ? canonical_bits(call) : call->a;
    if (bits->type == IR_LONG)
        bits =
            ir_convert(ir, IR_INT, ir_binary(ir, IR_XOR, bits, ir_binary(ir, IR_USHR, bits, ir_int(ir, 32))));
    return bits;
}

static IrValue *get_exponent(const Call *call)
{
    IrBuilder *ir = call->ir;
    bool is_float = call->a->type == IR_FLOAT;
    int32_t bias = is_float ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1;
    IrValue *high = ir_binary(ir, IR_USHR, ir_bits_of(call->ir, call->a),
                              ir_int(ir, is_float ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1));
    return ir_binary(ir, IR_SUB,
                     ir_binary(ir, IR_AND, ir_convert(ir, IR_INT, high), ir_int(ir, 2 * bias + 1)),
                     ir_int(ir, bias));
}

static IrValue *next_toward_infinity(const Call *call)
{
    return ir_binary(call->ir, IR_NEXT_AFTER, call->a,
                     real(call, call->a->type, call->detail * __builtin_inf()));
}

static IrValue *wide(const Call *call, IrValue *value)
{
    return ir_convert(call->ir, IR_DOUBLE, value);
}

static IrValue *convert_angle(const Call *call)
{
    IrValue *factor = real(call, IR_DOUBLE, call->detail > 0 ? 180 / PI : PI / 180);
    return ir_convert(call->ir, result_type(call), ir_binary(call->ir, IR_MUL, wide(call, call->a), factor));
}

static IrValue *of_half_turns(const Call *call)
{
    IrValue *angle = ir_binary(call->ir, IR_MUL, wide(call, call->a), real(call, IR_DOUBLE, PI));
    return ir_convert(call->ir, result_type(call), ir_unary(call->ir, (IrOp)call->detail, angle));
}

static IrValue *in_half_turns(const Call *call)
{
    IrValue *a = wide(call, call->a);
    IrValue *angle =
        call->b ? ir_binary(call->ir, IR_ATAN2, a, call->b) : ir_unary(call->ir, (IrOp)call->detail, a);
    return ir_convert(call->ir, result_type(call),
                      ir_binary(call->ir, IR_DIV, angle, real(call, IR_DOUBLE, PI)));
}

static IrValue *multiply_add(const Call *call)
{
    return ir_binary(call->ir, IR_ADD, ir_binary(call->ir, IR_MUL, call->a, call->b), call->arguments[2].ir);
}

enum {
    BOX = FAMILY_BOX,
    APARAPI = FAMILY_APARAPI,
    INEXACT = FAMILY_MATH | APARAPI,
    MATHS = FAMILY_MATH | FAMILY_STRICT_MATH,
    EXACT = MATHS | APARAPI,
};

const Intrinsic FRONT_NUMBER_INTRINSICS[] = {
    {EXACT, "abs", "(T)T", "IJFD", operation, IR_ABS},
    {EXACT | BOX, "min", "(TT)T", "IJFD", operation, IR_MIN},
    {EXACT | BOX, "max", "(TT)T", "IJFD", operation, IR_MAX},
    {BOX, "sum", "(TT)T", "IJFD", operation, IR_ADD},
    {EXACT, "sqrt", "(T)T", "FD", operation, IR_SQRT},
    {EXACT, "fma", "(TTT)T", "FD", operation, IR_FMA},
    {EXACT, "floor", "(T)T", "FD", operation, IR_FLOOR},
    {EXACT, "ceil", "(T)T", "FD", operation, IR_CEIL},
    {EXACT, "rint", "(T)T", "FD", operation, IR_RINT},
    {EXACT, "round", "(F)I", NULL, operation, IR_ROUND},
    {EXACT, "round", "(D)J", NULL, operation, IR_ROUND},
    {MATHS, "signum", "(T)T", "FD", operation, IR_SIGNUM},
    {FAMILY_MATH, "copySign", "(TT)T", "FD", operation, IR_COPY_SIGN},
    {EXACT, "IEEEremainder", "(TT)T", "FD", operation, IR_IEEE_REMAINDER},
    {EXACT, "nextAfter", "(TT)T", "FD", operation, IR_NEXT_AFTER},
    {MATHS, "nextUp", "(T)T", "FD", next_toward_infinity, 1},
    {MATHS, "nextDown", "(T)T", "FD", next_toward_infinity, -1},
    {MATHS, "ulp", "(T)T", "FD", operation, IR_ULP},
    {MATHS, "scalb", "(TI)T", "FD", operation, IR_SCALB},
    {MATHS, "getExponent", "(T)I", "FD", get_exponent, 0},
    {EXACT, "toDegrees", "(T)T", "FD", convert_angle, 1},
    {EXACT, "toRadians", "(T)T", "FD", convert_angle, -1},

    {INEXACT, "cbrt", "(T)T", "FD", operation, IR_CBRT},
    {INEXACT, "exp", "(T)T", "FD", operation, IR_EXP},
    {INEXACT, "expm1", "(T)T", "FD", operation, IR_EXPM1},
    {INEXACT, "log", "(T)T", "FD", operation, IR_LOG},
    {INEXACT, "log10", "(T)T", "FD", operation, IR_LOG10},
    {INEXACT, "log1p", "(T)T", "FD", operation, IR_LOG1P},
    {INEXACT, "pow", "(TT)T", "FD", operation, IR_POW},
    {INEXACT, "hypot", "(TT)T", "FD", operation, IR_HYPOT},
    {INEXACT, "sin", "(T)T", "FD", operation, IR_SIN},
    {INEXACT, "cos", "(T)T", "FD", operation, IR_COS},
    {INEXACT, "tan", "(T)T", "FD", operation, IR_TAN},
    {INEXACT, "asin", "(T)T", "FD", operation, IR_ASIN},
    {INEXACT, "acos", "(T)T", "FD", operation, IR_ACOS},
    {INEXACT, "atan", "(T)T", "FD", operation, IR_ATAN},
    {INEXACT, "atan2", "(TT)T", "FD", operation, IR_ATAN2},
    {INEXACT, "sinh", "(T)T", "FD", operation, IR_SINH},
    {INEXACT, "cosh", "(T)T", "FD", operation, IR_COSH},
    {INEXACT, "tanh", "(T)T", "FD", operation, IR_TANH},

    {APARAPI, "rsqrt", "(T)T", "FD", operation, IR_RSQRT},
    {APARAPI, "exp2", "(T)T", "FD", operation, IR_EXP2},
    {APARAPI, "exp10", "(T)T", "FD", operation, IR_EXP10},
    {APARAPI, "log2", "(T)T", "FD", operation, IR_LOG2},
    {APARAPI, "sinpi", "(T)T", "FD", of_half_turns, IR_SIN},
    {APARAPI, "cospi", "(T)T", "FD", of_half_turns, IR_COS},
    {APARAPI, "tanpi", "(T)T", "FD", of_half_turns, IR_TAN},
    {APARAPI, "asinpi", "(T)T", "FD", in_half_turns, IR_ASIN},
    {APARAPI, "acospi", "(T)T", "FD", in_half_turns, IR_ACOS},
    {APARAPI, "atanpi", "(T)T", "FD", in_half_turns, IR_ATAN},
    {APARAPI, "atan2pi", "(TD)T", "FD", in_half_turns, IR_ATAN2},
    {APARAPI, "mad", "(TTT)T", "FD", multiply_add, 0},
    {APARAPI, "mad24", "(TTT)T", "I", multiply_add, 0},
    {APARAPI, "popcount", "(T)T", "IJ", count_as_argument_type, IR_BIT_COUNT},
    {APARAPI, "clz", "(T)T", "IJ", count_as_argument_type, IR_LEADING_ZEROS},

    {MATHS, "floorDiv", "(TT)T", "IJ", division, IR_FLOOR_DIV},
    {MATHS, "floorDiv", "(JI)J", NULL, division, IR_FLOOR_DIV},
    {MATHS, "floorMod", "(TT)T", "IJ", division, IR_FLOOR_MOD},
    {MATHS, "floorMod", "(JI)I", NULL, division, IR_FLOOR_MOD},
    {BOX, "divideUnsigned", "(TT)T", "IJ", division, IR_UNSIGNED_DIV},
    {BOX, "remainderUnsigned", "(TT)T", "IJ", division, IR_UNSIGNED_REM},
    {MATHS, "addExact", "(TT)T", "IJ", exact, IR_ADD},
    {MATHS, "subtractExact", "(TT)T", "IJ", exact, IR_SUB},
    {MATHS, "multiplyExact", "(TT)T", "IJ", exact, IR_MUL},
    {MATHS, "multiplyExact", "(JI)J", NULL, exact, IR_MUL},
    {MATHS, "incrementExact", "(T)T", "IJ", exact, IR_ADD},
    {MATHS, "decrementExact", "(T)T", "IJ", exact, IR_SUB},
    {MATHS, "negateExact", "(T)T", "IJ", exact_sign, IR_NEG},
    {MATHS, "absExact", "(T)T", "IJ", exact_sign, IR_ABS},
    {MATHS, "toIntExact", "(J)I", NULL, exact_int, 0},
    {MATHS, "multiplyFull", "(II)J", NULL, multiply_full, 0},
    {MATHS, "multiplyHigh", "(JJ)J", NULL, operation, IR_MUL_HIGH},
    {MATHS, "unsignedMultiplyHigh", "(JJ)J", NULL, operation, IR_UNSIGNED_MUL_HIGH},

    {BOX, "bitCount", "(T)I", "IJ", operation, IR_BIT_COUNT},
    {BOX, "numberOfLeadingZeros", "(T)I", "IJ", operation, IR_LEADING_ZEROS},
    {BOX, "numberOfTrailingZeros", "(T)I", "IJ", operation, IR_TRAILING_ZEROS},
    {BOX, "rotateLeft", "(TI)T", "IJ", operation, IR_ROTATE_LEFT},
    {BOX, "rotateRight", "(TI)T", "IJ", rotate_right, 0},
    {BOX, "reverse", "(T)T", "IJ", operation, IR_REVERSE_BITS},
    {BOX, "reverseBytes", "(T)T", "IJ", operation, IR_REVERSE_BYTES},
    {BOX, "compress", "(TT)T", "IJ", operation, IR_COMPRESS_BITS},
    {BOX, "expand", "(TT)T", "IJ", operation, IR_EXPAND_BITS},
    {BOX, "highestOneBit", "(T)T", "IJ", highest_one_bit, 0},
    {BOX, "lowestOneBit", "(T)T", "IJ", lowest_one_bit, 0},
    {BOX, "signum", "(T)I", "IJ", compare_integers, 0},
    {BOX, "compare", "(TT)I", "ZIJ", compare_integers, 0},
    {BOX, "compare", "(TT)I", "BCS", operation, IR_SUB},
    {BOX, "compare", "(TT)I", "FD", compare_reals, 0},
    {BOX, "compareUnsigned", "(TT)I", "IJ", compare_unsigned, 0},
    {BOX, "toUnsignedInt", "(T)I", "BS", to_unsigned, 0},
    {BOX, "toUnsignedLong", "(T)J", "BSI", to_unsigned, 0},
    {BOX, "hashCode", "(T)I", "BCSIJFD", hash_code, 0},

    {BOX, "floatToRawIntBits", "(F)I", NULL, operation, IR_BITCAST},
    {BOX, "doubleToRawLongBits", "(D)J", NULL, operation, IR_BITCAST},
    {BOX, "intBitsToFloat", "(I)F", NULL, operation, IR_BITCAST},
    {BOX, "longBitsToDouble", "(J)D", NULL, operation, IR_BITCAST},
    {BOX, "floatToIntBits", "(F)I", NULL, canonical_bits, 0},
    {BOX, "doubleToLongBits", "(D)J", NULL, canonical_bits, 0},
    {BOX, "isNaN", "(T)Z", "FD", classify, IR_GT},
    {BOX, "isInfinite", "(T)Z", "FD", classify, IR_EQ},
    {BOX, "isFinite", "(T)Z", "FD", classify, IR_LT},
    {BOX, "floatToFloat16", "(F)S", NULL, operation, IR_TO_HALF},
    {BOX, "float16ToFloat", "(S)F", NULL, operation, IR_FROM_HALF},
    {FAMILY_UTILITY, "fromFloat", "(F)S", NULL, operation, IR_TO_HALF},
    {FAMILY_UTILITY, "toFloat", "(S)F", NULL, operation, IR_FROM_HALF},
    {0},
};
