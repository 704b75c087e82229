/* Counts a kernel's dimensions, and numbers its items. */
#include "translate/ir/items.h"

uint32_t ir_count_dimensions(const IrFunction *function)
{
    uint32_t count = 1;
    for (uint32_t b = 0; b < function->blocks.count; b++)
        IR_EACH_VALUE (value, function->blocks.items[b])
            for (uint32_t i = 0; i < value->arg_count; i++)
                if (ir_is_id(value->args[i]) && value->args[i]->index >= count)
                    count = value->args[i]->index + 1;
    return count;
}

IrValue *ir_item_number(IrBuilder *ir, IrType type)
{
    IrValue *number = ir_constant(ir->function, type, 0);
    for (uint32_t d = ir->function->signature->marked_dimensions; d-- > 0;) {
        IrValue *size = ir_convert(ir, type, ir_leaf(ir->function, IR_GLOBAL_SIZE, IR_INT, d));
        IrValue *id = ir_convert(ir, type, ir_leaf(ir->function, IR_GLOBAL_ID, IR_INT, d));
        number = ir_binary(ir, IR_ADD, ir_binary(ir, IR_MUL, number, size), id);
    }
    return number;
}
