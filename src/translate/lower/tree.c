#include "translate/lower/tree.h"

static void list_into(Arena *arena, Statements *list, Statement *first)
{
    for (Statement *statement = first; statement; statement = statement->next) {
        VECTOR_PUSH(arena, list, statement);
        list_into(arena, list, statement->start);
        list_into(arena, list, statement->body);
        list_into(arena, list, statement->other);
    }
}

Statements tree_list(const Tree *tree, Statement *first)
{
    Statements list = {0};
    list_into(tree->arena, &list, first);
    return list;
}

Statement *tree_last(Statement *first)
{
    while (first && first->next)
        first = first->next;
    return first;
}

Statement **tree_end(Statement **first)
{
    return *first ? &tree_last(*first)->next : first;
}

void tree_reverse(Statement **sequence)
{
    Statement *reversed = NULL;
    for (Statement *statement = *sequence, *next; statement; statement = next) {
        next = statement->next;
        statement->next = reversed;
        reversed = statement;
    }
    *sequence = reversed;
}

bool tree_only_faults(const Statement *first)
{
    while (first && first->kind == STATEMENT_DO)
        first = first->next;
    return first && first->kind == STATEMENT_RETURN && first->value;
}

uint32_t count_barriers(const Statement *statement)
{
    uint32_t count = is_barrier(statement);
    for (const Statement *inner = statement->body; inner; inner = inner->next)
        count += count_barriers(inner);
    for (const Statement *inner = statement->other; inner; inner = inner->next)
        count += count_barriers(inner);
    return count;
}

bool tree_jumps_out(const Statement *first, const Statement *end, bool counts_faults, BitSet inner)
{
    for (const Statement *statement = first; statement != end; statement = statement->next) {
        bitset_add(inner, statement->id);
        if (is_jump(statement) ? (statement->target ? !bitset_has(inner, statement->target->id)
                                                    : counts_faults || !statement->value)
                               : tree_jumps_out(statement->body, NULL, counts_faults, inner))
            return true;
    }
    return false;
}

Cursor exit_after_fault(Tree *tree, Statement *statement, Statement *scope)
{
    Cursor at = {tree, &statement->next, statement->source};
    add_jump(&at, STATEMENT_EXIT, scope);
    statement->kind = STATEMENT_DO;
    return (Cursor){tree, &statement->next, statement->source};
}

void tree_apply_replacements(Tree *tree)
{
    Statements all = tree_list(tree, tree->body);
    for (uint32_t s = 0; s < all.count; s++) {
        Statement *statement = all.items[s];
        if (statement->value)
            statement->value = ir_resolve(statement->value);
        for (uint32_t i = 0; performs_value(statement) && i < statement->value->arg_count; i++)
            statement->value->args[i] = ir_resolve(statement->value->args[i]);
    }
}

static IrOp opposite_of(const IrValue *condition)
{
    switch (condition->op) {
    case IR_AND: return IR_OR;
    case IR_OR: return IR_AND;
    case IR_BELOW: return IR_NOT_BELOW;
    case IR_NOT_BELOW: return IR_BELOW;
    default: return ir_opposite(condition);
    }
}

IrValue *expression_negate(Tree *tree, IrValue *condition)
{
    IrOp op = condition->op;
    if (op == IR_NOT)
        return condition->args[0];
    if (!opposite_of(condition))
        return expression_unary(tree, IR_NOT, condition);
    condition->op = opposite_of(condition);
    for (uint32_t i = 0; i < 2 && (op == IR_AND || op == IR_OR); i++)
        condition->args[i] = expression_negate(tree, condition->args[i]);
    return condition;
}

Statement *statement_new(Tree *tree, StatementKind kind)
{
    Statement *statement = ARENA_NEW(tree->arena, Statement);
    *statement = (Statement){.kind = kind, .id = tree->statement_count++};
    return statement;
}

IrValue *variable_new(Tree *tree, IrType type, uint32_t lanes, const char *name)
{
    IrValue *variable = ir_value_new(tree->function, IR_PHI, type, 0, NULL);
    variable->lanes = lanes;
    variable->name = name;
    return variable;
}

IrValue *tree_int(const Tree *tree, int64_t number)
{
    return ir_constant(tree->function, IR_INT, number);
}

IrValue *expression_new(Tree *tree, IrOp op, IrType type, uint32_t arg_count, IrValue *const *args)
{
    return ir_value_new(tree->function, op, type, arg_count, args);
}

IrValue *expression_like(Tree *tree, const IrValue *model, IrValue *const *args)
{
    IrValue *value = expression_new(tree, model->op, model->type, model->arg_count, args);
    value->index = model->index;
    value->is_fast = model->is_fast;
    value->name = model->name;
    value->source = model->source;
    return value;
}

IrValue *expression_unary(Tree *tree, IrOp op, IrValue *value)
{
    IrValue *result = expression_new(tree, op, value->type, 1, &value);
    result->lanes = op == IR_ANY || op == IR_ALL ? 0 : value->lanes;
    return result;
}

IrValue *expression_binary(Tree *tree, IrOp op, IrValue *left, IrValue *right)
{
    IrType type = IR_OPS[op].rule == RULE_COMPARE ? IR_BOOL : left->type;
    IrValue *result = expression_new(tree, op, type, 2, (IrValue *[]){left, right});
    result->lanes = op == IR_FIRST_ON ? 0 : left->lanes;
    return result;
}

uint32_t tree_add_local_memory(Tree *tree, char element, uint32_t capacity, const char *name)
{
    Signature *signature = tree->function->signature;
    Memory memory = {
        .kind = MEMORY_LOCAL, .element = element, .capacity = capacity, .banks = 1, .name = name};
    memory.is_read = memory.is_written = true;
    VECTOR_PUSH(tree->arena, &signature->memories, memory);
    tree->variant->local_bytes += capacity * element_size(element);
    return signature->memories.count - 1;
}
