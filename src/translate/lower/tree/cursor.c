/* Adds statements to a tree. */
#include "translate/lower/tree/tree.h"

Cursor cursor_in(const Cursor *outer, Statement **place)
{
    return (Cursor){outer->lowering, place, outer->source};
}

Statement *add_statement(Cursor *at, Statement *statement)
{
    if (!statement->source)
        statement->source = at->source;
    statement->next = *at->place;
    *at->place = statement;
    at->place = &statement->next;
    return statement;
}

Statement *add_new(Cursor *at, StatementKind kind)
{
    return add_statement(at, tree_statement_new(at->lowering, kind));
}

Statement *add_if(Cursor *at, IrValue *condition)
{
    Statement *statement = add_new(at, STATEMENT_IF);
    statement->value = condition;
    return statement;
}

Statement *add_assign(Cursor *at, IrValue *variable, IrValue *value)
{
    Statement *statement = add_new(at, STATEMENT_ASSIGN);
    statement->variable = variable;
    statement->value = value;
    return statement;
}

void add_jump(Cursor *at, StatementKind kind, Statement *target)
{
    add_new(at, kind)->target = target;
}

void add_jump_if(Cursor *at, IrValue *condition, StatementKind kind, Statement *target)
{
    Cursor arm = cursor_in(at, &add_if(at, condition)->body);
    add_jump(&arm, kind, target);
}

IrValue *add_value(Cursor *at, IrValue *value)
{
    add_new(at, STATEMENT_DO)->value = value;
    return value;
}

IrValue *add_unary(Cursor *at, IrOp op, IrValue *value)
{
    return add_value(at, expression_unary(at->lowering, op, value));
}

IrValue *add_binary(Cursor *at, IrOp op, IrValue *left, IrValue *right)
{
    return add_value(at, expression_binary(at->lowering, op, left, right));
}

IrValue *add_select(Cursor *at, IrValue *condition, IrValue *if_true, IrValue *if_false)
{
    IrValue *args[] = {condition, if_true, if_false};
    IrValue *select = expression_new(at->lowering, IR_SELECT, if_true->type, 3, args);
    select->lanes = if_true->lanes;
    return add_value(at, select);
}

IrValue *add_convert(Cursor *at, IrType type, IrValue *value)
{
    if (value->type == type)
        return value;
    IrValue *converted = add_unary(at, IR_CONVERT, value);
    converted->type = type;
    return converted;
}

IrValue *add_bitcast(Cursor *at, IrType type, IrValue *value)
{
    IrValue *cast = add_unary(at, IR_BITCAST, value);
    cast->type = type;
    return cast;
}

IrValue *add_bits_of(Cursor *at, IrValue *value)
{
    return ir_is_real(value->type) ? add_bitcast(at, value->type == IR_FLOAT ? IR_INT : IR_LONG, value)
                                   : value;
}

IrValue *add_like(Cursor *at, const IrValue *model, IrValue *const *args)
{
    return add_value(at, expression_like(at->lowering, model, args));
}

IrValue *add_splat(Cursor *at, IrValue *scalar, uint32_t lanes)
{
    if (!lanes)
        return scalar;
    if (scalar->type == IR_BOOL && scalar->op != IR_CONSTANT)
        return add_binary(at, IR_NE, add_splat(at, add_convert(at, IR_INT, scalar), lanes),
                          add_splat(at, lowering_int(at->lowering, 0), lanes));
    IrValue *vector = add_unary(at, IR_VECTOR,
                                scalar->type == IR_BOOL ? lowering_int(at->lowering, -scalar->bits) : scalar);
    vector->type = scalar->type;
    vector->lanes = lanes;
    return vector;
}

IrValue *add_lane(Cursor *at, IrValue *vector, uint32_t lane)
{
    IrValue *scalar = expression_new(at->lowering, IR_LANE, vector->type, 1, &vector);
    scalar->index = lane;
    return add_value(at, scalar);
}

IrValue *add_load(Cursor *at, uint32_t memory, IrType type, IrValue *position)
{
    IrValue *load = expression_new(at->lowering, IR_LOAD, type, 1, &position);
    load->index = memory;
    return add_value(at, load);
}

void add_store(Cursor *at, uint32_t memory, IrValue *position, IrValue *value)
{
    add_value(at, expression_new(at->lowering, IR_STORE, IR_VOID, 2, (IrValue *[]){position, value}))->index =
        memory;
}

IrValue *add_barrier(Cursor *at)
{
    return add_value(at, expression_new(at->lowering, IR_BARRIER, IR_VOID, 0, NULL));
}

Statement *add_counted_loop(Cursor *at, Cursor *body, IrValue *counter, IrValue *start, IrValue *end)
{
    Statement *loop = tree_statement_new(at->lowering, STATEMENT_LOOP);
    add_assign(at, counter, start)->target = loop;
    Statement *scope = add_new(at, STATEMENT_SCOPE);
    Cursor inside = cursor_in(at, &scope->body);
    *body = cursor_in(at, &add_statement(&inside, loop)->body);
    add_jump_if(body, add_binary(body, IR_GE, counter, end), STATEMENT_EXIT, scope);
    return loop;
}

void add_counted_loop_end(Cursor *body, Statement *loop, IrValue *counter, int64_t step)
{
    IrValue *next = add_binary(body, IR_ADD, counter, lowering_int(body->lowering, step));
    next->never_wraps = true;
    add_assign(body, counter, next)->target = loop;
    add_jump(body, STATEMENT_CONTINUE, loop);
}

IrValue *add_exact(Cursor *at, IrOp op, IrValue *left, IrValue *right)
{
    if (ir_is_constant(right, op == IR_MUL))
        return left;
    IrValue *result = add_binary(at, op, left, right);
    result->never_wraps = true;
    return result;
}
