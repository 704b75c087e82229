/* Makes a nested tree look like the source again: jumps to the end of a scope become `else`, `&&`, `||` and
 * `break`, and a scope that nothing exits any more disappears. */
#include "translate/lower/tree/passes.h"

enum {
    MAX_CONDITION_TERMS = 8,
    /* Past these, early exits stay jumps: each `else` costs the driver's parser a level. */
    MAX_ELSE_HEIGHT = 16,
    MAX_ELSE_CHAIN = 48,
};

static bool is_same_jump(const Statement *statement, const Statement *jump)
{
    return statement->kind == jump->kind && statement->target == jump->target && !statement->value &&
           !jump->value;
}

static bool holds_jump(const Statement *first, const Statement *jump)
{
    for (const Statement *statement = first; statement; statement = statement->next)
        if (is_same_jump(statement, jump) || holds_jump(statement->body, jump) ||
            holds_jump(statement->other, jump))
            return true;
    return false;
}

static void redirect(Statement *first, const Statement *from, const Statement *to)
{
    for (Statement *statement = first; statement; statement = statement->next) {
        redirect(statement->body, from, to);
        redirect(statement->other, from, to);
        if (is_same_jump(statement, from)) {
            statement->kind = to->kind;
            statement->target = to->target;
        }
    }
}

static bool never_falls_through(Statement *first)
{
    Statement *last = tree_last(first);
    if (last && last->kind == STATEMENT_IF)
        return never_falls_through(last->body) && never_falls_through(last->other);
    return last && is_jump(last);
}

static uint32_t height_of(const Statement *first)
{
    uint32_t height = 0;
    for (const Statement *statement = first; statement; statement = statement->next) {
        uint32_t body = statement->body ? 1 + height_of(statement->body) : 0;
        uint32_t other = statement->other ? !is_lone_if(statement->other) + height_of(statement->other) : 0;
        height = body > height ? body : height;
        height = other > height ? other : height;
    }
    return height;
}

static uint32_t count_terms(const IrValue *condition)
{
    if (condition->op != IR_AND && condition->op != IR_OR)
        return 1;
    return count_terms(condition->args[0]) + count_terms(condition->args[1]);
}

/* A scalar AND or OR is spelled && or ||, so the second condition still runs only when it is needed. */
static bool join_conditions(Lowering *lowering, Statement *first, IrOp op, const Statement *second)
{
    if (count_terms(first->value) + count_terms(second->value) > MAX_CONDITION_TERMS)
        return false;
    first->value = expression_binary(lowering, op, first->value, second->value);
    return true;
}

static bool are_same_arms(const Statement *left, const Statement *right)
{
    for (; left && right && left->kind == STATEMENT_ASSIGN; left = left->next, right = right->next)
        if (left->variable != right->variable || left->value != right->value)
            return false;
    return left && right && is_jump(left) && is_same_jump(left, right);
}

static void join_neighbours(Lowering *lowering, Statement *statement)
{
    for (Statement *next; statement && (next = statement->next);) {
        if (statement->kind == STATEMENT_IF && next->kind == STATEMENT_IF && !statement->other &&
            !next->other && are_same_arms(statement->body, next->body) &&
            join_conditions(lowering, statement, IR_OR, next))
            statement->next = next->next;
        else
            statement = next;
    }
}

static bool comes_earlier(const Statement *left, const Statement *right)
{
    return left->source && right->source && left->source->caller == right->source->caller &&
           left->source->line < right->source->line;
}

static bool reads_better_swapped(const Statement *branch)
{
    if (!branch->body || !branch->other)
        return !branch->body;
    if (is_lone_if(branch->body) != is_lone_if(branch->other))
        return is_lone_if(branch->body);
    return comes_earlier(branch->other, branch->body);
}

static void tidy_if(Lowering *lowering, Statement **place)
{
    Statement *branch = *place;
    if (!branch->body && !branch->other) {
        *place = branch->next;
        return;
    }
    if (reads_better_swapped(branch)) {
        Statement *body = branch->body;
        branch->body = branch->other;
        branch->other = body;
        branch->value = expression_negate(lowering, branch->value);
    }
    const Statement *inner = branch->body;
    if (!branch->other && is_lone_if(inner) && !inner->other &&
        join_conditions(lowering, branch, IR_AND, inner))
        branch->body = inner->body;
}

/* The arm that what follows the `if` can move into, because the other one ends with the jump; or null. */
static Statement **arm_for_rest(Statement *branch, const Statement *jump)
{
    if (branch->kind != STATEMENT_IF || !branch->next)
        return NULL;
    if (never_falls_through(branch->body) && holds_jump(branch->body, jump))
        return &branch->other;
    return never_falls_through(branch->other) && holds_jump(branch->other, jump) ? &branch->body : NULL;
}

static bool has_room_for_else(Statement *first, const Statement *jump)
{
    uint32_t chain = 0;
    uint32_t height = height_of(first);
    bool follows_exit = false;
    for (Statement *statement = first; statement; statement = statement->next) {
        bool is_exit = arm_for_rest(statement, jump) != NULL;
        chain += is_exit;
        height += follows_exit && !is_exit;
        follows_exit = is_exit;
    }
    return chain <= MAX_ELSE_CHAIN && height <= MAX_ELSE_HEIGHT;
}

/* Removes the jump where falling off the end of the sequence does the same. */
static void drop_final_jumps(Lowering *lowering, Statement **place, const Statement *jump, bool makes_else)
{
    if (!*place)
        return;
    for (; (*place)->next; place = &(*place)->next) {
        Statement **arm = makes_else ? arm_for_rest(*place, jump) : NULL;
        if (arm) {
            *tree_end(arm) = (*place)->next;
            (*place)->next = NULL;
            break;
        }
    }
    Statement *last = *place;
    if (is_same_jump(last, jump)) {
        *place = NULL;
    } else if (last->kind == STATEMENT_IF) {
        drop_final_jumps(lowering, &last->body, jump, makes_else);
        drop_final_jumps(lowering, &last->other, jump, makes_else);
        tidy_if(lowering, place);
    } else if (last->kind == STATEMENT_SCOPE || last->kind == STATEMENT_LOOP) {
        redirect(last->body, jump, &(Statement){.kind = STATEMENT_EXIT, .target = last});
    }
}

/* Returns the place after what the scope has become. */
static Statement **tidy_scope(Lowering *lowering, Statement **place)
{
    Statement *scope = *place;
    Statement exit = {.kind = STATEMENT_EXIT, .target = scope};
    drop_final_jumps(lowering, &scope->body, &exit, has_room_for_else(scope->body, &exit));
    if (scope->next && is_jump(scope->next) && !scope->next->value)
        redirect(scope->body, &exit, scope->next);
    if (holds_jump(scope->body, &exit))
        return &scope->next;
    *place = scope->body;
    Statement **end = tree_end(place);
    *end = never_falls_through(scope->body) ? NULL : scope->next;
    return end;
}

static void simplify_negations(Lowering *lowering, IrValue **place)
{
    IrValue *value = *place;
    for (uint32_t i = 0; !is_variable(value) && i < value->arg_count; i++)
        simplify_negations(lowering, &value->args[i]);
    if (value->op == IR_NOT)
        *place = expression_negate(lowering, value->args[0]);
}

static void tidy_sequence(Lowering *lowering, Statement **sequence)
{
    for (Statement **place = sequence; *place;) {
        Statement *statement = *place;
        if (statement->value)
            simplify_negations(lowering, &statement->value);
        tidy_sequence(lowering, &statement->body);
        tidy_sequence(lowering, &statement->other);
        if (statement->kind == STATEMENT_LOOP) {
            Statement again = {.kind = STATEMENT_CONTINUE, .target = statement};
            drop_final_jumps(lowering, &statement->body, &again, has_room_for_else(statement->body, &again));
        }
        place = statement->kind == STATEMENT_SCOPE ? tidy_scope(lowering, place) : &statement->next;
    }
    join_neighbours(lowering, *sequence);
}

void lower_tidy(Lowering *lowering)
{
    tidy_sequence(lowering, &lowering->body);
    Statement **place = &lowering->body;
    while (*place && (*place)->next)
        place = &(*place)->next;
    if (*place && (*place)->kind == STATEMENT_RETURN && !(*place)->value)
        *place = NULL;
}
