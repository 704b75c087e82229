/* Keeps a driver from finding that a floating-point operand is 0.
 *
 * Mesa's compiler then takes x + 0 for x and x * 0 for 0, which is wrong for -0, the infinities and NaN (seen
 * with 25.0). So every value from which it might work out a constant is mixed with an integer zero that it
 * cannot see. */
#include "translate/lower/graph/hidden_zero.h"
#include "translate/lower/graph/passes.h"

/* Beside an operand that is hidden, any constant but 0 does no harm. Mesa also takes a choice between -0 and
 * 1 for one between 0 and 1, even if they are the bits of doubles in software. */
static bool must_hide(const Lowering *lowering, const IrValue *user, const IrValue *constant)
{
    IrRule rule = IR_OPS[user->op].rule;
    if (rule == RULE_COMPARE || !is_real_in_hardware(lowering, constant->type))
        return rule != RULE_COMPARE && constant->bits == INT64_MIN;
    bool is_arithmetic = rule == RULE_NUMBER2 || user->op == IR_FMA;
    return !is_arithmetic || ir_real_value(constant) == 0 ||
           user->args[user->args[0] == constant]->op == IR_CONSTANT;
}

static void hide(Lowering *lowering, IrBuilder *top, IrValue *value, IrValue *zero)
{
    for (uint32_t i = 0; i < value->arg_count; i++) {
        IrValue *operand = value->args[i];
        if (operand->op == IR_CONSTANT && ir_is_real(operand->type) && must_hide(lowering, value, operand))
            value->args[i] = hidden_zero_mix(top, operand, zero);
    }
    if (!is_real_in_hardware(lowering, value->type))
        return;
    IrBuilder ir = ir_builder_before(lowering->function, value);
    bool converts = value->op == IR_CONVERT || value->op == IR_BITCAST || value->op == IR_FROM_HALF;
    if (converts && !is_real_in_hardware(lowering, value->args[0]->type)) {
        value->args[0] = hidden_zero_mix(&ir, value->args[0], zero);
    } else if (value->op == IR_LOAD && memory_of(lowering, value)->kind == MEMORY_PRIVATE) {
        /* A new array holds zeros. */
        IrValue *load = ir_emit(&ir, IR_LOAD, value->type, value->index, 1, value->args);
        ir_replace(value, hidden_zero_mix(&ir, load, zero));
    }
}

void lower_hide_zeros(Lowering *lowering)
{
    IrFunction *function = lowering->function;
    uint32_t old_count = function->value_count;
    IrValue *zero = hidden_zero_new(function, IR_INT);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            IrBuilder top = ir_builder_before(function, zero->next);
            if (value->id < old_count && !value->is_fast)
                hide(lowering, &top, value, zero);
        }
    ir_apply_replacements(function);
}
