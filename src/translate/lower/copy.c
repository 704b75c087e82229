#include "translate/lower/tree.h"

static IrValue *twin_of(IrValue *const *twins, IrValue *value)
{
    return value && twins[value->id] ? twins[value->id] : value;
}

static IrValue *copy_operation(Tree *tree, IrValue **twins, const IrValue *operation)
{
    IrValue *copy = expression_like(tree, operation, operation->args);
    copy->never_wraps = operation->never_wraps;
    for (uint32_t i = 0; i < copy->arg_count; i++)
        copy->args[i] = twin_of(twins, copy->args[i]);
    return twins[operation->id] = copy;
}

static Statement *statement_twin(Statement *const *twins, Statement *statement)
{
    return statement && twins[statement->id] ? twins[statement->id] : statement;
}

Statement *tree_copy(Tree *tree, Statement *first)
{
    Statements all = tree_list(tree, first);
    Statement **statements = ARENA_ARRAY(tree->arena, Statement *, tree->statement_count);
    IrValue **values = ARENA_ARRAY(tree->arena, IrValue *, tree->function->value_count);
    for (uint32_t s = 0; s < all.count; s++)
        statements[all.items[s]->id] = statement_new(tree, all.items[s]->kind);
    for (uint32_t s = 0; s < all.count; s++) {
        const Statement *original = all.items[s];
        Statement *copy = statements[original->id];
        copy->source = original->source;
        copy->next = statement_twin(statements, original->next);
        copy->body = statement_twin(statements, original->body);
        copy->target = statement_twin(statements, original->target);
        const IrValue *variable = original->variable;
        if (variable && copy->target != original->target && !values[variable->id])
            values[variable->id] = variable_new(tree, variable->type, 0, variable->name);
        copy->variable = twin_of(values, original->variable);
        copy->value = performs_value(original) ? copy_operation(tree, values, original->value)
                                               : twin_of(values, original->value);
    }
    return statement_twin(statements, first);
}
