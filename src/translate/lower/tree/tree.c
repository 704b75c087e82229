/* Walks and edits the statement tree, and makes its statements, variables and expressions. */
#include "translate/lower/tree/tree.h"

#include "translate/ir/items.h"

static void list_into(Arena *arena, Statements *list, Statement *first)
{
    for (Statement *statement = first; statement; statement = statement->next) {
        VECTOR_PUSH(arena, list, statement);
        list_into(arena, list, statement->start);
        list_into(arena, list, statement->body);
        list_into(arena, list, statement->other);
    }
}

Statements tree_list(const Lowering *lowering, Statement *first)
{
    Statements list = {0};
    list_into(lowering->arena, &list, first);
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

Statement **tree_place_of(Statement **first, const Statement *statement)
{
    for (Statement **place = first; *place; place = &(*place)->next) {
        Statement **found = *place == statement ? place : tree_place_of(&(*place)->body, statement);
        if (found)
            return found;
    }
    return NULL;
}

void tree_remove_if(Statement **first, bool (*is_removed)(const Statement *statement, const void *data),
                    const void *data)
{
    while (*first) {
        if (is_removed(*first, data)) {
            *first = (*first)->next;
        } else {
            tree_remove_if(&(*first)->body, is_removed, data);
            first = &(*first)->next;
        }
    }
}

bool tree_uses(Statements statements, const IrValue *value)
{
    for (uint32_t s = 0; s < statements.count; s++) {
        uint32_t count = 0;
        IrValue **operands = tree_operands(statements.items[s], &count);
        for (uint32_t i = 0; i < count; i++)
            if (operands[i] == value)
                return true;
    }
    return false;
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

bool tree_only_hands_back(const Lowering *lowering, const Statement *first)
{
    const Statement *mark = first;
    while (mark && !(mark->kind == STATEMENT_DO && ir_marks_hand_back(lowering->function, mark->value)))
        mark = mark->next;
    return mark &&
           !tree_jumps_out(first, mark, false, bitset_new(lowering->arena, lowering->statement_count));
}

uint32_t tree_count_barriers(const Statement *statement)
{
    uint32_t count = is_barrier(statement);
    for (const Statement *inner = statement->body; inner; inner = inner->next)
        count += tree_count_barriers(inner);
    for (const Statement *inner = statement->other; inner; inner = inner->next)
        count += tree_count_barriers(inner);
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

Cursor tree_exit_after_fault(Lowering *lowering, Statement *statement, Statement *scope)
{
    Cursor at = {lowering, &statement->next, statement->source};
    add_jump(&at, STATEMENT_EXIT, scope);
    statement->kind = STATEMENT_DO;
    return (Cursor){lowering, &statement->next, statement->source};
}

void tree_exit_instead_of_returning(Lowering *lowering, Statement *scope)
{
    Statements all = tree_list(lowering, scope->body);
    for (uint32_t s = 0; s < all.count; s++) {
        Statement *statement = all.items[s];
        if (statement->kind == STATEMENT_RETURN && statement->value) {
            tree_exit_after_fault(lowering, statement, scope);
        } else if (statement->kind == STATEMENT_RETURN) {
            statement->kind = STATEMENT_EXIT;
            statement->target = scope;
        }
    }
}

void tree_apply_replacements(Lowering *lowering)
{
    Statements all = tree_list(lowering, lowering->body);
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

IrValue *expression_negate(Lowering *lowering, IrValue *condition)
{
    IrOp op = condition->op;
    if (op == IR_NOT)
        return condition->args[0];
    if (!opposite_of(condition))
        return expression_unary(lowering, IR_NOT, condition);
    condition->op = opposite_of(condition);
    for (uint32_t i = 0; i < 2 && (op == IR_AND || op == IR_OR); i++)
        condition->args[i] = expression_negate(lowering, condition->args[i]);
    return condition;
}

void expression_become_copy(IrValue *operation, IrValue *other)
{
    operation->op = IR_COPY;
    operation->index = 0;
    operation->never_wraps = false;
    operation->arg_count = 1;
    operation->args[0] = other;
}

Statement *tree_statement_new(Lowering *lowering, StatementKind kind)
{
    Statement *statement = ARENA_NEW(lowering->arena, Statement);
    *statement = (Statement){.kind = kind, .id = lowering->statement_count++};
    return statement;
}

IrValue *tree_variable_new(Lowering *lowering, IrType type, uint32_t lanes, const char *name)
{
    IrValue *variable = ir_value_new(lowering->function, IR_PHI, type, 0, NULL);
    variable->lanes = lanes;
    variable->name = name;
    return variable;
}

IrValue *expression_new(Lowering *lowering, IrOp op, IrType type, uint32_t arg_count, IrValue *const *args)
{
    return ir_value_new(lowering->function, op, type, arg_count, args);
}

IrValue *expression_like(Lowering *lowering, const IrValue *model, IrValue *const *args)
{
    IrValue *value = expression_new(lowering, model->op, model->type, model->arg_count, args);
    value->index = model->index;
    value->is_fast = model->is_fast;
    value->is_guarded = model->is_guarded;
    value->name = model->name;
    value->source = model->source;
    return value;
}

IrValue *expression_unary(Lowering *lowering, IrOp op, IrValue *value)
{
    IrValue *result = expression_new(lowering, op, value->type, 1, &value);
    result->lanes = op == IR_ANY || op == IR_ALL ? 0 : value->lanes;
    return result;
}

IrValue *expression_binary(Lowering *lowering, IrOp op, IrValue *left, IrValue *right)
{
    IrType type = IR_OPS[op].rule == RULE_COMPARE ? IR_BOOL : left->type;
    IrValue *result = expression_new(lowering, op, type, 2, (IrValue *[]){left, right});
    result->lanes = op == IR_FIRST_ON ? 0 : left->lanes;
    return result;
}

uint32_t tree_add_local_memory(Lowering *lowering, char element, uint32_t capacity, const char *name)
{
    Signature *signature = lowering->function->signature;
    Memory memory = {
        .kind = MEMORY_LOCAL, .element = element, .capacity = capacity, .banks = 1, .name = name};
    memory.is_read = memory.is_written = true;
    VECTOR_PUSH(lowering->arena, &signature->memories, memory);
    lowering->variant->local_bytes += capacity * element_size(element);
    return signature->memories.count - 1;
}
