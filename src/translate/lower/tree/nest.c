/* Nests a raw tree. An operation moves into its only use if that is in the same straight run of statements
 * and nothing that it reads changes on the way. The others get variables, as do those that the Java source
 * names. */
#include "translate/lower/tree/passes.h"

#include <string.h>

/* The most operations in one expression. The limit keeps lines short. */
enum { MAX_EXPRESSION_SIZE = 12 };

/* The pass walks backwards and numbers the statements as it goes, so a later statement has a smaller
 * *time*. */
typedef struct {
    uint32_t use_count;
    Statement *user;     /* the statement that would compute it */
    uint32_t changed_at; /* of a variable: its next assignment */
    IrValue *variable;   /* that holds it, if it stays a statement */
} ValueFacts;

typedef struct {
    Lowering *lowering;
    ValueFacts *values;
    uint32_t *times, *sizes; /* by statement id */
    uint32_t now;
    uint32_t run_end;    /* the next statement that control enters or leaves */
    uint32_t next_write; /* to any memory */
} Nester;

static bool reads_better_nested(const IrValue *value, const Statement *user)
{
    if (!value->name)
        return true;
    return user->kind == STATEMENT_ASSIGN && user->value == value &&
           (!user->variable->name || strcmp(user->variable->name, value->name) == 0);
}

static bool can_nest(const Nester *nester, const IrValue *value)
{
    const ValueFacts *facts = &nester->values[value->id];
    if (facts->use_count != 1 || !facts->user || ir_has_trait(value, TRAIT_EFFECT))
        return false;
    uint32_t time = nester->times[facts->user->id];
    if (time < nester->run_end || (ir_has_trait(value, TRAIT_READS) && time < nester->next_write))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (time < nester->values[value->args[i]->id].changed_at)
            return false;
    return nester->sizes[facts->user->id] < MAX_EXPRESSION_SIZE && reads_better_nested(value, facts->user);
}

static void keep(Nester *nester, Statement *statement)
{
    IrValue *value = statement->value;
    nester->times[statement->id] = nester->now;
    if (statement->kind == STATEMENT_ASSIGN)
        nester->values[statement->variable->id].changed_at = nester->now;
    else if (statement->kind == STATEMENT_DO && ir_has_trait(value, TRAIT_EFFECT))
        nester->next_write = nester->now;
    else if (statement->kind != STATEMENT_DO && statement->kind != STATEMENT_SCOPE)
        nester->run_end = nester->now;
    if (statement->kind == STATEMENT_DO && nester->values[value->id].use_count)
        nester->values[value->id].variable =
            tree_variable_new(nester->lowering, value->type, value->lanes, value->name);
}

static void nest_sequence(Nester *nester, Statement **sequence);

/* A straight run of statements continues into a scope, but not out of it, since exits arrive there. */
static void nest_inside(Nester *nester, const Statement *construct, Statement **sequence)
{
    if (!*sequence)
        return;
    nester->run_end = ++nester->now;
    nest_sequence(nester, sequence);
    if (construct->kind != STATEMENT_SCOPE)
        nester->run_end = ++nester->now;
}

static void nest_sequence(Nester *nester, Statement **sequence)
{
    tree_reverse(sequence);
    Statement *reversed = *sequence;
    *sequence = NULL;
    for (Statement *statement = reversed, *previous; statement; statement = previous) {
        previous = statement->next;
        nest_inside(nester, statement, &statement->other);
        nest_inside(nester, statement, &statement->body);
        nester->now++;
        Statement *user = statement;
        if (statement->kind == STATEMENT_DO && can_nest(nester, statement->value)) {
            user = nester->values[statement->value->id].user;
            nester->sizes[user->id] += statement->value->op != IR_VECTOR;
        } else {
            keep(nester, statement);
            statement->next = *sequence;
            *sequence = statement;
        }
        uint32_t count = 0;
        IrValue **operands = tree_operands(statement, &count);
        for (uint32_t i = 0; i < count; i++)
            nester->values[operands[i]->id].user = user;
    }
}

void lower_nest(Lowering *lowering)
{
    Nester nester = {.lowering = lowering,
                     .values = ARENA_ARRAY(lowering->arena, ValueFacts, lowering->function->value_count)};
    nester.times = ARENA_ARRAY(lowering->arena, uint32_t, lowering->statement_count);
    nester.sizes = ARENA_ARRAY(lowering->arena, uint32_t, lowering->statement_count);
    Statements all = tree_list(lowering, lowering->body);
    uint32_t count = 0;
    for (uint32_t s = 0; s < all.count; s++) {
        IrValue **operands = tree_operands(all.items[s], &count);
        for (uint32_t i = 0; i < count; i++)
            nester.values[operands[i]->id].use_count++;
    }
    nest_sequence(&nester, &lowering->body);
    for (uint32_t s = 0; s < all.count; s++) {
        Statement *statement = all.items[s];
        IrValue **operands = tree_operands(statement, &count);
        for (uint32_t i = 0; i < count; i++)
            if (nester.values[operands[i]->id].variable)
                operands[i] = nester.values[operands[i]->id].variable;
        if (statement->kind == STATEMENT_DO &&
            (statement->variable = nester.values[statement->value->id].variable))
            statement->kind = STATEMENT_ASSIGN;
    }
}
