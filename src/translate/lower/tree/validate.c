/* Checks the statement tree in one walk, in the order of the text. A value must be defined earlier in that
 * order than it is used. Dominance would be too much to ask: masks, votes and dispatch variables skip a
 * definition on paths where its value cannot matter. */
#include "translate/lower/tree/validate.h"

#include "translate/ir/validate.h"

typedef struct {
    const Lowering *lowering;
    TreeForm form;
    const char *pass;
    const Statement *statement; /* the one being checked */
    BitSet seen, enclosing;     /* by statement id */
    BitSet defined, declared;   /* by value id */
} Validator;

static void require(const Validator *v, bool holds, const char *problem)
{
    if (!holds)
        fail(v->lowering->arena->failure, FAILURE_INTERNAL, "invalid tree after %s: s%u %s", v->pass,
             v->statement->id, problem);
}

static void require_of(const Validator *v, const IrValue *value, bool holds, const char *problem)
{
    if (!holds)
        fail(v->lowering->arena->failure, FAILURE_INTERNAL, "invalid tree after %s: in s%u, v%u (%s) %s",
             v->pass, v->statement->id, value->id, IR_OPS[value->op].name, problem);
}

/* Whether the arguments from `first` on have that many lanes. */
static bool have_lanes(const IrValue *value, uint32_t first, uint32_t lanes)
{
    for (uint32_t i = first; i < value->arg_count; i++)
        if (value->args[i]->lanes != lanes)
            return false;
    return true;
}

static bool lanes_agree(const IrValue *value)
{
    uint32_t first = value->arg_count ? value->args[0]->lanes : 0;
    switch (value->op) {
    case IR_VECTOR:
        return value->lanes && (value->arg_count == 1 || value->arg_count == value->lanes) &&
               have_lanes(value, 0, 0);
    case IR_LANE: return !value->lanes && value->index < first;
    case IR_FIRST_ON:
    case IR_ANY:
    case IR_ALL: return !value->lanes && first && have_lanes(value, 1, first);
    case IR_LOAD:
    case IR_LOAD_ALIGNED:
    case IR_LOAD_STREAMING:
    case IR_STORE:
    case IR_STORE_ALIGNED: return !first && have_lanes(value, 1, value->lanes);
    case IR_FAULT: return have_lanes(value, 1, 0);
    default: return have_lanes(value, 0, value->lanes);
    }
}

static bool is_typed(const Signature *signature, const IrValue *operation)
{
    /* In a tree, a fault's operands start with the ids of the item. */
    if (operation->op == IR_FAULT)
        return operation->index < signature->sites.count && operation->arg_count &&
               operation->arg_count <= 3 + MAX_FAULT_OPERANDS;
    return ir_is_leaf(operation) || ir_is_well_typed(signature, operation);
}

static void check_value(const Validator *v, const IrValue *value)
{
    require(v, value, "lacks a value");
    require_of(v, value, value->id < v->lowering->function->value_count, "has no valid id");
    require_of(v, value, !value->replacement, "was replaced");
    require_of(v, value, v->form != TREE_FINAL || !is_variable(value) || bitset_has(v->declared, value->id),
               "is not declared here");
}

static void check_operand(const Validator *v, const IrValue *value, bool may_have_effect);

static void check_operation(const Validator *v, const IrValue *operation)
{
    check_value(v, operation);
    require_of(v, operation,
               !is_variable(operation) && operation->op != IR_CHECK &&
                   (operation->op == IR_FAULT || !ir_has_trait(operation, TRAIT_ENDS)),
               "is not an operation of the tree");
    require_of(v, operation, !bitset_has(v->defined, operation->id), "is computed in two places");
    for (uint32_t i = 0; i < operation->arg_count; i++)
        check_operand(v, operation->args[i], false);
    require_of(v, operation, is_typed(v->lowering->function->signature, operation), "is badly typed");
    require_of(v, operation, lanes_agree(operation), "has operands with the wrong lanes");
    bitset_add(v->defined, operation->id);
}

static void check_operand(const Validator *v, const IrValue *value, bool may_have_effect)
{
    check_value(v, value);
    require_of(v, value, value->type != IR_VOID, "has no result to use");
    /* lower_bind_arguments adds the assignment of `is_padding`, after the tiles have added its test. */
    if (ir_is_leaf(value) || value == v->lowering->is_padding)
        return;
    if (v->form == TREE_RAW || is_variable(value)) {
        require_of(v, value, bitset_has(v->defined, value->id), "is used before it is defined");
        return;
    }
    require_of(v, value, may_have_effect || !ir_has_trait(value, TRAIT_EFFECT),
               "has an effect inside an expression");
    check_operation(v, value);
}

static void check_condition(const Validator *v, const IrValue *condition)
{
    check_operand(v, condition, false);
    require(v, condition->type == IR_BOOL && !condition->lanes, "has a condition that is not one bool");
}

static void check_assignment(const Validator *v, const Statement *statement)
{
    const IrValue *variable = statement->variable;
    require(v, variable && is_variable(variable) && variable->id < v->lowering->function->value_count,
            "lacks a variable");
    if (statement->kind == STATEMENT_ASSIGN) {
        check_operand(v, statement->value, true);
        /* A constant goes to every lane of a vector. */
        bool fits = statement->value->lanes == variable->lanes || statement->value->op == IR_CONSTANT;
        require(v, statement->value->type == variable->type && fits,
                "assigns a value of another type or width");
        bitset_add(v->defined, variable->id);
    }
    if (statement->declares || statement->kind == STATEMENT_DECLARE) {
        require(v, v->form == TREE_FINAL && !bitset_has(v->declared, variable->id),
                "declares a variable too early, or twice");
        bitset_add(v->declared, variable->id);
    }
    check_value(v, variable);
}

static void check_jump(const Validator *v, const Statement *jump, const Statement *innermost)
{
    const Statement *target = jump->target;
    require(v, target && bitset_has(v->enclosing, target->id), "jumps to something that does not enclose it");
    require(v,
            jump->kind == STATEMENT_CONTINUE ? target->kind == STATEMENT_LOOP
                                             : target->kind == STATEMENT_SCOPE || v->form != TREE_RAW,
            "jumps to the wrong kind of statement");
    require(v, v->form != TREE_FINAL || target == innermost, "jumps further than C can");
}

static void check_sequence(Validator *v, const Statement *first, const Statement *innermost);
static void check_statement(Validator *v, const Statement *statement, const Statement *innermost);

static void end_declarations(const Validator *v, const Statement *first)
{
    for (const Statement *statement = first; statement; statement = statement->next)
        if (statement->declares || statement->kind == STATEMENT_DECLARE)
            bitset_remove(v->declared, statement->variable->id);
}

static bool is_lone_assignment(const Statement *first)
{
    return first->kind == STATEMENT_ASSIGN && !first->next;
}

static void check_loop(Validator *v, const Statement *loop)
{
    require(v, v->form != TREE_RAW || !(loop->start || loop->value || loop->other),
            "has a header in a raw tree");
    require(v,
            (!loop->start || (loop->other && is_lone_assignment(loop->start))) &&
                (!loop->other || is_lone_assignment(loop->other)),
            "has a header that C cannot spell");
    if (loop->start)
        check_statement(v, loop->start, NULL);
    v->statement = loop;
    if (loop->value)
        check_condition(v, loop->value);
    check_sequence(v, loop->body, loop);
    check_sequence(v, loop->other, NULL);
    end_declarations(v, loop->start);
}

static void check_statement(Validator *v, const Statement *statement, const Statement *innermost)
{
    StatementKind kind = statement->kind;
    v->statement = statement;
    require(v, statement->id < v->lowering->statement_count && !bitset_has(v->seen, statement->id),
            "is in the tree twice, or has no id of its own");
    bitset_add(v->seen, statement->id);
    bool has_other = kind == STATEMENT_IF || kind == STATEMENT_LOOP;
    require(v,
            (!statement->body || has_other || kind == STATEMENT_SCOPE) && (!statement->other || has_other) &&
                (!statement->start || kind == STATEMENT_LOOP),
            "holds statements that its kind cannot have");
    if (kind == STATEMENT_SCOPE || kind == STATEMENT_LOOP)
        bitset_add(v->enclosing, statement->id);
    switch (kind) {
    case STATEMENT_DO: check_operation(v, statement->value); break;
    case STATEMENT_ASSIGN:
    case STATEMENT_DECLARE: check_assignment(v, statement); break;
    case STATEMENT_IF:
        check_condition(v, statement->value);
        check_sequence(v, statement->body, innermost);
        check_sequence(v, statement->other, innermost);
        break;
    case STATEMENT_SCOPE: check_sequence(v, statement->body, statement); break;
    case STATEMENT_LOOP: check_loop(v, statement); break;
    case STATEMENT_EXIT:
    case STATEMENT_CONTINUE: check_jump(v, statement, innermost); break;
    case STATEMENT_RETURN:
        require(v, !statement->value || statement->value->op == IR_FAULT, "returns something but a fault");
        if (statement->value)
            check_operation(v, statement->value);
        break;
    }
    bitset_remove(v->enclosing, statement->id);
}

/* `innermost` is the nearest scope or loop around the sequence, or null. */
static void check_sequence(Validator *v, const Statement *first, const Statement *innermost)
{
    for (const Statement *statement = first; statement; statement = statement->next)
        check_statement(v, statement, innermost);
    end_declarations(v, first);
}

void tree_validate(Arena *scratch, const Lowering *lowering, TreeForm form, const char *after_pass)
{
    Validator v = {.lowering = lowering,
                   .form = form,
                   .pass = after_pass,
                   .seen = bitset_new(scratch, lowering->statement_count),
                   .enclosing = bitset_new(scratch, lowering->statement_count),
                   .defined = bitset_new(scratch, lowering->function->value_count),
                   .declared = bitset_new(scratch, lowering->function->value_count)};
    check_sequence(&v, lowering->body, NULL);
}
