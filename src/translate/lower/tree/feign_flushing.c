/* Makes a kernel or a routine flush denormals on a device that would not, so that tests of guard_floats.c can
 * fail there. It runs on the raw tree. Each unguarded operation gets its float operands and result flushed,
 * except where PTX has an instruction that does so itself. */
#include "translate/lower/tree/passes.h"

static bool needs_flushing(const Lowering *lowering, const IrValue *value)
{
    bool is_in_ptx = value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL || value->op == IR_FMA;
    return ir_involves(value, IR_FLOAT) && !value->is_guarded && !ir_only_moves_bits(value) &&
           !ir_is_access(value) && !is_routine_call(value) &&
           !(is_in_ptx && lowering->request->target.has_volta_ptx);
}

static void flush_sequence(Lowering *lowering, Statement **place)
{
    for (Statement *statement; (statement = *place); place = &statement->next) {
        flush_sequence(lowering, &statement->body);
        flush_sequence(lowering, &statement->other);
        IrValue *value = statement->value;
        if (statement->kind != STATEMENT_DO || !needs_flushing(lowering, value))
            continue;
        Cursor at = {lowering, place, statement->source};
        for (uint32_t i = 0; i < value->arg_count; i++)
            if (value->args[i]->type == IR_FLOAT && value->args[i]->op != IR_FLUSHED)
                value->args[i] = add_unary(&at, IR_FLUSHED, value->args[i]);
        if (value->type != IR_FLOAT)
            continue;
        IrValue *result = add_value(&at, expression_like(lowering, value, value->args));
        result->lanes = value->lanes;
        expression_become_copy(value, result);
        value->op = IR_FLUSHED;
    }
}

void lower_feign_flushing(Lowering *lowering)
{
    flush_sequence(lowering, &lowering->body);
}
