/* Finds the formula of each inexact operation. */
#include "translate/math/routines.h"

#include "translate/math/functions.h"

#include <float.h>

static const struct {
    Term (*of_one)(Term x);
    Term (*of_two)(Term x, Term y);
} FUNCTIONS[IR_OP_COUNT] = {
    [IR_CBRT] = {.of_one = math_cbrt},
    [IR_EXP] = {.of_one = math_exp},
    [IR_EXP2] = {.of_one = math_exp2},
    [IR_EXP10] = {.of_one = math_exp10},
    [IR_EXPM1] = {.of_one = math_expm1},
    [IR_LOG] = {.of_one = math_log},
    [IR_LOG2] = {.of_one = math_log2},
    [IR_LOG10] = {.of_one = math_log10},
    [IR_LOG1P] = {.of_one = math_log1p},
    [IR_POW] = {.of_two = math_pow},
    [IR_HYPOT] = {.of_two = math_hypot},
    [IR_SIN] = {.of_one = math_sin},
    [IR_COS] = {.of_one = math_cos},
    [IR_TAN] = {.of_one = math_tan},
    [IR_ASIN] = {.of_one = math_asin},
    [IR_ACOS] = {.of_one = math_acos},
    [IR_ATAN] = {.of_one = math_atan},
    [IR_ATAN2] = {.of_two = math_atan2},
    [IR_SINH] = {.of_one = math_sinh},
    [IR_COSH] = {.of_one = math_cosh},
    [IR_TANH] = {.of_one = math_tanh},
    [IR_SIN_OF_HUGE] = {.of_one = math_sin_of_huge},
    [IR_COS_OF_HUGE] = {.of_one = math_cos_of_huge},
    [IR_TAN_OF_HUGE] = {.of_one = math_tan_of_huge},
};

void math_write_routine(Lowering *routine)
{
    const IrValue *call = routine->call;
    bool is_float = call->type == IR_FLOAT;
    Formula formula = {.at = {routine, &routine->body, NULL},
                       .type = call->type,
                       .lanes = call->lanes,
                       .digits = is_float ? FLT_MANT_DIG : DBL_MANT_DIG,
                       .bias = (is_float ? FLT_MAX_EXP : DBL_MAX_EXP) - 1,
                       .flushes = is_float && !routine->request->target.has_float_denormals,
                       .constants = math_constants(call->type)};
    Term first = {.formula = &formula, .value = routine->arguments.items[0]};
    Term last = {.formula = &formula, .value = routine->arguments.items[call->arg_count - 1]};
    Term result =
        call->arg_count == 1 ? FUNCTIONS[call->op].of_one(first) : FUNCTIONS[call->op].of_two(first, last);
    add_unary(&formula.at, IR_RESULT, result.value)->type = IR_VOID;
}
