/* The zero is the lesser of 0 and the launch's size, which is an argument that is never negative. */
#include "translate/lower/graph/hidden_zero.h"

IrValue *hidden_zero_new(IrFunction *function, IrType type)
{
    IrBlock *entry = function->blocks.items[0];
    IrBuilder ir = {.function = function, .block = entry, .before = entry->first};
    IrValue *zero = ir_binary(&ir, IR_MIN, ir_leaf(function, IR_GLOBAL_SIZE, IR_INT, 0), ir_int(&ir, 0));
    zero = ir_convert(&ir, type, zero);
    if (!ir_is_real(type))
        return zero;
    IrValue *negative = ir_unary(&ir, IR_NEG, zero);
    negative->name = "minusZero";
    return negative;
}

IrValue *hidden_zero_mix(IrBuilder *ir, IrValue *number, IrValue *zero)
{
    IrValue *bits = ir_bits_of(ir, number);
    IrValue *mixed = ir_binary(ir, IR_XOR, bits, ir_convert(ir, bits->type, zero));
    return ir_is_real(number->type) ? ir_emit(ir, IR_BITCAST, number->type, 0, 1, &mixed) : mixed;
}
